package store

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const passphrase = "plum tractor velvet harbour"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type sample struct {
	file        []byte
	key         Key
	recoveryKey string
}

// filled is a closed database with two items and five records. Argon2 makes it worth sharing.
// The tables items_before and head_before hold those rows as they were one change earlier.
var filled = sync.OnceValue(func() sample {
	folder := must(os.MkdirTemp("", "store"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "wicket.db")
	db := must(Open(path))
	key, recoveryKey, err := db.Create(passphrase, Record{Tool: "init", Outcome: Changed})
	v := must(db.Unlock(key))
	table := must(Load[string](v, "entry"))
	intent := &Record{Caller: "editor", Tool: "send", Outcome: Unknown, Arguments: []byte(`{"to":"a private address"}`)}
	err = errors.Join(err, v.Commit(&Record{Outcome: Changed}, table.Put("first", "old value"), table.Put("mailbox", "a private value")))
	must(db.sql.Exec("CREATE TABLE items_before AS SELECT * FROM items; CREATE TABLE head_before AS SELECT * FROM head"))
	err = errors.Join(err, v.Commit(&Record{Outcome: Changed}, table.Put("first", "new value")), v.Append(intent, true))
	err = errors.Join(err, v.Append(&Record{Caller: "editor", Tool: "send", Outcome: OK, Intent: intent.Seq}, false), db.Close())
	return sample{must(os.ReadFile(path)), must(key, err), recoveryKey}
})

// open opens a copy of the filled database, after running edit on it as another program would.
func open(t testing.TB, edit string) (*DB, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "odd ?#% name.db")
	check(t, os.WriteFile(filepath.Join(filepath.Dir(path), "plain.db"), filled().file, 0o644))
	outside := must(sql.Open("sqlite", filepath.Join(filepath.Dir(path), "plain.db")))
	_, err := outside.Exec(edit)
	check(t, errors.Join(err, outside.Close(), os.Rename(filepath.Join(filepath.Dir(path), "plain.db"), path)))
	db, err := Open(path)
	if err == nil {
		t.Cleanup(func() { db.Close() })
	}
	return db, err
}

func unlock(t testing.TB) *Vault { return must(must(open(t, "")).Unlock(filled().key)) }

func TestEitherSecretOpensTheVault(t *testing.T) {
	db := must(open(t, ""))
	retyped := strings.ToLower(strings.NewReplacer("-", " ", "O", "0", "I", "1").Replace(filled().recoveryKey))
	for kind, secret := range map[SlotKind]string{Passphrase: passphrase + "\n", RecoveryKey: retyped} {
		slot := must(db.Slot(kind))
		if key, err := slot.Open(secret); err != nil || key != filled().key {
			t.Errorf("the %s does not open its slot: %v", kind, err)
		}
		if _, err := slot.Open("x" + secret); !errors.Is(err, ErrWrongSecret) {
			t.Errorf("a wrong %s gives %v", kind, err)
		}
	}
	if got, _ := must(Load[string](must(db.Unlock(filled().key)), "entry")).Get("first"); got != "new value" {
		t.Errorf("the item reads %q", got)
	}
}

func TestSlotCostsAreBounded(t *testing.T) {
	for _, edit := range []func(*Slot){
		func(s *Slot) { s.Memory = 1 << 31 }, func(s *Slot) { s.Memory = 8 },
		func(s *Slot) { s.Passes = 1 << 30 }, func(s *Slot) { s.Passes = 1 }, func(s *Slot) { s.Lanes = 0 },
	} {
		slot := must(must(open(t, "")).Slot(Passphrase))
		edit(&slot)
		if _, err := slot.Open(passphrase); !errors.Is(err, ErrTampered) {
			t.Errorf("memory %d, passes %d, lanes %d give %v", slot.Memory, slot.Passes, slot.Lanes, err)
		}
	}
}

func TestTheFileHoldsNothingPrivateInTheClear(t *testing.T) {
	for _, private := range []string{"private", "mailbox", passphrase, filled().recoveryKey} {
		if bytes.Contains(filled().file, []byte(private)) {
			t.Errorf("the file holds %q", private)
		}
	}
}

func TestASecondCreateChangesNothing(t *testing.T) {
	db := must(open(t, ""))
	if _, _, err := db.Create("another passphrase", Record{}); err == nil {
		t.Fatal("the vault was replaced")
	}
	if _, err := db.Unlock(filled().key); err != nil {
		t.Fatal(err)
	}
}

func TestUnlockCatchesChangedPolicy(t *testing.T) {
	for name, edit := range map[string]string{
		"edited item":        "UPDATE items SET sealed = randomblob(length(sealed)) WHERE rowid = (SELECT min(rowid) FROM items)",
		"deleted item":       "DELETE FROM items WHERE rowid = (SELECT min(rowid) FROM items)",
		"added item":         "INSERT INTO items SELECT randomblob(32), sealed FROM items LIMIT 1",
		"swapped items":      "UPDATE items SET sealed = (SELECT sealed FROM items_before b WHERE b.id != items.id)",
		"replayed item":      "REPLACE INTO items SELECT * FROM items_before",
		"replayed with head": "REPLACE INTO items SELECT * FROM items_before; REPLACE INTO head SELECT * FROM head_before",
		"deleted slot":       "DELETE FROM slots WHERE kind = 'recovery key'",
		"second head":        "PRAGMA ignore_check_constraints = 1; INSERT INTO head SELECT 2, seq, link, mac FROM head_before",
		"deleted head":       "DELETE FROM head",
		"cut tail":           "DELETE FROM records WHERE seq = 5",
		"cut tail and head":  "DELETE FROM records WHERE seq = 5; UPDATE head SET seq = 4, link = (SELECT link FROM records WHERE seq = 4)",
	} {
		if _, err := must(open(t, edit)).Unlock(filled().key); !errors.Is(err, ErrTampered) {
			t.Errorf("%s: unlocking gives %v", name, err)
		}
	}
}

