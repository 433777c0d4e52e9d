//go:build unix

package vault

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"wicket/host"
	"wicket/host/grant"
	"wicket/store"
	"wicket/tests/harness"
)

func run(w *harness.Wicket, script string) *harness.Command {
	return w.Command("run", "--secret", "KEY=key", "--", "sh", "-c", script)
}

// dribble prints the secret a byte at a time, in base64, and on stderr.
const dribble = `echo "$KEY" | fold -w1 | while read -r c; do printf %s "$c"; sleep 0.01; done; echo; printf %s "$KEY" | base64; printf "err %s" "$KEY" >&2; `

func awaitStderr(t *testing.T, p *harness.Process, phrase string) {
	t.Helper()
	harness.Await(t, phrase, func() bool { return strings.Contains(p.Stderr(), phrase) })
}

func TestTheOwnerRunsACommand(t *testing.T) {
	t.Parallel()
	w := harness.Prepared(t)
	w.Command("secret", "set", "key").AsOwner().Input(secret).Run().WantOK()

	got := run(w, dribble+`cat; echo "$MINE,$WICKET_PASSPHRASE_FILE"; exit 7`).AsOwner().With("MINE=mine").Input("typed\n").Run()
	want(t, got.Stdout, "[wicket:key]\n[wicket:key]\ntyped\nmine,\n")
	want(t, got.Stderr, "err [wicket:key]")
	want(t, got.Code, 7)

	// A prompt appears while the command waits, the home is free meanwhile, and a signal gets through.
	command := run(w, `trap 'printf caught; kill -KILL $$' TERM; printf "Go on? 50%%" >&2; while :; do sleep 0.05; done`).AsOwner()
	waiting := command.Start()
	awaitStderr(t, waiting, "Go on? 50%")
	harness.WantIn(t, w.CLI("secret", "info", "key").Stdout, "wicket run (owner)")
	must(t, command.Process.Signal(syscall.SIGTERM))
	got = waiting.Wait()
	want(t, got.Stdout, "caught")
	want(t, got.Code, 128+9)

	// On a terminal it reads the keyboard, and hears Ctrl+C once.
	terminal := run(w, `trap 'n=$((n+1))' INT; printf "Name: "; read -r name; echo "Hello, $name."; until [ "$n" ]; do sleep 0.05; done; sleep 0.3; exit $n`).OnTerminal()
	terminal.Answer("Passphrase: ", harness.Passphrase)
	terminal.Answer("Name: ", "Ana")
	terminal.Expect("Hello, Ana.")
	terminal.Press("\x03")
	want(t, terminal.Wait().Code, 1)
	want(t, strings.Contains(terminal.Text(), "wicket:"), false)

	run(w, "touch ran").Run().WantFailure("only the owner")
	wantNoFile(t, w, "ran")
}

func wantNoFile(t *testing.T, w *harness.Wicket, name string) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(w.Dir, name)); err == nil {
		t.Errorf("%s exists", name)
	}
}

func TestAClientsCommandRunsOnceConfirmed(t *testing.T) {
	t.Parallel()
	const another = "tok_8Hs2Lq9Wd4Xn7Cv1Bm5Zr3"
	w := harness.Start(t)
	w.SetSecret("key", secret)
	w.SetSecret("another", another)
	w.File("found", another)
	token := w.AddClient("agent")
	must(t, os.WriteFile(filepath.Join(w.Dir, "sh"), []byte("#!/bin/sh\necho impostor"), 0o700))

	script := dribble + `cat; cat found; echo "$MINE$WICKET_TOKEN"; echo once >> ran; head -c 300000 /dev/zero >/dev/stdout; exit 3`
	caller := run(w, script).AsClient(token).AsOwner().With("MINE=mine", "PATH="+w.Dir).Input("typed").Start()
	held := w.Held()
	folder, _ := filepath.EvalSymlinks(w.Dir)
	harness.WantIn(t, string(held.Arguments), `/bin/sh"`, harness.Quote(script), harness.Quote(folder), `"KEY":"key"`)
	want(t, len(held.Summary.Rows), 5)
	want(t, held.Grantable, false)
	wantError(t, w.Try("confirmation.approve", host.Approval{ID: held.ID, Grant: &grant.Terms{Count: 5}}, nil), "never granted")
	wantNoFile(t, w, "ran")

	w.Approve(held)
	got := caller.Wait()
	want(t, strings.TrimRight(got.Stdout, "\x00"), "[wicket:key]\n[wicket:key]\n[wicket:another]\n")
	want(t, strings.Count(got.Stdout, "\x00"), 300000)
	harness.WantIn(t, got.Stderr, "err [wicket:key]")
	want(t, got.Code, 3)
	want(t, entry(t, w, "key").Uses[0].User, "wicket run (agent)")

	caller = run(w, script).AsClient(token).Start() // a repeat is a new request
	w.Decline(w.Held())
	caller.Wait().WantFailure("X_DECLINED")

	caller = run(w, script).AsClient(token).Start()
	held = w.Held()
	caller.Kill()
	harness.Await(t, "the record", func() bool { return len(w.Records()) == 3 })
	wantError(t, w.Try("confirmation.approve", host.Identified{ID: held.ID}, nil), "no confirmation")

	caller = run(w, script).AsClient(token).Start()
	held = w.Held()
	w.Do("entry.delete", host.Named{Name: "key"}, nil)
	w.Approve(held)
	caller.Wait().WantFailure("in the trash")

	w.Command("run", "--secret", "K=another", "--", "no-such-program").AsClient(token).Run().WantFailure("cannot find")
	w.Command("run", "--secret", "K=another", "--", "echo", "[wicket:another]").AsClient(token).Run().WantFailure("stands in for a secret")
	run(w, script).AsClient("wrong").Run().WantFailure("does not know this token")

	ran, _ := os.ReadFile(filepath.Join(w.Dir, "ran"))
	want(t, string(ran), "once\n")
	w.WantOutcomes(store.Error, store.Declined, store.Cancelled, store.Refused, store.Refused, store.Refused, store.Refused)
	first := w.Records()[0]
	want(t, [4]string{first.Caller, first.Server, first.Tool, first.Factor}, [4]string{"agent", "wicket", "run", "pin"})
}

func TestACommandsTreeEndsWithItsCallerOrTheLock(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.SetSecret("key", secret)
	token := w.AddClient("agent")
	// A grandchild holds a pipe open, and ignores a polite signal.
	fifo := filepath.Join(w.Dir, "alive")
	must(t, syscall.Mkfifo(fifo, 0o600))
	start := func() (*harness.Process, func()) {
		alive, err := os.OpenFile(fifo, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		must(t, err)
		caller := run(w, `(trap '' TERM; exec 3>alive; echo started. >&2; exec sleep 300) & wait`).AsClient(token).Start()
		w.Approve(w.Held())
		awaitStderr(t, caller, "started.")
		return caller, func() {
			defer alive.Close()
			_ = alive.SetReadDeadline(time.Now().Add(harness.Patience))
			_, err := io.ReadAll(alive)
			must(t, err)
		}
	}

	caller, awaitEnd := start()
	caller.Kill()
	awaitEnd()
	caller, awaitEnd = start()
	w.Lock()
	awaitEnd()
	caller.Wait().WantFailure("X_OUTCOME_UNKNOWN", "locked")
	w.Unlock().WantOutcomes(store.Unknown, store.Unknown)
}
