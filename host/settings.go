package host

import (
	"cmp"

	"github.com/kballard/go-shellquote"

	"wicket/host/confirm"
	"wicket/host/process"
)

// Settings are what other programs would take from the environment. Here they are
// authenticated policy, so that whoever starts the host cannot steer it.
type Settings struct {
	Browser []string `json:"browser"` // the command that opens passkey pages; empty for the system's
}

const settingsItem = "settings"

// Settings returns the settings.
func (o Owner) Settings() Settings {
	settings, _ := o.settings.Get(settingsItem)
	return settings
}

// SetSettings replaces the settings.
func (o Owner) SetSettings(in Settings) error {
	if len(in.Browser) > 0 {
		if _, err := process.Find(process.Spec{Command: in.Browser[0]}); err != nil {
			return err
		}
	}
	summary := titled("Change the settings", "Browser", cmp.Or(shellquote.Join(in.Browser...), "the system's"))
	return o.apply(func() (change, error) {
		// The browser is where passkeys are made and used, so the PIN may not choose it.
		return change{name: "settings", summary: summary, factors: confirm.StrongFactors, writes: one(o.settings.Put(settingsItem, in))}, nil
	})
}
