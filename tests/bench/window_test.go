//go:build linux

package bench

import (
	"os/exec"
	"syscall"
	"testing"
	"time"

	"wicket/host"
	"wicket/tests/harness"
	"wicket/tests/xvfb"
)

const (
	desktop = "desktop,production,webkit2_41"
	accent  = 0x0d7267
)

// BenchmarkWindow times the window from its start until the screen shows the Unlock button, and then a held call until it shows that.
func BenchmarkWindow(b *testing.B) {
	display, empty, w := xvfb.Start(b), program(b, "window", "-tags", desktop), harness.Prepared(b)
	w.Binary = harness.Binary(b, desktop)
	until := func(started time.Time, done func() bool) time.Duration {
		for ; !done(); time.Sleep(3 * time.Millisecond) {
			if time.Since(started) > xvfb.Patience {
				b.Fatal("the window did not show it")
			}
		}
		return time.Since(started)
	}
	open := func(cmd *exec.Cmd) (took time.Duration, quit func()) {
		cmd.Env, cmd.SysProcAttr = append(cmd.Env, display.Env()...), &syscall.SysProcAttr{Setpgid: true}
		started := time.Now()
		must(b, cmd.Start())
		return until(started, func() bool { return display.Pixels(accent) > 500 }), func() {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			_ = cmd.Wait()
			until(time.Now(), func() bool { return display.Pixels(accent) == 0 })
		}
	}
	var empties, wickets []time.Duration
	for range 2*rounds + 1 {
		took, quit := open(exec.Command(empty))
		quit()
		empties = append(empties, took)
		took, quit = open(w.Command("--home", w.Home).Cmd)
		quit()
		wickets = append(wickets, took)
	}
	row, flush := table("", "Empty window", "Wicket", "")
	defer flush()
	row("First screen", median(empties), median(wickets), times(median(wickets), median(empties)))

	_, quit := open(w.Command("--home", w.Home).Cmd)
	defer quit()
	display.Window("Wicket").Focus()
	time.Sleep(time.Second)
	display.Type(harness.Passphrase)
	display.Press("Return")
	w.Unlock()
	w.Route("notes", harness.Tools(harness.Tool{Name: "write", Meta: harness.Action}))
	client := w.Dial(w.AddClient("editor"))
	time.Sleep(2 * time.Second)
	var shown []time.Duration
	for range 2*rounds + 1 {
		before, started := display.Pixels(accent), time.Now()
		call := client.Go("notes__write", `{"path":"plan.txt"}`)
		shown = append(shown, until(started, func() bool { return display.Pixels(accent) > before }))
		time.Sleep(300 * time.Millisecond)
		w.Do("confirmation.decline", host.Identified{ID: harness.Ask[[]host.Confirmation](w.Owner, "confirmation.list", nil)[0].ID}, nil)
		call.Wait()
		time.Sleep(500 * time.Millisecond)
	}
	row("A held call is on screen", "", median(shown))
}
