package host

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// destination checks a path, in full or from ~/, at which the host is to write a backup or an export.
func (o Owner) destination(what, path string, replace bool) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		folder, _ := os.UserHomeDir() // without one, the path is not full
		path = filepath.Join(folder, rest)
	}
	if path = filepath.Clean(path); !filepath.IsAbs(path) {
		return "", fmt.Errorf("give the %s's full path", what)
	}
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil || !folder.IsDir() {
		return "", fmt.Errorf("there is no folder %s; create it or choose another", filepath.Dir(path))
	}
	if own, err := os.Stat(string(o.host.Home)); err == nil && os.SameFile(own, folder) {
		return "", fmt.Errorf("that is Wicket's own folder; keep the %s somewhere else", what)
	}
	switch there, err := os.Lstat(path); {
	case err != nil:
	case !there.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a plain file; name a file for the %s", path, what)
	case !replace:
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
