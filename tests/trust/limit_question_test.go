package trust

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wicket/host/catalog"
	"wicket/host/entries"
	"wicket/host/gate"
	"wicket/host/home"
	"wicket/host/upstream"
	"wicket/store"
	"wicket/tests/harness"
)

// The allowance is counted in seconds, so this test holds a gate itself, on a fake clock.
func TestAServersQuestionsCannotFillTheLog(t *testing.T) {
	t.Parallel()
	w := harness.Prepared(t)
	synctest.Test(t, func(t *testing.T) {
		db := must(store.Open(home.Home(w.Home).Database()))
		defer db.Close()
		vault := must(db.Unlock(must(must(db.Slot(store.Passphrase)).Open(harness.Passphrase))))
		g := gate.New(gate.Parts{Vault: vault, Entries: must(entries.Load(vault)), Catalog: must(catalog.Load(vault)), Recorded: func() {}})
		began := time.Now()
		ask := func(server, params string) {
			sending, ended := g.Asked(t.Context(), server, "editor", upstream.Question{Method: "roots/list", Params: []byte(params)})
			succeed(t, errors.Join(sending(), ended(nil)))
		}
		kept := func(server string) (records, bytes int) {
			succeed(t, vault.EachRecord(store.Filter{Server: server}, func(r store.Record) error {
				records, bytes = records+1, bytes+len(r.Arguments)
				return nil
			}))
			return records, bytes
		}

		for range 110 {
			ask("eager", `{"a":"`+strings.Repeat(" ", 50<<10)+`"}`)
		}
		ask("calm", "{}")
		if records, bytes := kept("eager"); time.Since(began) != 10*time.Second || records != 110 || bytes > 4<<20+10<<10 {
			t.Errorf("in %v it had %d records, with %d bytes", time.Since(began), records, bytes)
		}

		left, leave := context.WithCancel(t.Context())
		time.AfterFunc(time.Millisecond, leave)
		if sending, _ := g.Asked(left, "eager", "editor", upstream.Question{Method: "roots/list"}); sending() == nil {
			t.Error("a question waited on after its call had ended")
		}

		var asking sync.WaitGroup
		for range 150 {
			asking.Go(func() {
				_, ended := g.Asked(t.Context(), "refused", "editor", upstream.Question{Method: "sampling/createMessage"})
				if err := ended(errors.New("sampling is off")); err != nil {
					t.Error(err)
				}
			})
		}
		asking.Wait()
		own := &store.Record{Caller: "editor", Outcome: store.Refused, Arguments: []byte("{}")}
		succeed(t, g.WriteRefusal(own))
		if records, _ := kept("refused"); records != 101 || own.Arguments == nil {
			t.Errorf("the refusals have %d records, and the caller's own is %+v", records, own)
		}
	})
}
