// Package store holds all of Wicket's SQL and all of its cryptography at rest.
//
// A [DB] is the file as anyone can read it. Unlocking it gives a [Vault], which
// keeps entries and policy in [Table]s, what only grows in [Archive]s, and writes the audit log.
//
// # Keys
//
// The vault key is 32 random bytes. Two [Slot]s wrap it, under Argon2id of the
// passphrase and of the recovery key. HKDF-SHA-256 derives one key from it for
// each purpose: sealing (XChaCha20-Poly1305), item ids and the chain (HMAC-SHA-256).
//
// # Integrity
//
// A record's link is a MAC over the link before it, its columns and the hash of
// its sealed body. The head is a MAC over the last link and a digest of every
// slot and item, and each transaction rewrites it. Unlocking checks the head,
// so a row that was edited, added, deleted or put back is caught; from then on
// memory is the authority. An item holds the sum of each archive, which is checked
// when that is read. Only a [Checkpoint] exposes a rollback of the whole file.
//
// docs/storage.md gives the format byte by byte.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// The home's lock makes this the file's only connection, so SQLite can keep its
// own lock and do without shared memory. secure_delete leaves nothing of a purged
// entry or a replaced slot in free pages. A checkpoint syncs, and holds up every call, so the log may grow to 16 MiB first.
// The driver sorts each _pragma by name, and WAL does without shared memory only if it comes after the locking mode.
const pragmas = "?_pragma=locking_mode(EXCLUSIVE)&_journal_mode=WAL&_pragma=synchronous(NORMAL)" +
	"&_pragma=wal_autocheckpoint(4000)&_pragma=fullfsync(ON)&_pragma=secure_delete(ON)&_pragma=trusted_schema(OFF)"

// A DB is an open database file. Its methods may be called concurrently.
type DB struct {
	mu         sync.Mutex // gives one transaction or query the connection
	sql        *sql.DB
	statements map[string]*sql.Stmt
	untallied  int64 // calls that were turned away, and are not in the file's tally yet

	path     string
	drafting sync.Mutex // gives one backup the draft folder
}

// Open opens or creates the database at path and migrates it to the current format.
// The caller must hold the home's lock.
func Open(path string) (*DB, error) {
	// SQLite gives its other files the mode of this one.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(file.Chmod(0o600), file.Close()); err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(path))+pragmas)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	if err := migrate(pool); err != nil {
		pool.Close()
		return nil, fmt.Errorf("cannot open %s: %w", path, explain(err))
	}
	os.RemoveAll(draftFolder(path)) // of a backup that a crash cut short
	return newDB(path, pool), nil
}

func newDB(path string, pool *sql.DB) *DB {
	return &DB{path: path, sql: pool, statements: map[string]*sql.Stmt{}}
}

// explain says what to do where SQLite has found the file damaged.
func explain(err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		if code := failure.Code() & 0xff; code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB {
			return tampered("%v", failure)
		}
	}
	return err
}

// Close closes the file.
func (db *DB) Close() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	return errors.Join(db.saveTally(), db.sql.Close())
}

// prepared returns a statement, preparing it on first use. The caller holds db.mu.
func (db *DB) prepared(query string) (statement *sql.Stmt, err error) {
	if statement = db.statements[query]; statement == nil {
		statement, err = db.sql.Prepare(query)
		db.statements[query] = statement
	}
	return statement, err
}

// exec runs a statement. The caller holds db.mu.
func (db *DB) exec(query string, args ...any) error {
	statement, err := db.prepared(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

// each calls scan for every row of a query. The caller holds db.mu.
func (db *DB) each(query string, args []any, scan func(*sql.Rows) error) error {
	statement, err := db.prepared(query)
	if err != nil {
		return explain(err)
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return explain(rows.Err())
}

// pairs reads a table of two columns. The caller holds db.mu.
func (db *DB) pairs(query string) (map[string][]byte, error) {
	pairs := map[string][]byte{}
	return pairs, db.each(query, nil, func(rows *sql.Rows) error {
		var key string
		var value []byte
		err := rows.Scan(&key, &value)
		pairs[key] = value
		return err
	})
}

// transact runs write in a transaction. Every commit survives a crash of Wicket;
// a synced one survives a power cut too. The caller holds db.mu.
func (db *DB) transact(synced bool, write func() error) error {
	if synced {
		// A pragma acts when it is prepared, so it cannot go through exec.
		if _, err := db.sql.Exec("PRAGMA synchronous = FULL"); err != nil {
			return err
		}
		defer db.sql.Exec("PRAGMA synchronous = NORMAL") //nolint:errcheck // staying at FULL is only slower
	}
	err := db.exec("BEGIN")
	if err == nil {
		err = write()
	}
	if err == nil {
		err = db.exec("COMMIT")
	}
	if err != nil {
		_ = db.exec("ROLLBACK") // fails where SQLite has already rolled back
	}
	return explain(err)
}
