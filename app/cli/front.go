package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"wicket/app/api"
	"wicket/app/control"
	"wicket/host"
	"wicket/host/confirm"
)

// A front is the owner at a terminal, answering held calls and forms.
type front struct {
	*console
	language
	client *api.Client     // whose key counts as no factor, however long the terminal is left alone
	news   chan struct{}   // the confirmations or the forms have changed
	rung   map[string]bool // the held calls that the owner has been told of
	// prove returns a client that proves the passphrase to the host, without sending it.
	prove func(passphrase string) (*api.Client, error)
}

// attend tells the host that the owner is here. The context ends when the host locks or stops.
func (f *front) attend(ctx context.Context, client *api.Client) (_ context.Context, leave func()) {
	news := make(chan struct{}, 1)
	f.client, f.news, f.rung = client, news, map[string]bool{}
	client.Kept, client.OnPage, client.OnEvent = true, f.showPage, func(topic host.Topic) {
		if topic == host.Confirmations {
			select {
			case news <- struct{}{}:
			default:
			}
		}
	}
	return alongside(ctx, func(ctx context.Context) error {
		if err := client.Call(ctx, "events", api.Watcher{Terminal: true}, nil); errors.Is(err, control.ErrImpostor) {
			return err // and not that it is locked, which would lead the owner to unlock it
		}
		return host.ErrLocked // however else it ends, the host has locked or stopped
	})
}

// line prints a phrase.
func (f *front) line(phrase string, namesAndValues ...any) {
	f.tell("%s", f.phrase(phrase, namesAndValues...))
}

// An option is an answer, by its key or its name. The key is the same in every language.
type option struct {
	key, name string
	factor    confirm.Factor
}

var (
	toDecline     = option{key: "d", name: "decline"}
	toSkip        = option{key: "s", name: "skip"}
	factorOptions = []option{{"k", "passkey", confirm.Passkey}, {"p", "PIN", confirm.PIN}, {"w", "passphrase", confirm.Passphrase}}
)

func optionsFor(factors []confirm.Factor) []option {
	return slices.DeleteFunc(slices.Clone(factorOptions), func(o option) bool { return !slices.Contains(factors, o.factor) })
}

// choose asks until it has one of the options. Nothing that was typed before the question answers it.
func (f *front) choose(ctx context.Context, options ...option) (option, error) {
	var offered []string
	for _, o := range options {
		offered = append(offered, "["+o.key+"] "+f.phrase(o.name))
	}
	for {
		f.settle(ctx)
		answer, err := f.read(ctx, strings.Join(offered, "  ")+" > ", false)
		if err != nil {
			return option{}, err
		}
		for _, o := range options {
			if answer = strings.TrimSpace(answer); strings.EqualFold(answer, o.key) || strings.EqualFold(answer, f.phrase(o.name)) {
				return o, nil
			}
		}
		f.refused(errors.New("type one of those letters, then Enter"))
	}
}

func (f *front) refused(err error) { f.line("Not answered: {reason}", "reason", f.explain(err)) }

var errSettled = errors.New("it is no longer open")

// drain takes the rest of a secret whose prompt was withdrawn, which the next prompt or the shell would echo.
func (f *front) drain(ctx context.Context, err error) {
	if errors.Is(err, errSettled) {
		_, _ = f.read(ctx, f.phrase("That no longer waits for you. Press Enter."), true)
	}
}

// callWith asks for a factor under shown. The operation runs under ctx, as its own success ends shown.
func (f *front) callWith(ctx, shown context.Context, factor confirm.Factor, operation string, input, result any) (err error) {
	secret := func(prompt string) (string, error) {
		secret, err := f.read(shown, prompt+" ", true)
		if f.drain(ctx, err); err == nil && secret == "" {
			err = errors.New("nothing was typed")
		}
		return secret, err
	}
	client, proof := f.client, host.Proof{Factor: factor}
	switch factor {
	case confirm.Passphrase:
		var passphrase string
		if passphrase, err = secret(f.phrase("Your passphrase:")); err == nil {
			proof = host.Proof{}
			client, err = f.prove(passphrase)
		}
	case confirm.PIN:
		proof.Secret, err = secret(f.phrase("Your PIN:"))
	case confirm.Passkey:
		f.line("Waiting for your passkey. Enter goes back.")
		var stop func()
		ctx, stop = alongside(ctx, func(ctx context.Context) error {
			_, err := f.read(ctx, "", true)
			return cmp.Or(err, errors.New("you went back"))
		})
		defer stop()
	}
	if err != nil {
		return err
	}
	if err = client.CallWith(ctx, proof, operation, input, result); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// whileListed returns a context that ends once list has no item that fits.
func whileListed[T any](ctx context.Context, f *front, list func(context.Context) ([]T, error), fits func(T) bool) (_ context.Context, stop func()) {
	return alongside(ctx, func(ctx context.Context) error {
		for {
			select {
			case <-f.news:
			case <-ctx.Done():
				return nil
			}
			if items, err := list(ctx); err == nil && !slices.ContainsFunc(items, fits) {
				return errSettled
			}
		}
	})
}

// alongside returns a context that ends when wait returns. Once stop has returned, wait takes no more keys or news.
func alongside(ctx context.Context, wait func(context.Context) error) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		cancel(wait(ctx))
	}()
	return ctx, func() {
		cancel(nil)
		<-done
	}
}
