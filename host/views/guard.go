package views

import (
	"bytes"
	_ "embed"
	"regexp"
	"slices"
)

//go:embed guard.js
var guardScript []byte

// frameTag starts a tag that would give a view a second document. A frame needs a frameset.
var frameTag = regexp.MustCompile(`<((?i:iframe|frameset|object|embed)[\s/>])`)

// guarded reports whether a view gets the guard. One that may frame other sites does not: their pages are beyond any policy of ours.
func (p policy) guarded() bool { return len(p["frameDomains"]) == 0 }

// guard puts the guard ahead of a view, and turns the view's own frames into text.
// It does so with a space, which changes nothing where the < is a script's less-than.
func guard(html []byte) []byte {
	html = frameTag.ReplaceAll(bytes.TrimPrefix(html, []byte("\ufeff")), []byte("< $1"))
	return slices.Concat([]byte("<!doctype html><script>"), guardScript, []byte("</script>"), html)
}
