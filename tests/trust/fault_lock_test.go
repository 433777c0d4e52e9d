package trust

import (
	"strings"
	"testing"

	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/host/gate"
	"wicket/host/home"
	"wicket/host/upstream"
	"wicket/store"
	"wicket/tests/harness"
)

func wantCounted(t *testing.T, records []store.Record, code string, want int64) {
	t.Helper()
	for _, r := range records {
		if r.Code == code {
			want -= r.Count
		}
	}
	if want != 0 {
		t.Errorf("the records of %s are %d short", code, want)
	}
}

func TestCallsThatALockedHostTurnsAwayAreRecordedThoughItExits(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	token := w.AddClient("editor")
	w.Lock()
	w.Undialled(token).Call("s__read", `{}`).WantError("initialize first")
	w.Host.Kill()

	w.Serve()
	w.Dial(token).Go("s__read", `{}`).AwaitProgress("unlock")
	w.Stop()

	w.Serve()
	wantCounted(t, w.Unlock().Records(), gate.CodeLocked, 2)
	w.Lock()
	wantCounted(t, w.Unlock().Records(), gate.CodeLocked, 2)
}

// No request can be timed to fall between a host's look at its gate and that gate's closing, so this test holds a gate itself.
func TestACallThatFindsTheGateClosingIsRecorded(t *testing.T) {
	t.Parallel()
	w := harness.Prepared(t)
	db := must(store.Open(home.Home(w.Home).Database()))
	defer db.Close()
	key := must(must(db.Slot(store.Passphrase)).Open(harness.Passphrase))
	vault := must(db.Unlock(key))
	g := gate.New(gate.Parts{
		Vault: vault, Entries: must(entries.Load(vault)), Desk: confirm.NewDesk(func() {}),
		Servers: upstream.NewSupervisor(upstream.Options{}), Recorded: func() {},
	})
	g.Close()
	harness.WantIn(t, string(g.Call(t.Context(), gate.Call{Method: "tools/call"}).Result), gate.CodeLocked)
	vault.Close()
	if _, refusal := g.Run(t.Context(), gate.Run{}); refusal.Code != gate.CodeLocked {
		t.Error(refusal)
	}
	if err := g.WriteRefusal(&store.Record{Outcome: store.Refused}); !store.Closed(err) { // as for a form or a task
		t.Error(err)
	}

	vault = must(db.Unlock(key))
	if err := vault.RecordTally(gate.TurnedAway()); err != nil {
		t.Fatal(err)
	}
	wantCounted(t, must(vault.Records(store.Filter{Limit: 10})), gate.CodeLocked, 3)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAServersQuestionIsRecordedBeforeItsClientHearsOfIt(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Route("s", harness.Tools(askTool))
	client := w.Undialled(w.AddClient("editor"))
	client.Request("initialize", strings.Replace(harness.Hello, "{}", `{"elicitation":{}}`, 1)).WantOK()
	client.Go("s__ask", `{}`)
	harness.Await(t, "the question", func() bool { return client.Notified("elicitation/create") == 1 })
	w.Host.Kill()

	w.Serve()
	if records := w.Unlock().Records(); len(records) != 1 || records[0].Tool != "elicitation/create" || records[0].Outcome != store.Unknown {
		t.Errorf("the records are %+v", records)
	}
}

var askTool = harness.Tool{
	Name: "ask", Meta: harness.Read, Blocks: true,
	Stdout: `{"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":{"message":"Which?","requestedSchema":{"type":"object"}}}`,
}
