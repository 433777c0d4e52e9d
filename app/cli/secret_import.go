package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/clientfile"
)

func (c *cli) secretImportCommand() *cobra.Command {
	var in host.EnvText
	cmd := command("import FILE", "Store each variable of a .env file (- for stdin) as an entry", 1, func(args []string) (err error) {
		if args[0] == "-" {
			args[0] = "the input"
			in.Text, err = readText(os.Stdin, args[0])
		} else {
			in.Text, err = readFile(args[0])
		}
		if err != nil {
			return err
		}
		if _, err := clientfile.ParseEnv(in.Text); err != nil { // here the file has a name, and nobody has been asked for a passphrase
			return fmt.Errorf("%s, %w", args[0], err)
		}
		result, err := fetch[host.ImportedEntries](c, "entry.import", in)
		if err != nil {
			return err
		}
		if len(result.Skipped) > 0 {
			c.say("Skipped, as they have no real value: %s.", strings.Join(result.Skipped, ", "))
		}
		if len(result.Names) == 0 {
			return c.report(result, "Nothing to store.")
		}
		return c.report(result, "Stored %s. The file is unchanged, and still has them in plain text.", strings.Join(result.Names, ", "))
	})
	cmd.Flags().BoolVar(&in.Replace, "replace", false, "replace entries that have another value")
	return cmd
}
