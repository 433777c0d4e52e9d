package confirm

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wicket/store"
)

// A Factor is a way for the owner to prove themselves.
type Factor string

// The factors.
const (
	Passkey    Factor = "passkey"
	PIN        Factor = "pin"
	Passphrase Factor = "passphrase"
)

// Sets of factors, best first.
var (
	AnyFactor = []Factor{Passkey, PIN, Passphrase}
	// StrongFactors may change a factor, which the PIN never does.
	StrongFactors = []Factor{Passkey, Passphrase}
)

// CheckNewPassphrase refuses a passphrase that is too short to protect a stolen disk.
func CheckNewPassphrase(passphrase string) error {
	if !utf8.ValidString(passphrase) {
		return errors.New("the passphrase is not UTF-8 text; save it as UTF-8")
	}
	if n := utf8.RuneCountInString(strings.TrimSpace(passphrase)); n < 12 || n > 1024 {
		return errors.New("a passphrase needs 12 to 1,024 characters; four unrelated words make a good one")
	}
	return nil
}

// MaxMisses is how many wrong PINs in a row disable the PIN.
const MaxMisses = 5

// A PINState says whether the PIN can be used.
type PINState string

// The states of the PIN.
const (
	PINUnset    PINState = "unset"
	PINSet      PINState = "set"
	PINDisabled PINState = "disabled"
)

// A PINPad checks the owner's PIN. What it stores is keyed under the vault key, so a
// stolen file allows no guessing. Misses are counted in memory, since starting again
// takes the passphrase, which would clear them anyway.
type PINPad struct {
	key   []byte
	table *store.Table[[]byte]

	mu     sync.Mutex
	misses int
}

const pinItem = "pin"

// LoadPIN reads the PIN of a vault.
func LoadPIN(vault *store.Vault) (*PINPad, error) {
	table, err := store.Load[[]byte](vault, "factor")
	return &PINPad{key: vault.Key().Derive("pin"), table: table}, err
}

func (p *PINPad) hash(pin string) []byte {
	mac := hmac.New(sha256.New, p.key)
	mac.Write(norm.NFC.Bytes([]byte(pin)))
	return mac.Sum(nil)
}

// CheckNewPIN refuses a PIN of the wrong length.
func CheckNewPIN(pin string) error {
	if n := utf8.RuneCountInString(pin); n < 6 || n > 64 {
		return errors.New("a PIN needs 6 to 64 characters")
	}
	return nil
}

// Set returns the change that sets the PIN.
func (p *PINPad) Set(pin string) store.Change { return p.table.Put(pinItem, p.hash(pin)) }

// Remove returns the change that removes the PIN.
func (p *PINPad) Remove() store.Change { return p.table.Delete(pinItem) }

// State says whether the PIN can be used.
func (p *PINPad) State() PINState {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, ok := p.table.Get(pinItem); !ok {
		return PINUnset
	}
	if p.misses >= MaxMisses {
		return PINDisabled
	}
	return PINSet
}

// Check returns nil for the right PIN.
func (p *PINPad) Check(pin string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	want, ok := p.table.Get(pinItem)
	if !ok {
		return errors.New("no PIN is set; use the passphrase")
	}
	if p.misses < MaxMisses && hmac.Equal(want, p.hash(pin)) {
		p.misses = 0
		return nil
	}
	if p.misses++; p.misses >= MaxMisses {
		return errors.New("too many wrong PINs; the PIN is disabled until you give the passphrase")
	}
	return fmt.Errorf("wrong PIN; %d of %d tries left", MaxMisses-p.misses, MaxMisses)
}

// Forgive clears the misses. Call it when the passphrase has been given.
func (p *PINPad) Forgive() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.misses = 0
}
