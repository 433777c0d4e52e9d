package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// A SlotKind says which secret opens a slot.
type SlotKind string

// The kinds of slot.
const (
	Passphrase  SlotKind = "passphrase"
	RecoveryKey SlotKind = "recovery key"
	Keychain    SlotKind = "keychain" // not a row of the slots table
)

// Bounds on Argon2id's costs. A slot is read before anything can authenticate it,
// so an edited one must not be able to exhaust the machine.
const (
	minMemory, maxMemory = 64 << 10, 1 << 20 // KiB
	minPasses, maxPasses = 3, 16
	maxLanes             = 16
)

var (
	// ErrNoVault means that the database has not been given a passphrase yet.
	ErrNoVault = errors.New("this home has no vault yet; run `wicket init`")
	// ErrWrongSecret means that a passphrase or recovery key does not open its slot.
	ErrWrongSecret = errors.New("wrong")
)

// A Slot is the vault key, wrapped under a secret that the owner knows.
type Slot struct {
	Kind    SlotKind `json:"kind"`
	Salt    []byte   `json:"salt"`
	Memory  uint32   `json:"memory"` // KiB
	Passes  uint32   `json:"passes"`
	Lanes   uint8    `json:"lanes"`
	Wrapped []byte   `json:"wrapped"`
}

// NewRecoveryKey returns 120 random bits as six groups of four characters.
func NewRecoveryKey() string {
	var groups []string
	for group := range slices.Chunk([]byte(rand.Text()[:24]), 4) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, "-")
}

// NewSlot wraps key under secret.
func NewSlot(kind SlotKind, secret string, key Key) Slot {
	slot := Slot{Kind: kind, Salt: make([]byte, 16), Memory: minMemory, Passes: minPasses, Lanes: 4}
	rand.Read(slot.Salt)
	slot.Wrapped = slot.sealer(secret).seal(key[:], []byte(kind))
	return slot
}

// Open unwraps the vault key.
func (s Slot) Open(secret string) (Key, error) {
	if s.Memory < minMemory || s.Memory > maxMemory || s.Passes < minPasses || s.Passes > maxPasses ||
		s.Lanes < 1 || s.Lanes > maxLanes {
		return Key{}, tampered("the %s's Argon2 costs are out of bounds", s.Kind)
	}
	key, err := s.sealer(secret).open(s.Wrapped, []byte(s.Kind))
	if err != nil || len(key) != len(Key{}) {
		return Key{}, fmt.Errorf("%w %s; check it and try again", ErrWrongSecret, s.Kind)
	}
	return Key(key), nil
}

// stretching allows one Argon2 run at a time, however many guesses arrive.
var stretching sync.Mutex

// asPrinted undoes the slips that people make in copying a recovery key.
var asPrinted = strings.NewReplacer("-", "", "0", "O", "1", "I", "8", "B")

func (s Slot) sealer(secret string) sealer {
	if s.Kind == RecoveryKey {
		secret = asPrinted.Replace(strings.ToUpper(strings.Join(strings.Fields(secret), "")))
	}
	stretching.Lock()
	defer stretching.Unlock()
	defer debug.FreeOSMemory() // or an idle host would keep Argon2's 64 MiB
	// Systems differ in how they encode the same typed accent, and pasting brings spaces along.
	return newSealer(argon2.IDKey(norm.NFC.Bytes([]byte(strings.TrimSpace(secret))), s.Salt, s.Passes, s.Memory, s.Lanes, 32))
}

// Slot returns a slot as the file has it now, unauthenticated.
func (db *DB) Slot(kind SlotKind) (Slot, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	slots, err := db.pairs("SELECT kind, slot FROM slots")
	if err != nil {
		return Slot{}, err
	}
	if len(slots) == 0 {
		return Slot{}, ErrNoVault
	}
	var slot Slot
	if json.Unmarshal(slots[string(kind)], &slot) != nil {
		return Slot{}, tampered("the %s's slot is unreadable", kind)
	}
	return slot, nil
}
