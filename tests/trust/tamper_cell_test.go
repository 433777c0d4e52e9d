package trust

import (
	"database/sql"
	"errors"
	"fmt"
	"testing"

	"wicket/host/home"
	"wicket/store"
	"wicket/tests/harness"
)

// everyEdit returns, from the schema itself, an edit of each column and a deleted and an added row of each table.
// It leaves out the cache and goose's list of migrations, as docs/audit.md does.
func everyEdit(t *testing.T, w *harness.Wicket) (edits []string) {
	withFile(t, w, func(db *sql.DB) error {
		rows, err := db.Query(`SELECT t.name, c.name, c.type, c.cid FROM sqlite_schema t, pragma_table_info(t.name) c
			WHERE t.type = 'table' AND t.name NOT IN ('cache', 'format', 'sqlite_sequence')`)
		succeed(t, err)
		defer rows.Close()
		for rows.Next() {
			var table, column, kind string
			var place int
			succeed(t, rows.Scan(&table, &column, &kind, &place))
			last := fmt.Sprintf(" WHERE rowid = (SELECT max(rowid) FROM %s)", table)
			other := map[string]string{"INTEGER": column + " + 1000", "TEXT": "'other'", "BLOB": "randomblob(32)"}[kind]
			edit := fmt.Sprintf("UPDATE %s SET %s = %s%s", table, column, other, last)
			if table != "head" || column != "id" { // which is always 1, and says nothing
				edits = append(edits, edit)
			}
			if place == 0 {
				keep := fmt.Sprintf("CREATE TEMP TABLE kept AS SELECT * FROM %s%s; %s; ", table, last, edit)
				if table == "archive" {
					keep += "UPDATE archive SET id = x'00'" + last + "; "
				}
				edits = append(edits, "DELETE FROM "+table+last, keep+"INSERT INTO "+table+" SELECT * FROM kept")
			}
		}
		return rows.Err()
	})
	return edits
}

func TestNoTableOrColumnEscapesVerifying(t *testing.T) {
	t.Parallel()
	// The oldest home has to get its sums first, so this also shows that a migration leaves nothing out.
	w := storedHome(t, 1)
	var key store.Key
	verify := func() error {
		db, err := store.Open(home.Home(w.Home).Database())
		if err != nil {
			return err
		}
		defer db.Close()
		if key == (store.Key{}) {
			key = must(must(db.Slot(store.Passphrase)).Open(harness.Passphrase))
		}
		vault, err := db.Unlock(key)
		if err == nil {
			_, err = vault.Verify()
		}
		return err
	}
	succeed(t, verify())
	putBack := keepFile(t, w)
	// Passing for the earlier format must not have the archive taken as it stands once more.
	for _, edit := range append(everyEdit(t, w), "DELETE FROM format WHERE version_id > 1; DELETE FROM archive") {
		editFile(t, w, "PRAGMA ignore_check_constraints = 1; "+edit)
		if err := verify(); !errors.Is(err, store.ErrTampered) {
			t.Errorf("%s: verifying gives %v", edit, err)
		}
		putBack()
	}
	succeed(t, verify())
}
