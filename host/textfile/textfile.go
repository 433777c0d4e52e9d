// Package textfile turns the bytes of a file that a person saved into text.
package textfile

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read reads up to limit bytes of UTF-8, or of UTF-16 with a byte order mark as Windows writes it.
func Read(r io.Reader, name string, limit int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	text := string(data)
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read %s: %w", name, err)
	case len(text) > limit:
		return "", fmt.Errorf("%s is larger than %d MiB", name, limit>>20)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	}
	return text, nil
}
