package home

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/natefinch/atomic"

	"wicket/store"
)

// The keychain's slot is a file, and not a row under the head, so that locking can remove it without the vault key.
const keychainFile = "keychain.json"

// KeychainSlot returns the slot that the secret in the OS keychain opens, if the home has it now.
func (h Home) KeychainSlot() (slot store.Slot, ok bool) {
	data, err := os.ReadFile(h.path(keychainFile))
	ok = err == nil && json.Unmarshal(data, &slot) == nil
	return slot, ok
}

// AllowKeychain lets the keychain unlock the next host that starts.
func (h Home) AllowKeychain(slot store.Slot) error {
	data, err := json.Marshal(slot)
	if err != nil {
		return err
	}
	return atomic.WriteFile(h.path(keychainFile), bytes.NewReader(data))
}

// BarKeychain leaves the secret in the keychain with nothing to open.
func (h Home) BarKeychain() error {
	if err := os.Remove(h.path(keychainFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
