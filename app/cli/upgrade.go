package cli

import (
	"fmt"
	"os"

	"wicket/host/home"
)

// sameVersion refuses a host that has outlived an upgrade, and so might pass over part of a request.
func (c *cli) sameVersion(address home.Address) error {
	if address.Version == c.version {
		return nil
	}
	return fmt.Errorf("the running Wicket is version %.20q, and this command is %s; run `wicket stop`, then start the newer one. "+
		"Clients reconnect by themselves", address.Version, c.version)
}

// noteVersion is for the commands that work with a host of any version.
func (c *cli) noteVersion(address home.Address) {
	if err := c.sameVersion(address); err != nil {
		fmt.Fprintf(os.Stderr, "Note: %v.\n", err)
	}
}
