package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
)

func (c *cli) serverCommands() *cobra.Command {
	list := list(c, "List the servers", "server.list", "No servers. Add one with `wicket server add`.", "NAME\tROUTED\tTO REVIEW\tCOMMAND OR URL",
		func(s host.ServerState) []string {
			toReview := strconv.Itoa(s.Unreviewed)
			if !s.Reviewed {
				toReview = "all"
			}
			return []string{s.Name, strconv.Itoa(s.Routed), toReview, host.CommandOrURL(s.Server)}
		})
	logs := command("logs NAME", "Print what a server last printed, redacted", 1, func(args []string) error {
		lines, err := fetch[[]string](c, "server.logs", host.Named{Name: args[0]})
		if err != nil {
			return err
		}
		if len(lines) == 0 {
			return c.report(lines, "Nothing. A log lives in the running host's memory until it locks.")
		}
		return c.report(lines, "%s", strings.Join(lines, "\n"))
	})
	defaults := command("defaults NAME", "Print a server's reviewed policies as a mcplet.yaml", 1, func(args []string) error {
		text, err := fetch[string](c, "server.defaults", host.Named{Name: args[0]})
		if err != nil {
			return err
		}
		return c.report(text, "%s", strings.TrimSuffix(text, "\n"))
	})
	return group("server", "Add and review MCP servers", c.serverAddCommand(), list, c.reviewCommand(), c.serverSetCommand(), defaults, logs,
		c.byName("signin", "Sign in to a remote server, in your browser", "server.signin", "Signed in to %s."),
		c.byName("signout", "Drop a remote server's tokens", "server.signout", "Signed out of %s."),
		c.byName("restart", "End a server's processes; the next call starts it again", "server.restart", "Restarted %s."),
		c.byName("remove", "Remove a server; its entries stay", "server.remove", "Removed %s."))
}
