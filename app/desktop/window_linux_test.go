//go:build desktop

package desktop_test

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"wicket/app/desktop"
	"wicket/tests/xvfb"
)

func TestClosingHidesAndShowBringsBack(t *testing.T) {
	d, s := xvfb.Start(t), serve(t)
	c := start(t, d, shell, s.url+`#/a"b`)
	w := d.Window("Wicket")
	if got := s.eval("top", "location.hash + ' ' + history.length"); got != "#/a%22b 1" {
		t.Errorf("fragment and history length = %s", got)
	}
	xvfb.Eventually(t, "the page to fill the window", func() bool {
		return s.eval("top", "innerWidth + 'x' + innerHeight") == "1100x760"
	})
	s.eval("top", `globalThis.field = document.body.appendChild(document.createElement("input")); field.focus()`)
	w.Focus()
	xvfb.Eventually(t, "the keyboard", func() bool { return s.eval("top", "document.hasFocus()") == "true" })
	d.Type("kept")
	typed := func() bool { return s.eval("top", "field.value") == "kept" }
	xvfb.Eventually(t, "the typing", typed)

	w.Close()
	xvfb.Eventually(t, "the window to hide", func() bool { return !d.Shows("Wicket") })
	for range 100 { // with no session bus, these go nowhere and hold nothing up
		c.tell("notify a|b")
	}
	c.tell("show")
	d.Window("Wicket")
	if !typed() {
		t.Error("the page lost its state")
	}
	c.tell("cancel")
	c.awaitReturn()
}

func TestSignalMakesRunReturn(t *testing.T) {
	// Wails' signal handler reads a context without synchronising, only to pass it
	// to a callback that ignores it. The race detector sometimes notices.
	const toleratingRace = "GORACE=exitcode=0"
	t.Run("while starting", func(t *testing.T) {
		c := start(t, xvfb.Start(t), shell, serve(t).url, toleratingRace)
		xvfb.Eventually(t, "the program to start", func() bool { return strings.Contains(c.output(), "starting") })
		must(t, c.cmd.Process.Signal(syscall.SIGINT))
		c.awaitReturn()
	})
	t.Run("while showing", func(t *testing.T) {
		d, s := xvfb.Start(t), serve(t)
		c := start(t, d, shell, s.url, toleratingRace)
		s.eval("top", "0")
		must(t, c.cmd.Process.Signal(syscall.SIGTERM))
		c.awaitReturn()
	})
}

func TestRunRefuses(t *testing.T) {
	t.Run("another site", func(t *testing.T) {
		if err := desktop.Run(t.Context(), desktop.Options{URL: "wails://wails/"}); err == nil {
			t.Error("Run took a page that is not on localhost")
		}
	})
	for display, want := range map[string]string{"": "there is no display", "nonsense": "cannot open the window"} {
		t.Run("DISPLAY="+display, func(t *testing.T) {
			c := start(t, xvfb.Start(t), shell, serve(t).url, "DISPLAY="+display)
			xvfb.Eventually(t, "the program to exit", func() bool { return !c.running() })
			if out := c.output(); !strings.Contains(out, want) || strings.Contains(out, "goroutine") {
				t.Errorf("want an error with %q", want)
			}
		})
	}
}

// A notifier is a desktop's notification service.
type notifier chan string

func (notifier) GetCapabilities() ([]string, *dbus.Error) {
	return []string{"actions", "body", "body-markup"}, nil
}

func (n notifier) Notify(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n <- title + "|" + body
	return 7, nil
}

func TestNotification(t *testing.T) {
	const service, path = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
	d, s := xvfb.Start(t), serve(t)
	daemon := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file=testdata/bus.conf",
		"--address=unix:path="+filepath.Join(t.TempDir(), "bus"))
	stdout, err := daemon.StdoutPipe()
	must(t, err)
	must(t, daemon.Start())
	t.Cleanup(func() {
		_ = daemon.Process.Kill()
		_ = daemon.Wait()
	})
	address, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	address = strings.TrimSpace(address)
	bus, err := dbus.Connect(address)
	must(t, err)
	defer bus.Close()
	posted := make(notifier, 1)
	must(t, bus.Export(posted, path, service))
	_, err = bus.RequestName(service, 0)
	must(t, err)

	c := start(t, d, hiddenShell, s.url, "DBUS_SESSION_BUS_ADDRESS="+address)
	c.tell("notify <b>Confirm</b>|<a href='x'>R&D</a>\t\u202e]]>")
	select {
	case got := <-posted:
		if want := "‹b›Confirm‹/b›|‹a href='x'›R&amp;D‹/a› \ufffd]]›"; got != want {
			t.Errorf("posted %q, want %q", got, want)
		}
	case <-time.After(xvfb.Patience):
		t.Fatal("nothing was posted")
	}

	const dismissed = uint32(2)
	must(t, bus.Emit(path, service+".ActionInvoked", uint32(8), "default")) // another program's
	must(t, bus.Emit(path, service+".NotificationClosed", uint32(7), dismissed))
	settle()
	if d.Shows("Wicket") {
		t.Fatal("the window appeared without a click")
	}
	must(t, bus.Emit(path, service+".ActionInvoked", uint32(7), "default"))
	d.Window("Wicket")
}
