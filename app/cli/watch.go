package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wicket/app/api"
	"wicket/app/control"
	"wicket/host"
	"wicket/host/home"
	"wicket/host/lsfa"
	"wicket/store"
)

const bell = "\a"

var errHostStopped = errors.New("the host has stopped; start one with `wicket` or `wicket serve`, and watch again")

// A watcher is the owner at a terminal, following one host.
type watcher struct {
	*cli
	front
	address home.Address
}

func (c *cli) watchCommand() *cobra.Command {
	cmd := command("watch", "Wait in this terminal for held calls and forms, and answer them", 0, func([]string) error {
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
		w := &watcher{c, front{console: console, language: languageOf("")}, address}
		w.prove = func(passphrase string) (*api.Client, error) { return w.keyHolder(passphrase, false) }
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
	cmd.Long = "Rings for each held call and form, shows it, and takes your answer. It asks for the passphrase to start, which\n" +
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
func (w *watcher) watch(ctx context.Context) error {
	client, err := w.signIn(ctx)
	if err != nil {
		return err
	}
	unlocked, leave := w.attend(ctx, client)
	defer leave()
	w.line("Watching {url}. Ctrl+C quits.", "url", w.address.URL)
	w.answerAll(unlocked)
	if w.settle(ctx); ctx.Err() == nil { // a host locks on its way to stopping
		w.tell(bell+"\n%s", w.phrase("Wicket has locked, which ends every confirmation."))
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
		answer, err := w.read(ctx, w.phrase("Wicket is locked. Unlock it?")+" [y/N] ", true)
		if answer = strings.ToLower(strings.TrimSpace(answer)); err != nil || answer != "y" && answer != "yes" {
			return nil, cmp.Or(err, host.ErrLocked)
		}
	}
	passphrase := func() (string, error) { return w.read(ctx, w.phrase("Passphrase")+": ", true) }
	if w.passphraseFile != "" {
		passphrase = w.passphrase
	}
	secret, err := passphrase()
	if err != nil {
		return nil, err
	}
	client, err := w.keyHolder(secret, status.Locked)
	if err != nil {
		return nil, err
	}
	if err := client.Call(ctx, "status", nil, nil); errors.Is(err, control.ErrImpostor) {
		return nil, err
	}
	return client, nil
}

// keyHolder returns a client that proves the passphrase to the host, without sending it.
func (w *watcher) keyHolder(passphrase string, unlock bool) (*api.Client, error) {
	address, err := w.current()
	if err != nil {
		return nil, err
	}
	key, err := address.Slot.Open(passphrase)
	if err == nil && unlock {
		err = w.unlock(address, key)
	}
	if err != nil {
		return nil, err
	}
	return controlClient(address, key, w.console)
}

// answerAll shows each open confirmation and form in turn, until ctx ends or the host does not answer.
func (w *watcher) answerAll(ctx context.Context) {
	skipped, mentioned := map[string]bool{}, map[string]bool{}
	skip := func(id string) {
		skipped[id] = true
		w.line("Skipped. Enter brings it back.")
	}
	for {
		calls, err := w.held(ctx)
		forms, formsErr := w.forms(ctx)
		if err != nil || formsErr != nil {
			return
		}
		for _, form := range forms {
			if form.Front != lsfa.Terminal && !mentioned[form.ID] {
				mentioned[form.ID] = true
				w.line("A form from {caller} waits: {title}. To answer it in a terminal, run `wicket form open {id}`.",
					"caller", form.Caller, "title", w.phrase(form.Title), "id", form.ID)
			}
		}
		calls = slices.DeleteFunc(calls, func(c host.Confirmation) bool { return skipped[c.ID] })
		forms = slices.DeleteFunc(forms, func(form lsfa.Form) bool { return skipped[form.ID] || form.Front != lsfa.Terminal })
		switch behind := len(calls) + len(forms) - 1; {
		case len(calls) > 0: // which come first, as their callers wait for less long
			if w.answer(ctx, calls[0], behind) {
				skip(calls[0].ID)
			}
		case len(forms) > 0:
			fmt.Fprint(w, bell)
			if w.fill(ctx, forms[0], behind, toFill, toDecline, toCancel, toSkip) == "" && ctx.Err() == nil {
				skip(forms[0].ID)
			}
		case w.idle(ctx):
			clear(skipped)
		}
	}
}

// idle waits for news or a key, and reports whether that was Enter.
func (w *watcher) idle(ctx context.Context) bool {
	select {
	case key := <-w.keys:
		return key == '\r'
	case <-w.news:
	case <-ctx.Done():
	}
	return false
}
