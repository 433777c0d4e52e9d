package vault

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/tests/harness"
)

// A keychain is GNOME Keyring, on a bus and in a folder of its own.
type keychain struct {
	variable string
	bus      *dbus.Conn
	daemon   *os.Process
}

const secretService = "org.freedesktop.secrets"

func startKeychain(t *testing.T) keychain {
	folder := t.TempDir()
	address := "unix:path=" + filepath.Join(folder, "bus")
	k := keychain{variable: "DBUS_SESSION_BUS_ADDRESS=" + address}
	start := func(cmd *exec.Cmd) {
		cmd.Env = []string{k.variable, "HOME=" + folder, "XDG_RUNTIME_DIR=" + folder}
		must(t, cmd.Start())
		t.Cleanup(func() {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		})
	}
	bus := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file=../../app/desktop/testdata/bus.conf", "--address="+address)
	said, err := bus.StdoutPipe()
	must(t, err)
	start(bus)
	_, err = bufio.NewReader(said).ReadString('\n')
	must(t, err)
	k.bus, err = dbus.Connect(address)
	must(t, err)
	t.Cleanup(func() { k.bus.Close() })

	daemon := exec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	daemon.Stdin = strings.NewReader("the keychain's own password")
	start(daemon)
	k.daemon = daemon.Process
	harness.Await(t, "the keychain", func() bool {
		_, err := k.bus.Object(secretService, "/org/freedesktop/secrets/collection/login").GetProperty("org.freedesktop.Secret.Collection.Label")
		return err == nil
	})
	return k
}

func (k keychain) items(t *testing.T) int {
	var unlocked, locked []dbus.ObjectPath
	service := k.bus.Object(secretService, "/org/freedesktop/secrets")
	must(t, service.Call("org.freedesktop.Secret.Service.SearchItems", 0, map[string]string{"service": "Wicket"}).Store(&unlocked, &locked))
	return len(unlocked) + len(locked)
}

// restart starts a host with no passphrase, on the bus that the variable names.
func restart(t *testing.T, w *harness.Wicket, variable string) {
	w.Stop()
	w.Host = w.Command("serve", "--listen", "127.0.0.1:0").With(variable).Start()
	harness.Await(t, "the host", w.Running)
}

func locked(t *testing.T, w *harness.Wicket) bool {
	var status api.Status
	must(t, (&api.Client{URL: w.URL, Transport: w.API.Transport}).Call(t.Context(), "status", nil, &status))
	return status.Locked
}

func TestTheKeychainUnlocksAtStartUntilTheOwnerLocks(t *testing.T) {
	t.Parallel()
	k, w := startKeychain(t), harness.Prepared(t)
	slot := filepath.Join(w.Home, "keychain.json")
	noBus := "DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(w.Dir, "no-bus")
	byPassphrase := host.Proof{Factor: confirm.Passphrase, Secret: harness.Passphrase}
	wantSlot := func(there bool) {
		t.Helper()
		_, err := os.Stat(slot)
		want(t, err == nil, there)
	}

	restart(t, w, noBus)
	wantError(t, w.Unlock().API.CallWith(t.Context(), byPassphrase, "keychain.on", nil, nil), "keychain cannot be used")
	want(t, harness.Ask[bool](w.Owner, "keychain.get", nil), false)
	wantSlot(false)

	w.Stop()
	w.Command("keychain", "on").AsOwner().With(k.variable).Run().WantOK()
	want(t, k.items(t), 1)
	restart(t, w, k.variable)
	harness.Await(t, "the unlock", func() bool { return !locked(t, w) })

	// Starting the host again does not undo a lock. The passphrase does.
	w.Command("lock").Run().WantOK()
	wantSlot(false)
	restart(t, w, k.variable)
	want(t, locked(t, w), true)
	w.Unlock()
	wantSlot(true)

	// With no bus, or a keychain that does not answer, the passphrase still works.
	restart(t, w, noBus)
	awaitStderr(t, w.Host, "The keychain did not unlock Wicket")
	want(t, locked(t, w), true)
	must(t, k.daemon.Signal(syscall.SIGSTOP))
	restart(t, w, k.variable)
	want(t, locked(t, w), true)
	w.Unlock()
	must(t, k.daemon.Signal(syscall.SIGCONT))

	// A restored home does not inherit it.
	w.Do("backup", host.Backup{Path: "~/backup"}, nil)
	next := harness.New(t)
	next.CLI("restore", filepath.Join(w.Dir, "backup"))
	harness.WantIn(t, next.CLI("keychain", "status").Stdout, "does not unlock")

	old := read(t, slot)
	w.Do("keychain.off", nil, nil)
	want(t, k.items(t), 0)
	wantSlot(false)
	must(t, os.WriteFile(slot, old, 0o600))
	restart(t, w, k.variable)
	awaitStderr(t, w.Host, "The keychain did not unlock Wicket")
	want(t, locked(t, w), true)
}
