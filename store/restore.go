package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"filippo.io/age"
	"github.com/go-json-experiment/json"
)

// ErrNotEmpty means that restoring would overwrite something.
var ErrNotEmpty = errors.New("this home already has a vault, and a backup never replaces one; choose an empty folder with --home")

var (
	errForeign = errors.New("it is not a Wicket backup, or its beginning is damaged")
	errDamaged = errors.New("it is damaged or cut short")
)

// An Opener gives the secret that opens a backup.
type Opener struct {
	Kind   SlotKind
	Secret func() (string, error) // not called for a file that is no backup
}

// identity opens a backup's header, and keeps the vault key or why it could not be had.
type identity struct {
	Opener
	key Key
	err error
}

func (id *identity) Unwrap(stanzas []*age.Stanza) (fileKey []byte, _ error) {
	fileKey, id.err = id.open(stanzas)
	return fileKey, id.err
}

func (id *identity) open(stanzas []*age.Stanza) ([]byte, error) {
	var slot Slot
	hasSlot := slices.ContainsFunc(stanzas, func(s *age.Stanza) bool {
		return s.Type == slotStanza && json.Unmarshal(s.Body, &slot) == nil && slot.Kind == id.Kind
	})
	at := slices.IndexFunc(stanzas, func(s *age.Stanza) bool { return s.Type == keyStanza })
	if !hasSlot || at < 0 {
		return nil, errForeign
	}
	secret, err := id.Secret()
	if err != nil {
		return nil, err
	}
	if id.key, err = slot.Open(secret); err != nil {
		return nil, fmt.Errorf("that is not the %s that it was made with, or it is damaged", id.Kind)
	}
	fileKey, err := backupSealer(id.key).open(stanzas[at].Body, []byte(keyStanza))
	if err != nil {
		return nil, errDamaged
	}
	return fileKey, nil
}

// Restore makes a backup the database at path, which must hold nothing. It first checks all of the backup,
// and lets finish commit to it. The caller must hold the home's lock.
func Restore(path string, backup io.Reader, opener Opener, finish func(*Vault) error) error {
	if err := checkEmpty(path); err != nil {
		return err
	}
	id := &identity{Opener: opener, err: errForeign}
	plain, err := age.Decrypt(backup, id)
	if err != nil {
		return cmp.Or(id.err, errDamaged)
	}
	draft, discard, err := newDraft(path)
	if err != nil {
		return err
	}
	defer discard()
	defer draft.Close()
	if _, err := io.Copy(draft, plain); err != nil {
		if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk {
			return err
		}
		return errDamaged
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := inspect(draft.Name(), id.key, finish); err != nil {
		return errors.New(strings.TrimSuffix(err.Error(), tamperedAdvice))
	}
	os.Remove(path + "-wal") // SQLite would apply one that had been left behind
	return os.Rename(draft.Name(), path)
}

// checkEmpty looks past the slots, so that a vault which has only lost those is not overwritten.
func checkEmpty(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db, err := Open(path)
	if err != nil {
		return err
	}
	defer db.Close()
	var used bool
	err = db.sql.QueryRow("SELECT EXISTS (SELECT 1 FROM slots UNION ALL SELECT 1 FROM items UNION ALL SELECT 1 FROM records)").Scan(&used)
	if used {
		return ErrNotEmpty
	}
	return err
}
