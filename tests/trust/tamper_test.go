package trust

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/home"
	"wicket/store"
	"wicket/tests/harness"
)

// withFile runs use on the database of a home, as another program would open it.
func withFile(t *testing.T, w *harness.Wicket, use func(*sql.DB) error) {
	t.Helper()
	db, err := sql.Open("sqlite", home.Home(w.Home).Database())
	succeed(t, err)
	succeed(t, errors.Join(use(db), db.Close()))
}

func editFile(t *testing.T, w *harness.Wicket, statements string, args ...any) {
	t.Helper()
	withFile(t, w, func(db *sql.DB) error {
		_, err := db.Exec(statements, args...)
		return err
	})
}

// keepFile returns a function that puts the database back as it is now.
func keepFile(t *testing.T, w *harness.Wicket) (putBack func()) {
	t.Helper()
	path := home.Home(w.Home).Database()
	file, err := os.ReadFile(path)
	succeed(t, err)
	return func() { succeed(t, os.WriteFile(path, file, 0o600)) }
}

// The store's own tests try each column and each kind of row. These show that the owner hears of it.
func TestAnEditedDatabaseIsRefusedOrReported(t *testing.T) {
	t.Parallel()
	const swap = "UPDATE records SET seq = -seq WHERE seq IN (100, 101); UPDATE records SET seq = 201 + seq WHERE seq < 0"
	const rest = "time, intent, count, micros, profile, caller, server, tool, outcome, code, factor, body_hash, link, body"
	for name, c := range map[string]struct{ edit, want string }{
		"swapped records": {swap, "record 100 does not match"},
		"replayed record": {"INSERT INTO records SELECT (SELECT seq + 1 FROM head), " + rest + " FROM records WHERE seq = 100", "should end at"},
		"deleted marks":   {"DELETE FROM marks", "marks of records 1 to 255"},
		"trigger":         {"CREATE TRIGGER hush BEFORE INSERT ON records BEGIN SELECT RAISE(IGNORE); END", "trigger hush was added"},
		"view":            {"ALTER TABLE items RENAME TO kept; CREATE VIEW items AS SELECT * FROM kept", "view items was added"},
		"index":           {"CREATE UNIQUE INDEX once ON archive (sealed)", "index once was added"},
		"constraint":      {"ALTER TABLE records ADD COLUMN extra INTEGER CHECK (tool != 'pay')", "table records was altered"},
	} {
		t.Run(name, func(t *testing.T) {
			w := storedHome(t, 1)
			editFile(t, w, c.edit)
			w.Command("audit", "verify").AsOwner().Run().WantFailure("changed outside Wicket", c.want)
		})
	}
}

func TestACheckpointExposesARollbackAndAFork(t *testing.T) {
	t.Parallel()
	w := harness.Prepared(t)
	putBack := keepFile(t, w)
	w.Serve()
	w.Unlock().AddPool("first", 0)
	checkpoint := w.CLI("audit", "checkpoint").Stdout
	w.AddPool("second", 0)
	w.Do("record.verify", host.Verification{Checkpoint: &checkpoint}, nil)
	w.Stop()

	putBack()
	w.Serve()
	w.Unlock().Do("record.verify", nil, nil) // which alone cannot tell
	verify := func(text string) error { return w.Try("record.verify", host.Verification{Checkpoint: &text}, nil) }
	wantError(t, verify(checkpoint), "rolled back")
	w.AddPool("first", 0)
	wantError(t, verify(checkpoint), "forked")
	wantError(t, verify(strings.Replace(checkpoint, `"record":`, `"record":1`, 1)), "did not make that checkpoint")
	for _, text := range []string{"", "null", "{}", checkpoint[:40]} {
		wantError(t, verify(text), "not a checkpoint")
	}
}

func TestAnEditedCacheAuthorizesNothing(t *testing.T) {
	t.Parallel()
	const forged = "a token that Wicket never gave"
	w := harness.Start(t)
	w.AddPool("money", 0)
	server := w.Route("s", harness.Tools(harness.Tool{Name: "pay", Meta: `{"mcpletType":"read","visibility":["model"],"pool":"money"}`}))
	payer, other := w.AddClient("payer", "money"), w.AddClient("other")
	w.Stop()
	hash := func(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }
	editFile(t, w, `UPDATE cache SET value = CAST(replace(replace(CAST(value AS TEXT), ?, ?), '"pools":[]', '"pools":["money"]') AS BLOB)`,
		hash(payer), hash(forged))

	w.Serve()
	var calls []*harness.Call
	for _, token := range []string{forged, other} {
		client := w.Dial(token)
		client.WantTools("s__pay") // so the edit took
		calls = append(calls, client.Go("s__pay", `{}`).AwaitProgress("unlock"))
	}
	w.Unlock()
	for _, call := range calls {
		call.Wait()
	}
	server.WantCalls(0)
	w.WantOutcomes(store.Refused, store.Refused)
	w.Dial(payer).Call("s__pay", `{}`).WantOK()
}
