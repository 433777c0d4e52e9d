//go:build unix

package e2e

import (
	"io"
	"os"
	"os/user"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/tests/authenticator"
	"wicket/tests/harness"
)

// A terminal is a command on a pseudo-terminal, as over SSH: with no display and no D-Bus.
type terminal struct {
	*harness.Process
	t    *testing.T
	keys *os.File

	mu     sync.Mutex
	screen []byte
	seen   int // how much of the screen expect has passed
}

func onTerminal(t *testing.T, w *harness.Wicket, args ...string) *terminal {
	t.Helper()
	keys, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { keys.Close(); tty.Close() })
	command := w.Command(args...).With("SSH_CONNECTION=192.0.2.1 50000 192.0.2.7 2222")
	command.Stdin, command.Stdout, command.Stderr = tty, tty, tty
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	tm := &terminal{Process: command.Start(), t: t, keys: keys}
	go io.Copy(tm, keys) //nolint:errcheck // it ends when the terminal closes
	return tm
}

func (tm *terminal) Write(data []byte) (int, error) {
	tm.mu.Lock()
	defer tm.mu.Unlock()
	tm.screen = append(tm.screen, data...)
	return len(data), nil
}

func (tm *terminal) text() string {
	tm.mu.Lock()
	defer tm.mu.Unlock()
	return string(tm.screen)
}

// expect waits for each phrase in turn, and returns what was printed up to the end of the last.
func (tm *terminal) expect(phrases ...string) string {
	tm.t.Helper()
	start := tm.seen
	for _, phrase := range phrases {
		for deadline := time.Now().Add(harness.Patience); !strings.Contains(tm.text()[tm.seen:], phrase); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				tm.t.Fatalf("%q did not come; the terminal shows:\n%s", phrase, tm.text())
			}
		}
		tm.seen += strings.Index(tm.text()[tm.seen:], phrase) + len(phrase)
	}
	return tm.text()[start:tm.seen]
}

func (tm *terminal) press(keys string) { _, _ = tm.keys.WriteString(keys) }

func (tm *terminal) answer(prompt, line string) {
	tm.t.Helper()
	tm.expect(prompt)
	tm.press(line + "\r")
}

const watchPrompt = "[s] skip > "

func watching(t *testing.T, w *harness.Wicket) *terminal {
	t.Helper()
	tm := onTerminal(t, w, "watch")
	tm.answer("Passphrase: ", harness.Passphrase)
	tm.expect("Watching")
	return tm
}

var passkeyLine = regexp.MustCompile(`Use your passkey at (http://localhost:(\d+)/\S+)`)

// page waits for a passkey page's address, and the line that forwards its port.
func (tm *terminal) page() authenticator.Page {
	tm.t.Helper()
	text := tm.expect("Use your passkey at", "ssh ", "\n")
	match := passkeyLine.FindStringSubmatch(text)
	owner, err := user.Current()
	if match == nil || err != nil {
		tm.t.Fatalf("no address in %q (%v)", text, err)
	}
	harness.WantIn(tm.t, text, "ssh -N -L "+match[2]+":localhost:"+match[2]+" -p 2222 "+owner.Username+"@192.0.2.7")
	return authenticator.Page(match[1])
}

func TestWatchTakesAFreshFactorForEachCall(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	tm := watching(t, s.Wicket)
	call := s.client.Go("s__send", `{"to":"Ana\u001b[2J"}`)
	tm.expect("\a", "editor", "send", "to", "│ Ana")
	tm.answer(watchPrompt, "y")
	tm.expect("type one of those letters")
	tm.answer(watchPrompt, "p")
	tm.answer("Your PIN: ", "")
	tm.answer(watchPrompt, "w")
	tm.answer("Your passphrase: ", "not the passphrase")
	tm.expect("Not answered")
	tm.answer(watchPrompt, "p")
	s.server.WantCalls(0)
	tm.answer("Your PIN: ", harness.PIN)
	tm.expect("Confirmed.")
	call.Wait().WantOK()

	call = s.client.Go("s__send", `{"to":"Bo"}`)
	tm.answer(watchPrompt, "w")
	s.server.WantCalls(1)
	tm.answer("Your passphrase: ", harness.Passphrase)
	call.Wait().WantOK()
	records := s.Records()
	wantSame(t, "the factors", records[0].Factor+" "+records[len(records)-1].Factor, "pin passphrase")

	call = s.client.Go("s__send", `{"to":"Cy"}`)
	tm.answer(watchPrompt, "s")
	tm.answer("Skipped.", "")
	tm.expect("│ Cy")
	tm.answer(watchPrompt, "d")
	tm.expect("Declined.")
	call.Wait().WantCode("X_DECLINED")
	harness.WantNotIn(t, tm.text(), harness.PIN, "horse", "not the passphrase", "\x1b[2J", "elsewhere")
}

