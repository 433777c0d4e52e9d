//go:build unix

package harness

import (
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// A Terminal is a command on a pseudo-terminal, as over SSH: with no display and no D-Bus.
type Terminal struct {
	*Process
	Keys *os.File

	screen output
	seen   int // how much of the screen Expect has passed
}

// OnTerminal starts the command on a terminal of its own.
func (c *Command) OnTerminal() *Terminal {
	c.w.t.Helper()
	keys, tty, err := pty.Open()
	check(c.w.t, err)
	c.w.t.Cleanup(func() { keys.Close(); tty.Close() })
	c.With("SSH_CONNECTION=192.0.2.1 50000 192.0.2.7 2222")
	c.Stdin, c.Stdout, c.Stderr = tty, tty, tty
	c.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	tm := &Terminal{Process: c.Start(), Keys: keys}
	go io.Copy(&tm.screen, keys) //nolint:errcheck // it ends when the terminal closes
	return tm
}

// Watch starts `wicket watch`, and signs in.
func (w *Wicket) Watch() *Terminal {
	w.t.Helper()
	tm := w.Command("watch").OnTerminal()
	tm.Answer("Passphrase: ", Passphrase)
	tm.Expect("Watching")
	return tm
}

// Text returns all that the terminal has shown.
func (tm *Terminal) Text() string { return string(tm.screen.all()) }

// Expect waits for each phrase in turn, and returns what was printed up to the end of the last.
func (tm *Terminal) Expect(phrases ...string) string {
	tm.t.Helper()
	start := tm.seen
	for _, phrase := range phrases {
		for deadline := time.Now().Add(Patience); !strings.Contains(tm.Text()[tm.seen:], phrase); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				tm.t.Fatalf("%q did not come; the terminal shows:\n%s", phrase, tm.Text())
			}
		}
		tm.seen += strings.Index(tm.Text()[tm.seen:], phrase) + len(phrase)
	}
	return tm.Text()[start:tm.seen]
}

// Press types keys.
func (tm *Terminal) Press(keys string) { _, _ = tm.Keys.WriteString(keys) }

// Answer waits for a prompt, and types a line.
func (tm *Terminal) Answer(prompt, line string) {
	tm.t.Helper()
	tm.Expect(prompt)
	tm.Press(line + "\r")
}
