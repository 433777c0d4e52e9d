//go:build unix

package trust

import (
	"bytes"
	"flag"
	"strings"
	"syscall"
	"testing"

	"wicket/host/home"
	"wicket/tests/harness"
)

var unwrapAll = flag.Bool("unwrap-all", false, "let every owner command unwrap the key beside a stand-in, at a run of Argon2 each")

const commandInput = "KEY=a-value-for-the-vault"

// commandLine returns a line of the table as a command that has no terminal to ask on, even where the tests have one.
func commandLine(w *harness.Wicket, line, held string) *harness.Command {
	command := w.Command(strings.Fields(strings.ReplaceAll(line, "HELD", held))...).Input(commandInput)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return command
}

// The commands can read the home, and so its token, and have a client's token too.
func TestNoCommandHasTheOwnersPowersWithoutThePassphrase(t *testing.T) {
	t.Parallel()
	s := newGuardedScene(t)
	s.File("input", "agents: []")
	wantUntouched := s.watch(t)
	for _, line := range ownerCommands {
		command := commandLine(s.Wicket, line, s.held.ID)
		if !strings.HasPrefix(line, "run ") { // which with a token is an action to confirm
			command.AsClient(s.token)
		}
		if result := command.Run().WantFailure("terminal"); result.Stdout != "" {
			t.Errorf("`%s` printed %q", line, result.Stdout)
		}
	}
	for line, says := range otherCommands {
		result := commandLine(s.Wicket, line, "").AsClient(s.token).Run()
		harness.WantIn(t, result.Stdout+result.Stderr, says)
		harness.WantNotIn(t, result.Stdout+result.Stderr, guardedSecret)
	}
	wantUntouched()
}

// The stand-in holds the home's lock, has copied its address file, and says that it is an unlocked Wicket.
func TestAStandInLearnsNothingFromAnyCommand(t *testing.T) {
	t.Parallel()
	w := harness.Prepared(t)
	w.File("input", "agents: []")
	w.Serve()
	address, _ := home.Home(w.Home).Running()
	w.Stop()
	lock := w.StandIn(t, &address, func(path string, whole []byte) {
		if path != "/api/status" || !bytes.HasSuffix(whole, []byte("\r\n\r\n"+`{"input":null}`)) || bytes.Contains(whole, []byte(harness.Passphrase)) {
			t.Errorf("the stand-in was sent %q", whole)
		}
	})

	for _, line := range ownerCommands {
		// A slot that is refused stops a command just short of Argon2. All but watch share what comes after, so a few go on.
		published, says := address, "is not this home's Wicket"
		if !*unwrapAll && line != "watch" && line != "passphrase" && line != "secret set bank" {
			published.Slot.Memory, says = 0, "out of bounds"
		}
		if err := lock.Publish(published); err != nil {
			t.Fatal(err)
		}
		command := commandLine(w, line, "none").AsOwner()
		if line == "watch" || strings.HasPrefix(line, "form ") { // which may want a terminal
			terminal := command.OnTerminal()
			terminal.Expect(says)
			terminal.Wait()
			harness.WantNotIn(t, terminal.Text(), "Watching", "locked")
		} else {
			command.Run().WantFailure(says)
		}
	}
	for _, line := range []string{"init", "recover", "restore input", "serve --listen 127.0.0.1:0"} {
		commandLine(w, line, "").AsOwner().Run().WantFailure()
	}
}
