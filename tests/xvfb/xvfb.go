// Package xvfb lets a test drive real windows on an X display of its own.
//
// It needs Xvfb and xdotool. No window manager runs,
// so the keyboard goes to the window under the pointer.
package xvfb

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Patience is how long every wait lasts before it fails the test.
const Patience = 30 * time.Second

// A Display is an X server that lasts as long as its test. Its methods fail that
// test on any error.
type Display struct {
	t      testing.TB
	number string
	home   string
}

// Start starts a 1280×900 display.
func Start(t testing.TB) *Display {
	t.Helper()
	// WebKit's helper processes may still write here when the test ends, which
	// would fail a test that used t.TempDir.
	home, err := os.MkdirTemp("", "xvfb")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })

	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset", "-fbdir", home)
	var stderr bytes.Buffer
	server.Stderr = &stderr
	stdout, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatalf("%v; `make test` installs Xvfb", err)
	}
	stop := func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	}
	number, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		stop()
		t.Fatalf("Xvfb named no display: %v\n%s", err, &stderr)
	}
	t.Cleanup(stop)
	return &Display{t: t, number: strings.TrimSpace(number), home: home}
}

// Env returns the environment for a program that is to appear on d, cut off from
// the developer's own desktop, session bus and settings.
func (d *Display) Env() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "WAYLAND_") || strings.HasPrefix(variable, "XDG_")
	})
	return append(env, "DISPLAY=:"+d.number, "HOME="+d.home, "XDG_RUNTIME_DIR="+d.home,
		"GDK_BACKEND=x11", "DBUS_SESSION_BUS_ADDRESS=disabled:", "NO_AT_BRIDGE=1")
}

// A Window is a top-level window on a [Display].
type Window struct {
	d  *Display
	id string
}

// Window waits for a visible window with exactly this title.
func (d *Display) Window(title string) Window {
	d.t.Helper()
	var ids []string
	Eventually(d.t, "a window titled "+title, func() bool {
		ids = d.search(title)
		return len(ids) > 0
	})
	return Window{d, ids[0]}
}

// Shows reports whether a window with exactly this title is visible now.
func (d *Display) Shows(title string) bool {
	d.t.Helper()
	return len(d.search(title)) > 0
}

func (d *Display) search(title string) []string {
	d.t.Helper()
	// xdotool fails when nothing matches, and when a window vanishes as it looks.
	out, err := d.command("xdotool", "search", "--onlyvisible", "--name", "^"+regexp.QuoteMeta(title)+"$").Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		d.t.Fatal(err)
	}
	return strings.Fields(string(out))
}

// Type types text.
func (d *Display) Type(text string) {
	d.t.Helper()
	d.Xdotool("type", "--", text)
}

// Press presses keys in turn, by xdotool's names: "Tab", "Return", "ctrl+a".
func (d *Display) Press(keys ...string) {
	d.t.Helper()
	d.Xdotool(append([]string{"key"}, keys...)...)
}

// Xdotool runs xdotool on d and returns what it prints.
func (d *Display) Xdotool(args ...string) string {
	d.t.Helper()
	return d.run("xdotool", args...)
}

func (d *Display) run(name string, args ...string) string {
	d.t.Helper()
	out, err := d.command(name, args...).CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (d *Display) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = d.Env()
	return cmd
}

// Title returns the window's title as it is now.
func (w Window) Title() string {
	w.d.t.Helper()
	return w.d.Xdotool("getwindowname", w.id)
}

// Focus gives the window the keyboard without clicking in it.
func (w Window) Focus() {
	w.d.t.Helper()
	w.d.Xdotool("mousemove", "--window", w.id, "1", "1", "windowfocus", "--sync", w.id)
}

// Click clicks at a point counted from the window's top left corner.
func (w Window) Click(x, y int) {
	w.d.t.Helper()
	w.d.Xdotool("mousemove", "--window", w.id, strconv.Itoa(x), strconv.Itoa(y), "click", "1")
}

// Eventually waits for done to report true, and names what it waited for if it never does.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", what)
		}
	}
}
