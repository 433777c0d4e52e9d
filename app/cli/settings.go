package cli

import (
	"cmp"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"wicket/host"
)

func (c *cli) browserCommand() *cobra.Command {
	var system bool
	cmd := &cobra.Command{
		Use:   "browser [flags] [-- COMMAND [ARGUMENT...]]",
		Short: "Show or choose the browser for passkey and sign-in pages",
		RunE: func(_ *cobra.Command, args []string) (err error) {
			settings := host.Settings{Browser: args}
			switch {
			case system && len(args) > 0:
				return usagef("give --system or a command, not both")
			case system || len(args) > 0:
				_, err = fetch[any](c, "settings.set", host.NewSettings{Browser: &args})
			default:
				settings, err = fetch[host.Settings](c, "settings.get", nil)
			}
			if err != nil {
				return err
			}
			return c.report(settings, "Passkey pages open in %s.", cmp.Or(shellquote.Join(settings.Browser...), "the system's browser"))
		},
	}
	cmd.Flags().BoolVar(&system, "system", false, "go back to the system's browser")
	return cmd
}

func (c *cli) proxyCommand() *cobra.Command {
	return c.settingCommand("proxy [URL]", "Show or choose the proxy for remote servers",
		func(url string) (host.NewSettings, error) { return host.NewSettings{Proxy: &url}, nil },
		func(s host.Settings) string { return "Proxy: " + cmp.Or(s.Proxy, "none") })
}

func (c *cli) rootsCommand() *cobra.Command {
	return c.settingCommand("roots [PEM_FILE]", "Show or choose certificate roots to trust beside the system's",
		func(path string) (_ host.NewSettings, err error) {
			var text string
			if path != "" {
				text, err = readFile(path)
			}
			return host.NewSettings{Roots: &text}, err
		},
		func(s host.Settings) string {
			roots, _ := host.DescribeRoots(s.Roots) // they were checked when they were set
			return "Extra roots: " + cmp.Or(strings.Join(roots, "; "), "none")
		})
}

// settingCommand returns a command that shows one setting, after any change. For --none, change is given "".
func (c *cli) settingCommand(use, short string, change func(string) (host.NewSettings, error), show func(host.Settings) string) *cobra.Command {
	var none bool
	cmd := &cobra.Command{Use: use, Short: short, Args: takes(0, 1), RunE: func(_ *cobra.Command, args []string) error {
		if none && len(args) > 0 {
			return usagef("give --none or a value, not both")
		}
		in, err := change(strings.Join(args, ""))
		if err != nil {
			return err
		}
		return c.asOwner(func(o owner) error {
			if none || len(args) > 0 {
				if err := o.call("settings.set", in, nil); err != nil {
					return err
				}
			}
			var settings host.Settings
			if err := o.call("settings.get", nil, &settings); err != nil {
				return err
			}
			return c.report(settings, "%s", show(settings))
		})
	}}
	cmd.Flags().BoolVar(&none, "none", false, "clear the setting")
	return cmd
}
