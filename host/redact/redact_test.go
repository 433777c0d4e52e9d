package redact

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"testing"
)

const (
	key     = "sk-test/4f9c+Zq81-not-a-real-key"
	pemLine = "c2VjcmV0IGtleSBtYXRlcmlhbCwgbGluZSBvbmU7IG5vdCBhIHJlYWwga2V5Lg+/"
	pem     = "-----BEGIN PRIVATE KEY-----\n" + pemLine + "\nQw==\n-----END PRIVATE KEY-----\n"
	keyFile = `{"user":"robot","id":77}`
)

var vault = NewMatcher([]Secret{
	{"key", key}, {"pin", "4821"}, {"odd", `pä"ss\ wo&rd😀`}, {"pem", pem}, {"file", keyFile},
	{"left", "abcdefgh1234"}, {"right", "1234ijklmnop"}, {"note", "note"}, {"name", "wicket"},
	{"slash", `ends-with\`}, {"pasted", `one\ntwo-three`}, {"null", "null"}, {"empty", ""}, {"tiny", "z"},
})

func b64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		key:                                      "[wicket:key]",
		"x" + key + key:                          "x[wicket:key][wicket:key]",
		`C:\` + key + ` 5%`:                      `C:\[wicket:key] 5%`,
		`sk-test\/4f9c\u002BZq81-not-a-real-key`: "[wicket:key]",
		`sk-test\\\/4f9c\\u002bZq81-not-a-real-key`:      "[wicket:key]",
		`?k=sk-test%2f4f9c%2BZq81-not-a-real-key&`:       "?k=[wicket:key]&",
		`sk-test\/4f9c%2BZq81-not-a-real-key`:            "[wicket:key]",
		`sk-test%252F4f9c%252BZq81-not-a-real-key`:       "[wicket:key]",
		`p\u00e4\"ss\\ wo\u0026rd\ud83d\ude00!`:          "[wicket:odd]!",
		`p%C3%A4%22ss%5C+wo%26rd%F0%9F%98%80`:            "[wicket:odd]",
		"00" + hex.EncodeToString([]byte(key)):           "00[wicket:key]",
		strings.ToUpper(hex.EncodeToString([]byte(key))): "[wicket:key]",
		b64(key):                    "[wicket:key]",
		"Basic " + b64("user:"+key): "Basic dXNlcj[wicket:key]",
		"Basic " + b64("user:4821"): "Basic dXNlcj[wicket:pin]",
		b64(pem)[:76] + "\n" + b64(pem)[76:152] + "\n" + b64(pem)[152:]: "[wicket:pem]",
		"pin=4821, 密码是4821。":                                            "pin=[wicket:pin], 密码是[wicket:pin]。",
		`a\n4821%204821 z`:                                              `a\n[wicket:pin]%20[wicket:pin] [wicket:tiny]`,
		"abcdefgh1234ijklmnop":                                          "[wicket:left][wicket:right]",
		pem:                                                             "[wicket:pem]",
		"read " + pemLine + "\r\n":                                      "read [wicket:pem]\r\n",
		keyFile:                                                         "[wicket:file]",
		`{"pin":4821}`:                                                  `{"pin":"[wicket:pin]"}`,
	} {
		if got := Text([]byte(text), nil, vault); string(got) != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	for doc, want := range map[string]string{
		`{ "a" : "\u0041 ` + key + ` \/", "n":9007199254740993 }`: `{ "a" : "\u0041 [wicket:key] \/", "n":9007199254740993 }`,
		`{"` + key + `":1,"a":1,"a":2}`:                           `{"[wicket:key]":1,"a":1,"a":2}`,
		"\"\xff\\ud800" + key + "\\udc00\"":                       "\"\xff\\ud800[wicket:key]\\udc00\"",
		`4821`:                                                    `"[wicket:pin]"`,
		`[-4821.5,48210,"4821",null]`:                             `["[wicket:pin]",48210,"[wicket:pin]",null]`,
		`"{\"pin\":4821,\"s\":\"[4821]\"}"`:                       `"{\"pin\":\"[wicket:pin]\",\"s\":\"[\\\"[wicket:pin]\\\"]\"}"`,
		`["ends-with\\","ends-with\""]`:                           `["[wicket:slash]","ends-with\""]`,
		`"[\"ends-with\\\\\",\"ends-with\\\"\"]"`:                 `"[\"[wicket:slash]\",\"ends-with\\\"\"]"`,
		`"\note \nnote"`:                                          `"\note \n[wicket:note]"`,
		`"one\ntwo-three"`:                                        `"[wicket:pasted]"`,
		`"{\"user\":\"robot\",\"id\":77}"`:                        `"[wicket:file]"`,
		`[` + keyFile + `,"robot"]`:                               `[{"user":"[wicket:file]","id":"[wicket:file]"},"robot"]`,
		`{"broken": ` + key:                                       `{"broken": [wicket:key]`,
	} {
		input := []byte(doc)
		if got := JSON(input, vault); string(got) != want || string(input) != doc {
			t.Errorf("%s\n got %s\nwant %s", doc, got, want)
		}
	}
}

func TestOrdinaryDataIsUntouched(t *testing.T) {
	image := strings.Repeat("A", 99)
	for _, text := range []string{
		"9bab75a0c1d2e3f4a5b6c7d8e9f0482112345678", "123e4567-e89b-12d3-a456-426614174000",
		"sk-test/4f9c+Zq81-not-a-real-kex", "notes note_1 énote 148210 zz 7a", "-----BEGIN PRIVATE KEY-----",
		image + b64("4821") + image, "[wicket:note] [wicket:other]", `100% \\ %4 \\u12`, "",
	} {
		doc := []byte(`"` + text + `"`)
		if got := JSON(doc, vault); &got[0] != &doc[0] {
			t.Errorf("%s became %s", doc, got)
		}
	}
}

func TestAMarkerDoesNotShieldAKey(t *testing.T) {
	const token = "f3a91c07be5d48e2a6c0917d3b84f5e1"
	if got := Text([]byte(marker(token)), NewMatcher([]Secret{{"a", token}})); strings.Contains(string(got), token) {
		t.Errorf("got %s", got)
	}
}

func TestNoMatchAllocatesNothing(t *testing.T) {
	doc := []byte(`{"text":"{\"a\":\"b\\n\"} 100%25 \u00e9"}`)
	// Under the race detector a pool drops a quarter of its buffers, so take the best run.
	for range 100 {
		if testing.AllocsPerRun(1, func() { JSON(doc, vault, nil) }) == 0 {
			return
		}
	}
	t.Error("it allocates")
}

func TestMarkers(t *testing.T) {
	longest := strings.Repeat("x", 64)
	doc := `{"[wicket:a]":"[wicket:[wicket:b.c-d_1] \u005bwicket\u003ae] \\u005bwicket:f] [wicket:] [wicket:-x] [wicket:a b] ` +
		marker(longest) + marker(longest+"x") + `[wicket:"}`
	if got, want := slices.Collect(Markers([]byte(doc))), []string{"a", "b.c-d_1", "e", "f", longest}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for range Markers([]byte(doc)) {
		break
	}
}
