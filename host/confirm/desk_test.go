package confirm_test

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"wicket/host/confirm"
	"wicket/host/mcplet"
)

// held is one confirmation on a desk of its own, with the endings that its caller was told of.
type held struct {
	*confirm.Confirmation
	desk    *confirm.Desk
	endings chan confirm.State
}

func hold(strict bool) held {
	h := held{desk: confirm.NewDesk(func() {}), endings: make(chan confirm.State, 8)}
	h.Confirmation = h.desk.Open(confirm.Request{Strict: strict}, func(state confirm.State) { h.endings <- state })
	return h
}

// after lets time pass, and checks where the confirmation then stands.
func (h held) after(t *testing.T, d time.Duration, want confirm.State) {
	t.Helper()
	time.Sleep(d)
	synctest.Wait()
	if got := h.State(); got != want {
		t.Fatalf("%v after it was opened the confirmation is %s, want %s", time.Since(h.Opened), got, want)
	}
}

func (h held) approve(t *testing.T, approval confirm.Approval) {
	t.Helper()
	if err := h.Approve(approval); err != nil {
		t.Fatal(err)
	}
}

// endedAs checks that the confirmation is over for good, and that its caller was told once.
func (h held) endedAs(t *testing.T, want confirm.State) {
	t.Helper()
	if h.Approve(byPasskey()) == nil || h.Decline() == nil {
		t.Error("it still takes an answer")
	}
	if _, spent := h.Spend(); spent {
		t.Error("it can still be spent")
	}
	if _, err := h.desk.Find(h.ID); err == nil || len(h.desk.List()) > 0 {
		t.Error("it is still on the desk")
	}
	if got := h.desk.Ended(); !slices.Equal(got, []confirm.Ending{{ID: h.ID, State: want}}) {
		t.Errorf("the desk's endings are %v, want only %s", got, want)
	}
	if len(h.endings) != 1 || <-h.endings != want {
		t.Errorf("its caller was not told exactly once that it is %s", want)
	}
}

var byPIN = confirm.Approval{Factor: confirm.PIN}

func byPasskey() confirm.Approval {
	return confirm.Approval{Factor: confirm.Passkey, Assertion: &mcplet.Assertion{}, Asked: time.Now()}
}

func TestAConfirmationExpiresAfterTenMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := hold(false)
		h.after(t, 10*time.Minute-time.Second, confirm.Open)
		h.after(t, time.Second, confirm.Expired)
		h.endedAs(t, confirm.Expired)
	})
}

func TestApprovingDoesNotPutOffTheExpiry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := hold(false)
		h.after(t, 5*time.Minute, confirm.Open)
		h.approve(t, byPIN)
		h.after(t, 5*time.Minute-time.Second, confirm.Approved)
		h.after(t, time.Second, confirm.Expired)
		h.endedAs(t, confirm.Expired)
	})
}

func TestAStrictApprovalLapsesWithinAMinuteOfItsChallengeAndAsksAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := hold(true)
		first := byPasskey()
		time.Sleep(30 * time.Second) // the owner looks for their key
		h.approve(t, first)
		h.after(t, 19*time.Second, confirm.Approved)
		h.after(t, 10*time.Second, confirm.Open)
		if _, spent := h.Spend(); spent {
			t.Fatal("the lapsed approval was spent")
		}

		second := byPasskey()
		h.approve(t, second)
		h.after(t, 49*time.Second, confirm.Approved)
		if got, spent := h.Spend(); !spent || got.Assertion != second.Assertion {
			t.Errorf("Spend = %v, %v; want the second approval", got, spent)
		}
	})
}

func TestAStrictConfirmationTakesOnlyAPasskey(t *testing.T) {
	h := hold(true)
	defer h.desk.Close()
	if got := h.Factors(); !slices.Equal(got, []confirm.Factor{confirm.Passkey}) {
		t.Errorf("it offers %v", got)
	}
	for _, factor := range []confirm.Factor{confirm.PIN, confirm.Passphrase, confirm.Passkey} {
		if h.Approve(confirm.Approval{Factor: factor, Asked: time.Now()}) == nil {
			t.Errorf("it took a %s with no assertion", factor)
		}
	}
}

func TestAnApprovalIsSpentAtMostOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := hold(false)
		if _, spent := h.Spend(); spent {
			t.Fatal("it was spent before the owner answered")
		}
		h.approve(t, byPIN)
		var spends atomic.Int32
		var callers sync.WaitGroup
		for range 32 {
			callers.Go(func() {
				_ = h.Approve(byPIN)
				if _, spent := h.Spend(); spent {
					spends.Add(1)
				}
			})
		}
		callers.Wait()
		if spends.Load() != 1 {
			t.Errorf("it was spent %d times", spends.Load())
		}
		h.after(t, time.Hour, confirm.Dispatched)
		if h.Decline() == nil || len(h.endings) > 0 {
			t.Error("a dispatched call was reported as not run")
		}
	})
}

func TestAnApprovalCanBeTakenBackUntilItIsSpent(t *testing.T) {
	h := hold(false)
	h.approve(t, byPIN)
	if err := h.Decline(); err != nil {
		t.Fatal(err)
	}
	h.endedAs(t, confirm.Declined)
}

func TestClosingTheDeskVoidsApprovals(t *testing.T) {
	h := hold(false)
	h.approve(t, byPIN)
	h.desk.Close()
	h.endedAs(t, confirm.Expired)
}

func TestTheOwnerSeesWhetherACallerIsWaiting(t *testing.T) {
	h := hold(false)
	defer h.desk.Close()
	first, second := h.Attend(), h.Attend()
	if first(); !h.desk.List()[0].Waiting {
		t.Error("one caller is left, and none is shown")
	}
	if second(); h.desk.List()[0].Waiting {
		t.Error("no caller is left, and one is shown")
	}
}
