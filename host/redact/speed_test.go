package redact

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func manySecrets(count int) []Secret {
	r := rand.New(rand.NewPCG(3, 3))
	secrets := []Secret{{"key", key}}
	for i := range count - 1 {
		secrets = append(secrets, Secret{fmt.Sprint("e", i), "sk-shared-prefix-" + randomString(r, alphanumeric, 24)})
	}
	return secrets
}

// fill returns a JSON string of about size bytes, made of pieces, which are already escaped.
func fill(size int, pieces ...string) []byte {
	r, doc := rand.New(rand.NewPCG(4, 4)), []byte(`"`)
	for len(doc) < size {
		doc = append(doc, pieces[r.IntN(len(pieces))]...)
	}
	return append(doc, '"')
}

func hostile(size int) map[string][]byte {
	return map[string][]byte{
		"backslashes":  fill(size, `\\`),
		"percents":     fill(size, `%`),
		"endless":      []byte(`"%` + strings.Repeat("25", size/4) + `\` + strings.Repeat("u005c", size/10) + `"`),
		"near-matches": fill(size, key[1:], key[:len(key)-1]+" ", "sk-shared-prefix-"),
		"matches":      fill(size, key, key+`\n`),
	}
}

func TestHostileInputTakesLinearTime(t *testing.T) {
	matcher := NewMatcher(manySecrets(200))
	timed := func(doc []byte) time.Duration {
		best := time.Hour
		for range 3 {
			began := time.Now()
			JSON(doc, matcher)
			best = min(best, time.Since(began))
		}
		return best
	}
	small := hostile(4 << 10)
	for name, doc := range hostile(128 << 10) {
		// 32 times the size; quadratic time would be 1,024 times as long.
		if short, long := timed(small[name]), timed(doc); long > 300*short+20*time.Millisecond {
			t.Errorf("%s: %v, then %v", name, short, long)
		}
	}
}

func BenchmarkJSON(b *testing.B) {
	words := strings.SplitAfter("the server answers a call with some plain text, and the gate records its outcome. ", " ")
	docs := hostile(1 << 20)
	docs["tiny"] = []byte(`{"content":[{"type":"text","text":"It is 21 degrees out."}]}`)
	docs["plain"] = fill(1<<20, words...)
	docs["base64"] = fill(1<<20, strings.Split(alphanumeric+"+/", "")...)
	docs["escaped"] = fill(1<<20, append(words, `\n`, `\n\t`, `\"name\"`, `\"id\": `, `\u003c`)...)
	docs["nested"], _ = json.Marshal(`[` + strings.Repeat(`{"id":12,"url":"/a%20b","body":"line one\nline \"two\""},`, 15<<10) + `0]`)
	docs["one-match"] = append(fill(1<<20, words...)[:1<<20], key+`"`...)
	for name, matcher := range map[string]*Matcher{
		"200": NewMatcher(manySecrets(200)), "2000": NewMatcher(manySecrets(2000)), "pin": NewMatcher([]Secret{{"pin", "4821"}}),
	} {
		for kind, doc := range docs {
			b.Run(kind+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(doc)))
				b.ReportAllocs()
				for b.Loop() {
					JSON(doc, matcher)
				}
			})
		}
	}
}

func BenchmarkNewMatcher(b *testing.B) {
	secrets := manySecrets(200)
	b.ReportAllocs()
	for b.Loop() {
		NewMatcher(secrets)
	}
}
