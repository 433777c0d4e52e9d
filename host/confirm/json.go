package confirm

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// VisibleJSON writes each character that could steer a terminal as an escape, which means the same in JSON.
func VisibleJSON(text []byte) string {
	var shown strings.Builder
	shown.Grow(len(text))
	for _, r := range string(text) {
		if !invisible(r) {
			shown.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&shown, `\u%04x`, unit)
		}
	}
	return shown.String()
}
