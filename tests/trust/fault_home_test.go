package trust

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"slices"
	"testing"

	"wicket/host/home"
	"wicket/tests/harness"
)

var (
	readTool = harness.Tool{Name: "read", Meta: harness.Read}
	actTool  = harness.Tool{Name: "act", Meta: harness.Action}
)

func wantFile(t *testing.T, path string, want []byte) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s was changed: %v", path, err)
	}
}

func TestADamagedOrNewerDatabaseIsNamedAndLeftAsItIs(t *testing.T) {
	t.Parallel()
	w := harness.Prepared(t)
	path := home.Home(w.Home).Database()
	whole, err := os.ReadFile(path)
	db, err2 := sql.Open("sqlite", path)
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	var slots int
	err = db.QueryRow("SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'slots'").Scan(&slots)
	_, err2 = db.Exec("INSERT INTO format (version_id, is_applied) VALUES (999, 1)")
	if err := errors.Join(err, err2, db.Close()); err != nil {
		t.Fatal(err)
	}
	newer, _ := os.ReadFile(path)
	scribbled := func(at int) []byte {
		return slices.Concat(whole[:at], bytes.Repeat([]byte("junk"), 32), whole[at+128:])
	}
	const restore = "restore the home from a backup"
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"its header":  {scribbled(0), restore},
		"its schema":  {scribbled(100), restore},
		"its slots":   {scribbled(slots), restore},
		"cut in half": {whole[:len(whole)/2], restore},
		"newer":       {newer, "upgrade Wicket"},
	} {
		t.Log(name)
		w.File("home/wicket.db", string(c.file))
		w.Command("serve", "--listen", "127.0.0.1:0").AsOwner().Run().WantFailure(c.want)
		w.Command("init").AsOwner().Run().WantFailure()
		wantFile(t, path, c.file)
	}
}

func TestOfHostsThatStartAtOnceOneGetsTheHome(t *testing.T) {
	t.Parallel()
	w := harness.Prepared(t)
	var hosts []*harness.Process
	for range 4 {
		hosts = append(hosts, w.Command("serve", "--listen", "127.0.0.1:0").Start())
	}
	harness.Await(t, "all but one to give up", func() bool {
		return len(slices.DeleteFunc(slices.Clone(hosts), (*harness.Process).Exited)) <= 1
	})
	w.Unlock().Do("record.verify", nil, nil)
	for _, p := range hosts {
		if p.Exited() {
			p.Wait().WantFailure("already served at " + w.URL)
		}
	}
}
