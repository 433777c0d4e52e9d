package trust

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zalando/go-keyring"

	"wicket/app/serve"
	"wicket/host"
	"wicket/host/home"
	"wicket/store"
	"wicket/tests/harness"
)

var storeHome = flag.Bool("store-home", false, "make the stored home of the current format, which takes a minute")

// neutral is where the home is made, so that every path in it is the same whoever makes it.
const neutral = "/tmp/wicket-fixture"

// TestMakeTheStoredHome is the generator of testdata/format-N. It never replaces one.
func TestMakeTheStoredHome(t *testing.T) {
	if !*storeHome {
		t.Skip("it needs -store-home")
	}
	folder := fixtureOf(latestFormat(t))
	if _, err := os.Stat(folder); err == nil {
		t.Fatalf("%s is there already, and a stored home is never made again", folder)
	}
	w := harness.New(t)
	program, err := os.ReadFile(w.Binary)
	succeed(t, errors.Join(err, os.Mkdir(neutral, 0o700)))
	t.Cleanup(func() { os.RemoveAll(neutral) })
	w.Dir, w.Home, w.Binary = neutral, neutral+"/home", neutral+"/wicket"
	succeed(t, os.WriteFile(w.Binary, program, 0o700))
	t.Setenv("PATH", "/usr/bin:/bin")
	t.Setenv("XDG_CONFIG_HOME", "")

	foundIn2000(t, w, store.Record{Caller: "editor", Server: "notes", Tool: "old", Outcome: store.OK, Arguments: []byte("{}")})
	useAStandInKeychain(t, w)
	w.Serve()
	w.Unlock()
	furnishFactors(t, w)
	furnishCalls(t, w, furnishPolicy(t, w))
	furnishAgents(t, w)
	w.Stop()
	checkpoint := w.CLI("audit", "checkpoint").Stdout

	values := storedValues(t, w)
	wantEveryKind(t, values)
	own, _ := os.UserHomeDir()
	harness.WantNotIn(t, strings.ReplaceAll(fmt.Sprint(values), neutral, ""), os.TempDir(), own+"/")
	packed := filepath.Join(t.TempDir(), "wicket.db")
	withFile(t, w, func(db *sql.DB) error {
		_, err := db.Exec("VACUUM INTO ?", packed)
		return err
	})
	database, err := os.ReadFile(packed)
	shown := jsontext.Value(holdings(t, w))
	if succeed(t, errors.Join(err, shown.Indent())); t.Failed() {
		return
	}
	succeed(t, os.MkdirAll(folder, 0o755))
	for name, file := range map[string][]byte{"wicket.db": database, "checkpoint": []byte(checkpoint), "holdings": append(shown, '\n')} {
		succeed(t, os.WriteFile(filepath.Join(folder, name), file, 0o644))
	}
}

// useAStandInKeychain opens the host in this process, so that the developer's own keychain is left alone.
func useAStandInKeychain(t *testing.T, w *harness.Wicket) {
	keyring.MockInit()
	server, err := serve.Open(home.Home(w.Home), "test", io.Discard)
	succeed(t, err)
	defer server.Close()
	succeed(t, server.Host.UnlockWith(harness.Passphrase))
	session, err := server.Host.Session()
	succeed(t, err)
	o, done := session.Request(t.Context(), host.Proof{HasKey: true})
	defer done()
	succeed(t, errors.Join(o.UseKeychain(struct{}{}), server.Host.LockNow()))
}
