package store

import (
	"fmt"
	"regexp"
)

var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// CheckName checks a name that the owner chooses for an item, such as "a client".
func CheckName(kind, name string) error {
	if !plainName.MatchString(name) {
		return fmt.Errorf("%.80q cannot name %s: use up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit", name, kind)
	}
	return nil
}
