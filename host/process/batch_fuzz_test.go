package process

import (
	"slices"
	"strings"
	"testing"
)

// By the rules of cmd.exe and of the C runtime, the program gets its arguments unchanged, and cmd.exe acts on none.
func FuzzBatchQuoting(f *testing.F) {
	f.Add(`"&calc&\"`, `%PATH% \`)
	f.Add("", `%%cd:~,%\\`)
	f.Fuzz(func(t *testing.T, first, second string) {
		line, err := batchCommandLine("a.cmd", []string{first, second})
		if err != nil {
			return
		}
		_, line, _ = strings.Cut(strings.TrimSuffix(line, `"`), `/c "`)
		const percent = "%%cd:~,%"
		if strings.ContainsAny(strings.ReplaceAll(line, percent, ""), "%\r\n") {
			t.Fatalf("cmd.exe would expand or cut %q", line)
		}
		line = strings.ReplaceAll(line, percent, "%")
		for i, part := range strings.Split(line, `"`) {
			if i%2 == 0 && strings.ContainsAny(part, "&|<>^()") {
				t.Fatalf("cmd.exe would act on %q in %q", part, line)
			}
		}
		if got := runtimeArguments(line); !slices.Equal(got, []string{"a.cmd", first, second}) {
			t.Fatalf("%q is read as %q", line, got)
		}
	})
}

// runtimeArguments splits a command line as Microsoft's C runtime does.
func runtimeArguments(line string) (args []string) {
	word, quoted := "", false
	for line != "" {
		rest := strings.TrimLeft(line, `\`)
		switch backslashes := len(line) - len(rest); {
		case strings.HasPrefix(rest, `"`):
			word, line = word+line[:backslashes/2], rest[1:]
			if backslashes%2 == 1 {
				word += `"`
			} else if quoted && strings.HasPrefix(line, `"`) {
				word, line = word+`"`, line[1:]
			} else {
				quoted = !quoted
			}
		case backslashes > 0:
			word, line = word+line[:backslashes], rest
		case !quoted && (line[0] == ' ' || line[0] == '\t'):
			args, word, line = append(args, word), "", line[1:]
		default:
			word, line = word+line[:1], line[1:]
		}
	}
	return append(args, word)
}
