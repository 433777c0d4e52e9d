package redact

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// mixture returns text with secrets in many spellings, their beginnings, and what could confuse an escape or a word.
func mixture(r *rand.Rand, secrets []Secret) []byte {
	var text []byte
	for range 1 + r.IntN(8) {
		piece, _ := encode(r, secrets[r.IntN(len(secrets))].Value)
		for range r.IntN(4) {
			piece = strings.Trim(quote(r, piece), `"`)
		}
		switch r.IntN(5) {
		case 0:
			piece = piece[:r.IntN(len(piece)+1)]
		case 1:
			piece = randomString(r, "ab1u\\%= \né", r.IntN(400))
		}
		text = append(append(text, piece...), randomString(r, " \n.a\\%=", r.IntN(3))...)
	}
	return text
}

// mayRemain reports whether a stream may leave the start of a hit ahead of its marker. That is so for the
// lead of an escape, and for a base64 digit without which the rest is still the whole secret.
func mayRemain(s search, start, hit []byte) bool {
	if !bytes.HasPrefix(hit, start) {
		return false
	}
	if bytes.HasSuffix(start, []byte("%")) || bytes.HasSuffix(start, []byte(`\`)) {
		start = start[:len(start)-1]
	}
	for end := len(start); len(start) > 0 && end < len(hit); end++ {
		if digit, _ := url.PathUnescape(string(unescape(hit[:end]))); len(digit) == 1 && isBase64(digit[0]) {
			rest := s.find(hit[end:], maxEscapes)
			return len(rest) > 0 && rest[0].start == 0
		}
	}
	return len(start) == 0
}

// However a text is cut into writes, a stream makes of it what is made of the whole.
func TestAStreamAgreesWithTheWholeText(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	markers := 0
	for range 200 {
		secrets := []Secret{
			{"long", "K" + randomString(r, "abnu019AF/+%\\\"&= \n<é😀", 7+r.IntN(70))},
			{"short", "p" + randomString(r, "ab1é", 1+r.IntN(3))},
		}
		matcher, text := NewMatcher(secrets), mixture(r, secrets)
		var out bytes.Buffer
		stream, ends := NewStream(&out, matcher), []int{}
		for at, longest := 0, []int{1, 4, 30, 600}[r.IntN(4)]; at < len(text); ends = append(ends, at) {
			n, _ := stream.Write(text[at:min(at+1+r.IntN(longest), len(text))])
			at += n
		}
		stream.Close()

		hits := search{matcher}.find(text, maxEscapes)
		var want []byte
		done := 0
		for _, hit := range hits {
			want = append(want, text[done:hit.start]...)
			extra, _, _ := bytes.Cut(out.Bytes()[min(len(want), out.Len()):], []byte(hit.with))
			split := slices.ContainsFunc(ends, func(end int) bool { return hit.start < end && end < hit.end })
			if split && mayRemain(search{matcher}, extra, text[hit.start:hit.end]) {
				want = append(want, extra...)
			}
			want, done = append(want, hit.with...), hit.end
		}
		if want = append(want, text[done:]...); !bytes.Equal(out.Bytes(), want) {
			t.Fatalf("%q in %q:\n got %q\nwant %q", secrets, text, out.Bytes(), want)
		}
		markers += len(hits)
	}
	if markers < 250 {
		t.Errorf("only %d secrets were planted", markers)
	}
}

func TestAStreamHoldsOnlyWhatCouldBeASecret(t *testing.T) {
	const other = "Zq8vN2xLk4Rt7YpW1mB6"
	var out bytes.Buffer
	stream := NewStream(&out, NewMatcher([]Secret{{"e", "sk-live-4821-abcd"}, {"pin", "9731"}}), NewMatcher([]Secret{{"other", other}}))
	for _, step := range [][2]string{
		{"Password: ", "Password: "},
		{"ready", "ready"},
		{"\r[###   ] 50%", "\r[###   ] 50%"},
		{"\r\\", "\r\\"},
		{" sk-li", " "},
		{"ve-4821-abc", ""},
		{"d", "[wicket:e]"},
		{" sk-", " "},
		{"8", "sk-8"},
		{" 9731", " "},
		{"0 9731", "97310 "},
		{"\n", "[wicket:pin]\n"},
		{other, "[wicket:other]"},
		{" Zq8", " Zq8"}, // a right guess at a value that was not given looks like a wrong one
		{other[3:], "[wicket:other]"},
	} {
		out.Reset()
		if _, err := stream.Write([]byte(step[0])); err != nil || out.String() != step[1] {
			t.Errorf("%q let out %q (%v), want %q", step[0], &out, err, step[1])
		}
	}
}

func TestAStreamStaysSmall(t *testing.T) {
	for text, want := range map[string]int{"a": len("[wicket:e]"), `\`: 1 << 20, "%": 1 << 20, "x": 1 << 20} {
		var out bytes.Buffer
		stream := NewStream(&out, NewMatcher([]Secret{{"e", "aaaaaaaaaaaa"}}))
		for range 256 {
			if _, err := stream.Write(bytes.Repeat([]byte(text), 4096)); err != nil || len(stream.text) > 4*lookBack {
				t.Fatalf("a run of %s keeps %d bytes (%v)", text, len(stream.text), err)
			}
		}
		if stream.Close(); out.Len() != want {
			t.Errorf("a run of %s became %d bytes, want %d", text, out.Len(), want)
		}
	}
}

func BenchmarkStream(b *testing.B) {
	text := bytes.Repeat([]byte("compiling package 42 of 97 (43%): C:\\src\\main.go\n"), 640)
	stream := NewStream(io.Discard, NewMatcher([]Secret{{"e", key}}))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, _ = stream.Write(text)
	}
}
