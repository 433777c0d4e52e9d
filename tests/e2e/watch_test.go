//go:build unix

package e2e

import (
	"os/user"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/term"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/tests/authenticator"
	"wicket/tests/harness"
)

const watchPrompt = "[s] skip > "

var passkeyLine = regexp.MustCompile(`Use your passkey at (http://localhost:(\d+)/\S+)`)

// pageOn waits for a passkey page's address, and the line that forwards its port.
func pageOn(t *testing.T, tm *harness.Terminal) authenticator.Page {
	t.Helper()
	text := tm.Expect("Use your passkey at", "ssh ", "\n")
	match := passkeyLine.FindStringSubmatch(text)
	owner, err := user.Current()
	if match == nil || err != nil {
		t.Fatalf("no address in %q (%v)", text, err)
	}
	harness.WantIn(t, text, "ssh -N -L "+match[2]+":localhost:"+match[2]+" -p 2222 "+owner.Username+"@192.0.2.7")
	return authenticator.Page(match[1])
}

func TestWatchTakesAFreshFactorForEachCall(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	tm := s.Watch()
	call := s.client.Go("s__send", `{"to":"Ana\u001b[2J"}`)
	tm.Expect("\a", "editor", "send", "to", "│ Ana")
	tm.Answer(watchPrompt, "y")
	tm.Expect("type one of those letters")
	tm.Answer(watchPrompt, "p")
	tm.Answer("Your PIN: ", "")
	tm.Answer(watchPrompt, "w")
	tm.Answer("Your passphrase: ", "not the passphrase")
	tm.Expect("Not answered")
	tm.Answer(watchPrompt, "p")
	s.server.WantCalls(0)
	tm.Answer("Your PIN: ", harness.PIN)
	tm.Expect("Confirmed.")
	call.Wait().WantOK()

	call = s.client.Go("s__send", `{"to":"Bo"}`)
	tm.Answer(watchPrompt, "w")
	s.server.WantCalls(1)
	tm.Answer("Your passphrase: ", harness.Passphrase)
	call.Wait().WantOK()
	records := s.Records()
	wantSame(t, "the factors", records[0].Factor+" "+records[len(records)-1].Factor, "pin passphrase")

	call = s.client.Go("s__send", `{"to":"Cy"}`)
	tm.Answer(watchPrompt, "s")
	tm.Answer("Skipped.", "")
	tm.Expect("│ Cy")
	tm.Answer(watchPrompt, "d")
	tm.Expect("Declined.")
	call.Wait().WantCode("X_DECLINED")
	harness.WantNotIn(t, tm.Text(), harness.PIN, "horse", "not the passphrase", "\x1b[2J", "elsewhere")
}

func TestWatchDoesNotForgiveWrongPINs(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	tm := s.Watch()
	call := s.client.Go("s__send", `{}`)
	for range confirm.MaxMisses {
		tm.Answer(watchPrompt, "p")
		tm.Answer("Your PIN: ", "000000")
	}
	tm.Expect("the PIN is disabled")
	tm.Answer(watchPrompt, "p")
	tm.Answer("Your PIN: ", harness.PIN)
	tm.Expect("the PIN is disabled")
	tm.Answer(watchPrompt, "w")
	s.server.WantCalls(0)
	tm.Answer("Your passphrase: ", harness.Passphrase)
	call.Wait().WantOK()
	wantSame(t, "the PIN", harness.Ask[host.Factors](s.Owner, "factor.list", nil).PIN, confirm.PINSet)
}

func TestKeysMeantForSomethingElseNeverAnswerACall(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	tm := s.Watch()
	ahead := "p\r" + harness.PIN + "\r"
	tm.Press(ahead)
	first := s.client.Go("s__send", `{"n":"first"}`)
	tm.Expect("│ first", watchPrompt)
	s.client.Go("s__send", `{"n":"second"}`)
	harness.Await(t, "both calls", func() bool { return len(s.Confirmations()) == 2 })
	tm.Press("d\r" + ahead)
	first.Wait().WantCode("X_DECLINED")

	tm.Expect("│ second", watchPrompt)
	tm.Press("d") // half an answer
	tm.Expect("d")
	s.client.Go("s__send", `{"n":"third"}`)
	s.Decline(s.Confirmations()[0])
	tm.Expect("declined elsewhere", "│ third")
	tm.Answer(watchPrompt, "")
	tm.Expect("type one of those letters")
	s.server.WantCalls(0)

	tm.Answer(watchPrompt, "p")
	tm.Expect("Your PIN: ")
	tm.Press(harness.PIN[:3])
	s.Approve(s.Held())
	tm.Answer("no longer waits", harness.PIN[3:])
	tm.Expect("confirmed elsewhere")
	s.server.AwaitCalls(1)
	harness.WantIn(t, s.server.WantCalls(1)[0], "third")
}

func TestWatchOffersToUnlockAndSaysWhenTheHostLocksOrStops(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	s.Lock()
	tm := s.Command("watch").OnTerminal()
	unlock := func() {
		tm.Answer("Unlock it?", "y")
		tm.Answer("Passphrase: ", harness.Passphrase)
		tm.Expect("Watching")
	}
	unlock()
	s.client.Go("s__send", `{}`)
	tm.Expect(watchPrompt)
	s.Command("lock").Run().WantOK()
	harness.WantNotIn(t, tm.Expect("Wicket has locked"), "elsewhere")
	unlock()
	s.Stop()
	tm.Expect("the host has stopped")
	wantSame(t, "the exit code", tm.Wait().Code, 1)
	s.Command("watch").Run().WantFailure("no host is running")
}

func TestWatchNeedsATerminalAndLeavesItAsItWas(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Command("watch").AsOwner().Run().WantFailure("needs a terminal", "ssh -t")
	tm := w.Watch()
	raw, _ := term.GetState(int(tm.Keys.Fd()))
	tm.Press("\x03")
	tm.Wait().WantOK()
	after, _ := term.GetState(int(tm.Keys.Fd()))
	wantSame(t, "the terminal is still raw", *after == *raw, false)
}

func TestUnlockingAndPasskeysWorkWithNoDisplayAndNoKeychain(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tool{Name: "pay", Meta: harness.Strict})
	key := authenticator.New()
	signed := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	run := func(args ...string) *harness.Terminal {
		tm := s.Command(args...).OnTerminal()
		tm.Answer("Passphrase: ", harness.Passphrase)
		return tm
	}
	s.Lock()
	run("unlock").Expect("Unlocked.")
	tm := run("passkey", "add", "Laptop")
	page := pageOn(t, tm)
	tm.Expect("Type this code there: ")
	signed(key.Enrol(page, strings.TrimSpace(tm.Expect("\n"))))
	tm.Wait().WantOK()

	s.Unlock()
	call := s.client.Go("s__pay", `{"n":1}`)
	tm = run("approve", s.Held().ID)
	tm.Answer("Run this call?", "y")
	signed(key.Confirm(pageOn(t, tm)))
	call.Wait().WantOK()

	tm = s.Watch()
	call = s.client.Go("s__pay", `{"n":2}`)
	tm.Answer("\n[k] passkey  [d] decline  "+watchPrompt, "k")
	pageOn(t, tm)
	tm.Press("\r")
	tm.Expect("you went back")
	tm.Answer(watchPrompt, "k")
	signed(key.Confirm(pageOn(t, tm)))
	tm.Expect("Confirmed.")
	call.Wait().WantOK()
}
