package textfile

import (
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

func TestValuesAreReadAsTheyWereWritten(t *testing.T) {
	var got jsontext.Value
	err := DecodeYAML("a: &day 2027-03-01\nb: 0123\nc: 123456789012345678901234\nd: 9007199254740993\ne: *day\nf: no", &got)
	if want := `{"a":"2027-03-01","b":"0123","c":"123456789012345678901234","d":9007199254740993,"e":"2027-03-01","f":"no"}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzWhatIsEncodedIsDecodedUnchanged(f *testing.F) {
	for _, text := range []string{"", "0123", "1.0", "null", "<<", "2027-03-01", "a: b # c", "{{date}}", "one\n  two \n\n", "\n lead", "\ttab\nx", "a\r\nb", "\x1b\x7f\u0085\u2028é"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		var got map[string][]any
		want := map[string][]any{text: {text, 1.5, true, nil, map[string]any{"key": text}}}
		encoded, err := EncodeYAML(want)
		if err == nil {
			err = DecodeYAML(encoded, &got)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q came back as %q (%v) from:\n%s", want, got, err, encoded)
		}
	})
}
