package store

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"time"
)

// MaxRecords is the most that one call of [Vault.Records] returns.
const MaxRecords = 1000

const columns = "seq, time, intent, count, micros, profile, caller, server, tool, outcome, code, factor, body_hash, link"

// row is a record as the file has it.
type row struct {
	Record
	bodyHash, link []byte
}

// scan reads the columns, and any that follow them.
func (r *row) scan(rows *sql.Rows, more ...any) error {
	var micros int64
	err := rows.Scan(append(append(make([]any, 0, 16), &r.Seq, &micros, &r.Intent, &r.Count, &r.Micros, &r.Profile, &r.Caller, &r.Server, &r.Tool,
		(*string)(&r.Outcome), &r.Code, &r.Factor, &r.bodyHash, &r.link), more...)...)
	r.Time = time.UnixMicro(micros)
	return err
}

func (v *Vault) follows(previous []byte, r *row) bool {
	return hmac.Equal(r.link, v.link(previous, &r.Record, r.bodyHash))
}

// vouched reports whether body is the record's own, or is one that retention has dropped. The caller holds db.mu.
func (v *Vault) vouched(r *row, body []byte) bool {
	if r.Seq <= v.Retention().Dropped {
		return body == nil
	}
	hash := sha256.Sum256(body)
	return bytes.Equal(hash[:], r.bodyHash)
}

// Records returns the records that f selects, without their bodies, newest first.
func (v *Vault) Records(f Filter) (records []Record, err error) {
	f.Limit = min(max(f.Limit, 1), MaxRecords)
	err = v.each(f, false, func(r Record) error {
		records = append(records, r)
		return nil
	})
	return records, err
}

// EachRecord is Records with the bodies, one at a time. A limit of 0 is none. Calls go on while visit runs.
func (v *Vault) EachRecord(f Filter, visit func(Record) error) error { return v.each(f, true, visit) }

func (v *Vault) each(f Filter, withBody bool, visit func(Record) error) error {
	var failure error
	err := v.search(f, func(h hit) bool {
		var r Record
		if r, failure = v.read(h.seq, withBody); failure == nil {
			r.Time = cmp.Or(r.Time, time.UnixMicro(h.time)) // of a row that is gone
			failure = visit(r)
		}
		f.Limit--
		return failure == nil && f.Limit != 0
	})
	return cmp.Or(err, failure)
}

// Record returns one record with its body. An action's outcome has the arguments of its intent.
func (v *Vault) Record(seq int64) (Record, error) {
	if seq < 1 || seq > v.Latest() {
		return Record{}, fmt.Errorf("there is no record %d", seq)
	}
	return v.read(seq, true)
}

// Latest returns the Seq of the newest record.
func (v *Vault) Latest() int64 {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	return v.head.seq
}

func (v *Vault) read(seq int64, withBody bool) (Record, error) {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	r, err := v.readRow(seq, withBody)
	if err != nil || !withBody || r.Intent == 0 || r.Outcome == Damaged {
		return r, err
	}
	intent, err := v.readRow(r.Intent, true)
	if r.Arguments, r.Dropped = intent.Arguments, intent.Dropped; intent.Outcome == Damaged {
		r.Outcome = Damaged
	}
	return r, err
}

// readRow checks a row against its link, so that an edited or missing one never passes for true. The caller holds db.mu.
func (v *Vault) readRow(seq int64, withBody bool) (Record, error) {
	const query = "SELECT " + columns + ", (SELECT link FROM records WHERE seq = r.seq - 1), iif(?, body, NULL) FROM records r WHERE seq = ?"
	r := row{Record: Record{Seq: seq}}
	var previous, body []byte
	err := v.db.each(query, []any{withBody, seq}, func(rows *sql.Rows) error { return r.scan(rows, &previous, &body) })
	if !v.follows(previous, &r) || withBody && !v.vouched(&r, body) {
		r.Outcome = Damaged
	} else {
		r.Dropped = seq <= v.Retention().Dropped
	}
	if body != nil {
		if plain, err := v.sealer.open(body, bodyPlace(seq)); err == nil {
			r.setBody(plain)
		}
	}
	return r.Record, err
}
