package redact

import (
	"bytes"
	"regexp"
	"slices"
	"unicode/utf8"
)

// settled returns the offset before which no match can start or cease to be one, whatever follows text.
// It goes through the same layers as findUnder.
func (s search) settled(text []byte, escapes, percents int) int {
	at := len(text)
	for _, m := range s {
		if m.hasSecrets() {
			for _, x := range m.indexes {
				for i := range x.needles {
					at = min(at, x.needles[i].settled(text))
				}
			}
		}
	}
	if escapes > 0 {
		at = min(at, backslash.settled(text, func(decoded []byte) int { return s.settled(decoded, escapes-1, percents) }))
	}
	if percents > 0 {
		at = min(at, percent.settled(text, func(decoded []byte) int { return s.settled(decoded, 0, percents-1) }))
	}
	return at
}

// settled returns the start of the first match of n that the end of text leaves open, or else that end.
func (n *needle) settled(text []byte) int {
	for start := max(len(text)-len(n.text)-maxToken, 0); ; start++ {
		skip := bytes.IndexByte(text[start:], n.text[0])
		if skip < 0 {
			return len(text)
		}
		start += skip
		end := min(start+len(n.text), len(text))
		if string(text[start:end]) != n.text[:end-start] || end-start == len(n.text) && n.decided(text[end:]) {
			continue
		}
		if n.sharesBefore && start > 0 && isBase64(text[start-1]) {
			start--
		}
		return start
	}
}

// decided reports whether enough follows n for match to know whether it counts, and where it ends.
func (n *needle) decided(after []byte) bool {
	switch {
	case !n.base64:
		return !n.short || utf8.FullRune(after)
	case n.short && len(after) <= maxToken && !slices.ContainsFunc(after, func(b byte) bool { return !isBase64(b) }):
		return false
	}
	return !n.sharesAfter || len(after) > 0 && (!isBase64(after[0]) || len(after) > 1 && string(after[1:]) != "=")
}

// An escape that the text ends within. The first half of a surrogate pair waits for the second.
var (
	cutPercent   = regexp.MustCompile(`^%[[:xdigit:]]?$`)
	cutBackslash = regexp.MustCompile(`^(\\u[dD][89abAB][[:xdigit:]]{2})?(\\(u[[:xdigit:]]{0,3})?)?$`)
)

const longestEscape = len(`\ud83d\ude00`)

// settled runs inner on the decoded text, less an escape that is cut short, and returns its offset as one of text.
func (c *codec) settled(text []byte, inner func(decoded []byte) int) int {
	whole := c.whole(text)
	decoded := text[:whole]
	if c.changes(decoded) {
		decoded = c.decode(nil, decoded)
	} else if whole == len(text) {
		return whole
	}
	at := inner(decoded)
	return c.mapBack(text[:whole], []edit{{start: at, end: at}})[0].start
}

// whole returns the length of text without an escape that is cut short.
func (c *codec) whole(text []byte) int {
	scratch := make([]byte, utf8.UTFMax)
	for at := 0; ; {
		skip := bytes.IndexByte(text[at:], c.lead)
		if skip < 0 {
			return len(text)
		}
		if at += skip; len(text)-at < longestEscape && c.cut.Match(text[at:]) {
			return at
		}
		_, read := c.step(scratch, text[at:])
		at += read
	}
}
