package cli

import (
	"github.com/spf13/cobra"

	"wicket/host"
)

func (c *cli) passkeyCommands() *cobra.Command {
	list := command("list", "List the passkeys", 0, func([]string) error {
		factors, err := fetch[host.Factors](c, "factor.list", nil)
		if err != nil {
			return err
		}
		return printTable(c, factors.Passkeys, "No passkeys. Add one with `wicket passkey add NAME`.", "NAME\tADDED\tID",
			func(p host.Passkey) []string { return []string{p.Name, localTime(p.Created), p.ID} })
	})
	remove := command("remove [--] ID", "Remove a passkey", 1, func(args []string) error {
		return c.change("passkey.remove", host.Identified{ID: args[0]}, "Removed the passkey.")
	})
	return group("passkey", "Enrol and remove passkeys", c.byName("add", "Enrol a passkey, in your browser", "passkey.add", "Added passkey %s."), list, remove)
}

func (c *cli) pinCommands() *cobra.Command {
	set := command("set", "Set the PIN, read from stdin or the terminal", 0, func([]string) error {
		return c.setFactor(aPIN, "pin.set", func(pin string) any { return host.NewPIN{PIN: pin} })
	})
	remove := command("remove", "Remove the PIN", 0, func([]string) error { return c.change("pin.remove", nil, "Removed the PIN.") })
	return group("pin", "Set or remove the PIN", set, remove)
}

func (c *cli) passphraseCommand() *cobra.Command {
	return command("passphrase", "Change the passphrase to one read from stdin or the terminal", 0, func([]string) error {
		return c.setFactor(aPassphrase, "passphrase.set", func(passphrase string) any { return host.NewPassphrase{Passphrase: passphrase} })
	})
}

// setFactor asks for the new secret after the passphrase, as people expect.
func (c *cli) setFactor(kind newSecret, operation string, input func(secret string) any) error {
	return c.asOwner(func(o owner) error {
		secret, err := c.readNew(kind)
		if err == nil {
			err = o.call(operation, input(secret), nil)
		}
		if err != nil {
			return err
		}
		return c.done("The %s is set.", kind.name)
	})
}
