package trust

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"wicket/host"
	"wicket/host/home"
	"wicket/store"
	"wicket/tests/harness"
)

// A smallDisk is a prepared home on a tmpfs of 2 MiB, in namespaces that each of its commands enters.
type smallDisk struct {
	*harness.Wicket
	t      *testing.T
	holder string // the process that keeps the namespaces
	mount  string // as they see it
}

func newSmallDisk(t *testing.T) smallDisk {
	if said, err := exec.Command("unshare", "-rm", "true").CombinedOutput(); err != nil {
		t.Skipf("this machine allows no user namespace: %v: %s", err, said)
	}
	w, mount := harness.Prepared(t), t.TempDir()
	holder := exec.CommandContext(t.Context(), "unshare", "-rm", "sh", "-c",
		`mount -t tmpfs -o size=2m tmpfs "$1" && cp -a "$2" "$1/home" && echo && exec sleep 600`, "sh", mount, w.Home)
	ready, err := holder.StdoutPipe()
	if err := errors.Join(err, holder.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = holder.Wait() })
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		t.Fatal("the disk was not mounted: ", err)
	}
	d := smallDisk{w, t, strconv.Itoa(holder.Process.Pid), mount}
	w.Binary = w.File("wicket", fmt.Sprintf("#!/bin/sh\nWICKET_HOME='%s/home' exec nsenter -t %s -U -m --preserve-credentials '%s' \"$@\"\n", mount, d.holder, w.Binary))
	w.Home = "/proc/" + d.holder + "/root" + mount + "/home"
	if err := os.Chmod(w.Binary, 0o700); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d smallDisk) fill() (free func()) {
	path := filepath.Join(filepath.Dir(d.Home), "filler")
	if err := os.WriteFile(path, make([]byte, 2<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatal("the disk did not fill: ", err)
	}
	return func() { os.Remove(path) }
}

func (d smallDisk) remount(mode string) {
	if said, err := exec.Command("nsenter", "-t", d.holder, "-U", "-m", "--preserve-credentials", "mount", "-o", "remount,bind,"+mode, d.mount).CombinedOutput(); err != nil {
		d.t.Fatalf("%v: %s", err, said)
	}
}

func TestAFullOrReadOnlyDiskIsNamedAndLosesNothing(t *testing.T) {
	t.Parallel()
	d := newSmallDisk(t)
	d.Serve()
	d.Unlock()
	server, token := d.Route("s", harness.Tools(readTool, actTool)), d.AddClient("editor")
	d.Do("grant.add", host.NewGrant{Server: "s", Granting: host.Granting{Client: "editor", Tools: []string{"act"}}}, nil)
	client := d.Dial(token)
	client.Call("s__read", `{}`).WantOK()
	d.SetSecret("key", "the only copy") // which empties the write-ahead log, so that it has no room to spare

	free := d.fill()
	client.Call("s__read", `{}`).WantCode("X_NOT_RECORDED", "disk is full")
	client.Call("s__act", `{}`).WantCode("X_NOT_RECORDED", "Not run", "disk is full")
	server.WantCalls(2)
	harness.WantIn(t, fmt.Sprint(d.Try("entry.set", host.EntryValue{Name: "key", Value: "another"}, nil)), "disk is full")
	free()
	client.Call("s__act", `{}`).WantOK()

	d.Host.Kill()
	os.Remove(filepath.Join(d.Home, "host.json")) // whose room would do for the next
	free = d.fill()
	d.Command("serve", "--listen", "127.0.0.1:0").Run().WantFailure("no space left") // which must not spoil the log that it could not apply
	free()

	d.remount("ro")
	before, _ := os.ReadFile(home.Home(d.Home).Database())
	for _, command := range []string{"serve --listen 127.0.0.1:0", "secret list", "init"} {
		d.Command(strings.Fields(command)...).AsOwner().Run().WantFailure("read-only file system", "--home")
	}
	wantFile(t, home.Home(d.Home).Database(), before)
	d.remount("rw")

	d.Serve()
	d.Unlock().WantOutcomes(store.OK, store.OK)
	d.Do("record.verify", nil, nil)
	if value := harness.Ask[string](d.Owner, "entry.reveal", host.Named{Name: "key"}); value != "the only copy" {
		t.Errorf("the entry is %q", value)
	}
}
