package redact

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// lenient accepts all that some other parser would.
var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func isJSON(text []byte) bool { return jsontext.Value(text).IsValid(lenient...) }

// fitToJSON turns hits, which were found with no regard for syntax, into edits that keep doc valid.
func (s search) fitToJSON(doc []byte, hits []edit, escapes int) (edits []edit) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(doc), lenient...)
	for len(hits) > 0 {
		kind := dec.PeekKind()
		if kind != '"' && kind != '0' {
			if _, err := dec.ReadToken(); err != nil {
				break // doc is valid, so this is its end
			}
			continue
		}
		raw, _ := dec.ReadValue()
		end := int(dec.InputOffset())
		start := end - len(raw)
		for len(hits) > 0 && hits[0].end <= start {
			hits = hits[1:]
		}
		touching := 0
		for touching < len(hits) && hits[touching].start < end {
			touching++
		}
		if touching == 0 {
			continue
		}

		// A hit that takes in a quote is a secret with JSON syntax of its own, such as a key
		// file. Its values go and its names stay, or they would all be the same name.
		spills := hits[0].start <= start || hits[touching-1].end >= end
		if kind == '0' || spills && !readName(dec) {
			edits = append(edits, edit{start, end, `"` + hits[0].with + `"`})
			continue
		}
		for _, e := range s.editString(doc[start+1:end-1], escapes) {
			edits = append(edits, edit{start + 1 + e.start, start + 1 + e.end, e.with})
		}
	}
	return edits
}

// editString redacts what a JSON string means, rather than how it is spelled, so that no edit
// cuts an escape in two.
func (s search) editString(content []byte, escapes int) []edit {
	decoded := backslash.decode(nil, content)
	edits := s.edits(decoded, escapes-1)
	for i := range edits {
		edits[i].with = quoteEscaper.Replace(edits[i].with)
	}
	return untangle(backslash.mapBack(content, edits))
}

// readName reports whether the string just read was the name of an object's member.
func readName(dec *jsontext.Decoder) bool {
	parent, tokens := dec.StackIndex(dec.StackDepth())
	return parent == '{' && tokens%2 == 1
}
