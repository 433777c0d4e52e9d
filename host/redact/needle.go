package redact

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// minLong is the length from which a value is matched even inside a word.
	minLong = 8
	// minEncoded is the length below which a value's hex and base64 are ordinary numbers and words.
	minEncoded = 4
	// maxToken is how far the base64 around a short value may reach on either side. That admits a
	// Basic credential but not an image, where any few characters turn up by chance.
	maxToken = 64
)

// A needle is one spelling of a secret.
type needle struct {
	text, marker string
	short        bool // the value is shorter than minLong
	base64       bool
	// In base64, the characters next to the needle may hold a few of the value's bits.
	sharesBefore, sharesAfter bool
}

// needles lists the spellings of a secret that undoing escapes would not lead back to it.
func needles(secret Secret) (all []needle) {
	mark, seen := marker(secret.Entry), map[string]bool{"": true}
	add := func(value string, n needle) {
		if !seen[n.text] {
			seen[n.text] = true
			n.marker, n.short = mark, len(value) < minLong
			all = append(all, n)
		}
	}
	// A value pasted with a line break is often used without it.
	for _, value := range slices.Compact([]string{secret.Value, strings.TrimSpace(secret.Value)}) {
		add(value, needle{text: value})
		add(value, needle{text: strings.ReplaceAll(value, " ", "+")})
		add(value, needle{text: string([]rune(value))}) // as JSON encoders mend invalid UTF-8
		for _, n := range encodings(value) {
			add(value, n)
		}
	}
	// What a value with backslashes comes to mean when it is pasted into JSON unescaped.
	meant := string(unescape([]byte(secret.Value)))
	add(meant, needle{text: meant})
	// Logs are redacted a line at a time.
	for line := range strings.Lines(secret.Value + "\n" + meant) {
		if line = strings.TrimSpace(line); !seen[line] && Unguessable(line) {
			add(line, needle{text: line})
		}
	}
	return all
}

func encodings(value string) []needle {
	if len(value) < minEncoded {
		return nil
	}
	digits := hex.EncodeToString([]byte(value))
	all := []needle{{text: digits}, {text: strings.ToUpper(digits)}}
	for _, alphabet := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for before := range 3 {
			// Keep the characters whose six bits all come from the value.
			text := alphabet.EncodeToString(append(make([]byte, before), value...))
			from, to := 8*before, 8*(before+len(value))
			all = append(all, needle{
				text: text[(from+5)/6 : to/6], base64: true, sharesBefore: from%6 != 0, sharesAfter: to%6 != 0,
			})
		}
	}
	// As the base64 command and mail wrap it.
	if aligned := all[2]; len(aligned.text) > 76 {
		var lines []string
		for line := range slices.Chunk([]byte(aligned.text), 76) {
			lines = append(lines, string(line))
		}
		aligned.text = strings.Join(lines, "\n")
		all = append(all, aligned)
	}
	return all
}

// match returns the edit for n, if n lies at text[start:] and counts there.
func (n *needle) match(text []byte, start int) (edit, bool) {
	end := start + len(n.text)
	if start < 0 || end > len(text) || string(text[start:end]) != n.text {
		return edit{}, false
	}
	if n.short && !n.standsAlone(text, start, end) || partOfMarker(text, start, end) {
		return edit{}, false
	}
	if n.sharesBefore && start > 0 && isBase64(text[start-1]) {
		start--
	}
	if n.sharesAfter && end < len(text) && isBase64(text[end]) {
		end++
		for limit := min(end+2, len(text)); end < limit && text[end] == '='; {
			end++
		}
	}
	return edit{start, end, n.marker}, true
}

func (n *needle) standsAlone(text []byte, start, end int) bool {
	if !n.base64 {
		return !splitsWord(text, start) && !splitsWord(text, end)
	}
	other := func(b byte) bool { return !isBase64(b) }
	return (start <= maxToken || slices.ContainsFunc(text[start-maxToken:start], other)) &&
		(len(text)-end <= maxToken || slices.ContainsFunc(text[end:end+maxToken], other))
}

func splitsWord(text []byte, at int) bool {
	before, _ := utf8.DecodeLastRune(text[:at])
	after, _ := utf8.DecodeRune(text[at:])
	return inWord(before) && inWord(after)
}

// inWord leaves out scripts such as Chinese, which set no space between a word and a password.
func inWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Latin, unicode.Digit, unicode.Greek, unicode.Cyrillic)
}

func isBase64(b byte) bool {
	return isLetter(b) || isDigit(b) || b == '+' || b == '/' || b == '-' || b == '_'
}

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
