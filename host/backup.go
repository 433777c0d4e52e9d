package host

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
func (o Owner) Backup(in Backup) (string, error) {
	path, err := o.backupPath(in)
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
	if err := writeWhole(path, in.Replace, o.vault.Backup); err != nil {
		return "", fmt.Errorf("cannot back up to %s: %w", path, err)
	}
	return path, o.apply(func() (change, error) { return change{name: "backup", summary: summary, proved: proved}, nil })
}

func (o Owner) backupPath(in Backup) (string, error) {
	path := in.Path
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		folder, _ := os.UserHomeDir() // without one, the path is not full
		path = filepath.Join(folder, rest)
	}
	if path = filepath.Clean(path); !filepath.IsAbs(path) {
		return "", errors.New("give the backup's full path")
	}
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil || !folder.IsDir() {
		return "", fmt.Errorf("there is no folder %s; create it or choose another", filepath.Dir(path))
	}
	if own, err := os.Stat(string(o.host.Home)); err == nil && os.SameFile(own, folder) {
		return "", errors.New("that is Wicket's own folder; keep the backup somewhere else")
	}
	switch there, err := os.Lstat(path); {
	case err != nil:
	case !there.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a plain file; name a file for the backup", path)
	case !in.Replace:
		return "", fmt.Errorf("%s already exists; choose another name, or ask to replace it (--replace)", path)
	}
	return path, nil
}

// writeWhole puts a private file at path only once all of it is on the disk.
func writeWhole(path string, replace bool, write func(io.Writer) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".wicket-backup-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if !replace { // a hard link would do this in one step, but a memory stick has none
		claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		claim.Close()
	}
	return os.Rename(draft.Name(), path)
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
