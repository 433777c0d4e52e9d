package redact

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"
)

// quote writes s as a JSON string, choosing at random among the spellings of each character.
func quote(r *rand.Rand, s string) string {
	var b strings.Builder
	for _, c := range s {
		switch {
		case r.IntN(8) == 0:
			for _, unit := range utf16.AppendRune(nil, c) {
				fmt.Fprintf(&b, []string{`\u%04x`, `\u%04X`}[r.IntN(2)], unit)
			}
		case c == '/' && r.IntN(2) == 0:
			b.WriteString(`\/`)
		default:
			quoted, _ := json.Marshal(string(c))
			b.Write(quoted[1 : len(quoted)-1])
		}
	}
	return `"` + b.String() + `"`
}

// encode spells value in one of the supported ways, and says how many characters of it may remain.
func encode(r *rand.Rand, value string) (text string, spare int) {
	switch r.IntN(5) {
	case 0:
		text = hex.EncodeToString([]byte(value))
	case 1:
		before := r.IntN(6)
		alphabet := []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding}[r.IntN(2)]
		text, spare = alphabet.EncodeToString([]byte("user:"[:before]+value)), before*8/6
	default:
		text = value
	}
	return []string{text, text, url.QueryEscape(text), url.PathEscape(text)}[r.IntN(4)], spare
}

// Whatever the value, encoding and nesting, exactly the value goes and every layer stays valid.
func TestEverySpellingIsRedacted(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 3000 {
		value := "K" + randomString(r, "abnu019AF/+%\\\"&= \n<é😀", 7+r.IntN(40))
		if r.IntN(2) == 0 {
			value = value[1:] + "K"
		}
		text, spare := encode(r, value)
		before := strings.Repeat(".", r.IntN(20)) + "("
		doc, layers := before+text+")", 1+r.IntN(4)
		for range layers {
			doc = `[1,` + quote(r, doc) + `]`
		}

		got := string(JSON([]byte(doc), NewMatcher([]Secret{{"e", value}})))
		for range layers {
			var layer []any
			if err := json.Unmarshal([]byte(got), &layer); err != nil {
				t.Fatalf("%q in %s: %v in %s", value, doc, err, got)
			}
			got = layer[1].(string)
		}
		if want := before + text[:spare] + "[wicket:e])"; got != want {
			t.Fatalf("%q as %q:\n got %s\nwant %s", value, text, got, want)
		}
	}
}

// Valid JSON stays valid and its input unchanged; and a key is never left in it, whatever surrounds it.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a":"\\u0041%41","4821":[4821,"\ud83d"]}`, "4821")
	f.Add(`"[\"a\\\\\",\"\\note\"]"`, `a\`)
	f.Add(`["é\u00e9","a","b"]`, "\xa9")
	f.Add(`["a","b"]`, `a","b`)
	f.Fuzz(func(t *testing.T, text, value string) {
		matcher := NewMatcher([]Secret{{"e", value}, {"key", key}})
		input := []byte(text)
		if got := JSON(input, matcher); json.Valid(input) && !json.Valid(got) || string(input) != text {
			t.Fatalf("%q became %q", text, got)
		}
		doc, _ := json.Marshal(text[:len(text)/2] + key + text[len(text)/2:])
		if got := JSON(doc, matcher); !json.Valid(got) || bytes.Contains(got, []byte(key)) {
			t.Fatalf("%s became %s", doc, got)
		}
	})
}