func TestVerifyNamesTheFirstBadRecord(t *testing.T) {
	if n, err := unlock(t).Verify(); n != 5 || err != nil {
		t.Fatalf("a whole log gives %d, %v", n, err)
	}
	edits := map[string]string{
		"DELETE FROM records WHERE seq = 4": "record 4 is missing",
		"DELETE FROM records WHERE seq = 1": "record 1 is missing",
		"INSERT INTO records SELECT -1, time, 0, 1, 0, '', '', '', '', 'ok', '', '', body_hash, link, body FROM records LIMIT 1": "record -1 ",
		"UPDATE records SET body = NULL WHERE seq = 4": "record 4 ",
	}
	for _, column := range []string{"time", "intent", "count", "micros"} {
		edits["UPDATE records SET "+column+" = "+column+" + 1 WHERE seq = 4"] = "record 4 "
	}
	for _, column := range []string{"profile", "caller", "server", "tool", "outcome", "code", "factor"} {
		edits["UPDATE records SET "+column+" = 'x' WHERE seq = 4"] = "record 4 "
	}
	for _, column := range []string{"body_hash", "link", "body"} {
		edits["UPDATE records SET "+column+" = (SELECT "+column+" FROM records WHERE seq = 2) WHERE seq = 4"] = "record 4 "
	}
	for edit, want := range edits {
		_, err := must(must(open(t, edit)).Unlock(filled().key)).Verify()
		if !errors.Is(err, ErrTampered) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", edit, err, want)
		}
	}
}

func TestAnEditedRecordIsListedAsDamaged(t *testing.T) {
	v := must(must(open(t, "UPDATE records SET caller = 'someone' WHERE seq = 5")).Unlock(filled().key))
	if got := must(v.Records(Filter{Limit: 1}))[0]; got.Outcome != Damaged {
		t.Errorf("it is listed as %s", got.Outcome)
	}
}

func TestAnActionIsOneLine(t *testing.T) {
	v := unlock(t)
	check(t, v.Append(&Record{Caller: "editor", Tool: "pay", Outcome: Unknown}, true))
	records := must(v.Records(Filter{Limit: 10, Caller: "editor"}))
	if len(records) != 2 || records[0].Outcome != Unknown || records[1].Outcome != OK {
		t.Fatalf("got %+v, want an unknown pay and an ok send", records)
	}
	if got := must(v.Record(records[1].Seq)).Arguments; string(got) != `{"to":"a private address"}` {
		t.Errorf("the outcome has the arguments %q", got)
	}
	if older := must(v.Records(Filter{Limit: 10, Before: records[1].Seq})); len(older) != 3 {
		t.Errorf("%d records come before it, want 3", len(older))
	}
}

func TestConcurrentRecordsAllJoinTheChain(t *testing.T) {
	v := unlock(t)
	var writers sync.WaitGroup
	for range 16 {
		writers.Go(func() {
			for i := range 80 {
				if err := v.Append(&Record{Outcome: OK}, i == 0); err != nil {
					t.Error(err)
				}
			}
		})
	}
	_, err := v.Verify()
	check(t, err)
	writers.Wait()
	if n, err := must(v.db.Unlock(filled().key)).Verify(); n != 5+16*80 || err != nil {
		t.Errorf("got %d records, %v", n, err)
	}
}

func TestAFailedCommitChangesNothing(t *testing.T) {
	v := unlock(t)
	table := must(Load[string](v, "entry"))
	must(v.db.sql.Exec("PRAGMA max_page_count = 1"))
	if err := v.Commit(&Record{}, table.Delete("mailbox"), table.Put("first", strings.Repeat("x", 1<<20))); err == nil {
		t.Fatal("a full database took the write")
	}
	must(v.db.sql.Exec("PRAGMA max_page_count = 1000000"))
	check(t, v.Append(&Record{}, false))
	reopened := must(Load[string](must(v.db.Unlock(filled().key)), "entry"))
	for _, each := range []*Table[string]{table, reopened} {
		if got := strings.Join(each.All(), ", "); got != "new value, a private value" {
			t.Errorf("the items are %.50q", got)
		}
	}
}

func TestALockedVaultTakesNoWrite(t *testing.T) {
	v := unlock(t)
	v.Close()
	if v.Append(&Record{}, false) == nil || v.Commit(nil) == nil {
		t.Error("it took one")
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	_, err := open(t, "INSERT INTO format (version_id, is_applied) VALUES (999, 1)")
	if err == nil || !strings.Contains(err.Error(), "upgrade Wicket") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkAppend(b *testing.B) {
	v := unlock(b)
	for b.Loop() {
		check(b, v.Append(&Record{Caller: "editor", Server: "files", Tool: "read", Outcome: OK, Arguments: []byte(`{"text":"hello"}`)}, false))
	}
}
