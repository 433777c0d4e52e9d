package store

import (
	"os"
	"path/filepath"
	"testing"
)

// The driver ignores a setting that it does not know, and SQLite a pragma.
func TestEachPragmaTakesEffect(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	check(t, must(Open(path)).Close())
	db := must(Open(path))
	defer db.Close()
	for pragma, want := range map[string]string{
		"locking_mode": "exclusive", "journal_mode": "wal", "synchronous": "1", "wal_autocheckpoint": "4000", "fullfsync": "1", "secure_delete": "1", "trusted_schema": "0",
	} {
		var got string
		if err := db.sql.QueryRow("PRAGMA " + pragma).Scan(&got); err != nil || got != want {
			t.Errorf("%s is %q, want %q (%v)", pragma, got, want, err)
		}
	}
	if _, err := os.Stat(path + "-shm"); err == nil {
		t.Error("SQLite maps a file that any program of the owner's can write")
	}
}

// A Windows profile on a share has a path that starts with two slashes, which in a URI would name a host.
func TestAPathIsNeverTakenForPartsOfAURI(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a b#c%41")
	if filepath.VolumeName(path) == "" {
		path = "/" + path
	}
	check(t, must(Open(path)).Close())
	if must(os.Stat(path)).Size() == 0 {
		t.Error("SQLite wrote another file")
	}
}
