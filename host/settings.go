package host

import (
	"cmp"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/kballard/go-shellquote"

	"wicket/host/confirm"
	"wicket/host/process"
)

// Settings are what other programs would take from the environment. Here they are
// authenticated policy, so that whoever starts the host cannot steer it.
type Settings struct {
	Browser []string `json:"browser"` // the command that opens passkey and sign-in pages; empty for the system's
	Proxy   string   `json:"proxy"`   // the URL of one for remote servers; its password is a ${secret:ENTRY}
	Roots   string   `json:"roots"`   // PEM certificates to trust beside the system's
}

// NewSettings are changes to the settings. What is left out stays as it is.
type NewSettings struct {
	Browser *[]string `json:"browser,omitzero"`
	Proxy   *string   `json:"proxy,omitzero"`
	Roots   *string   `json:"roots,omitzero"`
}

const settingsItem = "settings"

func (s *spell) currentSettings() Settings {
	settings, _ := s.settings.Get(settingsItem)
	return settings
}

// Settings returns the settings.
func (o Owner) Settings() Settings { return o.currentSettings() }

// SetSettings changes the settings.
func (o Owner) SetSettings(in NewSettings) error {
	return o.apply(func() (change, error) {
		old := o.Settings()
		next := Settings{*cmp.Or(in.Browser, &old.Browser), *cmp.Or(in.Proxy, &old.Proxy), *cmp.Or(in.Roots, &old.Roots)}
		if in.Browser != nil && len(next.Browser) > 0 {
			if _, err := process.Find(process.Spec{Command: next.Browser[0]}); err != nil {
				return change{}, err
			}
		}
		roots, err := DescribeRoots(next.Roots)
		// The browser is where passkeys are made and used, and a proxy with a root can read every token. So the PIN may not choose them.
		c := change{
			name: "settings", factors: confirm.StrongFactors, writes: one(o.settings.Put(settingsItem, next)),
			summary: titled("Change the settings", "Browser", cmp.Or(shellquote.Join(next.Browser...), "the system's"),
				"Proxy", cmp.Or(next.Proxy, "none"), "Extra certificate roots", cmp.Or(strings.Join(roots, "\n"), "none")),
		}
		if err != nil || next.Proxy == old.Proxy && next.Roots == old.Roots {
			return c, err
		}
		// An address with a ${secret:…} for its password does not parse.
		if address, err := url.Parse(next.Proxy); err == nil {
			if _, written := address.User.Password(); written {
				return c, errors.New("keep the proxy's password in the vault, and write ${secret:ENTRY} in its place")
			}
		}
		c.then = o.restartRemoteServers
		_, err = o.transport(next)
		return c, err
	})
}

// DescribeRoots returns the subject and fingerprint of each certificate. Anyone signed in can read the settings, so it refuses a private key.
func DescribeRoots(text string) (roots []string, err error) {
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		root, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("the roots hold a %.40q that is not a valid certificate; take it out", block.Type)
		}
		roots = append(roots, confirm.Visible(fmt.Sprintf("%s (SHA-256 %X)", root.Subject, sha256.Sum256(root.Raw))))
	}
	return roots, nil
}
