package cli

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"wicket/app/api"
	"wicket/app/control"
	"wicket/app/serve"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/home"
	"wicket/host/passkey"
	"wicket/store"
)

// lockWait is how long a command waits for another one to finish with the home.
const lockWait = 30 * time.Second

// reach returns the address of the running host or, where there is none, opens the home.
func (c *cli) reach() (*serve.Server, home.Address, error) {
	for deadline := time.Now().Add(lockWait); ; time.Sleep(20 * time.Millisecond) {
		if address, running := c.home.Running(); running {
			return nil, address, nil
		}
		own, err := serve.Open(c.home, c.version, os.Stderr)
		if !errors.Is(err, home.ErrBusy) {
			return own, home.Address{}, err
		}
		if time.Now().After(deadline) || c.ctx.Err() != nil {
			return nil, home.Address{}, fmt.Errorf("%w (%s); wait for that command to finish", err, c.home)
		}
	}
}

// local returns a client for what needs no passphrase.
func local(address home.Address) *api.Client {
	return &api.Client{URL: address.URL, Token: address.Token, Transport: &http.Transport{ResponseHeaderTimeout: lockWait}}
}

// ready returns what keeps an owner command from working, before anyone is asked for a passphrase.
func (c *cli) ready() error {
	if !c.home.Used() {
		return store.ErrNoVault
	}
	address, running := c.home.Running()
	if !running {
		return nil
	}
	if err := c.sameVersion(address); err != nil {
		return err
	}
	var status api.Status
	switch err := local(address).Call(c.ctx, "status", nil, &status); {
	case err != nil:
		return err
	case !status.Initialized:
		return store.ErrNoVault
	case status.Locked: // so it has no key with which to prove that it is Wicket
		return host.ErrLocked
	}
	return nil
}

// An owner is a connection to the host by someone who has the vault key.
type owner struct {
	*cli
	client *api.Client
	prove  func(passphrase string) (*api.Client, error) // returns a new client, for a fresh factor
}

// asOwner gets the passphrase and runs work.
func (c *cli) asOwner(work func(owner) error) (err error) {
	if err := c.ready(); err != nil {
		return err
	}
	passphrase, err := c.passphrase()
	if err != nil {
		return err
	}
	own, address, err := c.reach()
	if err != nil {
		return err
	}
	unwrap := address.Slot.Open
	if own != nil {
		defer func() { err = errors.Join(err, own.Close()) }()
		address.Control = own.Control.Address
		unwrap = func(passphrase string) (store.Key, error) { return own.Host.Unwrap(store.Passphrase, passphrase) }
	}
	key, err := unwrap(passphrase)
	if err == nil && own != nil {
		err = own.Host.Unlock(key)
	}
	if err != nil {
		return err
	}
	client, err := controlClient(address, key, os.Stderr)
	if err != nil {
		return err
	}
	return work(owner{c, client, func(passphrase string) (*api.Client, error) {
		key, err := unwrap(passphrase)
		if err != nil {
			return nil, err
		}
		return controlClient(address, key, os.Stderr)
	}})
}

// call runs an operation. Where the passphrase is not enough, it goes on to the passkey.
func (o owner) call(name string, input, result any) error {
	err := o.client.Call(o.ctx, name, input, result)
	if api.NeedsPasskey(err) {
		return o.client.CallWith(o.ctx, host.Proof{Factor: confirm.Passkey}, name, input, result)
	}
	return err
}

// controlClient returns a client that proves the vault key to the host, and has the host prove it too.
func controlClient(address home.Address, key store.Key, pages io.Writer) (*api.Client, error) {
	transport, err := control.Transport(key)
	return &api.Client{URL: "https://" + address.Control, Transport: transport, OnPage: func(page passkey.Page) { printPage(pages, page) }}, err
}

// fetch runs one operation as the owner.
func fetch[Result any](c *cli, name string, input any) (result Result, err error) {
	err = c.asOwner(func(o owner) error { return o.call(name, input, &result) })
	return result, err
}

// await is fetch for an operation that may be slow.
func await[Result any](c *cli, doing, name string, input any) (result Result, err error) {
	err = c.asOwner(func(o owner) error { return o.await(doing, name, input, &result) })
	return result, err
}

// change runs one operation as the owner, and says what it did.
func (c *cli) change(name string, input any, format string, args ...any) error {
	if _, err := fetch[any](c, name, input); err != nil {
		return err
	}
	return c.done(format, args...)
}

// byName returns a command that runs an operation on the thing that its argument names.
func (c *cli) byName(verb, short, name, did string) *cobra.Command {
	return command(verb+" NAME", short, 1, func(args []string) error {
		return c.change(name, host.Named{Name: args[0]}, did, args[0])
	})
}

// list returns a command that prints an operation's result as a table.
func list[T any](c *cli, short, name, empty, header string, row func(T) []string) *cobra.Command {
	return command("list", short, 0, func([]string) error {
		items, err := fetch[[]T](c, name, nil)
		if err != nil {
			return err
		}
		return printTable(c, items, empty, header, row)
	})
}
