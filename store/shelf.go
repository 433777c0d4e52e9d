package store

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"database/sql"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"slices"
)

// A sum is the XOR of a MAC of each row on one shelf of the archive. It is kept in an item, so it is secret and
// the head covers it. A write changes it by one row, which keeps any difference from the file for a check to find.
type sum [sha256.Size]byte

func (s *sum) flip(other []byte) { subtle.XORBytes(s[:], s[:], other) }

func (v *Vault) sumOf(shelf []byte) sum {
	s, _ := v.sums.Get(hex.EncodeToString(shelf))
	return s
}

func (v *Vault) putSum(shelf []byte, s sum) Change {
	if s == (sum{}) {
		return v.sums.Delete(hex.EncodeToString(shelf)).public()
	}
	return v.sums.Put(hex.EncodeToString(shelf), s).public()
}

// eachRow visits the rows of a shelf that a clause selects. Their bytes last only for the visit. The caller holds db.mu.
func (v *Vault) eachRow(shelf []byte, clause string, args []any, visit func(seq int64, id, sealed []byte) error) error {
	return v.db.each("SELECT seq, id, sealed FROM archive WHERE shelf = ? "+clause, append([]any{shelf}, args...), func(rows *sql.Rows) error {
		var seq int64
		var id, sealed sql.RawBytes
		if err := rows.Scan(&seq, &id, &sealed); err != nil {
			return err
		}
		return visit(seq, id, sealed)
	})
}

// addRows flips the rows that a clause selects into s, and returns the last one's id. The caller holds db.mu.
func (v *Vault) addRows(s *sum, shelf []byte, clause string, args ...any) (last []byte, err error) {
	err = v.eachRow(shelf, clause, args, func(seq int64, id, sealed []byte) error {
		s.flip(v.rowMAC(seq, shelf, id, sealed))
		last = append(make([]byte, 0, len(id)), id...)
		return nil
	})
	return last, err
}

// rowMAC is called with db.mu held.
func (v *Vault) rowMAC(seq int64, shelf, id, sealed []byte) []byte {
	hash := sha256.Sum256(sealed)
	message := binary.BigEndian.AppendUint64(appendField(make([]byte, 0, 128), "archive"), uint64(seq))
	return v.mac(appendField(appendField(appendField(message, shelf), id), hash[:]))
}

// run makes changes, and then those to their shelves' sums. It returns them all. The caller is in a transaction.
func (v *Vault) run(changes []Change) ([]Change, error) {
	sums := map[string]*sum{}
	for _, c := range changes {
		if c.shelf != nil && sums[string(c.shelf)] == nil {
			sums[string(c.shelf)] = new(v.sumOf(c.shelf))
		}
		if err := v.runOne(c, sums[string(c.shelf)]); err != nil {
			return nil, err
		}
	}
	changes = slices.Clip(changes)
	for shelf, s := range sums {
		c := v.putSum([]byte(shelf), *s)
		if err := v.runOne(c, nil); err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	return changes, nil
}

func (v *Vault) runOne(c Change, s *sum) (err error) {
	switch {
	case c.err != nil:
		return c.err
	case s == nil:
		return v.db.exec(c.query, c.args...)
	case c.mends:
		*s, err = v.mend(c.shelf)
		return err
	case c.id == nil: // it clears the shelf, and any damage with it
		*s = sum{}
		return v.db.exec(c.query, c.args...)
	}
	_, err = v.addRows(s, c.shelf, "AND id = ?", c.id)
	if err == nil {
		err = v.db.exec(c.query, c.args...)
	}
	if err == nil {
		_, err = v.addRows(s, c.shelf, "AND id = ?", c.id)
	}
	return err
}

// measure returns the sum of a shelf as the file has it. Calls go on meanwhile. The caller holds v.shelving.
func (v *Vault) measure(shelf []byte) (s sum, err error) {
	for clause, after := "AND id >= ?", []byte{}; after != nil && err == nil; clause = "AND id > ?" {
		v.db.mu.Lock()
		if err = errClosed; !v.closed {
			after, err = v.addRows(&s, shelf, clause+" ORDER BY id LIMIT 128", after)
		}
		v.db.mu.Unlock()
	}
	return s, err
}

// checkShelf compares a shelf with its sum, unless that has been done since unlocking and again is false.
func (v *Vault) checkShelf(shelf Shelf, again bool) error {
	v.shelving.Lock()
	defer v.shelving.Unlock()
	if v.checked[shelf.id] && !again {
		return nil
	}
	s, err := v.measure([]byte(shelf.id))
	if err == nil && s != v.sumOf([]byte(shelf.id)) {
		err = Damage{shelf}
	}
	v.checked[shelf.id] = err == nil
	return err
}

// shelves returns those that have a row in the file, or a sum.
func (v *Vault) shelves() (all [][]byte, err error) {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	// Each step seeks in the index, so this does not grow with the rows.
	inFile, err := v.db.pairs(`WITH RECURSIVE s(shelf) AS (SELECT min(shelf) FROM archive UNION ALL
		SELECT (SELECT min(shelf) FROM archive WHERE shelf > s.shelf) FROM s WHERE shelf NOT NULL) SELECT shelf, 0 FROM s WHERE shelf NOT NULL`)
	for shelf := range inFile {
		all = append(all, []byte(shelf))
	}
	v.sums.mu.RLock()
	defer v.sums.mu.RUnlock()
	for name := range maps.Keys(v.sums.values) {
		shelf, _ := hex.DecodeString(name) // putSum wrote it
		all = append(all, shelf)
	}
	slices.SortFunc(all, bytes.Compare)
	return slices.CompactFunc(all, bytes.Equal), err
}
