package store

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// busy returns a vault with three full blocks and more, and its lines, newest first. Its first five
// are dated today and the rest in 2000, as by a clock that was set back. Some actions end blocks later, and some never.
func busy(t *testing.T) (v *Vault, lines []Record) {
	v = unlock(t)
	lines = must(v.Records(Filter{Limit: 5}))
	random := rand.New(rand.NewPCG(1, 2))
	synctest.Test(t, func(t *testing.T) {
		var open []Record
		for i := range 3*blockSize + 40 {
			time.Sleep(time.Second)
			r := Record{Caller: "c" + strconv.Itoa(i%3), Server: "s" + strconv.Itoa(i/200), Tool: "t" + strconv.Itoa(i%2), Outcome: OK}
			switch draw := random.IntN(20); {
			case draw == 0:
				r.Outcome, r.Count = Refused, 300
			case draw < 4:
				r.Outcome = Unknown
			case draw < 6 && len(open) > 0:
				at := random.IntN(len(open))
				r, open = open[at], slices.Delete(open, at, at+1)
				r.Intent, r.Outcome = r.Seq, Error
				lines = slices.DeleteFunc(lines, func(line Record) bool { return line.Seq == r.Intent })
			}
			check(t, v.Append(&r, false))
			if lines = slices.Insert(lines, 0, r); r.Outcome == Unknown {
				open = append(open, r)
			}
			if i == blockSize+9 { // part-way through a block
				v = must(v.db.Unlock(v.key))
			}
		}
	})
	return v, lines
}

func selects(f Filter, r Record) bool {
	return r.Caller == cmp.Or(f.Caller, r.Caller) && r.Server == cmp.Or(f.Server, r.Server) && r.Tool == cmp.Or(f.Tool, r.Tool) &&
		r.Outcome == cmp.Or(f.Outcome, r.Outcome) && (f.Before == 0 || r.Seq < f.Before) && r.Seq > f.After &&
		!r.Time.Before(f.Since) && (f.Until.IsZero() || r.Time.Before(f.Until))
}

func second(n int) time.Time { return time.Date(2000, 1, 1, 0, 0, n, 0, time.UTC) }

func wantFound(t *testing.T, v *Vault, lines []Record, f Filter) {
	t.Helper()
	var got, want []int64
	for _, r := range lines {
		if len(want) < f.Limit && selects(f, r) {
			want = append(want, r.Seq)
		}
	}
	for _, r := range must(v.Records(f)) {
		got = append(got, r.Seq)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%+v: got %v, want %v", f, got, want)
	}
}

func TestListsAndCountsAreWhatReadingEveryRecordGives(t *testing.T) {
	v, lines := busy(t)
	edges := []time.Time{second(10), second(100), second(100), second(600), second(9000), time.Now().Add(time.Hour)}
	for _, f := range []Filter{
		{}, {Caller: "c1"}, {Server: "s1", Tool: "t0"}, {Outcome: Unknown}, {Outcome: Unknown, Before: 300}, {Caller: "c1", Outcome: Refused},
		{Caller: "c0", Before: blockSize}, {Caller: "c0", Before: blockSize + 1}, {Server: "s3", Before: 610}, {Caller: "nobody"},
		{Tool: "t1", After: 2*blockSize - 2}, {After: 3*blockSize - 1}, {Since: second(250), Until: second(260)}, {Since: second(800)},
	} {
		for _, f.Limit = range []int{7, MaxRecords} {
			wantFound(t, v, lines, f)
		}
		for i, got := range must(v.Count(f, edges)) {
			want := map[Outcome]int64{}
			for _, r := range lines {
				if selects(f, r) && selects(Filter{Since: edges[i], Until: edges[i+1]}, r) && r.Outcome != Changed {
					want[r.Outcome] += r.Count
				}
			}
			if !maps.Equal(got, want) {
				t.Errorf("%+v, span %d: got %v, want %v", f, i, got, want)
			}
		}
	}
	_, err := v.Verify()
	check(t, err)
}

func TestEditedMarksHideNothingAndAreReported(t *testing.T) {
	v, lines := busy(t)
	must(v.db.sql.Exec("CREATE TABLE whole AS SELECT * FROM marks"))
	for _, edit := range []string{
		"DELETE FROM marks WHERE block = 1",
		"UPDATE marks SET sealed = substr(sealed, 1, 99) WHERE block = 1",
		"UPDATE marks SET sealed = (SELECT sealed FROM marks WHERE block = 2) WHERE block = 1",
	} {
		must(v.db.sql.Exec("REPLACE INTO marks SELECT * FROM whole; " + edit))
		wantFound(t, v, lines, Filter{Limit: MaxRecords, Server: "s1", Caller: "c1"})
		if _, err := v.Verify(); !errors.Is(err, ErrTampered) || !strings.Contains(err.Error(), "marks of records 256 to 511") {
			t.Errorf("%s: verifying gives %v", edit, err)
		}
	}
}

func TestARecordThatWasRenamedOrDeletedIsStillListed(t *testing.T) {
	v, lines := busy(t)
	seq := lines[400].Seq
	for _, edit := range []string{"UPDATE records SET caller = 'other' WHERE seq = ?", "DELETE FROM records WHERE seq = ?"} {
		must(v.db.sql.Exec(edit, seq))
		if got := must(v.Records(Filter{Caller: lines[400].Caller, Before: seq + 1}))[0]; got.Seq != seq || got.Outcome != Damaged {
			t.Errorf("%s: got %+v", edit, got)
		}
	}
}
