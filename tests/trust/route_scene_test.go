package trust

import (
	"slices"
	"testing"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/store"
	"wicket/tests/harness"
)

const guardedSecret = "the-bank-password"

// A guardedScene has something to confirm, to reveal and to change.
type guardedScene struct {
	*harness.Wicket
	server *harness.Server
	token  string
	client *harness.HTTPClient
	held   host.Confirmation
}

func newGuardedScene(t *testing.T) guardedScene {
	s := guardedScene{Wicket: harness.Start(t)}
	s.SetSecret("bank", guardedSecret)
	s.server = s.Route("s", harness.Script{
		Tools: []harness.Tool{
			{Name: "send", Meta: harness.Action},
			{Name: "show", Meta: `{"mcpletType":"read","visibility":["model","app"],"ui":{"resourceUri":"ui://show"}}`},
		},
		Views: map[string]harness.View{"ui://show": {HTML: "<p>Shown"}},
	})
	s.token = s.AddClient("editor")
	s.client = s.Dial(s.token)
	s.client.Go("s__send", `{}`)
	s.held = s.Held()
	return s
}

// watch returns a check that nothing has since been confirmed, run or changed. A review and a reveal are recorded as changes too.
func (s guardedScene) watch(t *testing.T) func() {
	latest := func() store.Record {
		return harness.Ask[[]store.Record](s.Owner, "record.list", store.Filter{Outcome: store.Changed, Limit: 1})[0]
	}
	before, calls := latest(), len(s.server.Calls())
	return func() {
		t.Helper()
		if after := latest(); after.Seq != before.Seq {
			t.Errorf("something was changed: %+v", after)
		}
		if !slices.ContainsFunc(s.Confirmations(), func(c host.Confirmation) bool { return c.ID == s.held.ID && c.State == confirm.Open }) {
			t.Error("the held call is no longer open")
		}
		s.server.WantCalls(calls)
	}
}
