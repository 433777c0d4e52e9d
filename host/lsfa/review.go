package lsfa

import (
	"context"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"strings"

	"wicket/host/confirm"
	"wicket/host/redact"
)

// maxMisses is how many failed preflights end a request.
const maxMisses = 3

// A draft is valid values, and what the owner was told would be done with them.
type draft struct {
	plan
	values  Values
	summary confirm.Summary
	binding []byte // covers the request, every value and the summary
	checked bool   // guarded by broker.mu
}

// A Review is the answer to values: what is wrong with them, or what they would do.
type Review struct {
	Problems map[string]string `json:"problems"` // by field
	Ticket   string            `json:"ticket"`   // names exactly these values in the steps that follow
	Summary  confirm.Summary   `json:"summary"`
	// SendsTo is where the preflight will send a secret. Until that has passed, nothing can be confirmed.
	SendsTo []string `json:"sends_to"`
}

var errStale = errors.New("the form has changed meanwhile; look at it again")

// Review validates values, and makes the part of the preflight that needs no network.
func (p *Pending) Review(typed Values) Review {
	d, problems := p.form.draft(p.op, typed)
	if len(problems) > 0 {
		return Review{Problems: problems}
	}
	parts := [][]byte{p.binding}
	for _, name := range slices.Sorted(maps.Keys(d.values)) {
		parts = append(parts, []byte(name), []byte(d.values[name]))
	}
	for _, row := range d.summary.Rows {
		parts = append(parts, []byte(row.Label), []byte(row.Value))
	}
	d.binding, d.checked = p.broker.bind(parts...), len(d.logins) == 0
	p.broker.mu.Lock()
	defer p.broker.mu.Unlock()
	if !p.claimed && (p.draft == nil || !slices.Equal(p.draft.binding, d.binding)) {
		p.draft = d
	}
	return Review{Ticket: hex.EncodeToString(d.binding), Summary: d.summary, SendsTo: d.destinations()}
}

func (p plan) destinations() (to []string) {
	for _, login := range p.logins {
		to = append(to, confirm.Visible(login.to))
	}
	return to
}

// draft reads what was typed, and plans the operation.
func (f Form) draft(op Operation, typed Values) (_ *draft, problems map[string]string) {
	d, problems := &draft{values: Values{}}, map[string]string{}
	d.summary = confirm.Summary{Title: f.Title, Caller: f.Caller, Tool: f.Operation, Prompt: f.Purpose, Form: true, Locale: f.Locale}
	for _, in := range f.Inputs {
		text := typed[in.Name]
		if in.Fixed {
			text = in.Value
		}
		switch value, problem := in.read(text); {
		case problem != "":
			problems[in.Name] = problem
		case value == "":
		case in.Sensitivity == secret:
			d.values[in.Name], d.summary.Rows = value, append(d.summary.Rows, confirm.Text(in.Label, "••••••••"))
		default:
			d.values[in.Name], d.summary.Rows = value, append(d.summary.Rows, confirm.Text(in.Label, value))
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	var err error
	d.plan, err = op.plan(d.values)
	if wrong, ok := errors.AsType[problem](err); ok {
		return nil, map[string]string{wrong.field: wrong.text}
	}
	if to := d.destinations(); to != nil {
		d.summary.Rows = append(d.summary.Rows, confirm.Text("The secret is sent to", strings.Join(to, "\n")))
	}
	d.summary.Rows, d.summary.Notes, d.summary.Risk = append(d.summary.Rows, d.rows...), d.notes, string(f.Risk)
	return d, nil
}

// current returns the draft that a ticket names, and whether its preflight has passed.
func (p *Pending) current(ticket string) (_ *draft, checked bool, _ error) {
	if err := p.expire(); err != nil {
		return nil, false, err
	}
	p.broker.mu.Lock()
	defer p.broker.mu.Unlock()
	switch {
	case p.claimed:
		return nil, false, errEnded
	case p.draft == nil || hex.EncodeToString(p.draft.binding) != ticket:
		return nil, false, errStale
	}
	return p.draft, p.draft.checked, nil
}

// A Check is how a preflight went. It is for the owner alone.
type Check struct {
	Passed bool   `json:"passed"`
	At     string `json:"at"`     // where it failed
	Detail string `json:"detail"` // in that server's or a library's words
	Tries  int    `json:"tries"`  // that are left
}

// Check makes the preflight's logins, in order, until one fails.
func (p *Pending) Check(ctx context.Context, ticket string) (Check, error) {
	d, _, err := p.current(ticket)
	if err != nil {
		return Check{}, err
	}
	ctx, cancel := p.within(ctx)
	defer cancel()
	check, checks := Check{Passed: true}, map[string]bool{p.op.Preflight: true}
	for _, login := range d.logins {
		err := login.run(ctx)
		if checks[login.check] = err == nil; ctx.Err() != nil {
			return Check{}, context.Cause(ctx)
		} else if err != nil {
			check, checks[p.op.Preflight] = Check{At: confirm.Visible(login.to), Detail: p.discreet(d, err)}, false
			break
		}
	}
	p.broker.mu.Lock()
	if d.checked = check.Passed; !check.Passed {
		p.misses++
	}
	if check.Tries = maxMisses - p.misses; !p.claimed {
		p.result.Checks = checks
	}
	p.broker.mu.Unlock()
	if check.Tries <= 0 {
		_ = p.end(Failed, codePreflight)
	}
	return check, nil
}

// within returns a context that also ends with the request.
func (p *Pending) within(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	forget := context.AfterFunc(p.life, func() { cancel(errEnded) })
	return ctx, func() {
		forget()
		cancel(nil)
	}
}

// secrets matches a draft's secret values, which the vault does not know yet.
func (p *Pending) secrets(d *draft) *redact.Matcher {
	var secrets []redact.Secret
	for _, in := range p.form.Inputs {
		if value := strings.TrimSpace(d.values[in.Name]); in.Sensitivity == secret && value != "" {
			secrets = append(secrets, redact.Secret{Entry: in.Name, Value: value})
		}
	}
	return redact.NewMatcher(secrets)
}

// discreet returns an error's text, less any secret that a server repeated.
func (p *Pending) discreet(d *draft, err error) string {
	text := redact.Text([]byte(err.Error()), append(p.broker.Entries.Every(), p.secrets(d))...)
	return confirm.Visible(string(text[:min(len(text), 500)]))
}
