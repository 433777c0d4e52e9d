package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"wicket/host/browser"
	"wicket/host/confirm"
	"wicket/host/gate"
	"wicket/host/passkey"
	"wicket/store"
)

// The callers in records of changes. No client can have these names.
const (
	ownerName = gate.OwnerName
	hostName  = "wicket"
)

// A Session lets the owner look, decline and tighten until the host locks.
// Whoever asks for one must first have checked the passphrase.
type Session struct{ spell *spell }

// Session returns a session of the current unlocked spell.
func (h *Host) Session() (Session, error) {
	s := h.spell.Load()
	if s == nil {
		return Session{}, ErrLocked
	}
	return Session{s}, nil
}

// Life ends when the host locks.
func (s Session) Life() context.Context { return s.spell.life }

// Key returns the vault key.
func (s Session) Key() store.Key { return s.spell.vault.Key() }

// A Proof is the fresh factor, if any, that comes with one request.
type Proof struct {
	Factor confirm.Factor `json:"kind"`
	Secret string         `json:"secret"` // the PIN or the passphrase
	// Locale is the language of a passkey page that has none of its own.
	Locale string `json:"locale,omitzero"`
	// HasKey says that the request came from a holder of the vault key, which is as good as the passphrase.
	HasKey bool `json:"-"`
	// ShowPage is told of each passkey page, after the browser has been asked to open it.
	ShowPage func(passkey.Page) `json:"-"`
}

// An Owner is one request of the owner's. Its methods are the owner's operations.
type Owner struct {
	*spell
	ctx   context.Context
	proof Proof
}

// Request returns the Owner for one request, and a function to call when that has ended.
func (s Session) Request(ctx context.Context, proof Proof) (_ Owner, done func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	forget := context.AfterFunc(s.spell.life, func() { cancel(ErrLocked) })
	if proof.HasKey {
		s.spell.forgive()
	}
	return Owner{s.spell, ctx, proof}, func() {
		forget()
		cancel(nil)
	}
}

// FactorNeeded says that a request must be repeated with a factor.
type FactorNeeded struct {
	Summary confirm.Summary
	Factors []confirm.Factor // those that would do, best first
}

func (e *FactorNeeded) Error() string {
	if len(e.Factors) == 0 {
		return "this needs a passkey, and none is enrolled; add one in Settings or with `wicket passkey add`"
	}
	return fmt.Sprintf("this needs your %s", e.Factors[0])
}

// FactorRefused says that the factor that came with a request was wrong.
type FactorRefused struct{ error }

// usable returns those of the factors that the owner can use now.
func (s *spell) usable(factors []confirm.Factor) []confirm.Factor {
	return slices.DeleteFunc(slices.Clone(factors), func(factor confirm.Factor) bool {
		return factor == confirm.Passkey && len(s.passkeys.All()) == 0 || factor == confirm.PIN && s.pin.State() != confirm.PINSet
	})
}

// prove checks the request's factor, which must be one of those allowed.
func (o Owner) prove(request confirm.Request, allowed []confirm.Factor) (approval confirm.Approval, err error) {
	approval.Factor = o.proof.Factor
	switch {
	case approval.Factor == "" && o.proof.HasKey && slices.Contains(allowed, confirm.Passphrase):
		approval.Factor = confirm.Passphrase
	case approval.Factor == confirm.PIN && slices.Contains(allowed, confirm.PIN):
		err = o.pin.Check(o.proof.Secret)
		o.host.events.send(Policy) // the PIN may now be disabled
		o.host.events.send(Confirmations)
	case !slices.Contains(o.usable(allowed), approval.Factor):
		return approval, &FactorNeeded{request.Summary, o.usable(allowed)}
	case approval.Factor == confirm.Passkey:
		approval, err = o.provePasskey(request)
	default:
		var key store.Key
		if key, err = o.host.Unwrap(store.Passphrase, o.proof.Secret); err == nil {
			err = o.recognize(key)
		}
	}
	if err != nil {
		return approval, FactorRefused{err}
	}
	return approval, context.Cause(o.ctx)
}

func (o Owner) provePasskey(request confirm.Request) (confirm.Approval, error) {
	request.Summary.Locale = cmp.Or(request.Summary.Locale, o.proof.Locale)
	approval, used, err := o.passkeys.Confirm(o.ctx, request, o.showPage)
	if err != nil {
		return approval, err
	}
	o.changing.Lock()
	defer o.changing.Unlock()
	stored, ok := o.passkeys.Get(used.ID)
	if !ok {
		return approval, errors.New("that passkey has been removed")
	}
	if used.SignCount > stored.SignCount {
		err = o.vault.Commit(nil, o.passkeys.Put(used.ID, used))
	}
	return approval, err
}

func (o Owner) showPage(page passkey.Page) {
	go browser.Open(o.Settings().Browser, page.URL) //nolint:errcheck // the owner is shown the address as well
	o.proof.ShowPage(page)
}
