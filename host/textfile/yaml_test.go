package textfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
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

// Any text is refused or becomes valid JSON, and a whole number keeps its digits.
func FuzzDecodeYAML(f *testing.F) {
	f.Add("a: &b [1, {c: .inf}]\n? [d]\n: *b\n<<: {e: !!binary /w==}", int64(7), uint8(0))
	f.Add(`{"a": "\ud83d"}`, int64(-999999999999999999), uint8(9))
	f.Fuzz(func(t *testing.T, text string, number int64, digit uint8) {
		var got jsontext.Value
		if err := DecodeYAML(text, &got); err == nil && !got.IsValid() {
			t.Fatalf("%q became %q", text, got)
		}
		digits := fmt.Sprintf("%d%d", number, digit%10)
		if err := DecodeYAML(digits, &got); err != nil || strings.Trim(string(got), `"`) != digits {
			t.Fatalf("%s became %s, %v", digits, got, err)
		}
	})
}

// A file is refused or becomes UTF-8 with no NUL, and text that Windows saved as UTF-16 comes back unchanged.
func FuzzRead(f *testing.F) {
	f.Add("\xef\xbb\xbfé😀")
	f.Add("\xff\xfea\x00\x3d\xd8")
	f.Fuzz(func(t *testing.T, data string) {
		text, err := Read(strings.NewReader(data), "it", 1<<20)
		if err != nil {
			return
		}
		saved := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(text)) {
			saved = binary.LittleEndian.AppendUint16(saved, unit)
		}
		if again, err := Read(bytes.NewReader(saved), "it", 1<<20); again != text || strings.Contains(text, "\x00") {
			t.Fatalf("%q became %q, and then %q, %v", data, text, again, err)
		}
	})
}
