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

// Characters that no text holds steer the parser. It would expand the $ of pa$word, and so cut a password short; it takes
// no tab for the space ahead of a comment; and it does not say whether a value that starts with # was in quotes.
const dollar, afterTab, afterQuote = "\x00", "\uFDD0", "\uFDD1"

var (
	disguise = strings.NewReplacer("\r\n", "\n", "\r", "\n", `\$`, `\$`, "$", dollar,
		"\t#", " #"+afterTab, `"#`, `"#`+afterQuote, `'#`, `'#`+afterQuote)
	restore   = strings.NewReplacer(dollar, "$", " #"+afterTab, "\t#", afterTab, "", afterQuote, "")
	reference = regexp.MustCompile(`\x00\{(\w+)(:?-[^}]*)?\}`)
	nameless  = regexp.MustCompile(`(?m)^[ \t]*[=:]`)
)

// ParseEnv reads the text of a .env file. A $ is itself, except in ${NAME}, which is another variable of the file.
func ParseEnv(text string) (map[string]string, error) {
	if at := strings.IndexAny(text, dollar+afterTab+afterQuote); at >= 0 {
		return nil, lineError{lineAt(text, at), "this is not text; save the file as UTF-8"}
	}
	text = disguise.Replace(strings.TrimPrefix(text, "\uFEFF"))
	bare := ""
	variables, err := dotenv.UnmarshalWithLookup(text+"\n", func(name string) (string, bool) {
		bare = name // the parser takes a line with no = for a variable to inherit
		return "", false
	})
	const problem = "this is not NAME=VALUE; look for a missing = or quote"
	if err != nil {
		return nil, lineError{brokenLine(text, err), problem}
	}
	if _, unnamed := variables[""]; unnamed {
		return nil, lineError{lineAt(text, append(nameless.FindStringIndex(text), 0)[0]), problem}
	} else if bare != "" {
		at := slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), bare) })
		return nil, lineError{max(at, 0) + 1, problem}
	}
	for name, value := range variables {
		if strings.HasPrefix(value, "# ") || strings.HasPrefix(value, "#"+afterTab) { // NAME= # and a comment
			variables[name] = ""
		}
	}
	return expandAll(text, variables)
}

// referenceCost is what following a ${NAME} takes from a file's room, beside its value, so that empty ones are bounded too.
const referenceCost = 1 << 10

func expandAll(text string, variables map[string]string) (_ map[string]string, err error) {
	room := MaxSize
	var expand func(value string, depth int) string
	expand = func(value string, depth int) string {
		return reference.ReplaceAllStringFunc(value, func(match string) string {
			if err != nil {
				return ""
			}
			parts := reference.FindStringSubmatch(match)
			other, set := variables[parts[1]]
			problem := "its value is too large"
			switch room -= referenceCost + len(other); {
			case room < 0:
			case other == "" && parts[2] != "":
				return strings.TrimPrefix(strings.TrimPrefix(parts[2], ":"), "-")
			case !set || depth > 3:
				problem = "its ${…} names no other variable of this file; write the value itself"
			default:
				return expand(other, depth+1)
			}
			err = lineError{lineAt(text, max(0, strings.Index(text, match))), problem}
			return ""
		})
	}
	expanded := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		expanded[name] = restore.Replace(expand(variables[name], 0))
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
