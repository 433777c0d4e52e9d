package store

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// A Change is one write to a slot, an item or an archive. It does nothing until it is committed.
type Change struct {
	row    string // its name in the state digest, unless it is to an archive
	value  []byte // nil for a deletion
	query  string
	args   []any
	erases bool   // what it replaces must not linger in the write-ahead log
	apply  func() // updates memory, if need be
	err    error

	shelf, id []byte // of one to an archive; with no id, it is to the whole shelf
	mends     bool   // it has no query: see [Shelf.Mend]
}

// public marks a change that replaces nothing private.
func (c Change) public() Change {
	c.erases = false
	return c
}

// PutSlot returns the change that replaces the slot of that kind.
func PutSlot(slot Slot) Change {
	value, err := json.Marshal(slot)
	return Change{
		row: rowName("slot", string(slot.Kind)), value: value, err: err, erases: true,
		query: "REPLACE INTO slots VALUES (?, ?)", args: []any{string(slot.Kind), value},
	}
}

// Commit makes the changes and writes their record, all or nothing, synced to disk.
// The record is nil for mere bookkeeping.
func (v *Vault) Commit(record *Record, changes ...Change) error {
	var records []*Record
	if record != nil {
		records = append(records, record)
	}
	if slices.ContainsFunc(changes, func(c Change) bool { return c.shelf != nil }) {
		v.shelving.Lock()
		defer v.shelving.Unlock()
	}
	for _, change := range changes {
		if change.err != nil {
			return change.err
		}
	}
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	rows := maps.Clone(v.rows)
	err := v.write(true, records, func() (_ [32]byte, err error) {
		changes, err = v.run(changes)
		for _, change := range changes {
			if change.value != nil {
				rows[change.row] = sha256.Sum256(change.value)
			} else {
				delete(rows, change.row)
			}
		}
		return stateOf(rows), err
	})
	if err != nil {
		return err
	}
	v.rows = rows
	for _, change := range changes {
		if change.apply != nil {
			change.apply()
		}
	}
	if slices.ContainsFunc(changes, func(c Change) bool { return c.erases }) {
		_, _ = v.db.sql.Exec("PRAGMA wal_checkpoint(TRUNCATE)") // the change stands even if this fails
	}
	return nil
}

// queued is a record that waits for the next transaction.
type queued struct {
	record *Record
	synced bool
	done   chan error
}

// Append commits a record to the log and sets its Seq. With synced, it is on the disk
// itself before Append returns.
//
// Records that arrive during a commit share the next one. The first of them writes it,
// so a lone caller never waits for another goroutine.
func (v *Vault) Append(record *Record, synced bool) error {
	mine := queued{record, synced, make(chan error, 1)}
	v.queueMu.Lock()
	v.queue = append(v.queue, mine)
	first, crowded := len(v.queue) == 1, v.crowded
	v.queueMu.Unlock()
	if first {
		if crowded {
			runtime.Gosched() // so that those whose records are nearly ready share this commit
		}
		v.writeQueue()
	}
	return <-mine.done
}

func (v *Vault) writeQueue() {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	v.queueMu.Lock()
	group := v.queue
	v.queue = nil
	v.queueMu.Unlock()

	records, synced := make([]*Record, len(group)), false
	for i, q := range group {
		records[i], synced = q.record, synced || q.synced
	}
	err := v.write(synced, records, nil)
	v.queueMu.Lock()
	v.crowded = len(group)+len(v.queue) > 1
	v.queueMu.Unlock()
	for _, q := range group {
		q.done <- err
	}
}

// write is the one transaction that moves the head. If there is a change, it runs first and returns the new state. The caller holds db.mu.
func (v *Vault) write(synced bool, records []*Record, change func() ([32]byte, error)) error {
	if v.closed {
		return errClosed
	}
	next, lines := v.head, v.lines
	err := v.db.transact(synced, func() (err error) {
		if change != nil {
			if next.state, err = change(); err != nil {
				return err
			}
		}
		for _, r := range records {
			r.Seq, r.Time, r.Count = next.seq+1, time.Now().Truncate(time.Microsecond), max(r.Count, 1)
			body := v.sealer.seal(r.body(), bodyPlace(r.Seq))
			bodyHash := sha256.Sum256(body)
			next.seq, next.link = r.Seq, v.link(next.link, r, bodyHash[:])
			err := v.db.exec("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
				r.Seq, r.Time.UnixMicro(), r.Intent, r.Count, r.Micros, r.Profile, r.Caller, r.Server, r.Tool,
				string(r.Outcome), r.Code, r.Factor, bodyHash[:], next.link, body)
			if err == nil {
				lines, err = v.mark(lines, r)
			}
			if err != nil {
				return err
			}
		}
		return v.db.exec("REPLACE INTO head VALUES (1, ?, ?, ?)", next.seq, next.link, v.headMAC(next))
	})
	if err != nil {
		return fmt.Errorf("cannot write to the database: %w", err)
	}
	v.head, v.lines = next, lines
	return nil
}

func (v *Vault) link(previous []byte, r *Record, bodyHash []byte) []byte {
	message := appendField(appendField(make([]byte, 0, 256), "record"), previous)
	for _, number := range [...]int64{r.Seq, r.Time.UnixMicro(), r.Intent, r.Count, r.Micros} {
		message = binary.BigEndian.AppendUint64(message, uint64(number))
	}
	for _, text := range [...]string{r.Profile, r.Caller, r.Server, r.Tool, string(r.Outcome), r.Code, r.Factor} {
		message = appendField(message, text)
	}
	return v.mac(appendField(message, bodyHash))
}

func (v *Vault) headMAC(h head) []byte {
	message := binary.BigEndian.AppendUint64(appendField(make([]byte, 0, 96), "head"), uint64(h.seq))
	return v.mac(appendField(appendField(message, h.link), h.state[:]))
}

func (v *Vault) mac(message []byte) []byte {
	v.chain.Reset()
	v.chain.Write(message)
	return v.chain.Sum(nil)
}