func TestWatchDoesNotForgiveWrongPINs(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	tm := watching(t, s.Wicket)
	call := s.client.Go("s__send", `{}`)
	for range confirm.MaxMisses {
		tm.answer(watchPrompt, "p")
		tm.answer("Your PIN: ", "000000")
	}
	tm.expect("the PIN is disabled")
	tm.answer(watchPrompt, "p")
	tm.answer("Your PIN: ", harness.PIN)
	tm.expect("the PIN is disabled")
	tm.answer(watchPrompt, "w")
	s.server.WantCalls(0)
	tm.answer("Your passphrase: ", harness.Passphrase)
	call.Wait().WantOK()
	wantSame(t, "the PIN", harness.Ask[host.Factors](s.Owner, "factor.list", nil).PIN, confirm.PINSet)
}

func TestKeysMeantForSomethingElseNeverAnswerACall(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	tm := watching(t, s.Wicket)
	ahead := "p\r" + harness.PIN + "\r"
	tm.press(ahead)
	first := s.client.Go("s__send", `{"n":"first"}`)
	tm.expect("│ first", watchPrompt)
	s.client.Go("s__send", `{"n":"second"}`)
	harness.Await(t, "both calls", func() bool { return len(s.Confirmations()) == 2 })
	tm.press("d\r" + ahead)
	first.Wait().WantCode("X_DECLINED")

	tm.expect("│ second", watchPrompt)
	tm.press("d") // half an answer
	tm.expect("d")
	s.client.Go("s__send", `{"n":"third"}`)
	s.Decline(s.Confirmations()[0])
	tm.expect("declined elsewhere", "│ third")
	tm.answer(watchPrompt, "")
	tm.expect("type one of those letters")
	s.server.WantCalls(0)

	tm.answer(watchPrompt, "p")
	tm.expect("Your PIN: ")
	tm.press(harness.PIN[:3])
	s.Approve(s.Held())
	tm.answer("no longer waits", harness.PIN[3:])
	tm.expect("confirmed elsewhere")
	s.server.AwaitCalls(1)
	harness.WantIn(t, s.server.WantCalls(1)[0], "third")
}

func TestWatchOffersToUnlockAndSaysWhenTheHostLocksOrStops(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	s.Lock()
	tm := onTerminal(t, s.Wicket, "watch")
	unlock := func() {
		tm.answer("Unlock it?", "y")
		tm.answer("Passphrase: ", harness.Passphrase)
		tm.expect("Watching")
	}
	unlock()
	s.client.Go("s__send", `{}`)
	tm.expect(watchPrompt)
	s.Command("lock").Run().WantOK()
	harness.WantNotIn(t, tm.expect("Wicket has locked"), "elsewhere")
	unlock()
	s.Stop()
	tm.expect("the host has stopped")
	wantSame(t, "the exit code", tm.Wait().Code, 1)
	s.Command("watch").Run().WantFailure("no host is running")
}

func TestWatchNeedsATerminalAndLeavesItAsItWas(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Command("watch").AsOwner().Run().WantFailure("needs a terminal", "ssh -t")
	tm := watching(t, w)
	raw, _ := term.GetState(int(tm.keys.Fd()))
	tm.press("\x03")
	tm.Wait().WantOK()
	after, _ := term.GetState(int(tm.keys.Fd()))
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
	run := func(args ...string) *terminal {
		tm := onTerminal(t, s.Wicket, args...)
		tm.answer("Passphrase: ", harness.Passphrase)
		return tm
	}
	s.Lock()
	run("unlock").expect("Unlocked.")
	tm := run("passkey", "add", "Laptop")
	page := tm.page()
	tm.expect("Type this code there: ")
	signed(key.Enrol(page, strings.TrimSpace(tm.expect("\n"))))
	tm.Wait().WantOK()

	s.Unlock()
	call := s.client.Go("s__pay", `{"n":1}`)
	tm = run("approve", s.Held().ID)
	tm.answer("Run this call?", "y")
	signed(key.Confirm(tm.page()))
	call.Wait().WantOK()

	tm = watching(t, s.Wicket)
	call = s.client.Go("s__pay", `{"n":2}`)
	tm.answer("\n[k] passkey  [d] decline  "+watchPrompt, "k")
	tm.page()
	tm.press("\r")
	tm.expect("you went back")
	tm.answer(watchPrompt, "k")
	signed(key.Confirm(tm.page()))
	tm.expect("Confirmed.")
	call.Wait().WantOK()
}
