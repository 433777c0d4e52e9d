package cli

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"wicket/store"
)

// flagValues are the values of the flags that have a fixed set.
var flagValues = map[string][]string{
	"type":       {"read", "prepare", "action"},
	"auth":       {"none", "host-only", "strict"},
	"visibility": {"model", "app"},
	"transport":  {"http", "sse"},
	"missed":     {"run", "skip"},
	"outcome":    strings.Split(listed(store.Outcomes), ", "),
	"format":     {"jsonl", "csv"},
}

var takesPath = regexp.MustCompile(`FILE|FOLDER|COMMAND`)

// complete tells the shell what the arguments and flags of a command, and of those under it, can be.
// It offers no name from the vault, so it never needs the passphrase or the host.
func complete(cmd *cobra.Command) {
	if cmd.ValidArgs == nil && cmd.ValidArgsFunction == nil && !takesPath.MatchString(cmd.Use) {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		directive := cobra.ShellCompDirectiveNoFileComp
		switch kind, _ := pflag.UnquoteUsage(flag); kind {
		case "file":
			directive = cobra.ShellCompDirectiveDefault
		case "folder":
			directive = cobra.ShellCompDirectiveFilterDirs
		}
		// It fails only for a flag that is unknown, or has been given its values already.
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(flagValues[flag.Name], directive))
	})
	for _, child := range cmd.Commands() {
		complete(child)
	}
}
