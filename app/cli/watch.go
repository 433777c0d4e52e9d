package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/home"
	"wicket/store"
)

const bell = "\a"

var errHostStopped = errors.New("the host has stopped; start one with `wicket` or `wicket serve`, and watch again")

// A watcher is the owner at a terminal, following one host.
type watcher struct {
	*cli
	*console
	address home.Address
	client  *api.Client   // whose key counts as no factor, however long the terminal is left alone
	news    chan struct{} // the confirmations have changed
}

func (c *cli) watchCommand() *cobra.Command {
	cmd := command("watch", "Wait in this terminal for held calls, and answer them", 0, func([]string) error {
		address, running := c.home.Running()
		switch {
		case c.json:
			return usagef("`wicket watch` is for a person; use `wicket pending --json`")
		case !running:
			return errNotRunning
		case address.Slot.Kind == "":
			return store.ErrNoVault
		}
		ctx, quit := context.WithCancelCause(c.ctx)
		defer quit(nil)
		console, err := openConsole(quit)
		if err != nil {
			return err
		}
		defer console.close()
		w := &watcher{cli: c, console: console, address: address, news: make(chan struct{}, 1)}
		go w.quitWithHost(ctx, quit)
		for err == nil {
			err = w.watch(ctx)
		}
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		if errors.Is(err, errQuit) {
			return nil
		}
		return err
	})
	cmd.Long = "Rings for each held call, shows it, and takes your answer. It asks for the passphrase to start, which\n" +
		"confirms nothing: each call takes a passkey, the PIN or the passphrase again. Ctrl+C quits."
	return cmd
}

// quitWithHost asks the home, since a locked host has no stream of events that could end.
func (w *watcher) quitWithHost(ctx context.Context, quit context.CancelCauseFunc) {
	for ; ctx.Err() == nil; time.Sleep(lull / 2) {
		if _, err := w.current(); err != nil {
			quit(err)
		}
	}
}

// current returns the host's address as it is now, since the passphrase can change.
func (w *watcher) current() (home.Address, error) {
	address, running := w.home.Running()
	if !running || address.Token != w.address.Token {
		return address, errHostStopped
	}
	return address, nil
}

// watch signs in, and answers confirmations until the host locks.
func (w *watcher) watch(ctx context.Context) (err error) {
	if w.client, err = w.signIn(ctx); err != nil {
		return err
	}
	unlocked, end := context.WithCancel(ctx)
	defer end()
	w.client.Kept, w.client.OnEvent = true, func(topic host.Topic) {
		if topic == host.Confirmations {
			select {
			case w.news <- struct{}{}:
			default:
			}
		}
	}
	go func(client *api.Client) {
		_ = client.Call(unlocked, "events", api.Watcher{Terminal: true}, nil) // however it ends, the host has locked or stopped
		end()
	}(w.client)
	w.tell("Watching %s. Ctrl+C quits.", w.address.URL)
	w.answerAll(unlocked)
	if w.settle(ctx); ctx.Err() == nil { // a host locks on its way to stopping
		w.tell(bell + "\nWicket has locked, which ends every confirmation.")
	}
	return context.Cause(ctx)
}

func (w *watcher) signIn(ctx context.Context) (*api.Client, error) {
	var status api.Status
	if err := local(w.address).Call(ctx, "status", nil, &status); err != nil {
		return nil, err
	}
	if status.Locked {
		// Hidden, since the owner may be part-way through a factor.
		answer, err := w.read(ctx, "Wicket is locked. Unlock it? [y/N] ", true)
		if answer = strings.ToLower(strings.TrimSpace(answer)); err != nil || answer != "y" && answer != "yes" {
			return nil, cmp.Or(err, host.ErrLocked)
		}
	}
	passphrase := func() (string, error) { return w.read(ctx, "Passphrase: ", true) }
	if w.passphraseFile != "" {
		passphrase = w.passphrase
	}
	return w.keyHolder(passphrase, status.Locked)
}

// keyHolder returns a client that proves the passphrase to the host, without sending it.
func (w *watcher) keyHolder(passphrase func() (string, error), unlock bool) (*api.Client, error) {
	secret, err := passphrase()
	if err != nil {
		return nil, err
	}
	address, err := w.current()
	if err != nil {
		return nil, err
	}
	key, err := address.Slot.Open(secret)
	if err == nil && unlock {
		err = w.unlock(address, key)
	}
	if err != nil {
		return nil, err
	}
	return controlClient(address, key, w.console)
}

// answerAll shows each open confirmation in turn, until ctx ends or the host does not answer.
func (w *watcher) answerAll(ctx context.Context) {
	skipped := map[string]bool{}
	for {
		open, err := w.open(ctx)
		if err != nil {
			return
		}
		if open = slices.DeleteFunc(open, func(c host.Confirmation) bool { return skipped[c.ID] }); len(open) > 0 {
			if w.answer(ctx, open[0], len(open)-1) {
				skipped[open[0].ID] = true
			}
			continue
		}
		select {
		case <-w.news:
		case key := <-w.keys:
			if key == '\r' {
				clear(skipped)
			}
		case <-ctx.Done():
			return
		}
	}
}

// open lists the confirmations that wait for the owner, oldest first.
func (w *watcher) open(ctx context.Context) (list []host.Confirmation, err error) {
	err = w.client.Call(ctx, "confirmation.list", nil, &list)
	return slices.DeleteFunc(list, func(c host.Confirmation) bool { return c.State != confirm.Open }), err
}
