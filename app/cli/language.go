package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"wicket/frontend"
)

// A language holds the screens' translations, by English phrase. It is nil for English.
type language map[string]string

// languageOf returns the language of a tag such as pt-BR or, where there is none for it, that of the environment.
func languageOf(tag string) language {
	for _, tag := range []string{tag, cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))} {
		code := strings.ToLower(tag[:strings.IndexAny(tag+".", "-_.@")])
		if phrases := frontend.Phrases(code); phrases != nil || code == "en" {
			return phrases
		}
	}
	return nil
}

// phrase translates one, and fills each {name} in it from the names and values that follow.
func (l language) phrase(phrase string, namesAndValues ...any) string {
	var pairs []string
	for i := 0; i < len(namesAndValues); i += 2 {
		pairs = append(pairs, fmt.Sprint("{", namesAndValues[i], "}"), fmt.Sprint(namesAndValues[i+1]))
	}
	return oneLine(strings.NewReplacer(pairs...).Replace(cmp.Or(l[phrase], phrase)))
}

// explain translates an error, if it is one of those that the owner often meets.
func (l language) explain(err error) string {
	var left, all int
	if _, other := fmt.Sscanf(err.Error(), "wrong PIN; %d of %d tries left", &left, &all); other == nil {
		return l.phrase("wrong PIN; {left} of {all} tries left", "left", left, "all", all)
	}
	return l.phrase(err.Error())
}
