package views

import (
	"bytes"
	_ "embed"
	"fmt"
	"regexp"
	"slices"

	"wicket/host/upstream"
)

//go:embed guard.js
var guardScript []byte

// frameTag starts a tag that would give a view a second document. A frame needs a frameset.
var frameTag = regexp.MustCompile(`<(?i:iframe|frameset|object|embed)[\s/>]`)

// guarded reports whether a view gets the guard. One that may frame other sites does not.
func (p policy) guarded() bool { return len(p[upstream.FrameDomains]) == 0 }

// guard puts the guard ahead of a view, and turns the view's own frames into text.
// It does so by escaping a letter, which changes nothing in JSON, nor in a script's names, strings and patterns.
func guard(html []byte) []byte {
	html = frameTag.ReplaceAllFunc(bytes.TrimPrefix(html, []byte("\ufeff")), func(tag []byte) []byte {
		return fmt.Appendf(nil, `<\u%04x%s`, tag[1], tag[2:])
	})
	return slices.Concat([]byte("<!doctype html><script>"), guardScript, []byte("</script>"), html)
}
