package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/store"
)

func (c *cli) backupCommand() *cobra.Command {
	var replace bool
	cmd := command("backup FILE", "Write everything to one encrypted file", 1, func(args []string) error {
		path, err := filepath.Abs(args[0])
		if err == nil {
			_, err = await[any](c, "Backing up", "backup", host.Backup{Path: path, Replace: replace})
		}
		if err != nil {
			return err
		}
		return c.report(map[string]string{"path": path}, "Backed up to %s. The passphrase or the recovery key that you have now opens it.", path)
	})
	cmd.Flags().BoolVar(&replace, "replace", false, "replace FILE if it exists")
	return cmd
}

func (c *cli) repairCommand() *cobra.Command {
	return command("repair", "Keep what can still be read of damaged chats, runs and form ids", 0, func([]string) error {
		mended, err := fetch[[]string](c, "repair", nil)
		if err != nil {
			return err
		} else if len(mended) == 0 {
			return c.report(mended, "No chat, run or form id is damaged. To check the log, run `wicket audit verify`.")
		}
		return c.report(mended, "Repaired %s.", strings.Join(mended, ", and "))
	})
}

func (c *cli) restoreCommand() *cobra.Command {
	var byKey bool
	cmd := command("restore FILE", "Restore a backup into a home that has no vault", 1, func(args []string) error {
		opener := store.Opener{Kind: store.Passphrase, Secret: c.passphrase}
		if byKey {
			opener = store.Opener{Kind: store.RecoveryKey, Secret: func() (string, error) { return c.readValue("Recovery key") }}
		}
		ask, stop := opener.Secret, func() {}
		opener.Secret = func() (string, error) { // the slow part follows the prompt
			secret, err := ask()
			stop = progress("Restoring")
			return secret, err
		}
		err := host.Restore(c.home, args[0], opener)
		if stop(); err != nil {
			return err
		}
		return c.done("Restored into %s.%s", c.home, when(byKey, " To set a new passphrase, run `wicket recover`."))
	})
	cmd.Flags().BoolVar(&byKey, "recovery-key", false, "open it with the recovery key, read from stdin or the terminal")
	return cmd
}
