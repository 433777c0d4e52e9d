package vault

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"wicket/host"
	"wicket/host/home"
	"wicket/host/lsfa"
	"wicket/tests/harness"
)

const request = `{"request_id":"once","operation":"store_secret","purpose":"A key","expires_in_seconds":600,"validation":{"preflight":"name_is_free"},
	"fields":[{"name":"name","type":"text","sensitivity":"public","required":true},{"name":"value","type":"secret","sensitivity":"secret","required":true}]}`

func post(t *testing.T, w *harness.Wicket, token string) *http.Response {
	r, err := http.NewRequestWithContext(t.Context(), http.MethodPost, w.URL+"/lsfa", strings.NewReader(request))
	must(t, err)
	r.Header.Set("Authorization", "Bearer "+token)
	response, err := new(http.Transport).RoundTrip(r)
	must(t, err)
	return response
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestABackupOfARunningHostRestoresWhole(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.SetSecret("key", secret)
	w.Route("notes", harness.Tools(harness.Tool{Name: "look", Meta: harness.Read, Result: harness.Text("${KEY}")}),
		func(s *harness.Server) { s.Secrets = map[string]string{"KEY": "key"} })
	token := w.AddClient("editor")
	w.Dial(token).Call("notes__look", `{}`).WantOK()
	post(t, w, token).Body.Close()
	want(t, len(harness.Ask[[]lsfa.Form](w.Owner, "form.list", nil)), 1)

	file := w.File("backup", "precious")
	wantError(t, w.Try("backup", host.Backup{Path: file}, nil), "already exists")
	wantError(t, w.Try("backup", host.Backup{Path: home.Home(w.Home).Database(), Replace: true}, nil), "own folder")
	wantError(t, w.Try("backup", host.Backup{Path: w.Dir, Replace: true}, nil), "not a plain file")
	want(t, string(read(t, file)), "precious")
	w.CLI("backup", "backup", "--replace")
	harness.WantNotIn(t, string(read(t, file)), secret, "SQLite", "editor", "notes")
	if info, _ := os.Stat(file); runtime.GOOS != "windows" {
		want(t, info.Mode(), 0o600)
	}
	w.Command("restore", file).AsOwner().Run().WantFailure(file, "another Wicket")

	next := harness.New(t)
	next.CLI("restore", file)
	next.Serve()
	next.Unlock()
	want(t, reveal(next, "key"), secret)
	want(t, entry(t, next, "key").Uses[0].User, "notes")
	want(t, next.Records()[0].Seq, w.Records()[0].Seq)
	next.Do("record.verify", nil, nil)
	want(t, next.Dial(token).Call("notes__look", `{}`).Text(), "[wicket:key]")
	again := post(t, next, token)
	defer again.Body.Close()
	var result lsfa.Result
	must(t, json.UnmarshalRead(again.Body, &result))
	want(t, result.Code, "request_id_reused")
}

func TestOnlyASoundBackupIsRestoredAndNothingIsOverwritten(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	recoveryKey := w.Init()
	w.CLI("backup", "backup")
	file := filepath.Join(w.Dir, "backup")
	sound, database := read(t, file), read(t, home.Home(w.Home).Database())
	w.Command("restore", file).AsOwner().Run().WantFailure("already has a vault")
	want(t, bytes.Equal(read(t, home.Home(w.Home).Database()), database), true)

	flipped := func(at int) []byte {
		data := slices.Clone(sound)
		data[at] ^= 1
		return data
	}
	next := harness.New(t)
	for name, c := range map[string]struct {
		data   []byte
		phrase string
	}{
		"empty":    {nil, "not a Wicket backup"},
		"database": {database, "not a Wicket backup"},
		"header":   {flipped(bytes.Index(sound, []byte("\n-> wicket-key")) - 40), "damaged"},
		"middle":   {flipped(len(sound) / 2), "damaged"},
		"cut":      {sound[:len(sound)-1], "cut short"},
		"longer":   {append(slices.Clone(sound), 0), "damaged"},
	} {
		next.Command("restore", next.File(name, string(c.data))).AsOwner().Run().WantFailure(name, c.phrase)
	}
	next.Command("restore", file, "--passphrase-file", next.File("wrong", "not the passphrase")).Run().WantFailure("not the passphrase that it was made with")
	if left, _ := os.ReadDir(next.Home); len(left) != 1 || left[0].Name() != "lock" {
		t.Errorf("the home holds %v", left)
	}

	next.Command("restore", file, "--recovery-key").Input(recoveryKey).Run().WantOK()
	harness.WantIn(t, next.CLI("audit", "list", "--json").Stdout, `"restore"`, `"init"`)
}
