package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"filippo.io/age"
	"github.com/go-json-experiment/json"
)

// A backup is an age file of the whole database. Its header has a stanza for each slot,
// and one with age's file key, sealed under the vault key.
const (
	slotStanza = "wicket-slot"
	keyStanza  = "wicket-key"
)

func backupSealer(key Key) sealer { return newSealer(key.Derive("backup")) }

// recipient is whoever can open one of the slots.
type recipient struct {
	key   Key
	slots []Slot
}

func (r recipient) Wrap(fileKey []byte) (stanzas []*age.Stanza, _ error) {
	for _, slot := range r.slots {
		body, err := json.Marshal(slot)
		if err != nil {
			return nil, err
		}
		stanzas = append(stanzas, &age.Stanza{Type: slotStanza, Body: body})
	}
	return append(stanzas, &age.Stanza{Type: keyStanza, Body: backupSealer(r.key).seal(fileKey, []byte(keyStanza))}), nil
}

// Backup writes the database as it is at one moment. It refuses one that [Restore] would.
// Calls wait only while the file is copied.
func (v *Vault) Backup(w io.Writer) error {
	v.db.drafting.Lock()
	defer v.db.drafting.Unlock()
	draft, discard, err := newDraft(v.db.path)
	if err != nil {
		return err
	}
	defer discard()
	defer draft.Close()
	if err := v.snapshot(draft.Name()); err != nil {
		return err
	}
	to := recipient{key: v.key}
	err = inspect(draft.Name(), v.key, func(copied *Vault) error {
		passphrase, err1 := copied.db.Slot(Passphrase)
		recovery, err2 := copied.db.Slot(RecoveryKey)
		to.slots = []Slot{passphrase, recovery}
		return errors.Join(err1, err2)
	})
	if err != nil {
		return err
	}
	encrypted, err := age.Encrypt(w, to)
	if err != nil {
		return err
	}
	if _, err := io.Copy(encrypted, draft); err != nil {
		return err
	}
	return encrypted.Close()
}

func (v *Vault) snapshot(path string) error {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	if v.closed {
		return errClosed
	}
	_, err := v.db.sql.Exec("VACUUM INTO ?", path)
	return err
}

func draftFolder(database string) string { return database + ".draft" }

// newDraft creates an empty file near a database, in a folder that also takes SQLite's files for it.
func newDraft(database string) (draft *os.File, discard func(), err error) {
	folder := draftFolder(database)
	discard = func() { os.RemoveAll(folder) }
	discard()
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, nil, err
	}
	draft, err = os.OpenFile(filepath.Join(folder, "copy"), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	return draft, discard, err
}

// inspect checks the head and the whole chain of the database at path, and then runs use. Damage to the archive
// goes along with its sums, and is found as before: it must not keep the entries from being saved.
func inspect(path string, key Key, use func(*Vault) error) (err error) {
	db, err := Open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	v, err := db.Unlock(key)
	if err != nil {
		return err
	}
	if _, err := v.verifyChain(); err != nil {
		return err
	}
	return use(v)
}
