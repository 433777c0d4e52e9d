package e2e

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"wicket/tests/harness"
)

// olderBuild writes a copy of the program whose version is 0.0.0.
func olderBuild(t *testing.T, program, path string) {
	t.Helper()
	data, err := os.ReadFile(program)
	key := []byte(`"productVersion": "`)
	at := bytes.Index(data, key)
	if err != nil || at < 0 {
		t.Fatalf("no version in the program: %v", err)
	}
	version := data[at+len(key):]
	version = version[:bytes.IndexByte(version, '"')]
	copy(version, regexp.MustCompile(`\d`).ReplaceAll(version, []byte("0")))
	if err := os.WriteFile(path, data, 0o700); err != nil {
		t.Fatal(err)
	}
}

// It is not parallel: a child that another test forks while the copy is open would make that a busy file.
func TestAnUpgradeStrandsNoClient(t *testing.T) {
	w := harness.Prepared(t)
	newer, older, installed := w.Binary, filepath.Join(w.Dir, "wicket-0.0.0"), filepath.Join(w.Dir, "wicket")
	olderBuild(t, newer, older)
	if err := os.Symlink(older, installed); err != nil {
		t.Fatal(err)
	}
	w.Binary = installed
	w.Serve()
	w.Unlock()
	w.Route("s", harness.Tools(lookTool))
	client := w.Command("connect").AsClient(w.AddClient("editor")).AsOwner().Speak()
	client.Greet()
	client.Call("s__look", `{}`).WantOK()

	if err := errors.Join(os.Remove(older), os.Remove(installed), os.Symlink(newer, installed)); err != nil {
		t.Fatal(err)
	}
	client.Call("s__look", `{}`).WantOK()
	var about struct {
		Program string `json:"program"`
	}
	if err := w.API.Call(t.Context(), "about", nil, &about); err != nil {
		t.Fatal(err)
	}
	wantSame(t, "the path that the older host gives to clients", about.Program, installed)
	w.Command("server", "list").AsOwner().Run().WantFailure(`version "0.0`, "wicket stop")
	harness.WantIn(t, w.Command("status").Run().WantOK().Stderr, "wicket stop")

	w.Stop()
	client.Call("s__look", `{}`).WantOK() // the older bridge starts the newer host
	wantSame(t, "what is said of the new host's version", w.Command("status").Run().WantOK().Stderr, "")
}
