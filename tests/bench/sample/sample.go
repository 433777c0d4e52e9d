// Package sample makes text for the benchmarks. It differs in each run, so nothing can be tuned to it.
package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var words = strings.Fields(`the of and to in is that for it as with was on be by at this have from or had not but what all were when we there can
	an your which their said if do will each about how up out them then many some so these would other into has more two like see time could
	invoice meeting request server project deadline customer version release payment document schedule question between different following`)

func word() string { return words[rand.IntN(len(words))] }

// Prose returns about so many bytes of words, which JSON needs no escape for.
func Prose(size int) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(word() + [...]string{" ", " ", " ", " ", " ", ", ", ". "}[rand.IntN(7)])
	}
	return text.String()
}

// Code returns source text that comes to about so many bytes as a JSON string, with an escape in every eight.
func Code(size int) string {
	var text strings.Builder
	for text.Len() < size*7/8 {
		fmt.Fprintf(&text, "\tif %s[\"%s\"] > %d {\n\t\tlog(\"%s %s: %%d\\n\", %s)\n\t}\n", word(), word(), rand.IntN(1000), word(), word(), word())
	}
	return text.String()
}
