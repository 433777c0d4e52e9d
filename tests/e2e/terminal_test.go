//go:build unix

package e2e

import (
	"testing"

	"wicket/tests/harness"
)

func TestColourAndProgressAreOnlyForATerminal(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Route("notes", harness.Tools(harness.Tool{Name: "look", Meta: harness.Read}))
	doctor := func() *harness.Command { return w.Command("doctor").AsOwner().With("TERM=xterm", "NO_COLOR=") }

	doctor().OnTerminal().Expect("starting each server… 0s", " \r", "\x1b[32mok")
	w.Command("audit", "verify").AsOwner().OnTerminal().Expect("Checking the log… 0s", " \r", "The log is whole")
	piped := doctor().Run()
	harness.WantIn(t, piped.Stdout, "notes")
	harness.WantNotIn(t, piped.Stdout+piped.Stderr, "\x1b", "\r", "…")

	misuse := func() *harness.Command { return w.Command("status", "now").With("TERM=xterm", "NO_COLOR=") }
	misuse().OnTerminal().Expect("\x1b[31mwicket:\x1b[0m")
	harness.WantNotIn(t, misuse().With("NO_COLOR=1").OnTerminal().Expect("--help"), "\x1b")
}
