package clientfile

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

// Any text is read or refused with a line's number alone, and a value in single quotes comes back as it was written.
func FuzzEnv(f *testing.F) {
	f.Add("export A=1 # c\nB=\"${A}\\n${C:-d}\"\r\nE= # f\n", "pa$word")
	f.Add("A=\"unclosed\nbare\n=x", "#a\tb\"")
	f.Add("A=${A}", "# a")
	f.Add("", "a\t#b")
	f.Fuzz(func(t *testing.T, text, value string) {
		if !utf8.ValidString(text+" "+value) || strings.ContainsAny(value, dollar+afterTab+afterQuote) {
			return
		}
		if _, err := ParseEnv(text); err != nil && len(err.Error()) > 100 {
			t.Fatalf("the error may quote the file: %v", err)
		}
		if strings.ContainsAny(value, "'\\\r") || strings.Contains(value, "${") {
			return
		}
		if got, err := ParseEnv("A='" + value + "'\nB=end"); err != nil || len(got) != 2 || got["A"] != value {
			t.Fatalf("%q was read as %q, %v", value, got, err)
		}
	})
}

func TestAnEnvFileCannotTakeUnboundedTimeOrMemory(t *testing.T) {
	var nested strings.Builder
	for i := range 4 {
		fmt.Fprintf(&nested, "V%d=%s\n", i, strings.Repeat(fmt.Sprintf("${V%d}", i+1), 1000))
	}
	wide := "A=" + strings.Repeat("x", 1<<12) + "\nB=" + strings.Repeat("${A}", 100) + "\nC=" + strings.Repeat("${B}", 50)
	for _, text := range []string{nested.String() + "V4=", wide} {
		if _, err := ParseEnv(text); err == nil || !strings.Contains(err.Error(), "too large") {
			t.Errorf("%.20q: got %v", text, err)
		}
	}
}
