package host

import (
	"crypto/subtle"
	"errors"
	"runtime/debug"

	"wicket/host/confirm"
	"wicket/host/gate"
	"wicket/store"
)

// ErrLocked is the answer to whatever needs the vault while the host is locked.
var ErrLocked = errors.New("the vault is locked; unlock it in the window or with `wicket unlock`")

// ErrHasVault is the answer to a second [Host.Init].
var ErrHasVault = errors.New("this home already has a vault; to start another, choose another folder with --home")

// Init creates the vault, unlocks it and returns the recovery key.
func (h *Host) Init(passphrase string) (recoveryKey string, err error) {
	if h.Status().Initialized {
		return "", ErrHasVault
	}
	if err := confirm.CheckNewPassphrase(passphrase); err != nil {
		return "", err
	}
	key, recoveryKey, err := h.db.Create(passphrase, store.Record{Caller: ownerName, Tool: "init", Outcome: store.Changed})
	if err != nil {
		return "", err
	}
	_ = h.republish() // an error here must not keep the recovery key from the owner
	return recoveryKey, h.Unlock(key)
}

// Unwrap returns the vault key, given the passphrase or the recovery key.
func (h *Host) Unwrap(kind store.SlotKind, secret string) (store.Key, error) {
	slot, err := h.db.Slot(kind)
	if err != nil {
		return store.Key{}, err
	}
	return slot.Open(secret)
}

// UnlockWith unlocks the host, or checks the passphrase where it is already unlocked.
func (h *Host) UnlockWith(passphrase string) error {
	key, err := h.Unwrap(store.Passphrase, passphrase)
	if err != nil {
		return err
	}
	return h.Unlock(key)
}

// Unlock is UnlockWith for one who has unwrapped the vault key.
func (h *Host) Unlock(key store.Key) error {
	h.transition.Lock()
	defer h.transition.Unlock()
	if s := h.spell.Load(); s != nil {
		return s.recognize(key)
	}
	return h.unlock(key)
}

// unlock is called with h.transition held.
func (h *Host) unlock(key store.Key) error {
	s, err := h.begin(key)
	if err != nil {
		return err
	}
	_ = s.followKeychain()                     // if not, the next start asks for the passphrase
	_ = s.vault.RecordTally(gate.TurnedAway()) // if not, the next unlock does
	h.mu.Lock()
	h.spell.Store(s)
	h.cached.Store(nil)
	close(h.unlocked)
	h.unlocked = make(chan struct{})
	h.mu.Unlock()
	h.resume()
	go s.retain()
	s.changing.Lock()
	defer s.changing.Unlock()
	s.announce()
	go debug.FreeOSMemory() // or an idle host would keep all that reading the vault took
	h.gateway.Resume(s.gate.Servers)
	return nil
}

// recognize checks that key is the vault's, which shows that the passphrase has been given.
func (s *spell) recognize(key store.Key) error {
	if own := s.vault.Key(); subtle.ConstantTimeCompare(key[:], own[:]) != 1 {
		return errors.New("that is not this vault's key")
	}
	s.forgive()
	return nil
}

// forgive clears the misses of the factors that can be guessed at.
func (s *spell) forgive() {
	s.pin.Forgive()
	s.totp.Forgive()
}

// Lock voids every approval and owner session, stops every server and drops the keys.
func (h *Host) Lock() {
	h.transition.Lock()
	defer h.transition.Unlock()
	h.endSpell()
}

// endSpell is called with h.transition held.
func (h *Host) endSpell() {
	if s := h.spell.Swap(nil); s != nil {
		s.end(ErrLocked)
		s.chats.Wait()
		s.fleet.Wait()
		s.views.Close()
		s.forms.Close()
		s.gate.Close()
		s.catalog.Close()
		s.entries.SaveUses()
		s.noteTime()
		s.vault.Close()
	}
}

// Recover sets a new passphrase with the recovery key, and unlocks. That key has
// now been out of its hiding place, so it is replaced by the one returned.
func (h *Host) Recover(recoveryKey, passphrase string) (string, error) {
	if err := confirm.CheckNewPassphrase(passphrase); err != nil {
		return "", err
	}
	key, err := h.Unwrap(store.RecoveryKey, recoveryKey)
	if err == nil {
		err = h.Unlock(key)
	}
	if err != nil {
		return "", err
	}
	s := h.spell.Load()
	if s == nil {
		return "", ErrLocked
	}
	recoveryKey = store.NewRecoveryKey()
	err = s.vault.Commit(&store.Record{Caller: ownerName, Tool: "recover", Outcome: store.Changed},
		store.PutSlot(store.NewSlot(store.Passphrase, passphrase, key)),
		store.PutSlot(store.NewSlot(store.RecoveryKey, recoveryKey, key)))
	if err != nil {
		return "", err
	}
	_ = h.republish() // an error here must not keep the new key from the owner
	return recoveryKey, nil
}
