package clientfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/compose-spec/compose-go/v2/dotenv"
)

// ReadEnv reads a .env file.
func ReadEnv(path string) (map[string]string, error) {
	text, _, err := readText(path)
	if err != nil {
		return nil, err
	}
	variables, err := ParseEnv(text)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", path, err)
	}
	return variables, nil
}

var (
	// The parser would expand the $ of pa$word, and so cut a password short. NUL, which no text holds, stands in for it.
	hideDollars = strings.NewReplacer("\r\n", "\n", "\r", "\n", `\$`, `\$`, "$", "\x00", "\t#", " #")
	reference   = regexp.MustCompile(`\x00\{(\w+)(:?-[^}]*)?\}`)
)

// ParseEnv reads the text of a .env file. A $ is itself, except in ${NAME}, which is another variable of the file.
func ParseEnv(text string) (map[string]string, error) {
	text = hideDollars.Replace(strings.TrimPrefix(text, "\uFEFF"))
	bare := ""
	variables, err := dotenv.UnmarshalWithLookup(text+"\n", func(name string) (string, bool) {
		bare = name // the parser takes a line with no = for a variable to inherit
		return "", false
	})
	lineOf := func(pattern string) int {
		return lineAt(text, append(regexp.MustCompile(pattern).FindStringIndex(text), 0)[0])
	}
	const problem = "this is not NAME=VALUE; look for a missing = or quote"
	if err != nil {
		return nil, lineError{brokenLine(text, err), problem}
	}
	if _, nameless := variables[""]; nameless {
		return nil, lineError{lineOf(`(?m)^[ \t]*[=:]`), problem}
	} else if bare != "" {
		return nil, lineError{lineOf(`(?m)` + regexp.QuoteMeta(bare) + `[ \t]*$`), problem}
	}
	var expand func(value string, depth int) string
	expand = func(value string, depth int) string {
		return reference.ReplaceAllStringFunc(value, func(match string) string {
			parts := reference.FindStringSubmatch(match)
			other, set := variables[parts[1]]
			switch {
			case other == "" && parts[2] != "":
				return strings.TrimPrefix(strings.TrimPrefix(parts[2], ":"), "-")
			case err != nil:
			case !set || depth > 3:
				err = lineError{lineOf(regexp.QuoteMeta(match)), "its ${…} names no other variable of this file; write the value itself"}
			default:
				if other = expand(other, depth+1); len(other)*strings.Count(value, "\x00") <= MaxSize {
					return other
				}
				err = lineError{lineOf(regexp.QuoteMeta(match)), "its value is too large"}
			}
			return ""
		})
	}
	expanded := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if value := variables[name]; strings.HasPrefix(value, "# ") { // NAME= # and a comment
			expanded[name] = ""
		} else {
			expanded[name] = strings.ReplaceAll(expand(value, 0), "\x00", "$")
		}
	}
	return expanded, err
}

// brokenLine takes only the line from the parser's message, which may quote a secret.
// For a quote that is never closed it gives the last line, and the quote's is more use.
func brokenLine(text string, err error) (line int) {
	_, _ = fmt.Sscanf(err.Error(), "line %d", &line)
	if _, rest, unclosed := strings.Cut(err.Error(), "unterminated quoted value "); unclosed {
		return lineAt(text, max(0, strings.LastIndex(text, rest)))
	}
	return line
}
