package trust

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/grant"
	"wicket/store"
	"wicket/tests/harness"
)

const (
	grantedCalls     = 1_000_000
	passphraseChange = "a change of passphrase"
)

// A crashLoad is a home under mixed load, and all that its callers and its owner have been told.
type crashLoad struct {
	*harness.Wicket
	t      *testing.T
	seen   *census
	server *harness.Server
	token  string

	passphrase string
	proposed   string        // a new one, whose change may or may not have been made
	changed    bool          // that change was acknowledged
	unlocking  time.Duration // how long one run of Argon2 lately took

	// What the checks have found so far.
	checked                                 int64 // the last record
	outcomes                                map[string]store.Outcome
	unknown, recordedWrites, unacknowledged int

	mu      sync.Mutex
	calls   map[string]callFate // by the text in their arguments
	entries [3]struct{ stored, sent string }
	writes  int
	serial  atomic.Int64
}

type callFate struct{ answered, approved bool }

func newCrashLoad(t *testing.T, w *harness.Wicket, seen *census) *crashLoad {
	l := &crashLoad{Wicket: w, t: t, seen: seen, passphrase: harness.Passphrase, calls: map[string]callFate{}}
	w.Serve()
	w.Unlock()
	if err := l.withPassphrase("pin.set", host.NewPIN{PIN: harness.PIN}); err != nil {
		t.Fatal(err)
	}
	l.server = w.Route("s", harness.Tools(
		harness.Tool{Name: "read", Meta: harness.Read}, harness.Tool{Name: "granted", Meta: harness.Action}, harness.Tool{Name: "confirmed", Meta: harness.Action},
	), func(s *harness.Server) { s.Shared = true })
	l.token = w.AddClient("editor")
	w.Do("grant.add", host.NewGrant{Server: "s", Granting: host.Granting{Client: "editor", Tools: []string{"granted"}, Terms: grant.Terms{Count: grantedCalls}}}, nil)
	return l
}

func (l *crashLoad) withPassphrase(operation string, input any) error {
	return l.API.CallWith(l.t.Context(), host.Proof{Factor: confirm.Passphrase, Secret: l.passphrase}, operation, input, nil)
}

func (l *crashLoad) note(id string, change func(*callFate)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fate := l.calls[id]
	change(&fate)
	l.calls[id] = fate
}

// runAndKill fails the test for whatever goes wrong before the kill.
func (l *crashLoad) runAndKill(random *rand.Rand, changePassphrase bool) {
	var killed atomic.Bool
	var workers sync.WaitGroup
	report := func(err error) {
		if err != nil && !killed.Load() {
			l.t.Error(err)
		}
	}
	var pause atomic.Int64 // a change of passphrase takes long, so the load thins out for it
	repeat := func(step func() error) {
		workers.Go(func() {
			for err := error(nil); err == nil && !killed.Load(); time.Sleep(time.Duration(pause.Load())) {
				err = step()
				report(err)
			}
		})
	}
	for i, tool := range []string{"read", "read", "granted", "confirmed"} {
		client, err := openLight(l.URL, l.token)
		if report(err); i == 0 {
			report(l.call(client, tool)) // which starts the server
		}
		repeat(func() error { return l.call(client, tool) })
	}
	repeat(l.approve)
	repeat(l.write)
	life := time.Duration(random.Float64() * float64(60*time.Millisecond))
	if share := random.Float64(); changePassphrase {
		l.proposed = fmt.Sprint("another passphrase, number ", l.serial.Add(1))
		done := make(chan struct{})
		workers.Go(func() {
			defer close(done)
			err := l.withPassphrase("passphrase.set", host.NewPassphrase{Passphrase: l.proposed})
			l.changed = err == nil
			report(err)
		})
		pause.Store(int64(20 * time.Millisecond))
		select {
		case <-time.After(l.seen.aim(passphraseChange, 2.5, l.unlocking, share)): // it takes two runs of Argon2
		case <-done:
		}
		life = 0
	}
	time.Sleep(life)
	killed.Store(true)
	l.Host.Kill()
	workers.Wait()
	l.seen.add("kills under load", 1)
}

func (l *crashLoad) call(client *lightClient, tool string) error {
	id := fmt.Sprint(tool, "-", l.serial.Add(1))
	err := client.call("s__"+tool, id, id)
	l.note(id, func(fate *callFate) { fate.answered = err == nil })
	return err
}

func (l *crashLoad) approve() error {
	var held []host.Confirmation
	if err := l.Try("confirmation.list", nil, &held); err != nil || len(held) == 0 || held[0].State != confirm.Open {
		time.Sleep(time.Millisecond)
		return err
	}
	l.note(callID.FindString(string(held[0].Arguments)), func(fate *callFate) { fate.approved = true })
	return l.Try("confirmation.approve", host.Identified{ID: held[0].ID}, nil)
}

func (l *crashLoad) write() error {
	i := l.writes % len(l.entries)
	entry := &l.entries[i]
	entry.sent = fmt.Sprint("value ", l.serial.Add(1))
	err := l.Try("entry.set", host.EntryValue{Name: fmt.Sprint("entry", i), Value: entry.sent}, nil)
	if err == nil {
		entry.stored = entry.sent
		l.writes++
	}
	return err
}

// restart starts a host, and requires that exactly one of the passphrases unlocks it.
func (l *crashLoad) restart() {
	l.server.AwaitProcesses(0) // so that it has read all that it was sent
	l.Serve()
	l.API.URL, l.API.Transport = l.URL, &http.Transport{}
	opens := func(passphrase string) bool {
		var opened api.Opened
		started := time.Now()
		if err := l.Try("unlock", api.Credentials{Passphrase: passphrase}, &opened); err != nil {
			harness.WantIn(l.t, err.Error(), "wrong passphrase")
			return false
		}
		l.API.Token, l.unlocking = opened.Token, time.Since(started)
		return true
	}
	old, fresh := opens(l.passphrase), l.proposed != "" && opens(l.proposed)
	if old == fresh || l.changed && old {
		l.t.Fatalf("the old passphrase opens: %v; the new one: %v; its change was acknowledged: %v", old, fresh, l.changed)
	}
	if fresh {
		l.passphrase = l.proposed
	}
	if l.proposed != "" {
		l.seen.add(killsOf(passphraseChange, fresh), 1)
	}
	l.proposed, l.changed = "", false
}
