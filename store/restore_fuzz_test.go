package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"filippo.io/age"
)

// With no secret, any file is refused as no backup or for want of that secret, and nothing is left in the home.
func FuzzBackupHeader(f *testing.F) {
	var header bytes.Buffer
	check(f, must(age.Encrypt(&header, recipient{slots: []Slot{{Kind: Passphrase}, {Kind: RecoveryKey}}})).Close())
	f.Add(header.Bytes())
	f.Add(header.Bytes()[:header.Len()/2])
	folder, errNoSecret := f.TempDir(), errors.New("no secret")
	f.Fuzz(func(t *testing.T, file []byte) {
		opener := Opener{Passphrase, func() (string, error) { return "", errNoSecret }}
		err := Restore(filepath.Join(folder, "db"), bytes.NewReader(file), opener, nil)
		asked := errors.Is(err, errNoSecret) && bytes.Contains(file, []byte("-> "+keyStanza))
		if left := must(os.ReadDir(folder)); len(left) > 0 || !asked && !errors.Is(err, errForeign) {
			t.Fatalf("got %v, and the home holds %v", err, left)
		}
	})
}
