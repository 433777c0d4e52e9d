package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"wicket/host"
	"wicket/host/confirm"
)

// An option is an answer to a confirmation, by its key or its name.
type option struct{ key, name string }

var (
	factorOptions = map[confirm.Factor]option{confirm.Passkey: {"k", "passkey"}, confirm.PIN: {"p", "PIN"}, confirm.Passphrase: {"w", "passphrase"}}
	toDecline     = option{"d", "decline"}
	toSkip        = option{"s", "skip"}
)

func (o option) String() string { return "[" + o.key + "] " + o.name }

func (o option) is(answer string) bool {
	answer = strings.TrimSpace(answer)
	return strings.EqualFold(answer, o.key) || strings.EqualFold(answer, o.name)
}

var errSettled = errors.New("the confirmation is no longer open")

// answer shows a confirmation until it is settled, here or elsewhere, or the owner skips it.
func (w *watcher) answer(ctx context.Context, c host.Confirmation, behind int) (skipped bool) {
	shown, stop := w.whileOpen(ctx, c.ID)
	defer stop()
	fmt.Fprintf(w, bell+"\n%s  ", c.Opened.Local().Format(time.TimeOnly))
	printSummary(w, c.Summary)
	w.tell("It expires at %s.%s", c.Expires.Local().Format(time.TimeOnly), when(behind > 0, fmt.Sprintf(" %d more behind it.", behind)))
	if len(c.Factors) == 0 {
		w.tell("To confirm it, first enrol a passkey with `wicket passkey add NAME`.")
	}
	var options []string
	for _, factor := range c.Factors {
		options = append(options, factorOptions[factor].String())
	}
	prompt := strings.Join(append(options, toDecline.String(), toSkip.String()), "  ") + " > "

	for shown.Err() == nil {
		w.settle(shown)
		answer, err := w.read(shown, prompt, false)
		i := slices.IndexFunc(c.Factors, func(factor confirm.Factor) bool { return factorOptions[factor].is(answer) })
		outcome := "Confirmed." + when(!c.Waiting, " It runs when its caller repeats it.")
		switch {
		case err != nil:
		case toSkip.is(answer):
			w.tell("Skipped. Enter brings it back.")
			return true
		case toDecline.is(answer):
			outcome, err = "Declined.", w.client.Call(ctx, "confirmation.decline", host.Identified{ID: c.ID}, nil)
		case i >= 0:
			err = w.confirmBy(ctx, shown, c.ID, c.Factors[i])
		default:
			err = errors.New("type one of those letters, then Enter")
		}
		if err == nil {
			w.tell("%s", outcome)
			return false
		}
		if shown.Err() == nil {
			w.tell("Not answered: %s", confirm.Visible(err.Error()))
		}
	}
	if ctx.Err() == nil {
		w.tell("%s", w.fate(ctx, c.ID))
	}
	return false
}

// confirmBy asks for a factor under shown. The request runs under ctx, as its own success ends shown.
func (w *watcher) confirmBy(ctx, shown context.Context, id string, factor confirm.Factor) (err error) {
	secret := func() (string, error) {
		secret, err := w.read(shown, "Your "+factorOptions[factor].name+": ", true)
		if errors.Is(err, errSettled) { // the rest of it must not be echoed at the next call's prompt
			_, _ = w.read(ctx, "That call no longer waits for you. Press Enter.", true)
		} else if err == nil && secret == "" {
			err = errors.New("nothing was typed")
		}
		return secret, err
	}
	client, proof := w.client, host.Proof{Factor: factor}
	switch factor {
	case confirm.Passphrase:
		proof = host.Proof{}
		client, err = w.keyHolder(secret, false)
	case confirm.PIN:
		proof.Secret, err = secret()
	default:
		w.tell("Waiting for your passkey. Enter goes back.")
		var stop func()
		ctx, stop = alongside(ctx, func(ctx context.Context) error {
			_, err := w.read(ctx, "", true)
			return cmp.Or(err, errWentBack)
		})
		defer stop()
	}
	if err != nil {
		return err
	}
	if err = client.CallWith(ctx, proof, "confirmation.approve", host.Identified{ID: id}, nil); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

var errWentBack = errors.New("you went back")

// whileOpen returns a context that ends once a confirmation is no longer open.
func (w *watcher) whileOpen(ctx context.Context, id string) (_ context.Context, stop func()) {
	return alongside(ctx, func(ctx context.Context) error {
		for {
			select {
			case <-w.news:
			case <-ctx.Done():
				return nil
			}
			open, err := w.open(ctx)
			if err == nil && !slices.ContainsFunc(open, func(c host.Confirmation) bool { return c.ID == id }) {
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

// fate says what became of a confirmation that was not answered here.
func (w *watcher) fate(ctx context.Context, id string) string {
	var endings []confirm.Ending
	if w.client.Call(ctx, "confirmation.ended", nil, &endings) != nil {
		return "It is no longer open."
	}
	state := confirm.Approved // which has not ended yet
	if i := slices.IndexFunc(endings, func(e confirm.Ending) bool { return e.ID == id }); i >= 0 {
		state = endings[i].State
	}
	switch state {
	case confirm.Declined:
		return "It was declined elsewhere."
	case confirm.Expired:
		return "It has expired, and did not run."
	case confirm.Voided:
		return "It was withdrawn, since it could no longer run."
	}
	return "It was confirmed elsewhere."
}
