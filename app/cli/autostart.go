package cli

import (
	"github.com/spf13/cobra"

	"wicket/app/autostart"
)

func (c *cli) autostartCommands() *cobra.Command {
	set := func(on bool, did string) func([]string) error {
		return func([]string) error {
			if err := autostart.Set(c.home, on); err != nil {
				return err
			}
			return c.done("%s", did)
		}
	}
	return group("autostart", "Start Wicket when you log in",
		command("on", "Start at login, locked and hidden", 0, set(true, "Wicket now starts when you log in: hidden, and locked unless the keychain is on.")),
		command("off", "Stop starting at login", 0, set(false, "Wicket no longer starts when you log in.")),
		command("status", "Say whether it is on", 0, func([]string) error {
			on, err := autostart.On(c.home)
			if err != nil {
				return err
			}
			return c.report(map[string]bool{"on": on}, "Wicket %s when you log in.", map[bool]string{true: "starts", false: "does not start"}[on])
		}))
}
