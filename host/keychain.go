package host

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/zalando/go-keyring"

	"wicket/host/confirm"
	"wicket/store"
)

// The OS keychain holds a random secret, which opens a slot. The vault keeps that slot for as long as the
// owner's choice stands, and the home has a copy of it from each unlock until the owner next locks.
const (
	keychainItem    = "keychain"
	keychainService = "Wicket"
	keychainWait    = time.Minute // it may be asking the owner for its own password
)

func keychainAccount(slot store.Slot) string { return hex.EncodeToString(slot.Salt) }

// askKeychain bounds a call that cannot be cancelled.
func askKeychain(ctx context.Context, call func() error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, keychainWait, errors.New("it did not answer"))
	defer cancel()
	answer := make(chan error, 1)
	go func() { answer <- call() }()
	select {
	case err := <-answer:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// UnlockFromKeychain unlocks a host that is starting, if the owner has chosen that and has not locked it since.
func (h *Host) UnlockFromKeychain(ctx context.Context) error {
	slot, allowed := h.Home.KeychainSlot()
	if !allowed {
		return nil
	}
	var secret string
	err := askKeychain(ctx, func() (err error) {
		secret, err = keyring.Get(keychainService, keychainAccount(slot))
		return err
	})
	if err != nil {
		return err
	}
	key, err := slot.Open(secret)
	if err != nil {
		return err
	}
	h.transition.Lock()
	defer h.transition.Unlock()
	if _, allowed := h.Home.KeychainSlot(); !allowed || ctx.Err() != nil || h.spell.Load() != nil {
		return nil
	}
	return h.unlock(key)
}

// LockNow is the owner's own lock. Unlike stopping the host, it holds until the passphrase is given, whatever the keychain has.
func (h *Host) LockNow() error {
	h.transition.Lock()
	defer h.transition.Unlock()
	h.endSpell()
	return h.Home.BarKeychain()
}

// followKeychain gives the home the vault's slot, or takes away one that the vault no longer has. The caller holds h.transition.
func (s *spell) followKeychain() error {
	if slot, on := s.keychain.Get(keychainItem); on && s.life.Err() == nil {
		return s.host.Home.AllowKeychain(slot)
	}
	return s.host.Home.BarKeychain()
}

// Keychain reports whether the keychain unlocks Wicket when it starts.
func (o Owner) Keychain() bool {
	_, on := o.keychain.Get(keychainItem)
	return on
}

// UseKeychain has the keychain unlock Wicket when it starts. That takes the passphrase, which it stands in for.
func (o Owner) UseKeychain(struct{}) error {
	summary := titled("Unlock from the keychain")
	summary.Notes = []string{"Any program that can read your keychain can then open the vault."}
	proved, err := o.proveFor(summary, []confirm.Factor{confirm.Passphrase})
	if err != nil {
		return err
	}
	secret := rand.Text()
	slot := store.NewSlot(store.Keychain, secret, o.vault.Key())
	if err := askKeychain(o.ctx, func() error { return keyring.Set(keychainService, keychainAccount(slot), secret) }); err != nil {
		return fmt.Errorf("this system's keychain cannot be used (%w), so nothing has changed; the passphrase still unlocks Wicket", err)
	}
	return o.changeKeychain(change{name: "keychain on", summary: summary, proved: proved, writes: one(o.keychain.Put(keychainItem, slot))})
}

// LeaveKeychain undoes UseKeychain.
func (o Owner) LeaveKeychain(struct{}) error {
	return o.changeKeychain(change{name: "keychain off", summary: titled("Stop unlocking from the keychain"), writes: one(o.keychain.Delete(keychainItem))})
}

// changeKeychain makes a change to the slot, and removes the secret of the one before.
func (o Owner) changeKeychain(c change) error {
	old, had := o.keychain.Get(keychainItem)
	if err := o.apply(func() (change, error) { return c, nil }); err != nil {
		return err
	}
	o.host.transition.Lock()
	err := o.followKeychain()
	o.host.transition.Unlock()
	if err != nil || !had {
		return err
	}
	err = askKeychain(o.ctx, func() error { return keyring.Delete(keychainService, keychainAccount(old)) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return fmt.Errorf("the change is made, but Wicket's old item is still in the keychain (%w); it opens nothing now, and you can delete it there", err)
	}
	return nil
}
