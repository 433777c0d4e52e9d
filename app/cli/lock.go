package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"wicket/app/api"
	"wicket/app/serve"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/home"
	"wicket/store"
)

var errNotRunning = errors.New("no host is running for this home; start one with `wicket` or `wicket serve`")

const keepSafe = "Keep it away from this machine. It is the only way in if you forget the passphrase, and is not shown again."

type recoveryKey struct {
	Key string `json:"recovery_key"`
}

func (c *cli) initCommand() *cobra.Command {
	return command("init", "Create the vault", 0, func([]string) error {
		if exists, err := c.hasVault(); err != nil || exists {
			return cmp.Or(err, host.ErrHasVault)
		}
		passphrase, err := c.newPassphrase()
		if err != nil {
			return err
		}
		own, err := c.alone()
		if err != nil {
			return err
		}
		defer own.Close()
		key, err := own.Host.Init(passphrase)
		if err != nil {
			return err
		}
		return c.report(recoveryKey{key}, "Created the vault in %s. Its recovery key is:\n\n  %s\n\n%s", c.home, key, keepSafe)
	})
}

// hasVault is for asking before any prompt. It creates nothing.
func (c *cli) hasVault() (bool, error) {
	if !c.home.Used() {
		return false, nil
	}
	own, address, err := c.reach()
	if own == nil {
		return address.Slot.Kind != "", err
	}
	defer own.Close()
	return own.Host.Status().Initialized, nil
}

// newPassphrase returns the passphrase to set, from the passphrase file or the terminal.
func (c *cli) newPassphrase() (passphrase string, err error) {
	if c.passphraseFile == "" {
		passphrase, err = c.askTwice(aPassphrase)
	} else {
		passphrase, err = c.passphrase()
	}
	if err != nil {
		return "", err
	}
	return passphrase, confirm.CheckNewPassphrase(passphrase)
}

// alone opens the home for a command that has no vault key yet, and so could not tell a running host from an impostor.
func (c *cli) alone() (*serve.Server, error) {
	own, address, err := c.reach()
	if err == nil && own == nil {
		err = useThePage(address)
	}
	return own, err
}

func useThePage(address home.Address) error {
	return fmt.Errorf("a host is running for this home at %s; use its page, or run `wicket stop` first", address.URL)
}

func (c *cli) recoverCommand() *cobra.Command {
	return command("recover", "Set a new passphrase with the recovery key (on stdin)", 0, func([]string) error {
		if !c.home.Used() {
			return store.ErrNoVault
		}
		if address, running := c.home.Running(); running {
			return useThePage(address)
		}
		old, err := c.readValue("Recovery key")
		if err != nil {
			return err
		}
		passphrase, err := c.newPassphrase()
		if err != nil {
			return err
		}
		own, err := c.alone()
		if err != nil {
			return err
		}
		defer own.Close()
		key, err := own.Host.Recover(old, passphrase)
		if err != nil {
			return err
		}
		return c.report(recoveryKey{key}, "The passphrase is set. The recovery key is now:\n\n  %s\n\n%s", key, keepSafe)
	})
}

func (c *cli) statusCommand() *cobra.Command {
	return command("status", "Say whether the host is running and locked", 0, func([]string) error {
		address, running := c.home.Running()
		status := api.Status{}
		status.Locked = true
		if running {
			c.noteVersion(address)
			if err := local(address).Call(c.ctx, "status", nil, &status); err != nil {
				return err
			}
		}
		value := map[string]any{"running": running, "locked": status.Locked, "url": address.URL, "home": c.home}
		if !running {
			return c.report(value, "Not running. The home is %s.", c.home)
		}
		return c.report(value, "Running at %s, %slocked. The home is %s.", address.URL, when(!status.Locked, "un"), c.home)
	})
}

func (c *cli) unlockCommand() *cobra.Command {
	cmd := command("unlock", "Unlock the running host", 0, func([]string) error {
		address, running := c.home.Running()
		if !running {
			return errNotRunning
		}
		if address.Slot.Kind == "" {
			return store.ErrNoVault
		}
		passphrase, err := c.passphrase()
		if err != nil {
			return err
		}
		key, err := address.Slot.Open(passphrase)
		if err != nil {
			return err
		}
		if err := c.unlock(address, key); err != nil {
			return err
		}
		return c.done("Unlocked.")
	})
	cmd.Long = "Unlocks the running host. A locked host has nothing to prove itself with, so unlocking, here or in\n" +
		"`wicket watch`, trusts whatever holds the home's lock to be Wicket."
	return cmd
}

func (c *cli) unlock(address home.Address, key store.Key) error {
	if now, running := c.home.Running(); !running || now.URL != address.URL { // it may have died during the prompt
		return errNotRunning
	}
	return local(address).Call(c.ctx, "unlock.key", key, nil)
}

func (c *cli) lockCommand() *cobra.Command {
	return command("lock", "Lock the running host: stop its servers and void its approvals", 0, func([]string) error {
		address, running := c.home.Running()
		if !running {
			if err := c.home.BarKeychain(); err != nil {
				return err
			}
			return c.done("Not running, so the vault is locked.")
		}
		if err := local(address).Call(c.ctx, "lock", nil, nil); err != nil {
			return err
		}
		return c.done("Locked.")
	})
}

func (c *cli) stopCommand() *cobra.Command {
	return command("stop", "Stop the running host", 0, func([]string) error {
		address, running := c.home.Running()
		if !running {
			return c.done("Not running.")
		}
		if err := local(address).Call(c.ctx, "quit", nil, nil); err != nil {
			return err
		}
		for deadline := time.Now().Add(lockWait); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			if c.left(address) {
				return c.done("Stopped.")
			}
		}
		return errors.New("the host has not stopped; end its process")
	})
}

// left reports whether a host has finished with the home, which is some time after it withdraws its address.
func (c *cli) left(address home.Address) bool {
	if now, running := c.home.Running(); running {
		return now.Token != address.Token
	}
	lock, err := c.home.Lock()
	return err == nil && lock.Release() == nil
}
