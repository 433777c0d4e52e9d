package store

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"hash"
	"maps"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
)

// ErrTampered means that the file holds something that Wicket did not write.
var ErrTampered = errors.New("the database is damaged or was changed outside Wicket")

var errClosed = errors.New("the vault is locked")

const tamperedAdvice = "; restore the home from a backup"

func tampered(format string, args ...any) error {
	return fmt.Errorf("%w: %s%s", ErrTampered, fmt.Sprintf(format, args...), tamperedAdvice)
}

// A Vault is an unlocked database. Its methods may be called concurrently.
type Vault struct {
	db     *DB
	key    Key
	sealer sealer
	loaded map[string][]item // by kind, from unlocking until a Table takes them

	Clock *Clock

	sums     *Table[sum] // by shelf, in hex
	shelving sync.Mutex  // held, ahead of db.mu, to write to the archive or check a shelf
	checked  map[string]bool

	retention *Table[int64]
	dropping  sync.Mutex // held by one run of DropBodies

	// Guarded by db.mu.
	chain  hash.Hash
	head   head
	rows   map[string][32]byte // the hash of each slot and item, by rowName
	lines  []line              // of the block that is not yet full
	closed bool

	queueMu sync.Mutex
	queue   []queued
	crowded bool // records have lately had to wait for a commit
}

// head is the state that the chain's MAC vouches for.
type head struct {
	seq   int64
	link  []byte
	state [32]byte
}

func (db *DB) newVault(key Key) *Vault {
	return &Vault{
		db:     db,
		key:    key,
		sealer: newSealer(key.Derive("seal")),
		loaded: map[string][]item{},
		chain:  hmac.New(sha256.New, key.Derive("chain")),
		rows:   map[string][32]byte{},

		checked: map[string]bool{},
	}
}

// Create gives an empty database its vault, and returns the vault key and the recovery key.
func (db *DB) Create(passphrase string, record Record) (key Key, recoveryKey string, err error) {
	rand.Read(key[:])
	recoveryKey = NewRecoveryKey()
	v := db.newVault(key)
	formats, _ := Load[int64](v, formatItem) // there is nothing to read
	// The chain's first record can be written only once, so an existing vault is never replaced.
	return key, recoveryKey, v.Commit(&record, formats.Put(formatItem, summed),
		PutSlot(NewSlot(Passphrase, passphrase, key)), PutSlot(NewSlot(RecoveryKey, recoveryKey, key)))
}

// Unlock checks the head against every slot and item and the end of the log, and decrypts the items.
func (db *DB) Unlock(key Key) (*Vault, error) {
	v, err := db.readVault(key)
	if err != nil {
		return nil, err
	}
	var errs [3]error
	v.retention, errs[0] = Load[int64](v, "retention")
	v.sums, errs[1] = Load[sum](v, "shelf")
	v.Clock, errs[2] = loadClock(v)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	return v, v.upgrade()
}

func (db *DB) readVault(key Key) (*Vault, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	v := db.newVault(key)
	slots, err := db.pairs("SELECT kind, slot FROM slots")
	if err != nil {
		return nil, err
	}
	items, err := db.pairs("SELECT id, sealed FROM items")
	if err != nil {
		return nil, err
	}
	for kind, slot := range slots {
		v.rows[rowName("slot", kind)] = sha256.Sum256(slot)
	}
	for id, sealed := range items {
		v.rows[rowName("item", id)] = sha256.Sum256(sealed)
	}
	if err := v.readHead(); err != nil {
		return nil, err
	}
	for id, sealed := range items {
		var it item
		plain, err := v.sealer.open(sealed, []byte(rowName("item", id)))
		if err == nil {
			err = json.Unmarshal(plain, &it)
		}
		if err != nil {
			return nil, tampered("an item is unreadable")
		}
		v.loaded[it.Kind] = append(v.loaded[it.Kind], it)
	}
	v.lines, err = v.readLines((v.head.seq + 1) / blockSize)
	return v, err
}

func (v *Vault) readHead() error {
	var mac []byte
	var last sql.NullInt64
	err := v.db.sql.QueryRow("SELECT seq, link, mac, (SELECT max(seq) FROM records) FROM head WHERE (SELECT count(*) FROM head) = 1").
		Scan(&v.head.seq, &v.head.link, &mac, &last)
	v.head.state = stateOf(v.rows)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return tampered("its head is missing, or is not the only one")
	case err != nil:
		return explain(err)
	case !hmac.Equal(mac, v.headMAC(v.head)):
		return tampered("its head does not match its entries and policy")
	case last.Int64 != v.head.seq:
		return tampered("the log should end at record %d, and ends at %d", v.head.seq, last.Int64)
	}
	return nil
}

func rowName(table, id string) string { return table + " " + id }

func stateOf(rows map[string][32]byte) [32]byte {
	var fields [][]byte
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		sum := rows[name]
		fields = append(fields, []byte(name), sum[:])
	}
	return Digest(fields...)
}

// Key returns the vault key.
func (v *Vault) Key() Key { return v.key }

// Closed reports whether an error means that the vault had been closed.
func Closed(err error) bool { return errors.Is(err, errClosed) }

// Close locks the vault: every later write fails. The database stays open.
func (v *Vault) Close() {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	v.closed = true
}
