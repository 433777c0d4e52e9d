package confirm_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/confirm"
	"wicket/host/wire"
)

func TestRowsLabelEveryPartOfTheArguments(t *testing.T) {
	for arguments, want := range map[string][]string{
		`{}`:                             nil,
		`{"to":["Ana","Bo"],"n":1.50}`:   {`to[0] text Ana`, `to[1] text Bo`, `n JSON 1.50`},
		`{"id":12345678901234567890}`:    {`id JSON 12345678901234567890`},
		`{"a":"true","b":true}`:          {`a text true`, `b JSON true`},
		`{"a":{"b":null},"a.b":"x"}`:     {`a.b JSON null`, `"a.b" text x`},
		`{"a":[],"b":{},"c":"","d":" "}`: {`a JSON []`, `b JSON {}`, `c JSON ""`, `d JSON " "`},
		`{"":1,"x\ny":2}`:                {`"" JSON 1`, `"x\ny" JSON 2`},
		`{"path":"/home/ana/old "}`:      {`path JSON "/home/ana/old "`},
		`{"text":"one\ntwo\n"}`:          {"text text one\ntwo\n"},
		`{"file":"a\u202etxt.exe"}`:      {`file text a⟨U+202E⟩txt.exe`},
	} {
		var got []string
		for _, row := range confirm.Rows([]byte(arguments)) {
			got = append(got, fmt.Sprint(row.Label, map[bool]string{false: " text ", true: " JSON "}[row.Literal], row.Value))
		}
		if !slices.Equal(got, want) {
			t.Errorf("Rows(%s) = %q, want %q", arguments, got, want)
		}
	}
}

func TestManyPartsDoNotBecomeMoreRowsThanAnyoneCouldRead(t *testing.T) {
	var members []string
	for i := range 150 {
		members = append(members, fmt.Sprintf(`"k%d":[%s0]`, i, strings.Repeat("0,", 150)))
	}
	if rows := confirm.Rows([]byte("{" + strings.Join(members, ",") + "}")); len(rows) > 400 {
		t.Errorf("there are %d rows", len(rows))
	}
}

func TestVisibleSpellsOutWhatCannotBeSeen(t *testing.T) {
	for text, want := range map[string]string{
		"plain, 日本語, é\tand\nlines": "plain, 日本語, é\tand\nlines",
		"\x1b[2J\r\x7f\u009b":       "⟨U+001B⟩[2J⟨U+000D⟩⟨U+007F⟩⟨U+009B⟩",
		"\u202e\u2066\u200b\ufeff":  "⟨U+202E⟩⟨U+2066⟩⟨U+200B⟩⟨U+FEFF⟩",
		"\u00a0\u2028\u3164\u2800":  "⟨U+00A0⟩⟨U+2028⟩⟨U+3164⟩⟨U+2800⟩",
		"a\ufe0f\U000e0041":         "a⟨U+FE0F⟩⟨U+E0041⟩",
		"\x9b2J":                    "\ufffd2J", // a bare byte that an 8-bit terminal would obey
	} {
		if got := confirm.Visible(text); got != want {
			t.Errorf("Visible(%q) = %q, want %q", text, got, want)
		}
	}
}

func steers(r rune) bool {
	return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

var spelled = regexp.MustCompile(`⟨U\+([0-9A-F]{4,6})⟩`)

// unspell undoes Visible.
func unspell(text string) string {
	return spelled.ReplaceAllStringFunc(text, func(match string) string {
		code, _ := strconv.ParseInt(spelled.FindStringSubmatch(match)[1], 16, 32)
		return string(rune(code))
	})
}

// values returns the strings, numbers and literals of a JSON text in order, and its keys.
func values(t *testing.T, text string) (values, keys []string) {
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	for decoder.PeekKind() != 0 {
		container, count := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		switch kind := token.Kind().String(); {
		case err != nil:
			t.Fatalf("%q: %v", text, err)
		case strings.ContainsAny(kind, "{}[]"):
		case container == '{' && count%2 == 0:
			keys = append(keys, token.String())
		default:
			values = append(values, kind+" "+token.String())
		}
	}
	return values, keys
}

// Every key and value of the arguments can be read back from the rows, and none can steer the screen.
func FuzzRowsHideNothing(f *testing.F) {
	f.Add(`{"to":["Ana",{"cc":null}],"n":1e400,"":{},"body":"a\r\n\u001b[1A\u202e"}`)
	f.Add(`{"many":[` + strings.Repeat("1,", 300) + `"last\u200b"]}`)
	f.Add(strings.Repeat(`{"deep":`, 100) + `"bottom"` + strings.Repeat("}", 100))
	f.Add("{\"k\u202e\" :\r\n \" \u00a0\"}")
	f.Fuzz(func(t *testing.T, arguments string) {
		if _, err := wire.Split([]byte(arguments), 1); err != nil || !jsontext.Value(arguments).IsValid() {
			t.Skip("the gate refuses this")
		}
		want, wantKeys := values(t, arguments)
		if slices.ContainsFunc(slices.Concat(want, wantKeys), spelled.MatchString) {
			t.Skip("this is shown as it is, and unspell would misread it")
		}
		var got, keys []string
		var labels strings.Builder
		for _, row := range confirm.Rows([]byte(arguments)) {
			if shown := row.Label + row.Value; strings.ContainsFunc(shown, steers) || !utf8.ValidString(shown) || strings.Contains(row.Label, "\n") {
				t.Errorf("the row %+q can steer the screen", shown)
			}
			labels.WriteString(unspell(row.Label))
			if !row.Literal {
				got = append(got, "string "+unspell(row.Value))
				continue
			}
			inner, innerKeys := values(t, unspell(row.Value))
			got, keys = append(got, inner...), append(keys, innerKeys...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the rows show %q, want %q", got, want)
		}
		for _, key := range wantKeys {
			if quoted := string(wire.Quote(key)); !slices.Contains(keys, key) && !strings.Contains(labels.String(), quoted[1:len(quoted)-1]) {
				t.Errorf("the key %q is not shown", key)
			}
		}
	})
}
