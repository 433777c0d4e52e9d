package process

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf16"
)

// Only Windows runs batch files, but quoting for them is built everywhere to be tested everywhere.

// maxBatchLine is the longest command line that cmd.exe accepts.
const maxBatchLine = 8191

func isBatch(path string) bool {
	ext := strings.ToLower(filepath.Ext(strings.TrimRight(path, ". "))) // Windows ignores that tail
	return ext == ".cmd" || ext == ".bat"
}

// batchCommandLine has cmd.exe run a shim such as npx.cmd, so that the program behind the shim
// gets args unchanged. The quoting of os/exec would let cmd.exe act on an & or a % in them.
func batchCommandLine(script string, args []string) (string, error) {
	const instead = "run the program behind it directly, or pass the value in a variable"
	words := []string{quoteForBatch(script)}
	for i, arg := range args {
		if strings.ContainsAny(arg, "\r\n\x00") {
			return "", fmt.Errorf("argument %d has a line break or NUL, which a .cmd file cannot be given; %s", i+1, instead)
		}
		// Scripts compare %1 with plain words, so those stay bare.
		if arg == "" || strings.ContainsFunc(arg, specialInBatch) {
			arg = quoteForBatch(arg)
		}
		words = append(words, arg)
	}
	// No AutoRun commands, no !variables!, extensions on, and strip just the outer quotes.
	line := `cmd.exe /d /v:off /e:on /s /c "` + strings.Join(words, " ") + `"`
	if len(utf16.Encode([]rune(line))) > maxBatchLine {
		return "", errors.New("the arguments are too long for a .cmd file; " + instead)
	}
	return line, nil
}

func specialInBatch(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune("\"%&'()<>[]^`{|}!,;=~", r)
}

func quoteForBatch(arg string) string {
	var b strings.Builder
	b.WriteByte('"')
	backslashes := 0
	for _, c := range []byte(arg + `"`) {
		switch c {
		case '"':
			// Backslashes before a quote are doubled, for the program. The quote is doubled and
			// not escaped, so that cmd.exe never finds itself outside quotes.
			b.WriteString(strings.Repeat(`\`, backslashes) + `""`)
		case '%':
			// Nothing escapes a percent sign here, but an empty slice of %cd% after it keeps it
			// from opening a variable's name.
			b.WriteString("%%cd:~,%")
		default:
			b.WriteByte(c)
		}
		if backslashes++; c != '\\' {
			backslashes = 0
		}
	}
	return strings.TrimSuffix(b.String(), `"`) // the closing quote is the one not doubled
}
