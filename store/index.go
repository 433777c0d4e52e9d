package store

import (
	"database/sql"
	"errors"
	"strings"
	"unicode"
)

// An Index is a full-text index that lives only in memory. Its methods may be called concurrently.
type Index struct{ sql *sql.DB }

// A Document is what an index holds. A word of its title counts for more than one of its text.
type Document struct{ Title, Text string }

// NewIndex indexes documents. The caller must close the index.
func NewIndex(documents []Document) (*Index, error) {
	pool, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1) // each connection would have a database of its own
	_, err = pool.Exec("CREATE VIRTUAL TABLE documents USING fts5(title, text, content='', tokenize='porter unicode61'); BEGIN")
	for i := 0; err == nil && i < len(documents); i++ {
		_, err = pool.Exec("INSERT INTO documents (rowid, title, text) VALUES (?, ?, ?)", i, documents[i].Title, documents[i].Text)
	}
	if err == nil {
		_, err = pool.Exec("COMMIT")
	}
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &Index{pool}, nil
}

const maxWords = 32

// Search returns the places of the documents that have any word of the query, best first.
func (x *Index) Search(query string) (places []int, err error) {
	// Only letters and digits are kept, so nothing in a query is FTS5 syntax.
	words := strings.FieldsFunc(query, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return nil, nil
	}
	match := `"` + strings.Join(words[:min(len(words), maxWords)], `" OR "`) + `"`
	rows, err := x.sql.Query("SELECT rowid FROM documents WHERE documents MATCH ? ORDER BY bm25(documents, 5, 1)", match)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var place int
		if err := rows.Scan(&place); err != nil {
			return nil, err
		}
		places = append(places, place)
	}
	return places, rows.Err()
}

// Close frees the index.
func (x *Index) Close() error { return x.sql.Close() }
