//go:build unix

package forms

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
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

var letter = lsfa.Values{"account_ref": "email", "to": "bo@example.com", "subject": "Hello", "body": "Once."}

func TestTwentyConfirmationsExecuteOnce(t *testing.T) {
	s := newScene(t)
	p := s.connected()
	a, form := s.open(sendEmail)
	step, _ := s.review(form, letter)
	var group sync.WaitGroup
	var taken atomic.Int64
	for range 20 {
		group.Go(func() {
			if s.Try("form.confirm", step, nil) == nil {
				taken.Add(1)
			}
		})
	}
	group.Wait()
	a.want(lsfa.Accepted, "")
	_, messages := p.seen()
	wantSame(t, "confirmations taken, and messages sent", []int{int(taken.Load()), len(messages)}, []int{1, 1})
	s.WantOutcomes(store.OK, store.OK)
}

func TestAKillDuringExecutionLeavesTheOutcomeUnknown(t *testing.T) {
	s := newScene(t)
	p := s.connected()
	p.stalls.Store(true)
	r := sendEmail.with("request_id", `"letter"`)
	a, form := s.open(r)
	step, _ := s.review(form, letter)
	go s.Try("form.confirm", step, nil) //nolint:errcheck // the host dies first
	harness.Await(t, "the message", func() bool { _, messages := p.seen(); return len(messages) > 0 })
	connections := p.connections.Load()
	s.Host.Kill()
	wantSame(t, "the id", a.want(lsfa.Failed, "execution_outcome_unknown").RequestID, "letter")
	harness.WantIn(t, a.Stderr(), "wicket ask --result letter")

	s.Serve()
	s.askWith("--result", "letter").want(lsfa.Failed, "execution_outcome_unknown") // from a host that is locked
	s.Unlock()
	s.askWith("--result", "letter").want(lsfa.Failed, "execution_outcome_unknown")
	s.ask(r).want(lsfa.Invalid, "request_id_reused")
	wantSame(t, "the forms", len(s.forms()), 0)
	wantSame(t, "connections to the provider", p.connections.Load(), connections)
	s.WantOutcomes(store.OK, store.Unknown, store.Refused)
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
