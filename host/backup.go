package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"wicket/host/agent"
	"wicket/host/confirm"
	"wicket/host/home"
	"wicket/host/lsfa"
	"wicket/store"
)

// A Backup says where the host is to write one.
type Backup struct {
	Path    string `json:"path"`    // in full, or from ~/
	Replace bool   `json:"replace"` // a file that is there
}

// Backup writes the whole database to an encrypted file, and returns that file's full path.
// With a damaged archive it still does, but returns an error, and replaces no file, which may be the last sound copy.
func (o Owner) Backup(in Backup) (string, error) {
	path, err := o.destination("backup", in.Path, in.Replace)
	if err != nil {
		return "", err
	}
	summary := titled("Back up Wicket", "To", path)
	if in.Replace {
		summary.Notes = []string{"A file that is there is replaced."}
	}
	proved, err := o.proveFor(summary, confirm.AnyFactor)
	if err != nil {
		return "", err
	}
	o.entries.SaveUses()
	damage, err := o.vault.Damaged(o.shelves()...)
	if err == nil {
		err = writeWhole(path, in.Replace && damage == nil, o.vault.Backup)
	}
	if damage != nil && errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s is left as it is, so back up to a new file: %w", path, damage)
	} else if err != nil {
		return "", fmt.Errorf("cannot back up to %s: %w", path, err)
	}
	err = o.apply(func() (change, error) { return change{name: "backup", summary: summary, proved: proved}, nil })
	if err == nil && damage != nil {
		err = fmt.Errorf("the backup at %s is made and holds every entry, but %w", path, damage)
	}
	return path, err
}

// Restore gives a home with no vault the one in a backup file.
func Restore(at home.Home, path string, opener store.Opener) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("nothing was restored from %s: %w", path, err)
		}
	}()
	file, err := os.Open(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	defer file.Close()
	lock, err := at.Lock()
	if errors.Is(err, home.ErrBusy) {
		return fmt.Errorf("%w; run `wicket stop`, or choose an empty folder with --home", err)
	} else if err != nil {
		return err
	}
	defer lock.Release() //nolint:errcheck // the process is about to end
	return store.Restore(at.Database(), file, opener, func(vault *store.Vault) error {
		// The keychain's secret belongs to the home that was backed up.
		keychain, err := store.Load[store.Slot](vault, keychainItem)
		if err != nil {
			return err
		}
		voided, err := lsfa.Void(vault)
		if err != nil {
			return err
		}
		stopped, err := agent.Void(vault)
		if err != nil {
			return err
		}
		record := &store.Record{Caller: ownerName, Tool: "restore", Outcome: store.Changed, Factor: string(opener.Kind), Detail: "Restored from a backup"}
		return vault.Commit(record, slices.Concat(voided, stopped, one(keychain.Delete(keychainItem)))...)
	})
}
