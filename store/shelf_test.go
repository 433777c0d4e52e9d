package store

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"
)

// shelved returns a vault whose archive has had each kind of write. The table before has its rows as they once were.
func shelved(t *testing.T) *Vault {
	v := unlock(t)
	ids, notes := NewArchive[string](v, "ids"), NewArchive[string](v, "notes")
	check(t, v.Commit(nil, ids.Put("a", "old"), ids.Put("b", "b"), ids.Put("gone", "gone"), notes.Put("x", "x")))
	must(v.db.sql.Exec("CREATE TABLE before AS SELECT * FROM archive"))
	check(t, v.Commit(nil, ids.Put("a", "newer"), ids.Put("a", "new"), ids.Delete("gone"), ids.Delete("never"), notes.Clear(), notes.Put("y", "y")))
	return v
}

func TestAnyEditOfTheArchiveIsFound(t *testing.T) {
	for name, edit := range map[string]string{
		"deleted":           "DELETE FROM archive WHERE seq = 2",
		"all deleted":       "DELETE FROM archive WHERE seq <= 2",
		"replayed":          "REPLACE INTO archive SELECT * FROM before WHERE seq = 1",
		"deletion put back": "INSERT INTO archive SELECT 9, shelf, id, sealed FROM before WHERE seq = 3",
		"reordered":         "UPDATE archive SET seq = 9 WHERE seq = 1",
		"added with no id":  "INSERT INTO archive SELECT 9, shelf, x'', sealed FROM before WHERE seq = 3",
		"moved":             "UPDATE archive SET shelf = x'00' WHERE seq = 2",
	} {
		t.Run(name, func(t *testing.T) {
			v := shelved(t)
			must(v.Verify())
			must(v.db.sql.Exec(edit))
			// A write over the edit does not make it good.
			check(t, v.Commit(nil, NewArchive[string](v, "ids").Put("a", "newest")))
			_, whileOpen := v.Verify()
			v = must(v.db.Unlock(v.key))
			ids := NewArchive[string](v, "ids")
			_, _, get := ids.Get("b")
			_, all := ids.All()
			_, latest := ids.Latest(1)
			for i, err := range []error{whileOpen, get, all, latest} {
				if !errors.Is(err, ErrTampered) {
					t.Errorf("read %d gives %v", i, err)
				}
			}
			if notes := must(NewArchive[string](v, "notes").All()); fmt.Sprint(notes) != "[y]" {
				t.Errorf("another shelf holds %v", notes)
			}
			check(t, v.Commit(nil, ids.Clear()))
			must(ids.All())
		})
	}
}

func TestAShelfIsCheckedInBatchesAndOutlastsAFailedCommit(t *testing.T) {
	v := shelved(t)
	ids := NewArchive[string](v, "ids")
	var changes []Change
	for i := range 300 {
		changes = append(changes, ids.Put(strconv.Itoa(i), ""))
	}
	check(t, v.Commit(nil, changes...))
	if v.Commit(nil, ids.Delete("b"), Change{query: "INSERT INTO head VALUES (2, 0, x'', x'')"}) == nil {
		t.Fatal("the commit did not fail")
	}
	check(t, v.Commit(nil, ids.Put("c", "c")))
	must(must(v.db.Unlock(v.key)).Verify())
}

// Unlocking reads none of it, so it takes no longer for all the runs that have ended.
func TestUnlockingNeedsNoArchive(t *testing.T) {
	v := shelved(t)
	must(v.db.sql.Exec("DROP TABLE archive"))
	must(v.db.Unlock(v.key))
}

func TestMendingKeepsEveryReadableRow(t *testing.T) {
	for edit, want := range map[string]string{
		"UPDATE archive SET sealed = x'00' WHERE seq = 1":         "[b]",
		"DELETE FROM archive WHERE seq = 2":                       "[new]",
		"UPDATE archive SET shelf = x'' WHERE seq = 2":            "[new]",
		"REPLACE INTO archive SELECT * FROM before WHERE seq = 1": "[old b]",
	} {
		v := shelved(t)
		must(v.db.sql.Exec(edit))
		ids := NewArchive[string](v, "ids").Called("the ids")
		damage := must(v.Damaged(ids.Shelf()))
		if !slices.Contains(damage.Names(), "the ids") {
			t.Errorf("%s: the damage is to %q", edit, damage.Names())
		}
		for _, shelf := range damage {
			check(t, v.Commit(nil, shelf.Mend()))
		}
		if got := fmt.Sprint(must(ids.All())); got != want {
			t.Errorf("%s: mending leaves %s", edit, got)
		}
		must(must(v.db.Unlock(v.key)).Verify())
	}
}
