package host

import (
	"context"
	"errors"
	"net/http"
	"time"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/gate"
	"wicket/host/lsfa"
	"wicket/store"
)

func (s *spell) loadForms() (err error) {
	s.forms, err = lsfa.Load(s.vault, lsfa.Options{
		Surroundings: lsfa.Surroundings{
			Entries: s.entries,
			Users:   func(entry string) []string { return s.users()[entry] },
			Network: func() (*http.Transport, error) { return s.transport(s.currentSettings()) },
		},
		Changing: &s.changing,
		Commit: func(entry string, record *store.Record, changes ...store.Change) error {
			defer s.restartUsers(entry)
			return s.commit(record, changes...)
		},
		Record: func(record *store.Record, changes ...store.Change) error {
			return s.gate.Write(record, true, changes...)
		},
		Refuse:  func(record *store.Record) error { return s.gate.WriteRefusal(record) },
		Known:   s.knows,
		Changed: func() { s.host.events.send(Confirmations) },
		Opened:  func(form lsfa.Form) { s.host.options.Notify("A form waits in Wicket", form.Caller+": "+form.Title) },
	})
	return err
}

// knows reports whether a caller exists.
func (s *spell) knows(caller string) bool {
	_, client := s.catalog.Clients.Get(caller)
	return client || caller == ownerName || caller == gate.ViewName
}

func (h *Host) formsEndpoint() lsfa.Endpoint {
	return lsfa.Endpoint{
		Identify: func(w http.ResponseWriter, r *http.Request) (lsfa.Caller, bool) {
			client, known := h.gateway.Identify(w, r, h.directory())
			return formCaller(client), known
		},
		Unlocked: func(ctx context.Context, until time.Time) *lsfa.Broker {
			if s := h.unlockedBy(ctx, until); s != nil {
				return s.forms
			}
			return nil
		},
		TurnAway: h.db.TurnAway,
	}
}

func formCaller(client catalog.Client) lsfa.Caller {
	return lsfa.Caller{Name: client.Name, Profile: gate.Profile(client)}
}

// Forms lists the forms that wait for the owner, oldest first.
func (o Owner) Forms() []lsfa.Form { return o.forms.Forms() }

// FormsEnded says how the latest forms ended.
func (o Owner) FormsEnded() []lsfa.Ending { return o.forms.Ended() }

// An OperationName names an operation. The preflight may be left out where the name has only one.
type OperationName struct {
	Name      string `json:"name"`
	Preflight string `json:"preflight"`
}

// StartForm opens a form of the owner's own.
func (o Owner) StartForm(in OperationName) (Identified, error) {
	op, err := o.forms.Find(in.Name, in.Preflight)
	if err != nil {
		return Identified{}, err
	}
	p, err := o.forms.Start(formCaller(catalog.Client{Name: ownerName}), op)
	if err != nil {
		return Identified{}, err
	}
	return Identified{p.ID()}, nil
}

// A FormStep is the input of each step of a form. Each uses only some of it.
type FormStep struct {
	ID     string      `json:"id"`
	Values lsfa.Values `json:"values,omitzero"`
	Ticket string      `json:"ticket,omitzero"`
	TOTP   string      `json:"totp,omitzero"`
	Locale string      `json:"locale,omitzero"` // for the passkey page
}

func onForm[Out any](o Owner, id string, step func(*lsfa.Pending) (Out, error)) (out Out, err error) {
	p, err := o.forms.Open(id)
	if err != nil {
		return out, err
	}
	return step(p)
}

// ReviewForm validates a form's values, and says what they would do. It sends them nowhere.
func (o Owner) ReviewForm(in FormStep) (lsfa.Review, error) {
	return onForm(o, in.ID, func(p *lsfa.Pending) (lsfa.Review, error) { return p.Review(in.Values), nil })
}

// CheckForm makes the logins that a review announced.
func (o Owner) CheckForm(in FormStep) (lsfa.Check, error) {
	return onForm(o, in.ID, func(p *lsfa.Pending) (lsfa.Check, error) { return p.Check(o.ctx, in.Ticket) })
}

// ConfirmForm carries a form out, given the factors that its risk calls for.
func (o Owner) ConfirmForm(in FormStep) (lsfa.Outcome, error) {
	return onForm(o, in.ID, func(p *lsfa.Pending) (lsfa.Outcome, error) {
		return p.Confirm(o.ctx, in.Ticket, func(ctx context.Context, request confirm.Request, method lsfa.Method) (string, error) {
			if o.ctx = ctx; in.Locale != "" {
				request.Summary.Locale = in.Locale
			}
			return o.proveMethod(request, method, in.TOTP)
		})
	})
}

// proveMethod checks the code last, so that nobody without the other factor can guess at it.
func (o Owner) proveMethod(request confirm.Request, method lsfa.Method, code string) (factor string, err error) {
	given := time.Now()
	switch {
	case method == lsfa.UserAccept:
		return "session", nil
	case method == lsfa.PINAndTOTP && !o.totp.Enrolled():
		return "", confirm.ErrNoTOTP
	case method == lsfa.PINAndTOTP && code == "" && (o.proof.Factor != "" || o.proof.HasKey): // with no factor, it is a look at the summary
		return "", errNoCode
	}
	approval, err := o.prove(request, confirm.AnyFactor)
	if err != nil || method == lsfa.PIN {
		return string(approval.Factor), err
	}
	o.changing.Lock()
	defer o.changing.Unlock()
	if err := o.totp.Spend(code, given); err != nil {
		return "", FactorRefused{err}
	}
	return string(approval.Factor) + "+totp", nil
}

var errNoCode = errors.New("this also needs a code from your authenticator app")

// DeclineForm refuses a form.
func (o Owner) DeclineForm(in Identified) (any, error) {
	return onForm(o, in.ID, func(p *lsfa.Pending) (any, error) { return nil, p.Decline() })
}

// CancelForm closes a form without an answer.
func (o Owner) CancelForm(in Identified) (any, error) {
	return onForm(o, in.ID, func(p *lsfa.Pending) (any, error) { return nil, p.Cancel() })
}
