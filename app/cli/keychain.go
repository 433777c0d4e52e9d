package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"wicket/host"
)

func (c *cli) keychainCommands() *cobra.Command {
	return group("keychain", "Unlock from the OS keychain when Wicket starts",
		command("on", "Unlock from the keychain", 0, func([]string) error {
			return c.change("keychain.on", nil, "Wicket now unlocks when it starts, unless you locked it. Any program that can read your keychain can open the vault.")
		}),
		command("off", "Stop, and remove Wicket's item from the keychain", 0, func([]string) error {
			return c.change("keychain.off", nil, "The keychain no longer unlocks Wicket.")
		}),
		command("status", "Say whether it is on", 0, func([]string) error {
			on, err := fetch[bool](c, "keychain.get", nil)
			if err != nil {
				return err
			}
			return c.report(map[string]bool{"on": on}, "The keychain %s Wicket.", map[bool]string{true: "unlocks", false: "does not unlock"}[on])
		}))
}

// tryKeychain gives the keychain a moment to unlock a host. One that is slower, or asks for its own password, keeps nobody waiting.
func tryKeychain(ctx context.Context, h *host.Host) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := h.UnlockFromKeychain(ctx); err != nil && ctx.Err() == nil {
			fmt.Fprintf(os.Stderr, "The keychain did not unlock Wicket: %v.\n", err)
		}
	}()
	select {
	case <-done:
	case <-time.After(2 * time.Second):
	}
}
