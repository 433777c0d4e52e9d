//go:build desktop

// Package window tests the real desktop binary, in its real window, from the keyboard.
package window

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"wicket/app/api"
	"wicket/tests/harness"
	"wicket/tests/xvfb"
)

func TestMain(m *testing.M) { harness.Main(m) }

const tags = "desktop,production,webkit2_41"

// answer types a secret into whichever field has the focus. Nothing outside the window can
// tell when the page has drawn that field, so it types again, over the old text, until done.
func answer(t *testing.T, display *xvfb.Display, secret string, done func() bool) {
	t.Helper()
	for range 4 { // fewer than would disable a PIN
		time.Sleep(2 * time.Second)
		display.Press("ctrl+a")
		display.Type(secret)
		display.Press("Return")
		for range 80 {
			if time.Sleep(50 * time.Millisecond); done() {
				return
			}
		}
	}
	t.Fatalf("the window did not take %q", secret)
}

func TestTheOwnerUnlocksAndConfirmsInTheWindow(t *testing.T) {
	display := xvfb.Start(t)
	w := harness.Start(t)
	notes := w.Route("notes", harness.Tools(harness.Tool{Name: "look", Meta: harness.Read}, harness.Tool{Name: "write", Meta: harness.Action}))
	token := w.AddClient("editor")
	w.Stop()

	w.Binary = harness.Binary(t, tags)
	open := func() *harness.Command {
		// This test ends with a signal, and Wails' own handler for that would trip the race detector.
		return w.Command("--home", w.Home).With(display.Env()...).With("WICKET_PASSPHRASE_FILE=", "GORACE=report_bugs=0")
	}
	command := open()
	app := command.Start()
	window := display.Window("Wicket")
	window.Focus()
	harness.Await(t, "the host to listen", w.Running)

	// A confirmation gets the keyboard only when the owner has come for it, as by unlocking for its call.
	client := w.Dial(token)
	call := client.Go("notes__write", `{"path":"plan.txt"}`).AwaitProgress("unlock")
	answer(t, display, harness.Passphrase, func() bool {
		var status api.Status
		w.Command("status", "--json").Run().WantOK().Decode(&status)
		return !status.Locked
	})

	w.Unlock() // a second session, which only watches
	w.Held()
	notes.WantCalls(0)
	answer(t, display, harness.PIN, func() bool { return len(notes.Calls()) > 0 })
	harness.WantIn(t, call.Wait().WantOK().Text(), "plan.txt")
	if records := w.Records(); len(records) != 1 || records[0].Factor != "pin" {
		t.Errorf("the records are %+v, want one call by PIN", records)
	}

	window.Close()
	xvfb.Eventually(t, "the window to close", func() bool { return !display.Shows("Wicket") })
	client.Call("notes__look", `{}`).WantOK()
	open().Run().WantOK()
	display.Window("Wicket")

	notes.AwaitProcesses(1)
	if err := command.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	app.Wait().WantOK()
	notes.AwaitProcesses(0)
	if _, left := os.Stat(filepath.Join(w.Home, "host.json")); left == nil || display.Shows("Wicket") {
		t.Error("the host left its address or its window behind")
	}
}
