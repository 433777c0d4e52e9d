package lsfa

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"wicket/host/confirm"
	"wicket/store"
)

// An Authorization is a form that the owner has filled in and confirmed ahead, for one request of one caller's.
type Authorization struct {
	ID         string            `json:"id"`
	Caller     string            `json:"caller"`
	Operation  string            `json:"operation"`
	Preflight  string            `json:"preflight"`
	Values     Values            `json:"values"`     // of the fields that are not secret
	References map[string]string `json:"references"` // each secret field's ENTRY or ENTRY:FIELD
	Auto       bool              `json:"auto"`       // it also serves presentation auto, while the owner is at no front
	Method     Method            `json:"method"`     // by which the owner confirmed it
	Expires    time.Time         `json:"expires"`
	Lost       int64             `json:"lost,omitzero"` // by the clock, when it was made
	Rows       []confirm.Row     `json:"rows"`          // what the owner was told that it would do
}

const maxAuthorization = 30 * 24 * time.Hour

func loadAuthorizations(vault *store.Vault) (*store.Table[Authorization], error) {
	return store.Load[Authorization](vault, "authorization")
}

// Authorize checks an authorization and completes it, but for its id. The summary is what the owner must confirm by its Method.
func (b *Broker) Authorize(a Authorization) (Authorization, confirm.Summary, error) {
	op, err := b.Find(a.Operation, a.Preflight)
	if err != nil {
		return a, confirm.Summary{}, err
	}
	if left := time.Until(a.Expires); left <= 0 || left > maxAuthorization {
		return a, confirm.Summary{}, errors.New("an authorization lasts for up to 30 days from now")
	}
	a.Lost = b.vault.Clock.Lost()
	inputs, _ := op.match(op.Template().Fields)
	for name := range maps.Keys(a.Values) {
		if !slices.ContainsFunc(inputs, func(in Input) bool { return in.Name == name && in.Sensitivity != secret }) {
			return a, confirm.Summary{}, fmt.Errorf("%s has no field %.64q that takes a value; a secret one takes the name of an entry", op.Name, name)
		}
	}
	values, err := b.fill(a, inputs)
	if err != nil {
		return a, confirm.Summary{}, err
	}
	d, problems := Form{Title: op.Title, Caller: a.Caller, Operation: op.Name, Risk: op.Risk, Inputs: inputs}.draft(op, values)
	for _, name := range slices.Sorted(maps.Keys(problems)) {
		return a, confirm.Summary{}, fmt.Errorf("field %s: %s", name, problems[name])
	}
	a.Preflight, a.Method, a.Rows = op.Preflight, higher(methods, PIN, op.Risk.Method()), d.summary.Rows
	summary := d.summary
	summary.Rows = append([]confirm.Row{confirm.Text("Client", a.Caller)}, a.Rows...)
	for _, name := range slices.Sorted(maps.Keys(a.References)) {
		summary.Rows = append(summary.Rows, confirm.Text("Secret taken from the vault", name+": "+a.References[name]))
	}
	summary.Rows = append(summary.Rows, confirm.Text("Until", a.Expires.Local().Format(time.DateTime)))
	summary.Notes = append(summary.Notes, "The client can have this done once, with nobody there.")
	if a.Auto {
		summary.Notes = append(summary.Notes, "This also serves a request that would otherwise wait for you.")
	}
	return a, summary, nil
}

// fill returns an authorization's values, with the secrets that its references name now.
func (b *Broker) fill(a Authorization, inputs []Input) (Values, error) {
	values := Values{}
	maps.Copy(values, a.Values)
	for name, reference := range a.References {
		if !slices.ContainsFunc(inputs, func(in Input) bool { return in.Name == name && in.Sensitivity == secret }) {
			return nil, fmt.Errorf("%s has no secret field %.64q", a.Operation, name)
		}
		value, err := b.Entries.Resolve(reference)
		if err != nil {
			return nil, err
		}
		values[name] = value
	}
	return values, nil
}

// authorizing returns the authorizations that could serve a request, the one that ends first at their head.
func (b *Broker) authorizing(p *Pending) []Authorization {
	fit := slices.DeleteFunc(b.Authorizations.All(), func(a Authorization) bool {
		return a.Caller != p.caller.Name || a.Operation != p.op.Name || a.Preflight != p.op.Preflight || p.needs != "" ||
			!a.Method.covers(p.form.Method) || !b.Live(a) || p.auto && !a.Auto
	})
	slices.SortFunc(fit, func(a, b Authorization) int { return a.Expires.Compare(b.Expires) })
	return fit
}

var errSpent = errors.New("the authorization has been spent or revoked")

// runHeadless takes the cycle with an authorization in the owner's place. No suggestion of the caller's counts.
func (p *Pending) runHeadless() {
	code := codeUnauthorized
	for _, a := range p.broker.authorizing(p) {
		if code = p.runWith(a); code != codeUnauthorized {
			break
		}
	}
	_ = p.end(Failed, code) // unless it has ended
}

func (p *Pending) runWith(a Authorization) (code string) {
	b := p.broker
	values, err := b.fill(a, p.form.Inputs)
	if err != nil {
		return codePreflight
	}
	review := p.Review(values)
	if review.Ticket == "" {
		return codePreflight
	}
	if !sameRows(review.Summary.Rows, a.Rows) { // it would no longer do what the owner agreed to
		return codeUnauthorized
	}
	if check, err := p.Check(p.life, review.Ticket); err != nil || !check.Passed {
		return codePreflight
	}
	d, _, err := p.current(review.Ticket)
	if err == nil {
		_, err = p.execute(d, "authorization", func() ([]store.Change, error) {
			if _, ok := b.Authorizations.Get(a.ID); !ok || !b.Live(a) {
				return nil, errSpent
			}
			return []store.Change{b.Authorizations.Delete(a.ID)}, nil
		})
	}
	if err != nil {
		return codeUnauthorized
	}
	return ""
}

// sameRows ignores order, which a request may choose.
func sameRows(a, b []confirm.Row) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(row confirm.Row) bool { return !slices.Contains(b, row) })
}

// Live reports whether an authorization has time left, and a caller.
func (b *Broker) Live(a Authorization) bool {
	return b.vault.Clock.During(a.Expires.Add(-maxAuthorization), a.Expires, a.Lost) && b.options.Known(a.Caller)
}

// Sweep returns the changes that drop the authorizations that have expired, or whose caller has gone. Every change of
// policy must start with them, so that a new client never inherits from an old one of its name.
func (b *Broker) Sweep() (changes []store.Change) {
	for _, a := range b.Authorizations.All() {
		if !b.Live(a) {
			changes = append(changes, b.Authorizations.Delete(a.ID))
		}
	}
	return changes
}

// Void returns the changes that drop every authorization of a restored vault, since any may have been spent after the backup.
func Void(vault *store.Vault) (changes []store.Change, err error) {
	authorizations, err := loadAuthorizations(vault)
	if err != nil {
		return nil, err
	}
	for _, a := range authorizations.All() {
		changes = append(changes, authorizations.Delete(a.ID))
	}
	return changes, nil
}
