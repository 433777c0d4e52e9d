package store

import (
	"database/sql"
	"encoding/binary"
	"iter"
	"slices"
	"strconv"
)

// An index of each column would cost every call a page more to write. Instead, each full block of records
// gets one sealed row of marks: who, what and when, in about ten bytes a record. Lists and the chart read those.
const blockSize = 256

// A line is what the marks say of one record.
type line struct {
	seq, time, intent, count int64
	names                    names
}

// names are a caller, a server, a tool and an outcome.
type names [4]string

func (r *Record) line() line {
	return line{r.Seq, r.Time.UnixMicro(), r.Intent, r.Count, names{r.Caller, r.Server, r.Tool, string(r.Outcome)}}
}

func endsBlock(seq int64) bool { return seq%blockSize == blockSize-1 }

func marksPlace(block int64) []byte { return []byte(rowName("marks", strconv.FormatInt(block, 10))) }

// mark adds a record to the lines of its block, and writes their marks if it is the last. The caller holds db.mu.
func (v *Vault) mark(lines []line, r *Record) ([]line, error) {
	if lines = append(lines, r.line()); !endsBlock(r.Seq) {
		return lines, nil
	}
	block := r.Seq / blockSize
	return make([]line, 0, blockSize), v.db.exec("REPLACE INTO marks VALUES (?, ?)", block, v.sealer.seal(marksOf(lines), marksPlace(block)))
}

// marksOf encodes the lines of one block, as docs/storage.md sets out. [search.block] reads them.
func marksOf(lines []line) []byte {
	var (
		answered      [blockSize]bool
		earlier, body []byte
		lists         [len(names{})][]byte
		places        = [len(names{})]map[string]byte{{}, {}, {}, {}}
		previous      int64
	)
	for _, l := range slices.Backward(lines) {
		if l.intent > 0 && l.intent/blockSize == l.seq/blockSize {
			answered[l.intent%blockSize] = true
		} else if l.intent > 0 {
			earlier = binary.AppendVarint(earlier, l.intent)
		}
		if answered[l.seq%blockSize] {
			continue
		}
		body = append(body, byte(l.seq%blockSize))
		for column, name := range l.names {
			place, known := places[column][name]
			if !known {
				place = byte(len(places[column]))
				places[column][name], lists[column] = place, appendField(lists[column], name)
			}
			body = append(body, place)
		}
		body, previous = binary.AppendVarint(binary.AppendVarint(body, l.time-previous), l.count), l.time
	}
	marks := appendField(nil, earlier)
	for _, list := range lists {
		marks = appendField(marks, list)
	}
	return append(marks, body...)
}

// readLines reads a block's lines from its records. The caller holds db.mu.
func (v *Vault) readLines(block int64) (lines []line, err error) {
	query := "SELECT " + columns + " FROM records WHERE seq BETWEEN ? AND ? ORDER BY seq"
	err = v.db.each(query, []any{max(block*blockSize, 1), block*blockSize + blockSize - 1}, func(rows *sql.Rows) error {
		var r row
		err := r.scan(rows)
		lines = append(lines, r.line())
		return err
	})
	return lines, err
}

// readMarks returns the marks of a range of blocks, with nil for any that are missing or were changed. The caller holds db.mu.
func (v *Vault) readMarks(first, last int64) ([][]byte, error) {
	marks := make([][]byte, last-first+1)
	return marks, v.db.each("SELECT block, sealed FROM marks WHERE block BETWEEN ? AND ?", []any{first, last}, func(rows *sql.Rows) error {
		var block int64
		var sealed sql.RawBytes
		err := rows.Scan(&block, &sealed)
		if err == nil && first <= block && block <= last {
			marks[block-first], _ = v.sealer.open(sealed, marksPlace(block))
		}
		return err
	})
}

type markedBlock struct {
	block int64
	marks []byte
}

// blocks yields the marks of each block, newest first, and lets calls go on in between.
// Where they are damaged it reads the records, so that nothing is hidden; [Vault.Verify] reports the damage.
func (v *Vault) blocks() iter.Seq2[markedBlock, error] {
	const batch = 32
	return func(yield func(markedBlock, error) bool) {
		v.db.mu.Lock()
		latest := markedBlock{(v.head.seq + 1) / blockSize, marksOf(v.lines)}
		v.db.mu.Unlock()
		if !yield(latest, nil) {
			return
		}
		for last := latest.block - 1; last >= 0; last -= batch {
			first := max(last-batch+1, 0)
			v.db.mu.Lock()
			marks, err := v.readMarks(first, last)
			for i := 0; err == nil && i < len(marks); i++ {
				if marks[i] == nil {
					var lines []line
					lines, err = v.readLines(first + int64(i))
					marks[i] = marksOf(lines)
				}
			}
			v.db.mu.Unlock()
			for i, each := range slices.Backward(marks) {
				if !yield(markedBlock{first + int64(i), each}, err) {
					return
				}
			}
		}
	}
}
