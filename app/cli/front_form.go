package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/lsfa"
)

var (
	toFill    = option{key: "f", name: "fill in"}
	toTest    = option{key: "t", name: "test the login"}
	toConfirm = option{key: "y", name: "confirm"}
	toEdit    = option{key: "e", name: "edit"}
	toCancel  = option{key: "c", name: "cancel"}
)

// A filling is a form on the terminal.
type filling struct {
	front // which speaks the form's language
	form  lsfa.Form
	ctx   context.Context // for requests, whose own success may end shown
	shown context.Context // ends once the form is no longer open

	values  lsfa.Values
	review  lsfa.Review
	checked bool        // the review's preflight has passed
	status  lsfa.Status // once it has been ended from here
}

func (f *front) forms(ctx context.Context) (forms []lsfa.Form, err error) {
	err = f.client.Call(ctx, "form.list", nil, &forms)
	return forms, err
}

// fill takes a form to its end, here or elsewhere, and returns how it ended: "" if it was skipped or left.
// It starts with a choice out of first, if there are any.
func (f *front) fill(ctx context.Context, form lsfa.Form, behind int, first ...option) lsfa.Status {
	list := func(ctx context.Context) ([]lsfa.Form, error) {
		f.mentionCalls(ctx)
		return f.forms(ctx)
	}
	shown, stop := whileListed(ctx, f, list, func(other lsfa.Form) bool { return other.ID == form.ID })
	defer stop()
	g := &filling{front: *f, form: form, ctx: ctx, shown: shown, values: lsfa.Values{}}
	g.language = languageOf(form.Locale)
	g.introduce(behind)
	chosen, err := toFill, error(nil)
	for g.status == "" && shown.Err() == nil {
		if g.review.Ticket != "" {
			chosen, err = g.chooseStep()
		} else if first != nil {
			chosen, err = g.choose(shown, first...)
		}
		if first = []option{toFill, toDecline, toCancel}; chosen == toSkip {
			return ""
		}
		if err == nil {
			err = g.take(chosen)
		}
		if err != nil && shown.Err() == nil {
			g.refused(err)
		}
	}
	if ctx.Err() != nil && g.status == "" && len(g.values) > 0 { // closing a form cancels it
		g.ctx = context.WithoutCancel(ctx)
		_ = g.take(toCancel) // unless it has ended, or the host has locked
	} else if ctx.Err() == nil && g.status == "" {
		g.tell("%s", g.learnFate())
	}
	return g.status
}

func (g *filling) introduce(behind int) {
	form := g.form
	fmt.Fprintf(g, "\n%s  ", form.Opened.Local().Format(time.TimeOnly))
	g.line("Form from {caller}: {title}", "caller", form.Caller, "title", g.phrase(form.Title))
	if form.Purpose != "" {
		g.tell("%s", quoted("  ", form.Purpose))
	}
	if len(form.Servers) > 0 {
		printRows(g, []confirm.Row{confirm.Text(g.phrase("Given to"), strings.Join(form.Servers, ", "))})
	}
	g.line("Risk: {risk}", "risk", g.phrase(string(form.Risk)))
	g.deadline(form.Expires, behind)
}

// chooseStep offers the preflight until that has passed, and then the ways to confirm.
func (g *filling) chooseStep() (option, error) {
	ahead := []option{toConfirm}
	switch {
	case !g.checked:
		ahead = []option{toTest}
	case g.form.Method != lsfa.UserAccept:
		var factors host.Factors
		if err := g.client.Call(g.shown, "factor.list", nil, &factors); err != nil {
			return option{}, err
		}
		ahead = slices.DeleteFunc(optionsFor(confirm.AnyFactor), func(o option) bool {
			return o.factor == confirm.Passkey && len(factors.Passkeys) == 0 || o.factor == confirm.PIN && factors.PIN != confirm.PINSet
		})
		if g.form.Method == lsfa.PINAndTOTP && !factors.TOTP {
			g.tell("%s", g.explain(confirm.ErrNoTOTP))
		}
	}
	return g.choose(g.shown, append(ahead, toEdit, toDecline, toCancel)...)
}

func (g *filling) take(chosen option) error {
	switch chosen {
	case toFill, toEdit:
		return g.capture()
	case toTest:
		return g.check()
	case toDecline:
		return g.end("form.decline", lsfa.Declined, g.phrase("Declined."))
	case toCancel:
		return g.end("form.cancel", lsfa.Cancelled, g.phrase("Cancelled."))
	}
	return g.confirm(chosen.factor)
}

func (g *filling) end(operation string, status lsfa.Status, outcome string) error {
	err := g.client.Call(g.ctx, operation, host.Identified{ID: g.form.ID}, nil)
	if err == nil {
		g.status = status
		g.tell("%s", outcome)
	}
	return err
}

func (g *filling) check() error {
	g.line("Testing the login…")
	var check lsfa.Check
	if err := g.client.Call(g.ctx, "form.check", host.FormStep{ID: g.form.ID, Ticket: g.review.Ticket}, &check); err != nil {
		return err
	}
	if g.checked = check.Passed; check.Passed {
		g.line("The login works.")
		return nil
	}
	g.line("The login at {host} failed, and nothing was stored. Tries left: {count}", "host", check.At, "count", check.Tries)
	if g.tell("%s", quoted("  ", check.Detail)); check.Tries <= 0 {
		g.status = lsfa.Failed
	}
	return nil
}

func (g *filling) confirm(factor confirm.Factor) (err error) {
	step := host.FormStep{ID: g.form.ID, Ticket: g.review.Ticket}
	if g.form.Method == lsfa.PINAndTOTP {
		if step.TOTP, err = g.read(g.shown, g.phrase("Code from your authenticator app:")+" ", true); err != nil {
			return err
		}
	}
	var outcome lsfa.Outcome
	if err := g.callWith(g.ctx, g.shown, factor, "form.confirm", step, &outcome); err != nil {
		return err
	}
	if g.status = outcome.Status; g.status == lsfa.Accepted {
		g.line("Done.")
	} else {
		g.line("It failed, and may or may not have taken effect. It will not be tried again.")
		g.tell("%s", quoted("  ", outcome.Detail))
	}
	return nil
}

// learnFate says what became of a form that was not ended here.
func (g *filling) learnFate() string {
	var endings []lsfa.Ending
	_ = g.client.Call(g.ctx, "form.ended", nil, &endings) // the last case says all that is known then
	if i := slices.IndexFunc(endings, func(e lsfa.Ending) bool { return e.ID == g.form.ID }); i >= 0 {
		g.status = endings[i].Status
	}
	switch g.status {
	case lsfa.Accepted:
		return g.phrase("It was confirmed elsewhere.")
	case lsfa.Declined:
		return g.phrase("It was declined elsewhere.")
	case lsfa.Cancelled:
		return g.phrase("It was cancelled elsewhere.")
	case lsfa.Expired:
		return g.phrase("It has expired, and did not run.")
	}
	return g.phrase("It is no longer open.")
}
