// Package autostart starts Wicket, hidden, when the owner logs in: by an XDG autostart
// entry, a LaunchAgent or the Windows Run key. An entry holds no passphrase, nor a path to one.
package autostart

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"wicket/host/home"
	"wicket/host/program"
)

// name is that of a home's entry. Each home has its own, so that a trial one cannot displace the real one.
func name(at home.Home) string {
	sum := sha256.Sum256([]byte(at))
	return fmt.Sprintf("wicket-%x", sum[:4])
}

// On reports whether a home has an entry.
func On(at home.Home) (bool, error) { return exists(name(at)) }

// Set writes a home's entry, which names this program, or removes it.
func Set(at home.Home, on bool) error {
	if !on {
		return remove(name(at))
	}
	path, err := program.Window()
	if err != nil {
		return err
	}
	if both := path + string(at); !utf8.ValidString(both) || strings.ContainsFunc(both, unicode.IsControl) {
		return errors.New("a login entry cannot hold the path of this program or home, which is not plain text")
	}
	return write(name(at), []string{path, "--background", "--home", string(at)})
}
