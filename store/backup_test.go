package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"filippo.io/age"
)

func TestBackupsAreStreamedAndTheirChainIsChecked(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder := t.TempDir()
	db, err := Open(filepath.Join(folder, "db"))
	check(err)
	defer db.Close()
	key, _, err := db.Create("passphrase", Record{})
	check(err)
	v, err := db.Unlock(key)
	check(err)
	const size = 8 << 20
	for range 32 {
		check(v.Append(&Record{Arguments: make([]byte, size/32)}, false))
	}
	file, err := os.Create(filepath.Join(folder, "backup"))
	check(err)
	defer file.Close()
	check(v.Backup(file))
	_, err = file.Seek(0, io.SeekStart)
	check(err)

	opener := Opener{Passphrase, func() (string, error) { return "passphrase", nil }}
	check(Restore(filepath.Join(folder, "sound"), file, opener, func(restored *Vault) error {
		var memory runtime.MemStats
		runtime.GC()
		if runtime.ReadMemStats(&memory); memory.HeapAlloc > size || restored.head.seq != 33 {
			t.Errorf("%d records are restored with %d bytes in memory", restored.head.seq, memory.HeapAlloc)
		}
		return nil
	}))

	// A broken chain gets neither into a backup, nor out of one that is otherwise sound.
	_, err = db.sql.Exec("DELETE FROM records WHERE seq BETWEEN 2 AND 32")
	check(err)
	if err := v.Backup(io.Discard); !errors.Is(err, ErrTampered) {
		t.Errorf("backing up: %v", err)
	}
	check(v.snapshot(filepath.Join(folder, "copy")))
	plain, err := os.ReadFile(filepath.Join(folder, "copy"))
	check(err)
	slot, err := db.Slot(Passphrase)
	check(err)
	broken, err := age.EncryptReader(bytes.NewReader(plain), recipient{key, []Slot{slot}})
	check(err)
	path := filepath.Join(folder, "broken")
	err = Restore(path, broken, opener, func(*Vault) error { return nil })
	if left, _ := filepath.Glob(path + "*"); err == nil || !strings.Contains(err.Error(), "record 2 is missing") || left != nil {
		t.Errorf("restoring: %v, leaving %v", err, left)
	}
}

func TestABackupOfTheFirstFormatIsRestored(t *testing.T) {
	const passphrase = "correct horse battery staple"
	folder, plain := t.TempDir(), must(os.ReadFile("../tests/trust/testdata/format-1/wicket.db"))
	check(t, os.WriteFile(filepath.Join(folder, "old"), plain, 0o600))
	old := must(Open(filepath.Join(folder, "old")))
	defer old.Close()
	slot := must(old.Slot(Passphrase))
	key := must(slot.Open(passphrase))
	backup := must(age.EncryptReader(bytes.NewReader(plain), recipient{key, []Slot{slot}}))
	check(t, Restore(filepath.Join(folder, "new"), backup, Opener{Passphrase, func() (string, error) { return passphrase, nil }}, func(*Vault) error { return nil }))
	db := must(Open(filepath.Join(folder, "new")))
	defer db.Close()
	v := must(db.Unlock(key))
	if must(v.Verify()) < blockSize || len(must(NewArchive[any](v, "chat").All())) != 1 {
		t.Error("it has lost its records or its chat")
	}
}
