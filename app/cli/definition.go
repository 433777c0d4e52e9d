package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/upstream"
)

func (c *cli) serverAddCommand() *cobra.Command {
	var server upstream.Server
	var env, headers, secrets, secretHeaders []string
	cmd := &cobra.Command{
		Use:   "add NAME [flags] (-- COMMAND [ARGUMENT...] | --url URL)",
		Short: "Add a local or remote server",
		Long: "Adds a server. Nothing is started, and no client sees it, until you review it.\n" +
			"Where a secret is part of an argument, a header or the URL, write ${secret:ENTRY} there.",
		RunE: func(cmd *cobra.Command, args []string) error {
			local := server.URL == "" && cmd.ArgsLenAtDash() == 1 && len(args) > 1
			if !local && (server.URL == "" || len(args) != 1) {
				return usagef("give the server's name, then -- and its command, or else --url")
			}
			if local && secretHeaders != nil || !local && secrets != nil {
				return usagef("--secret goes with a command, and --secret-header with --url")
			}
			if server.Name = args[0]; local {
				server.Command, server.Args, server.Path = args[1], args[2:], os.Getenv("PATH")
			}
			var errs [4]error
			server.Env, errs[0] = pairs("--env", "VARIABLE=VALUE", env)
			server.Headers, errs[1] = pairs("--header", "HEADER=VALUE", headers)
			if server.Secrets, errs[2] = pairs("--secret", "VARIABLE=ENTRY", secrets); !local {
				server.Secrets, errs[2] = pairs("--secret-header", "HEADER=ENTRY", secretHeaders)
			}
			if errs[3] = absolute(&server.Cwd); local && filepath.Base(server.Command) != server.Command {
				errs[3] = errors.Join(errs[3], absolute(&server.Command))
			}
			if err := errors.Join(errs[:]...); err != nil {
				return err
			}
			return c.asOwner(func(o owner) error { return o.addServer(server) })
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&env, "env", nil, "set a variable, as `VARIABLE=VALUE`")
	flags.StringArrayVar(&secrets, "secret", nil, "set a variable from the vault, as `VARIABLE=ENTRY`")
	flags.StringSliceVar(&server.PassEnv, "pass-env", nil, "pass on a `VARIABLE` of your login environment")
	flags.StringVar(&server.URL, "url", "", "the `URL` of a remote server")
	flags.StringArrayVar(&headers, "header", nil, "send a header, as `HEADER=VALUE`")
	flags.StringArrayVar(&secretHeaders, "secret-header", nil, "send a header from the vault, as `HEADER=ENTRY`")
	flags.StringVar(&server.Transport, "transport", "", "http or sse (default whichever it answers to)")
	flags.StringVar(&server.OAuth.ID, "oauth-client", "", "the `ID` of an OAuth client that you registered")
	flags.StringVar(&server.OAuth.Secret, "oauth-secret", "", "the `ENTRY` that holds that client's secret")
	flags.IntVar(&server.OAuth.Port, "oauth-port", 0, "the `PORT` of the redirect that you registered")
	flags.StringSliceVar(&server.OAuth.Scopes, "oauth-scope", nil, "a `SCOPE` to ask for")
	settingFlags(cmd, &server)
	return cmd
}

func settingFlags(cmd *cobra.Command, server *upstream.Server) {
	flags := cmd.Flags()
	flags.StringVar(&server.Cwd, "cwd", "", "the `folder` to run in (default the session's)")
	flags.BoolVar(&server.Shared, "shared", false, "run one process for all sessions, not one for each")
	flags.BoolVar(&server.Sampling, "sampling", false, "let it ask the caller's model for completions")
	flags.BoolVar(&server.Develop, "develop", false, "accept its new and changed tools without review, while you work on it")
}

func (c *cli) serverSetCommand() *cobra.Command {
	var given upstream.Server
	var in host.ServerSettings
	var cmd *cobra.Command
	cmd = command("set NAME", "Change a server's settings", 1, func(args []string) error {
		if in.Name = args[0]; !slices.ContainsFunc([]string{"cwd", "shared", "sampling", "develop", "allow", "deny"}, cmd.Flags().Changed) {
			return usagef("give a setting to change")
		}
		if err := errors.Join(absolute(&given.Cwd), absolute(&in.Allow), absolute(&in.Deny)); err != nil {
			return err
		}
		in.Cwd, in.Shared = ifGiven(cmd, "cwd", &given.Cwd), ifGiven(cmd, "shared", &given.Shared)
		in.Sampling, in.Develop = ifGiven(cmd, "sampling", &given.Sampling), ifGiven(cmd, "develop", &given.Develop)
		return c.change("server.set", in, "Changed %s.", in.Name)
	})
	settingFlags(cmd, &given)
	cmd.Flags().StringVar(&in.Allow, "allow", "", "let it run with its secrets in a session's `folder`")
	cmd.Flags().StringVar(&in.Deny, "deny", "", "take back an allowed `folder`")
	return cmd
}

func ifGiven[T any](cmd *cobra.Command, flag string, value *T) *T {
	if cmd.Flags().Changed(flag) {
		return value
	}
	return nil
}

// absolute makes a path mean what it does in this terminal.
func absolute(path *string) (err error) {
	if *path != "" {
		*path, err = filepath.Abs(*path)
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

func (o owner) addServer(server upstream.Server) error {
	var all []host.ServerState
	if err := o.call("server.add", server, nil); err != nil {
		return err
	}
	_ = o.call("server.list", nil, &all) // only for the note
	if i := slices.IndexFunc(all, func(s host.ServerState) bool { return s.Name == server.Name }); i >= 0 {
		for _, entry := range all[i].Lacks {
			fmt.Fprintf(os.Stderr, "The vault has no entry %[1]s yet. The first call will ask you for it, or run `wicket secret set %[1]s`.\n", entry)
		}
	}
	return o.done("Added %[1]s. Next: wicket server review %[1]s", server.Name)
}
