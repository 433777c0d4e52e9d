package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/entries"
)

func (c *cli) secretSetCommand() *cobra.Command {
	var plain, seed bool
	set := command("set NAME[:FIELD]", "Store a secret, read from stdin or the terminal", 1, func(args []string) error {
		if plain && seed {
			return usagef("a field is --plain or --totp, not both")
		}
		if err := c.ready(); err != nil {
			return err
		}
		value, err := c.readValue("Value of " + args[0] + " (" + cmp.Or(when(seed, "a setup key, or an otpauth:// address"), "one line") + ")")
		if err != nil {
			return err
		}
		if trimmed := strings.TrimSpace(value); trimmed != value && trimmed != "" && !strings.Contains(value, "\n") {
			fmt.Fprintln(os.Stderr, "The value starts or ends with a space, which is kept. If it is not part of the secret, set it again.")
		}
		kind := entries.Kind(when(plain, string(entries.Plain)) + when(seed, string(entries.TOTP)))
		return c.change("entry.set", host.EntryValue{Name: args[0], Value: value, Kind: kind}, "Stored %s.", args[0])
	})
	set.Long = "Stores a secret. It is never an argument, which `ps` and your shell's history would show.\n" +
		"Type one line at the prompt, or give any text on stdin. The entry's other fields are kept,\n" +
		"and servers that are given it start again."
	set.Flags().BoolVar(&plain, "plain", false, "it is no secret, such as a user name: list it, and do not redact it")
	set.Flags().BoolVar(&seed, "totp", false, "it is a TOTP seed, as an otpauth:// address or in base32")
	return set
}

func (c *cli) secretCommands() *cobra.Command {
	unset := command("unset NAME:FIELD", "Remove a field for good", 1, func(args []string) error {
		name, field := entries.Split(args[0])
		if field == "" {
			return usagef("name a field, as NAME:FIELD; `wicket secret delete` takes a whole entry")
		}
		return c.change("entry.edit", host.EntryEdit{Name: name, Fields: []entries.Edit{{Name: field, Remove: true}}}, "Removed %s.", args[0])
	})

	code := command("code NAME[:FIELD]", "Print the current code of a TOTP seed", 1, func(args []string) error {
		all, err := fetch[[]host.LiveCodes](c, "entry.codes", host.Named{Name: args[0]})
		if err != nil {
			return err
		}
		if len(all) > 1 {
			return usagef("there are several seeds; name one, such as %s:%s", all[0].Entry, all[0].Field)
		}
		now := all[0].Codes
		return c.report(map[string]any{"code": now.Codes[0], "seconds": now.Left / 1000}, "%s", now.Codes[0])
	})

	show := command("show NAME[:FIELD]", "Print an entry's value", 1, func(args []string) error {
		value, err := fetch[string](c, "entry.reveal", host.Named{Name: args[0]})
		if err != nil {
			return err
		}
		if c.json {
			return printJSON(host.EntryValue{Name: args[0], Value: value})
		}
		_, err = fmt.Println(strings.TrimSuffix(value, "\n"))
		return err
	})

	var undo bool
	exempt := command("exempt NAME", "Stop redacting an entry whose value is a common word", 1, func(args []string) error {
		return c.change("entry.exempt", host.Exemption{Name: args[0], Exempt: !undo}, "%s is %sredacted.", args[0], when(!undo, "not "))
	})
	exempt.Flags().BoolVar(&undo, "undo", false, "redact it again")

	return group("secret", "Keep secrets in the vault", c.secretSetCommand(), unset, c.secretImportCommand(),
		c.secretListCommand(), c.secretInfoCommand(), show, code, exempt,
		c.byName("delete", "Move an entry to the trash", "entry.delete", "Moved %s to the trash."),
		c.byName("restore", "Take an entry out of the trash", "entry.restore", "Restored %s."),
		c.byName("purge", "Destroy an entry that is in the trash", "entry.purge", "Purged %s."))
}
