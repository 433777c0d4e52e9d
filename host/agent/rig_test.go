package agent

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wicket/host/catalog"
	"wicket/host/entries"
	"wicket/host/gate"
	"wicket/host/wire"
	"wicket/store"
)

// blank is a database that is made once and copied, since that costs two runs of Argon2.
var blank struct {
	key  store.Key
	file []byte
}

// A rig is a fleet on a real vault and a fake clock, with an agent named worker and a model that needs no network.
type rig struct {
	*Fleet
	t    *testing.T
	db   *store.DB
	lock func()

	script  sync.Mutex
	answers []string      // the Director's next ones, where "" is a failure; after them, a task for the worker
	takes   time.Duration // for the worker to answer
	asked   []time.Time   // when the Director's model was
	prompts []string
}

func got[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// onFakeClock runs a test from a time in RFC 3339.
func onFakeClock(t *testing.T, from string, test func(*testing.T, *rig)) {
	visit(t, filepath.Join(t.TempDir(), "wicket.db"), from, 0, test)
}

// visit is onFakeClock for a database that an earlier visit may have left, at any time.
func visit(t *testing.T, path, from string, takes time.Duration, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(got(time.Parse(time.RFC3339, from))))
		r := &rig{t: t, takes: takes}
		if blank.file == nil {
			path := filepath.Join(t.TempDir(), "blank.db")
			db, err := store.Open(path)
			r.check(err)
			blank.key, _, err = db.Create("correct horse battery", store.Record{})
			r.check(cmp.Or(err, db.Close()))
			blank.file = got(os.ReadFile(path))
		}
		if _, err := os.Stat(path); err != nil {
			r.check(os.WriteFile(path, blank.file, 0o600))
		}
		r.db = got(store.Open(path))
		defer r.db.Close()
		r.unlock()
		defer func() { r.lock() }()
		worker := got(Definition{Name: "worker", Prompt: "Work.", MaxTime: longest, MaxWait: longest}.Complete())
		r.commit(r.Agents.Put(worker.Name, worker), r.Gate.Catalog.Clients.Put(worker.Name, catalog.Client{Name: worker.Name, TokenHash: "worker"}))
		test(t, r)
	})
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) unlock() {
	vault := got(r.db.Unlock(blank.key))
	life, end := context.WithCancel(context.Background())
	r.Fleet = got(LoadFleet(life, vault, FleetOptions{
		Gate:    gate.New(gate.Parts{Vault: vault, Entries: got(entries.Load(vault)), Catalog: got(catalog.Load(vault)), Recorded: func() {}}),
		Changed: func() {}, Notify: func(string, string) {},
		Reach: func(string) (*Endpoint, error) {
			return Reach(Model{URL: "http://model.invalid", Context: 16384, Patience: 1e6}, "", r), nil
		},
	}))
	r.lock = func() {
		end()
		r.Wait()
		r.check(vault.Commit(nil, vault.Clock.Save()...))
		vault.Close()
	}
	r.Resume()
}

func (r *rig) commit(changes ...store.Change) {
	r.check(r.vault.Commit(nil, changes...))
	r.Gate.Catalog.Refresh()
	r.Refresh()
}

func (r *rig) plan(s Schedule) {
	s.Name, s.Prompt, s.Agents = "plan", "It is {{weekday}} {{date}} {{time}}.", []string{"worker"}
	r.commit(r.Plan(got(s.Complete()))...)
}

func (r *rig) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (r *rig) RoundTrip(request *http.Request) (*http.Response, error) {
	body, text := string(got(io.ReadAll(request.Body))), "Done."
	r.script.Lock()
	takes := r.takes
	if strings.Contains(body, "You direct agents") {
		r.asked, r.prompts, takes, text = append(r.asked, time.Now()), append(r.prompts, body), 0, `{"task":"Work.","agents":["worker"]}`
		if len(r.answers) > 0 {
			text, r.answers = r.answers[0], r.answers[1:]
		}
	}
	r.script.Unlock()
	select {
	case <-time.After(takes):
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
	if text == "" {
		return &http.Response{StatusCode: http.StatusServiceUnavailable, Body: http.NoBody}, nil
	}
	events := `data: {"choices":[{"delta":{"content":` + string(wire.Quote(text)) + `},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(events))}, nil
}

// wantAsked requires that the Director's model was asked at these times, in UTC.
func (r *rig) wantAsked(layout, want string) {
	r.t.Helper()
	var times []string
	for _, at := range r.asked {
		times = append(times, at.UTC().Format(layout))
	}
	if got := strings.Join(times, ", "); got != want {
		r.t.Errorf("the model was asked at %s, want %s", got, want)
	}
}

// wantCycles requires these endings of cycles, oldest first, and so many records of skipped ones.
func (r *rig) wantCycles(want string, skips int) {
	r.t.Helper()
	var endings []string
	for _, s := range got(r.summaries.All()) {
		if s.Agent == DirectorName {
			endings = append(endings, strings.TrimSpace(fmt.Sprint(s.Status, " ", s.Code)))
		}
	}
	skipped := len(got(r.vault.Records(store.Filter{Limit: 100, Outcome: store.Refused})))
	if all := strings.Join(endings, ", "); all != want || skipped != skips {
		r.t.Errorf("the cycles ended as %q with %d skips, want %q with %d", all, skipped, want, skips)
	}
}
