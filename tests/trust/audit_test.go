package trust

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/go-json-experiment/json"

	"wicket/host"
	"wicket/host/home"
	"wicket/store"
	"wicket/tests/harness"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("it worked, and should have failed with %q", phrases)
	}
	harness.WantIn(t, err.Error(), phrases...)
}

// foundIn2000 gives a home a vault and some records that are dated 2000-01-01, which no program could be made to do.
func foundIn2000(t *testing.T, w *harness.Wicket, records ...store.Record) {
	succeed(t, os.Mkdir(w.Home, 0o700))
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(home.Home(w.Home).Database())
		succeed(t, err)
		defer db.Close()
		key, _, err := db.Create(harness.Passphrase, store.Record{Caller: "owner", Tool: "init", Outcome: store.Changed})
		succeed(t, err)
		vault, err := db.Unlock(key)
		succeed(t, err)
		for _, r := range records {
			succeed(t, vault.Append(&r, false))
		}
	})
}

func TestTheLogIsFilteredFollowedExportedAndThinned(t *testing.T) {
	t.Parallel()
	cells := [][2]string{ // a text, and its cell
		{"=1+1", "'=1+1"}, {"-2", "'-2"}, {" @SUM(A1)", "' @SUM(A1)"}, {"\t+1", "'\t'+1"}, {"＝1", "'＝1"}, {"007", "'007"}, {"TRUE", "'TRUE"},
		{"a;=1", "a;'=1"}, {"a\n=1", "a\n'=1"}, {`a",=1`, `a",=1`}, {"\x1b[2J", "'⟨U+001B⟩[2J"}, {"é", "é"},
	}
	var old []store.Record
	for _, cell := range cells {
		old = append(old, store.Record{Caller: "odd", Tool: cell[0], Detail: cell[0], Outcome: store.OK})
	}
	long := `{"text":"` + strings.Repeat("é", 10_000) + `"}`
	for range 4 { // which take several pieces
		old = append(old, store.Record{Tool: "long", Arguments: []byte(long), Outcome: store.OK})
	}
	w := harness.New(t)
	foundIn2000(t, w, old...)
	w.Serve()
	w.Unlock()
	w.CLI("audit", "export", "--format=csv", "--caller=odd", "--output=odd.csv")
	text, err := os.ReadFile(filepath.Join(w.Dir, "odd.csv"))
	succeed(t, err)
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(text), "\uFEFF"))).ReadAll()
	if succeed(t, err); len(rows) != len(cells)+1 {
		t.Fatalf("the export has %d rows", len(rows))
	}
	for i, cell := range cells {
		if row := rows[len(cells)-i]; row[4] != cell[1] || row[12] != cell[1] {
			t.Errorf("%q is exported as %q", cell[0], row)
		}
	}
	wantError(t, w.Try("record.save", map[string]string{"path": "~/odd.csv"}, nil), "already exists")

	lines := w.CLI("audit", "export", "--since=1999-12-30", "--until=7d").Stdout
	if strings.Count(lines, "\n") != len(old)+1 || strings.Count(lines, long) != 4 {
		t.Errorf("the export has %d lines, and %d long arguments", strings.Count(lines, "\n"), strings.Count(lines, long))
	}
	w.Command("audit", "list", "--since=soon").Run().WantFailure("--since", "7d")

	tail := w.Command("audit", "tail", "--json", "--limit=1", "--tool=audit export").AsOwner().Start()
	harness.Await(t, "the earlier record", func() bool { return strings.Contains(tail.Stdout(), "\n") })
	w.CLI("audit", "retention", "--days=30")
	w.CLI("audit", "export", "--output=all.jsonl")
	harness.Await(t, "the new record", func() bool { return strings.Count(tail.Stdout(), "\n") > 1 })
	verified := harness.Ask[host.Verified](w.Owner, "record.verify", nil)
	if verified.Dropped != int64(len(old)+1) {
		t.Errorf("verifying gives %+v", verified)
	}
	for _, input := range []map[string]int{{}, {"days": -1}, {"days": 1e6}} {
		wantError(t, w.Try("retention.set", input, nil), "from 1 to")
	}
	w.Lock()
	var seqs []int64
	for line := range strings.Lines(tail.Wait().WantFailure("locked").Stdout) {
		var r store.Record
		succeed(t, json.Unmarshal([]byte(line), &r))
		seqs = append(seqs, r.Seq)
	}
	if want := []int{len(old) + 2, len(old) + 4}; fmt.Sprint(seqs) != fmt.Sprint(want) {
		t.Errorf("the tail gave the records %v, want %v", seqs, want)
	}

	text, err = os.ReadFile(filepath.Join(w.Dir, "all.jsonl"))
	succeed(t, err)
	harness.WantIn(t, string(text), `"tool":"long"`, `"dropped":true`, "Drop the details of old records")
	harness.WantNotIn(t, string(text), "éé")
}
