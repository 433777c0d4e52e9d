package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"wicket/host"
	"wicket/host/confirm"
)

// held lists the confirmations that wait for the owner, oldest first.
func (f *front) held(ctx context.Context) (list []host.Confirmation, err error) {
	err = f.client.Call(ctx, "confirmation.list", nil, &list)
	return slices.DeleteFunc(list, func(c host.Confirmation) bool { return c.State != confirm.Open }), err
}

// mentionCalls rings for the calls that are held while a form has the screen. None takes the keyboard from it.
func (f *front) mentionCalls(ctx context.Context) {
	calls, _ := f.held(ctx) // a host that does not answer ends the form too
	for _, c := range calls {
		if !f.rung[c.ID] {
			f.rung[c.ID] = true
			f.interject(ctx, f.phrase("A call from {caller} waits: {tool}. To answer it before this form, run `wicket approve {id}` in another terminal.",
				"caller", c.Caller, "tool", c.Summary.Server+" "+c.Tool, "id", c.ID))
		}
	}
}

// answer shows a confirmation until it is settled, here or elsewhere, or the owner skips it.
func (f *front) answer(ctx context.Context, c host.Confirmation, behind int) (skipped bool) {
	shown, stop := whileListed(ctx, f, f.held, func(other host.Confirmation) bool { return other.ID == c.ID })
	defer stop()
	f.rung[c.ID] = true
	fmt.Fprintf(f, bell+"\n%s  ", c.Opened.Local().Format(time.TimeOnly))
	printSummary(f, c.Summary)
	f.deadline(c.Expires, behind)
	if len(c.Factors) == 0 {
		f.line("To confirm it, first enrol a passkey with `wicket passkey add NAME`.")
	}
	for shown.Err() == nil {
		chosen, err := f.choose(shown, append(optionsFor(c.Factors), toDecline, toSkip)...)
		outcome := f.phrase("Confirmed.") + when(!c.Waiting, " "+f.phrase("It runs when its caller repeats it."))
		switch {
		case err != nil:
		case chosen == toSkip:
			return true
		case chosen == toDecline:
			outcome, err = f.phrase("Declined."), f.client.Call(ctx, "confirmation.decline", host.Identified{ID: c.ID}, nil)
		default:
			err = f.callWith(ctx, shown, chosen.factor, "confirmation.approve", host.Identified{ID: c.ID}, nil)
		}
		if err == nil {
			f.tell("%s", outcome)
			return false
		}
		if shown.Err() == nil {
			f.refused(err)
		}
	}
	if ctx.Err() == nil {
		f.tell("%s", f.fate(ctx, c.ID))
	}
	return false
}

func (f *front) deadline(expires time.Time, behind int) {
	f.tell("%s%s", f.phrase("It expires at {time}.", "time", expires.Local().Format(time.TimeOnly)),
		when(behind > 0, " "+f.phrase("{count} more behind it.", "count", behind)))
}

// fate says what became of a confirmation that was not answered here.
func (f *front) fate(ctx context.Context, id string) string {
	var endings []confirm.Ending
	if f.client.Call(ctx, "confirmation.ended", nil, &endings) != nil {
		return f.phrase("It is no longer open.")
	}
	state := confirm.Approved // which has not ended yet
	if i := slices.IndexFunc(endings, func(e confirm.Ending) bool { return e.ID == id }); i >= 0 {
		state = endings[i].State
	}
	switch state {
	case confirm.Declined:
		return f.phrase("It was declined elsewhere.")
	case confirm.Expired:
		return f.phrase("It has expired, and did not run.")
	case confirm.Voided:
		return f.phrase("It was withdrawn, since it could no longer run.")
	}
	return f.phrase("It was confirmed elsewhere.")
}
