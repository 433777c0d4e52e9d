package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/oauth"
)

// inspect asks what a server offers. If that takes a sign-in and a person is there, it goes on to one.
func (o owner) inspect(inspection host.Inspection) (review host.Review, err error) {
	if err = o.await("Starting "+inspection.Name, "server.inspect", inspection, &review); err == nil || !o.attended() || !o.needsSignIn(inspection.Name) {
		return review, err
	}
	if err = o.call("server.signin", host.Named{Name: inspection.Name}, nil); err == nil {
		err = o.await("Starting "+inspection.Name, "server.inspect", inspection, &review)
	}
	return review, err
}

func (o owner) needsSignIn(name string) bool {
	var servers []host.ServerState
	return o.call("server.list", nil, &servers) == nil &&
		slices.ContainsFunc(servers, func(s host.ServerState) bool { return s.Name == name && s.SignIn == oauth.Needed })
}

func (c *cli) proxyCommand() *cobra.Command {
	cmd := c.settingCommand("proxy [URL]", "Show or choose the proxy for remote servers",
		func(url string) (host.NewSettings, error) { return host.NewSettings{Proxy: &url}, nil },
		func(s host.Settings) string { return "Proxy: " + cmp.Or(s.Proxy, "none") })
	return cmd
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
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.MaximumNArgs(1), RunE: func(_ *cobra.Command, args []string) error {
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
