package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
)

func (c *cli) secretCommands() *cobra.Command {
	set := command("set NAME", "Store a secret, read from stdin or the terminal", 1, func(args []string) error {
		if err := c.ready(); err != nil {
			return err
		}
		value, err := c.readValue("Value of " + args[0] + " (one line)")
		if err != nil {
			return err
		}
		if trimmed := strings.TrimSpace(value); trimmed != value && trimmed != "" && !strings.Contains(value, "\n") {
			fmt.Fprintln(os.Stderr, "The value starts or ends with a space, which is kept. If it is not part of the secret, set it again.")
		}
		return c.change("entry.set", host.EntryValue{Name: args[0], Value: value}, "Stored %s.", args[0])
	})
	set.Long = "Stores a secret. It is never an argument, which `ps` and your shell's history would show.\n" +
		"Type one line at the prompt, or give any text on stdin."
	set.Example = "  wicket secret set github-token\n  wicket secret set deploy-key < key.pem"

	var trash bool
	list := command("list", "List the entries", 0, func([]string) error {
		entries, err := fetch[[]host.Entry](c, "entry.list", nil)
		if err != nil {
			return err
		}
		entries = slices.DeleteFunc(entries, func(e host.Entry) bool { return e.Trashed != trash })
		return printTable(c, entries, "No entries."+when(!trash, " Add one with `wicket secret set NAME`."), "NAME\tUPDATED\tGIVEN TO",
			func(e host.Entry) []string {
				return []string{e.Name + when(e.Exempt, " (not redacted)"), localTime(e.Updated), strings.Join(e.Servers, ", ")}
			})
	})
	list.Flags().BoolVar(&trash, "trash", false, "list the entries in the trash instead")

	show := command("show NAME", "Print an entry's value", 1, func(args []string) error {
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

	return group("secret", "Keep secrets in the vault", set, c.secretImportCommand(), list, show, exempt,
		c.byName("delete", "Move an entry to the trash", "entry.delete", "Moved %s to the trash."),
		c.byName("restore", "Take an entry out of the trash", "entry.restore", "Restored %s."),
		c.byName("purge", "Destroy an entry that is in the trash", "entry.purge", "Purged %s."))
}
