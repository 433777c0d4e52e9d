package store

import (
	"database/sql"
	"errors"
)

// A locked host has no key to record with, so it keeps a tally of the calls that it turns away. Like
// the rest of the cache, that row is not authenticated. No server can have its name.
const (
	tallyRow   = "*turned away"
	tallyValue = "max(0, CAST(CAST(value AS TEXT) AS INTEGER))"
	addToTally = "INSERT INTO cache VALUES (?1, CAST(CAST(?2 AS TEXT) AS BLOB)) " +
		"ON CONFLICT DO UPDATE SET value = CAST(CAST(" + tallyValue + " + ?2 AS TEXT) AS BLOB)"
)

// TurnAway adds a call to the tally. What cannot be written now is written with the next, or on closing.
func (db *DB) TurnAway() {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.untallied++
	_ = db.saveTally()
}

// TurnAway is [DB.TurnAway], for a call that finds the vault closing.
func (v *Vault) TurnAway() { v.db.TurnAway() }

// saveTally is called with db.mu held.
func (db *DB) saveTally() (err error) {
	if db.untallied > 0 {
		if err = db.exec(addToTally, tallyRow, db.untallied); err == nil {
			db.untallied = 0
		}
	}
	return err
}

// RecordTally moves the tally, if there is one, into the Count of a record. It must not be called concurrently.
func (v *Vault) RecordTally(record Record) error {
	v.db.mu.Lock()
	err := v.db.saveTally()
	if err == nil {
		err = v.db.sql.QueryRow("SELECT "+tallyValue+" FROM cache WHERE name = ?", tallyRow).Scan(&record.Count)
	}
	v.db.mu.Unlock()
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	} else if record.Count == 0 {
		return nil
	}
	return v.Commit(&record, Change{query: addToTally, args: []any{tallyRow, -record.Count}})
}
