package store

import (
	"fmt"
	"maps"
	"slices"
)

// An index of each column would cost every call a page more to write. Marks instead say which callers,
// servers and outcomes each block of records has. They seldom change, and a filter reads only their blocks.
const blockSize = 256

type mark struct{ column, value string }

// marked is the marks that the latest block is known to have.
type marked struct {
	block int64
	marks map[mark]bool
}

// mark notes a record in its block. The caller holds db.mu, and forgets v.marked if its transaction fails.
func (v *Vault) mark(r *Record) error {
	if block := r.Seq / blockSize; v.marked.marks == nil || v.marked.block != block {
		v.marked = marked{block, map[mark]bool{}}
	}
	for _, m := range [...]mark{{"caller", r.Caller}, {"server", r.Server}, {"outcome", string(r.Outcome)}} {
		if m.value == "" || v.marked.marks[m] {
			continue
		}
		if err := v.db.exec("INSERT OR IGNORE INTO marks VALUES (?, ?)", m.column+" "+m.value, v.marked.block); err != nil {
			return err
		}
		v.marked.marks[m] = true
	}
	return nil
}

// selection returns the end of a query, from its tables on, for a filter's records as r, newest first.
func (f Filter) selection() (query string, args []any) {
	from, where, order := "records r", "NOT EXISTS (SELECT 1 FROM records WHERE intent = r.seq AND intent > 0)", "r.seq DESC"
	wanted := map[string]string{"caller": f.Caller, "server": f.Server, "outcome": string(f.Outcome)}
	maps.DeleteFunc(wanted, func(_, value string) bool { return value == "" })
	before := f.Before
	if before <= 0 {
		before = 1<<63 - 1
	}
	for i, column := range slices.Sorted(maps.Keys(wanted)) {
		if i == 0 {
			from = fmt.Sprintf("marks m CROSS JOIN records r ON r.seq BETWEEN m.block * %d AND m.block * %[1]d + %d", blockSize, blockSize-1)
			where, order = where+fmt.Sprintf(" AND m.block <= %d AND m.mark = ?", before/blockSize), "m.block DESC, r.seq DESC"
		} else {
			where += " AND (SELECT 1 FROM marks WHERE block = m.block AND mark = ?)"
		}
		where, args = where+" AND r."+column+" = ?", append(args, column+" "+wanted[column], wanted[column])
	}
	bound := "r.seq"
	if len(wanted) > 0 {
		bound = "+r.seq" // which keeps SQLite to the block's own range
	}
	return from + " WHERE " + where + " AND " + bound + " < ? ORDER BY " + order + " LIMIT ?", append(args, before, min(max(f.Limit, 1), MaxRecords))
}
