package redact

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"regexp"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// Each layer costs a pass over the text, so their number is bounded to keep hostile input linear.
const (
	maxEscapes  = 8 // by then a quote has 255 backslashes
	maxPercents = 2 // a URL in the query of a URL
)

// A codec undoes one layer of escapes. Unlike the standard decoders it passes over whatever is
// malformed, and can say where a decoded byte came from.
type codec struct {
	lead  byte      // starts every escape
	pairs [256]byte // what each two-byte escape means, by its second byte
	// long decodes a longer escape at the start of src, and returns what it means and the length of both.
	long func(src []byte) (meant [utf8.UTFMax]byte, wrote, read int)
	cut  *regexp.Regexp // matches an escape that is cut short
}

var (
	percent   = &codec{lead: '%', long: decodePercent, cut: cutPercent}
	backslash = &codec{lead: '\\', long: decodeUnicode, cut: cutBackslash, pairs: [256]byte{
		'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t',
	}}
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// through runs find on the decoded text, if that differs, and returns its edits as edits of text.
func (c *codec) through(text []byte, find func(decoded []byte) []edit) []edit {
	if !c.changes(text) {
		return nil
	}
	buf := buffers.Get().(*[]byte)
	defer buffers.Put(buf)
	*buf = c.decode(*buf, text)
	return c.mapBack(text, find(*buf))
}

// changes reports whether text has an escape. Code is full of percent signs that start none.
func (c *codec) changes(text []byte) bool {
	var scratch [utf8.UTFMax]byte
	for at := bytes.IndexByte(text, c.lead); at >= 0; at = bytes.IndexByte(text, c.lead) {
		if _, read := c.step(scratch[:], text[at:]); read > 1 {
			return true
		}
		text = text[at+1:]
	}
	return false
}

// decode returns src without one layer of escapes, in buf if that is big enough.
func (c *codec) decode(buf, src []byte) []byte {
	if cap(buf) < len(src) {
		buf = make([]byte, len(src))
	}
	dst := buf[:len(src)]
	const ones = 0x0101010101010101
	leads := ones * uint64(c.lead)
	n := 0
	for i := 0; i < len(src); {
		// Escapes come too thick for IndexByte and copy to pay. Copy eight bytes at a time, and
		// keep those before the first lead.
		if i+8 < len(src) {
			word := binary.LittleEndian.Uint64(src[i : i+8])
			binary.LittleEndian.PutUint64(dst[n:n+8], word)
			word ^= leads
			found := (word - ones) &^ word & (ones << 7)
			if found == 0 {
				i, n = i+8, n+8
				continue
			}
			plain := bits.TrailingZeros64(found) / 8
			i, n = i+plain, n+plain
			if b := c.pairs[src[i+1]]; b != 0 { // as step would, without the call
				dst[n] = b
				i, n = i+2, n+1
				continue
			}
		}
		wrote, read := c.step(dst[n:], src[i:])
		i, n = i+read, n+wrote
	}
	return dst[:n]
}

// step decodes the escape or the plain byte at the start of src.
func (c *codec) step(dst, src []byte) (wrote, read int) {
	if src[0] == c.lead && len(src) > 1 {
		if b := c.pairs[src[1]]; b != 0 {
			dst[0] = b
			return 1, 2
		}
		if meant, wrote, read := c.long(src); read > 0 {
			return copy(dst, meant[:wrote]), read
		}
	}
	dst[0] = src[0]
	return 1, 1
}

// mapBack turns ordered edits of the decoded src into edits of src, in place. An offset in the
// middle of what one escape decodes to moves to the end of that escape.
func (c *codec) mapBack(src []byte, edits []edit) []edit {
	if len(edits) == 0 {
		return nil
	}
	scratch := make([]byte, utf8.UTFMax)
	i, n := 0, 0 // src[:i] decodes to n bytes
	source := func(offset int) int {
		for n < offset {
			plain := bytes.IndexByte(src[i:i+offset-n], c.lead)
			if plain < 0 {
				i, n = i+offset-n, offset
				break
			}
			wrote, read := c.step(scratch, src[i+plain:])
			i, n = i+plain+read, n+plain+wrote
		}
		return i
	}
	for k, e := range edits {
		edits[k].start, edits[k].end = source(e.start), source(e.end)
	}
	return edits
}

func decodePercent(src []byte) (meant [utf8.UTFMax]byte, wrote, read int) {
	b := hexNumber(src[1:], 2)
	if b < 0 {
		return meant, 0, 0
	}
	meant[0] = byte(b)
	return meant, 1, 3
}

func decodeUnicode(src []byte) (meant [utf8.UTFMax]byte, wrote, read int) {
	r := codeUnit(src)
	if r < 0 {
		return meant, 0, 0
	}
	if read = 6; utf16.IsSurrogate(r) {
		if r = utf16.DecodeRune(r, codeUnit(src[6:])); r != utf8.RuneError {
			read = 12
		}
	}
	wrote = utf8.EncodeRune(meant[:], r)
	return meant, wrote, read
}

// codeUnit reads the \uXXXX at the start of src, or returns -1.
func codeUnit(src []byte) rune {
	if len(src) < 2 || src[0] != '\\' || src[1] != 'u' {
		return -1
	}
	return hexNumber(src[2:], 4)
}

// hexNumber reads that many hex digits, or returns -1.
func hexNumber(src []byte, digits int) (n rune) {
	if len(src) < digits {
		return -1
	}
	for _, b := range src[:digits] {
		switch lower := b | 0x20; {
		case '0' <= b && b <= '9':
			n = n<<4 | rune(b-'0')
		case 'a' <= lower && lower <= 'f':
			n = n<<4 | rune(lower-'a'+10)
		default:
			return -1
		}
	}
	return n
}

// unescape returns text without any of its layers of JSON escapes.
func unescape(text []byte) []byte {
	for layer := 0; layer < maxEscapes && backslash.changes(text); layer++ {
		text = backslash.decode(nil, text)
	}
	return text
}
