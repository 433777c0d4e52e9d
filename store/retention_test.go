package store

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestRetentionDropsOnlyWhatIsOldAndWhole(t *testing.T) {
	v := unlock(t)
	const first, count = 6, 5 * blockSize // an hour apart, behind five records from the future
	synctest.Test(t, func(t *testing.T) {
		for range count {
			check(t, v.Append(&Record{Outcome: OK, Arguments: []byte("{}")}, false))
			time.Sleep(time.Hour)
		}
	})
	now := second(count * 3600)
	var firstBody []byte
	check(t, v.db.sql.QueryRow("SELECT body FROM records WHERE seq = ?", first).Scan(&firstBody))
	drop := func(days, want int64) error {
		t.Helper()
		check(t, v.Commit(nil, v.Retain(days)))
		err := v.DropBodies(now)
		var bodiless int64
		check(t, v.db.sql.QueryRow("SELECT count(*) FROM records WHERE body IS NULL").Scan(&bodiless))
		if got := must(v.db.Unlock(v.key)).Retention().Dropped; got != want || bodiless != want {
			t.Fatalf("%d days: dropped up to %d, and %d have no body; want %d", days, got, bodiless, want)
		}
		return err
	}
	keeping := func(days int64) int64 { return first + count - 24*days - 1 }
	check(t, errors.Join(drop(0, 0), drop(100, 0), drop(3, keeping(3)), drop(30, keeping(3))))
	must(v.Verify())
	if old, next := must(v.Record(keeping(3))), must(v.Record(keeping(3)+1)); !old.Dropped || old.Outcome != OK || next.Dropped || string(next.Arguments) != "{}" {
		t.Errorf("the last dropped is %+v, and the next %+v", old, next)
	}

	must(v.db.sql.Exec("UPDATE records SET body = ? WHERE seq = ?", firstBody, first))
	if _, err := v.Verify(); !errors.Is(err, ErrTampered) {
		t.Errorf("with a dropped body put back, verifying gives %v", err)
	}
	must(v.db.sql.Exec("UPDATE records SET body = NULL WHERE seq = ?", first))

	// A record that is made to look old is not dropped, and nor is any after it.
	must(v.db.sql.Exec("UPDATE records SET time = time - 1e12 WHERE seq = ?", keeping(2)+1))
	if err := drop(2, keeping(2)); !errors.Is(err, ErrTampered) {
		t.Errorf("dropping gives %v", err)
	}
	must(v.db.sql.Exec("UPDATE records SET time = time + 1e12, body = NULL WHERE seq = ?", keeping(2)+1))
	check(t, v.Commit(nil, v.Retain(1)))
	if err := v.DropBodies(now); !errors.Is(err, ErrTampered) || v.Retention().Dropped != keeping(2) {
		t.Errorf("a body that was removed is vouched for: %v", err)
	}
	if _, err := v.Verify(); !errors.Is(err, ErrTampered) || must(v.Record(keeping(2)+1)).Outcome != Damaged {
		t.Errorf("verifying gives %v", err)
	}
}
