package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/upstream"
)

func (c *cli) serverCommands() *cobra.Command {
	list := list(c, "List the servers", "server.list", "No servers. Add one with `wicket server add`.", "NAME\tROUTED\tTO REVIEW\tCOMMAND",
		func(s host.ServerState) []string {
			toReview := strconv.Itoa(s.Unreviewed)
			if !s.Reviewed {
				toReview = "all"
			}
			return []string{s.Name, strconv.Itoa(s.Routed), toReview, shellquote.Join(append([]string{s.Command}, s.Args...)...)}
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
	return group("server", "Add and review MCP servers", c.serverAddCommand(), list, c.reviewCommand(), defaults, logs,
		c.byName("remove", "Remove a server; its entries stay", "server.remove", "Removed %s."))
}

func (c *cli) serverAddCommand() *cobra.Command {
	var server upstream.Server
	var env, secrets []string
	cmd := &cobra.Command{
		Use:   "add NAME [flags] -- COMMAND [ARGUMENT...]",
		Short: "Add a stdio server",
		Long: "Adds a server. Nothing is started, and no client sees it, until you review it.\n" +
			"For a server that takes a secret no other way, write ${secret:ENTRY} in an argument.",
		Example: "  wicket server add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes\n" +
			"  wicket server add github --secret GITHUB_PERSONAL_ACCESS_TOKEN=github-token -- github-mcp-server stdio",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
				return usagef("give the server's name, then --, then its command")
			}
			server.Name, server.Command, server.Args, server.Path = args[0], args[1], args[2:], os.Getenv("PATH")
			if server.Env, err = pairs("--env", "VARIABLE=VALUE", env); err != nil {
				return err
			}
			if server.Secrets, err = pairs("--secret", "VARIABLE=ENTRY", secrets); err != nil {
				return err
			}
			if err := resolvePaths(&server); err != nil {
				return err
			}
			return c.change("server.add", server, "Added %[1]s. Next: wicket server review %[1]s", server.Name)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&env, "env", nil, "set a variable, as `VARIABLE=VALUE`")
	flags.StringArrayVar(&secrets, "secret", nil, "set a variable from the vault, as `VARIABLE=ENTRY`")
	flags.StringSliceVar(&server.PassEnv, "pass-env", nil, "pass on a `VARIABLE` of your login environment")
	flags.StringVar(&server.Cwd, "cwd", "", "the `folder` to run in (default your home folder)")
	flags.BoolVar(&server.Shared, "shared", false, "run one process for all sessions, not one for each")
	return cmd
}

// resolvePaths makes the command and the folder mean what they do in this terminal.
func resolvePaths(server *upstream.Server) (err error) {
	if filepath.Base(server.Command) != server.Command {
		server.Command, err = filepath.Abs(server.Command)
	}
	if err == nil && server.Cwd != "" {
		server.Cwd, err = filepath.Abs(server.Cwd)
	}
	return err
}

// pairs reads a repeated flag. Its errors quote no value, which may be a secret.
func pairs(flag, form string, values []string) (map[string]string, error) {
	pairs := map[string]string{}
	for _, pair := range values {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, usagef("%s takes %s", flag, form)
		}
		if _, twice := pairs[name]; twice {
			return nil, fmt.Errorf("%s gives %s twice; keep one", flag, name)
		}
		pairs[name] = value
	}
	return pairs, nil
}
