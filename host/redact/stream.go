package redact

import (
	"bytes"
	"io"
	"slices"
)

const (
	// lookBack is how much of what has gone out is kept, to tell whether a match is within a word or a marker.
	lookBack = 512
	// maxHeld admits the largest value in hex, with every digit escaped.
	maxHeld = 1 << 20
)

// A Stream redacts text that arrives in pieces. It holds back only an ending that could grow into a secret.
//
// What comes out is what [Text] makes of the whole, except that JSON gets no special care, and that
// two characters may remain ahead of the marker of a value that is split: the base64 digit that it
// shares with what precedes it, and the % or \ of an escape. Holding those would cut short most prompts.
type Stream struct {
	out        io.Writer
	given, all search

	text   []byte
	done   int    // text[:done] has gone out
	marker string // what went out last, if that was a marker
}

// NewStream returns a stream that writes to out. The caller must close it.
//
// Nothing is held back for the others, so a write that ends within one of their values lets that much
// of it out. Otherwise whoever can have text echoed could guess a value byte by byte, from what is held.
func NewStream(out io.Writer, given *Matcher, others ...*Matcher) *Stream {
	return &Stream{out: out, given: search{given}, all: append(search{given}, others...)}
}

func (s *Stream) Write(data []byte) (n int, err error) {
	for piece := range slices.Chunk(data, 64<<10) {
		s.text = append(s.text, piece...)
		settled := max(s.given.settled(s.text, maxEscapes, maxPercents), len(s.text)-maxHeld)
		if rest := string(s.text[settled:]); rest == "%" || rest == `\` {
			settled++
		}
		if err := s.release(settled); err != nil {
			return n, err
		}
		n += len(piece)
	}
	return n, nil
}

// Close writes what was held back.
func (s *Stream) Close() error { return s.release(len(s.text)) }

// release writes the text up to an offset, and the marker of each secret that starts before it.
func (s *Stream) release(settled int) error {
	var out []byte
	plain := func(end int) {
		if end > s.done {
			out, s.done, s.marker = append(out, s.text[s.done:end]...), end, ""
		}
	}
	for _, hit := range s.all.find(s.text, maxEscapes) {
		if hit.start >= settled || hit.end <= s.done {
			continue
		}
		if plain(hit.start); hit.start == s.done || hit.with != s.marker { // or else it only makes the last one longer
			out = append(out, hit.with...)
		}
		s.done, s.marker = hit.end, hit.with
	}
	plain(settled)

	// Within a run of backslashes, the place decides which of them escapes which.
	spent := max(settled-lookBack, 0)
	spent -= (spent - len(bytes.TrimRight(s.text[:spent], `\`))) % (1 << maxEscapes)
	s.text, s.done = slices.Delete(s.text, 0, spent), s.done-spent
	if len(out) == 0 {
		return nil
	}
	_, err := s.out.Write(out)
	return err
}
