package api

import (
	"errors"

	"wicket/app/autostart"
)

func (c call) autostart(none) (bool, error) { return autostart.On(c.Host.Home) }

type toggle struct {
	On bool `json:"on"`
}

// setAutostart takes no factor: any of the owner's programs can write the entry, and it unlocks nothing.
func (c call) setAutostart(in toggle) (any, error) {
	if in.On && c.Demo != nil {
		return nil, errors.New("the demo's home is thrown away, so it cannot start at login")
	}
	return nil, autostart.Set(c.Host.Home, in.On)
}
