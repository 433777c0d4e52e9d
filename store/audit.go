package store

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"time"
)

// MaxRecords is the most that one call of [Vault.Records] returns.
const MaxRecords = 1000

// A Filter selects records. An empty field selects all.
type Filter struct {
	Limit   int     `json:"limit"`
	Before  int64   `json:"before"` // a Seq
	Caller  string  `json:"caller"`
	Server  string  `json:"server"`
	Outcome Outcome `json:"outcome"`
}

const columns = "seq, time, intent, count, micros, profile, caller, server, tool, outcome, code, factor, body_hash, link"

// row is a record as the file has it.
type row struct {
	Record
	bodyHash, link []byte
}

// scan reads the columns and one more.
func (r *row) scan(rows *sql.Rows, more any) error {
	var micros int64
	err := rows.Scan(&r.Seq, &micros, &r.Intent, &r.Count, &r.Micros, &r.Profile, &r.Caller, &r.Server, &r.Tool,
		(*string)(&r.Outcome), &r.Code, &r.Factor, &r.bodyHash, &r.link, more)
	r.Time = time.UnixMicro(micros)
	return err
}

func (v *Vault) follows(previous []byte, r *row) bool {
	return hmac.Equal(r.link, v.link(previous, &r.Record, r.bodyHash))
}

// Records returns records without their bodies, newest first. An action is one
// line: its outcome, or its intent where it has none.
func (v *Vault) Records(f Filter) ([]Record, error) {
	selection, args := f.selection()
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	return v.records(selection, args...)
}

// records checks each row against its link, so that an edited one never passes for true.
func (v *Vault) records(selection string, args ...any) (records []Record, err error) {
	query := "SELECT " + columns + ", (SELECT link FROM records WHERE seq = r.seq - 1) FROM " + selection
	err = v.db.each(query, args, func(rows *sql.Rows) error {
		var r row
		var previous []byte
		if err := r.scan(rows, &previous); err != nil {
			return err
		}
		if !v.follows(previous, &r) {
			r.Outcome = Damaged
		}
		records = append(records, r.Record)
		return nil
	})
	return records, err
}

// Record returns one record with its body. An action's outcome has the arguments of its intent.
func (v *Vault) Record(seq int64) (Record, error) {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	record, err := v.withBody(seq)
	if err != nil || record.Intent == 0 {
		return record, err
	}
	intent, err := v.withBody(record.Intent)
	record.Arguments = intent.Arguments
	return record, err
}

func (v *Vault) withBody(seq int64) (Record, error) {
	records, err := v.records("records r WHERE seq = ?", seq)
	if err != nil {
		return Record{}, err
	}
	if len(records) == 0 {
		return Record{}, fmt.Errorf("there is no record %d", seq)
	}
	var sealed []byte
	if err := v.db.sql.QueryRow("SELECT body FROM records WHERE seq = ?", seq).Scan(&sealed); err != nil {
		return Record{}, err
	}
	plain, err := v.sealer.open(sealed, bodyPlace(seq))
	if err != nil {
		return Record{}, tampered("the body of record %d was changed", seq)
	}
	records[0].setBody(plain)
	return records[0], nil
}

// Verify checks the whole chain up to the head, and returns the number of rows in it.
// It reads in batches, so that calls go on meanwhile.
func (v *Vault) Verify() (int64, error) {
	var at head
	for {
		done, err := v.verifyBatch(&at)
		if done || err != nil {
			return at.seq, err
		}
	}
}

func (v *Vault) verifyBatch(at *head) (done bool, err error) {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	start := at.seq
	// The first batch also takes any row that was put in ahead of the chain.
	query := "SELECT " + columns + ", body FROM records WHERE seq > ? ORDER BY seq LIMIT 1000"
	from := start
	if start == 0 {
		from = -1 << 63
	}
	err = v.db.each(query, []any{from}, func(rows *sql.Rows) error {
		var r row
		var body sql.RawBytes
		if err := r.scan(rows, &body); err != nil {
			return err
		}
		bodyHash := sha256.Sum256(body)
		switch {
		case r.Seq > at.seq+1:
			return tampered("record %d is missing", at.seq+1)
		case !v.follows(at.link, &r) || !bytes.Equal(bodyHash[:], r.bodyHash):
			return tampered("record %d does not match its link", r.Seq)
		}
		at.seq, at.link = r.Seq, r.link
		return nil
	})
	if err != nil || at.seq > start {
		return false, err
	}
	if at.seq != v.head.seq || !bytes.Equal(at.link, v.head.link) {
		return true, tampered("the log should end at record %d, and ends at %d", v.head.seq, at.seq)
	}
	return true, nil
}
