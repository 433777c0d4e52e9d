package lsfa

import (
	"context"
	"errors"
	"reflect"
	"sync"

	"wicket/host/confirm"
	"wicket/host/redact"
	"wicket/store"
)

// A Prover has the owner prove the factors of a method for a request, and returns their names.
type Prover func(context.Context, confirm.Request, Method) (factor string, err error)

// An Outcome is a result as the owner gets it.
type Outcome struct {
	Status Status `json:"status"`
	Detail string `json:"detail"` // why it failed
}

// Confirm executes the values that a ticket names, at most once.
func (p *Pending) Confirm(ctx context.Context, ticket string, prove Prover) (Outcome, error) {
	d, checked, err := p.current(ticket)
	if err != nil {
		return Outcome{}, err
	}
	if !checked {
		return Outcome{}, errors.New("the form's preflight has not passed")
	}
	ctx, cancel := p.within(ctx)
	defer cancel()
	factor, err := prove(ctx, confirm.Request{Digest: store.Digest([]byte("form"), d.binding), Summary: d.summary}, p.form.Method)
	if err != nil {
		return Outcome{}, err
	}
	return p.execute(d, factor, func() ([]store.Change, error) { return nil, nil })
}

// execute spends what authorizes a draft in the transaction that marks it as executing, and then carries it out.
func (p *Pending) execute(d *draft, factor string, spend func() ([]store.Change, error)) (Outcome, error) {
	options := p.broker.options
	options.Changing.Lock()
	unlock := sync.OnceFunc(options.Changing.Unlock)
	defer unlock()
	// The vault may have changed since the owner looked, so the plan is made again.
	now, _ := p.form.draft(p.op, d.values)
	spent, err := spend()
	if err == nil {
		err = p.expire()
	}
	if err == nil && (now == nil || !reflect.DeepEqual(now.summary, d.summary)) {
		err = errStale
	}
	if err == nil {
		err = p.claim(d)
	}
	if err != nil {
		return Outcome{}, err
	}

	if len(d.logins) == 0 {
		p.result.Checks = map[string]bool{p.op.Preflight: true}
	}
	intent := record(p.caller, p.result)
	intent.Outcome, intent.Factor, intent.Detail = store.Unknown, factor, p.form.Purpose
	intent.Arguments = redact.JSON(d.summary.Particulars(), p.secrets(d))
	if err := options.Record(intent, append(spent, p.row(executing, d.binding, p.result))...); err != nil {
		p.finish(Failed, codeNotRecorded)
		return Outcome{Failed, err.Error()}, nil
	}

	result := p.result.As(Accepted, "")
	result.Stored = now.stored
	outcome := record(p.caller, result)
	outcome.Intent, outcome.Factor, outcome.Detail = intent.Seq, factor, intent.Detail
	if now.act == nil {
		err = options.Commit(now.entry, outcome, append(now.writes, p.row(finished, d.binding, result))...)
	} else {
		unlock()
		if err = now.act(p.broker.life); err != nil {
			result = p.result.As(Failed, CodeUnknown)
			outcome.Outcome, outcome.Code, outcome.Detail = store.Unknown, CodeUnknown, p.discreet(d, err)
		}
		err = errors.Join(err, options.Record(outcome, p.row(finished, d.binding, result)))
	}
	if err != nil {
		p.finish(Failed, CodeUnknown)
		return Outcome{Failed, p.discreet(d, err)}, nil
	}
	p.result.Stored = now.stored
	p.finish(Accepted, "")
	return Outcome{Status: Accepted}, nil
}
