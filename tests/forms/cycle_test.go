//go:build unix

package forms

import (
	"maps"
	"slices"
	"testing"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/store"
	"wicket/tests/harness"
)

func TestAFormCanBeDeclinedCancelledOrLeftToExpire(t *testing.T) {
	s := newScene(t)
	a, form := s.open(storeSecret)
	step, _ := s.review(form, lsfa.Values{"name": "key", "value": newSecret()})
	s.Do("form.decline", host.Identified{ID: form.ID}, nil)
	a.want(lsfa.Declined, "")
	wantError(t, s.Try("form.confirm", step, nil), "is open")

	a, form = s.open(storeSecret)
	s.cancel(form)
	a.want(lsfa.Cancelled, "")
	s.ask(storeSecret.with("expires_in_seconds", "1")).want(lsfa.Expired, "")
	s.ask(storeSecret.with("confirmation", `{"method":"pin","required":true,"single_use":true,"expires_at":"2020-01-01T00:00:00Z"}`)).want(lsfa.Expired, "")
	wantSame(t, "the vault", s.entries(), "")
	s.WantOutcomes(store.Declined, store.Cancelled, store.Expired, store.Expired)
}

func TestEachValueIsCheckedAndATicketNamesExactlyThem(t *testing.T) {
	s := newScene(t)
	_, form := s.open(connectBoth)
	review := harness.Ask[lsfa.Review](s.Owner, "form.review", host.FormStep{ID: form.ID, Values: lsfa.Values{
		"email": "ana", "password": " ", "imap_host": "https://mail.example.com", "imap_port": "many", "smtp_host": "mail.example.com",
	}})
	wantSame(t, "the fields with problems", slices.Sorted(maps.Keys(review.Problems)), []string{"email", "imap_host", "imap_port", "password"})
	wantSame(t, "the ticket", review.Ticket, "")

	a, form := s.open(storeSecret)
	first, _ := s.review(form, lsfa.Values{"name": "key", "value": "the first value"})
	second, _ := s.review(form, lsfa.Values{"name": "key", "value": "the second value"})
	wantError(t, s.Try("form.confirm", first, nil), "has changed")
	s.SetSecret("key", "stored meanwhile")
	wantError(t, s.Try("form.confirm", second, nil), "has changed")
	wantSame(t, "the value", s.reveal("key"), "stored meanwhile")
	s.accept(form, lsfa.Values{"name": "other", "value": "the third value"})
	a.want(lsfa.Accepted, "")
}

// connected returns a provider whose account is in the vault.
func (s *scene) connected() *provider {
	p := s.provider()
	atWindow(s)(connectBoth, p.both()).want(lsfa.Accepted, "")
	return p
}

func TestALockOrARestartVoidsARequestAndKeepsItsID(t *testing.T) {
	s := newScene(t)
	locked, killed := storeSecret.with("request_id", `"locked"`), storeSecret.with("request_id", `"killed"`)
	a, _ := s.open(locked)
	s.Lock()
	a.want(lsfa.Cancelled, "host_locked")
	s.Unlock()
	a, _ = s.open(killed)
	s.Host.Kill()
	a.want(lsfa.Failed, "execution_outcome_unknown") // which is all that can be known without the ledger

	s.Serve()
	s.Unlock()
	wantSame(t, "the forms", len(s.forms()), 0)
	s.askWith("--result", "locked").want(lsfa.Cancelled, "host_locked")
	s.askWith("--result", "killed").want(lsfa.Cancelled, "host_restarted")
	s.ask(locked).want(lsfa.Invalid, "request_id_reused")
	s.ask(killed).want(lsfa.Invalid, "request_id_reused")
}
