// Package redact finds secret values in bytes, and replaces each with the marker [wicket:ENTRY].
//
// It matches values and never patterns, so a commit hash or a UUID is safe from it. A value is
// found as it is, in hex and in base64, and each of those under JSON escapes and percent-encoding.
// That catches a server that echoes its key. It cannot catch one that sets out to smuggle it.
//
// Hex and base64 are searched for as more needles (needle.go), all in one pass (index.go).
// Escapes have too many spellings for that, so they are undone instead, and the decoded text is
// searched in turn (codec.go). Only after a hit is anything mapped back or parsed (json.go).
// A [Stream] does the same to text that arrives in pieces.
package redact

import (
	"bytes"
	"cmp"
	"slices"
)

// JSON redacts one JSON value. The result is valid JSON, and so is JSON nested in its strings. A
// number that matches becomes a string; true, false and null stay. When nothing matches, JSON
// returns doc itself. It never changes doc.
func JSON(doc []byte, matchers ...*Matcher) []byte {
	s := search(matchers)
	hits := s.find(doc, maxEscapes)
	if len(hits) > 0 && isJSON(doc) {
		hits = s.fitToJSON(doc, hits, maxEscapes)
	}
	return apply(doc, hits)
}

// Text redacts plain text, such as a log line. A line that happens to be JSON stays valid. When
// nothing matches, Text returns text itself. It never changes text.
func Text(text []byte, matchers ...*Matcher) []byte {
	return apply(text, search(matchers).edits(text, maxEscapes))
}

// An edit replaces text[start:end].
type edit struct {
	start, end int
	with       string
}

// A search is the matchers of one call, which share the work of decoding.
type search []*Matcher

// edits returns the changes that redact text, in order.
func (s search) edits(text []byte, escapes int) []edit {
	hits := s.find(text, escapes)
	if len(hits) == 0 || escapes == 0 {
		return hits
	}
	// A secret may itself be a JSON document, and then there is no structure worth keeping.
	trimmed := bytes.TrimSpace(text)
	if hits[0].end-hits[0].start < len(trimmed) && bytes.ContainsAny(trimmed[:1], `{["`) && isJSON(text) {
		return s.fitToJSON(text, hits, escapes)
	}
	return hits
}

// find returns every secret in text, in order, under up to that many layers of JSON escapes.
func (s search) find(text []byte, escapes int) []edit {
	if !slices.ContainsFunc(s, (*Matcher).hasSecrets) {
		return nil
	}
	return s.findUnder(text, escapes, maxPercents)
}

func (s search) findUnder(text []byte, escapes, percents int) (hits []edit) {
	for _, m := range s {
		hits = m.scan(hits, text)
	}
	if escapes > 0 {
		hits = append(hits, backslash.through(text, func(decoded []byte) []edit {
			return s.findUnder(decoded, escapes-1, percents)
		})...)
	}
	if percents > 0 {
		hits = append(hits, percent.through(text, func(decoded []byte) []edit {
			return s.findUnder(decoded, 0, percents-1)
		})...)
	}
	return untangle(hits)
}

// untangle sorts edits and removes their overlaps, so that they still cover the same bytes.
func untangle(edits []edit) []edit {
	if len(edits) < 2 {
		return edits
	}
	slices.SortFunc(edits, func(a, b edit) int {
		if order := cmp.Or(a.start-b.start, b.end-a.end); order != 0 {
			return order
		}
		return cmp.Compare(a.with, b.with)
	})
	kept := edits[:1]
	for _, e := range edits[1:] {
		switch last := &kept[len(kept)-1]; {
		case e.end <= last.end:
		case e.start < last.end && e.with == last.with:
			last.end = e.end
		default:
			e.start = max(e.start, last.end)
			kept = append(kept, e)
		}
	}
	return kept
}

func apply(text []byte, edits []edit) []byte {
	if len(edits) == 0 {
		return text
	}
	out, done := make([]byte, 0, len(text)+len(edits[0].with)), 0
	for _, e := range edits {
		out = append(append(out, text[done:e.start]...), e.with...)
		done = e.end
	}
	return append(out, text[done:]...)
}
