//go:build linux

package bench

import (
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"

	"wicket/host"
	"wicket/tests/harness"
	"wicket/tests/xvfb"
)

const (
	desktop = "desktop,production,webkit2_41"
	// Colours of the light theme.
	accent = 0x0d7267
	page   = 0xfbfbfa
)

// A desk is a display whose pixels are timed.
type desk struct {
	*xvfb.Display
	b *testing.B
}

func (d desk) until(started time.Time, done func() bool) time.Duration {
	for ; !done(); time.Sleep(3 * time.Millisecond) {
		if time.Since(started) > xvfb.Patience {
			d.b.Fatal("the window did not show it")
		}
	}
	return time.Since(started)
}

// open starts a window, and returns how long it took to show a button.
func (d desk) open(cmd *exec.Cmd) (took time.Duration, quit func()) {
	cmd.Env, cmd.SysProcAttr = append(cmd.Env, d.Env()...), &syscall.SysProcAttr{Setpgid: true}
	started := time.Now()
	must(d.b, cmd.Start())
	return d.until(started, func() bool { return d.Pixels(accent) > 500 }), func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		d.until(time.Now(), func() bool { return d.Pixels(accent) == 0 })
	}
}

// visit chooses a screen in the palette, and returns the time from Enter until its last change, xdotool's own included.
func (d desk) visit(screen string) (took time.Duration) {
	d.Press("ctrl+k")
	time.Sleep(300 * time.Millisecond)
	d.Type(screen)
	time.Sleep(300 * time.Millisecond)
	const caret = 8 // the pixels that its blinking may change
	last, started := d.Pixels(page), time.Now()
	d.Xdotool("key", "--delay", "0", "Return")
	for ; time.Since(started) < took+500*time.Millisecond; time.Sleep(3 * time.Millisecond) {
		if now := d.Pixels(page); max(now-last, last-now) > caret {
			last, took = now, time.Since(started)
		}
	}
	if took == 0 {
		d.b.Fatalf("the window did not go to %s", screen)
	}
	return took
}

func (d desk) measure(empty, server string, scale int) []timing {
	b := d.b
	w, token := furnish(b, server, scale)
	w.Binary = harness.Binary(b, desktop)
	var empties, wickets []time.Duration
	for range 2*rounds + 1 {
		took, quit := d.open(exec.Command(empty))
		quit()
		empties = append(empties, took)
		took, quit = d.open(w.Command("--home", w.Home).Cmd)
		quit()
		wickets = append(wickets, took)
	}
	timings := []timing{{"An empty window", median(empties)}, {"First screen", median(wickets)}, {"to the empty window", times(median(wickets), median(empties))}}

	_, quit := d.open(w.Command("--home", w.Home).Cmd)
	defer quit()
	d.Window("Wicket").Focus()
	time.Sleep(time.Second)
	d.Type(harness.Passphrase)
	d.Press("Return")
	w.Unlock()
	client := w.Dial(token)
	time.Sleep(2 * time.Second)

	screens, visits := []string{"Servers", "Vault", "Activity", "Chat", "Confirmations"}, map[string][]time.Duration{}
	for range 3 {
		for _, screen := range screens {
			visits[screen] = append(visits[screen], d.visit(screen))
		}
	}
	for _, screen := range screens {
		timings = append(timings, timing{screen + " is drawn", median(visits[screen])})
	}

	var shown []time.Duration
	for i := range 2*rounds + 1 {
		before, started := d.Pixels(accent), time.Now()
		call := client.Go("s0__act", `{"text":"`+strconv.Itoa(i)+`"}`)
		shown = append(shown, d.until(started, func() bool { return d.Pixels(accent) > before }))
		time.Sleep(300 * time.Millisecond)
		w.Do("confirmation.decline", host.Identified{ID: w.Held().ID}, nil)
		call.Wait()
		time.Sleep(500 * time.Millisecond)
	}
	return append(timings, timing{"A held call is on screen", median(shown)})
}

// BenchmarkWindow times the window from its start until it shows the Unlock button, then its screens, and then a held call.
func BenchmarkWindow(b *testing.B) {
	d, empty, server := desk{xvfb.Start(b), b}, program(b, "window", "-tags", desktop), program(b, "server")
	atBothSizes(func(scale int) []timing { return d.measure(empty, server, scale) })
}
