package redact

import (
	"bytes"
	"iter"
	"regexp"
)

const (
	markerPrefix = "[wicket:"
	maxMarker    = len(markerPrefix) + 64 + len("]")
)

var markerPattern = regexp.MustCompile(`^\[wicket:[A-Za-z0-9][A-Za-z0-9._-]{0,63}\]`)

func marker(entry string) string { return markerPrefix + entry + "]" }

// Markers yields the ENTRY of each [wicket:ENTRY] in a JSON value, however it is escaped.
func Markers(doc []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text := unescape(doc); ; text = text[len(markerPrefix):] {
			at := bytes.Index(text, []byte(markerPrefix))
			if at < 0 {
				return
			}
			text = text[at:]
			if n := markerLen(text); n > 0 && !yield(string(text[len(markerPrefix):n-1])) {
				return
			}
		}
	}
}

// markerLen is the length of the marker at the start of text, or 0.
func markerLen(text []byte) int {
	return len(markerPattern.Find(text[:min(len(text), maxMarker)]))
}

// partOfMarker reports whether text[start:end] belongs to a marker, as it will when a value is
// "wicket" or some entry's name. A key that is only dressed up as a marker does not.
func partOfMarker(text []byte, start, end int) bool {
	from := max(0, start-maxMarker)
	open := bytes.LastIndexByte(text[from:start+1], '[')
	return open >= 0 && from+open+markerLen(text[from+open:]) >= end && !Unguessable(string(text[start:end]))
}
