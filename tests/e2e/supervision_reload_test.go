//go:build unix

package e2e

import (
	"slices"
	"strings"
	"testing"

	"wicket/host/catalog"
	"wicket/tests/harness"
)

func TestAToolThatOneProcessAddsIsReviewedAndCalledOnThatProcess(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	// Only a process that starts in the project plays the script that grows.
	growing := harness.NewServer(t, "s", harness.Tools(whereTool))
	w.Route("s", harness.Tools(whereTool), behind(`[ -e note ] && exec "$1" "$2" "$(cat note)"; exec "$@"`))
	token := w.AddClient("editor")
	client, other := connectFrom(w, noted(t, growing.Args[1]), token), w.Dial(token)
	pid, _ := whereIs(&client.Client, "s")
	otherPID, _ := whereIs(&other.Client, "s")

	added := harness.Tool{Name: "added", Meta: harness.Read, Result: harness.Text("${pid}")}
	growing.Rewrite(harness.Tools(whereTool, added))
	growing.Announce()
	harness.Await(t, "the new tool", func() bool {
		return slices.ContainsFunc(harness.Ask[[]catalog.Tool](w.Owner, "tool.list", nil), func(tool catalog.Tool) bool { return tool.Name == "added" })
	})
	client.Call("s__added", `{}`)
	growing.WantCalls(1)
	w.Review("s", "")
	wantSame(t, "the process", client.Call("s__added", `{}`).WantOK().Text(), pid)
	after, _ := whereIs(&other.Client, "s")
	wantSame(t, "the other session's process, with all its state", after, otherPID)
}

func TestAServerInDevelopmentReloadsWithoutReview(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	server := w.Route("s", harness.Tools(lookTool))
	w.CLI("server", "set", "s", "--develop")
	token := w.AddClient("editor")
	client := w.Dial(token)
	client.Call("s__look", `{}`).WantOK()
	tools := []harness.Tool{lookTool, {Name: "unfit", Meta: harness.Read, Schema: `{"type":"string"}`}, sendTool}
	grow := func(name string) {
		tools = append(tools, harness.Tool{Name: name, Meta: harness.Read})
		server.Rewrite(harness.Tools(tools...))
	}
	awaitTool := func(client *harness.HTTPClient, name string) {
		t.Helper()
		harness.Await(t, name+" to be listed", func() bool { return slices.Contains(client.Tools(), name) })
		client.Call(name, `{}`).WantOK()
	}

	grow("announced")
	server.Announce()
	awaitTool(client, "s__announced")
	wantSame(t, "the inadmissible tool is routed", w.Tool("s", "unfit").Routed, false)
	client.Go("s__send", `{}`)
	w.Decline(w.Held())

	grow("restarted")
	w.CLI("server", "restart", "s")
	awaitTool(client, "s__restarted")

	grow("reconnected")
	fresh := w.Dial(token)
	harness.WantIn(t, strings.Join(fresh.Tools(), " "), "s__reconnected") // at once, since many clients list only once
	fresh.Call("s__reconnected", `{}`).WantOK()

	w.CLI("server", "set", "s", "--develop=false")
	grow("finished")
	client.Call("s__look", `{}`).WantOK()
	wantSame(t, "a new tool after development", w.Tool("s", "finished").State, catalog.New)
}
