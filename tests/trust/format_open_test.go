package trust

import (
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"wicket/app/serve"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/home"
	"wicket/store"
	"wicket/tests/harness"
)

// holdings opens a home, and returns what its owner is shown, less what depends on the day or the machine.
// Opening decodes every item, and fails on a member that this build does not know.
func holdings(t *testing.T, w *harness.Wicket) []byte {
	server, err := serve.Open(home.Home(w.Home), "test", io.Discard)
	succeed(t, err)
	defer server.Close()
	succeed(t, server.Host.UnlockWith(harness.Passphrase))
	session, err := server.Host.Session()
	succeed(t, err)
	o, done := session.Request(t.Context(), host.Proof{Factor: confirm.PIN, Secret: harness.PIN})
	defer done()
	got := func(value any, err error) any {
		t.Helper()
		succeed(t, err)
		return value
	}
	all := map[string]any{
		"entries": o.Entries(), "pools": o.Pools(), "clients": o.Clients(), "factors": o.Factors(), "settings": o.Settings(),
		"models": o.Models(), "chat settings": o.ChatSettings(), "keychain": o.Keychain(), "retention": o.Retention(),
	}
	for _, tool := range o.Tools() {
		all["tool "+tool.Alias] = tool.Policy
	}
	chats, err := o.ListChats(host.Query{})
	succeed(t, err)
	for _, chat := range chats {
		all["chat "+chat.Title] = got(o.ShowChat(host.ChatPlace{ID: chat.ID}))
	}
	runs, err := o.ListRuns(host.Limit{})
	succeed(t, err)
	for _, run := range runs {
		all["run "+run.ID] = got(o.ShowRun(host.Identified{ID: run.ID}))
	}
	for _, outcome := range store.Outcomes {
		records, err := o.Records(store.Filter{Limit: store.MaxRecords, Outcome: outcome})
		if succeed(t, err); len(records) == 0 {
			t.Errorf("no record is %s", outcome)
		}
		all["count of "+string(outcome)] = len(records)
		for _, r := range slices.CompactFunc(records, func(a, b store.Record) bool { return a.Tool == b.Tool || outcome == store.Changed }) {
			detail, err := o.Record(host.RecordRef{Seq: r.Seq})
			detail.Time, detail.Rows = detail.Time.UTC(), nil
			all[fmt.Sprint("record ", r.Seq)] = got(detail, err)
		}
	}
	all["secret"] = got(o.RevealEntry(host.Named{Name: "key"}))
	text, err := json.Marshal(all, json.Deterministic(true))
	succeed(t, err)
	return text
}

// wantAllOf requires that got has all that want has. A later build may show more members.
func wantAllOf(t *testing.T, path string, got, want any) {
	t.Helper()
	members, _ := got.(map[string]any)
	items, _ := got.([]any)
	switch want := want.(type) {
	case map[string]any:
		for name, value := range want {
			wantAllOf(t, path+"/"+name, members[name], value)
		}
	case []any:
		if len(items) != len(want) {
			t.Fatalf("%s has %d items, want %d", path, len(items), len(want))
		}
		for i, value := range want {
			wantAllOf(t, fmt.Sprint(path, "/", i), items[i], value)
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	}
}

func TestTheStoredHomeOfEveryFormatOpensWhole(t *testing.T) {
	t.Parallel()
	for format := 1; format <= latestFormat(t); format++ {
		w := storedHome(t, format)
		checkpoint := w.File("checkpoint", string(fixtureFile(t, format, "checkpoint")))
		harness.WantIn(t, w.CLI("audit", "verify", "--checkpoint", checkpoint).Stdout, "goes on from the checkpoint")
		var got, want any
		succeed(t, json.Unmarshal(holdings(t, w), &got))
		succeed(t, json.Unmarshal(fixtureFile(t, format, "holdings"), &want))
		wantAllOf(t, fixtureOf(format), got, want)
	}
}
