package e2e

import (
	"fmt"
	"strings"
	"testing"

	"wicket/host"
	"wicket/store"
	"wicket/tests/harness"
)

func described(name, description, meta string) harness.Tool {
	return harness.Tool{Name: name, Definition: fmt.Sprintf(`{"name":%q,"description":%q,"inputSchema":{"type":"object"},"_meta":%s}`, name, description, meta)}
}

func TestACompactClientSearchesAndCallsThroughTheSameGate(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.AddPool("bank", 0)
	tools := []harness.Tool{
		described("list_comments", "Lists the comments of an issue.", harness.Read),
		described("createIssue", "Opens a ticket.", harness.Action),
		described("issue_refund", "Issues a refund.", `{"mcpletType":"read","visibility":["model"],"pool":"bank"}`),
		described("redraw_issue", "Redraws an issue.", `{"mcpletType":"read","visibility":["app"]}`),
	}
	for i := range 300 {
		tools = append(tools, described(fmt.Sprint("filler", i), "Does something else.", harness.Read))
	}
	server := w.Route("s", harness.Tools(tools...))
	client := w.Dial(harness.Ask[host.Token](w.Owner, "client.add", host.Client{Name: "small", Compact: true}).Token)
	client.WantTools("search_tools", "call_tool")

	found := client.Call("search_tools", `{"query":"create \"issues\" NEAR(*"}`).WantOK().Raw
	harness.WantIn(t, found, "s__createIssue", "s__list_comments", "inputSchema")
	harness.WantNotIn(t, found, "issue_refund", "redraw_issue", "filler")
	if strings.Index(found, "s__createIssue") > strings.Index(found, "s__list_comments") {
		t.Errorf("a match in the name should come first: %s", found)
	}
	if n := strings.Count(client.Call("search_tools", `{"limit":3}`).WantOK().Raw, "inputSchema"); n != 3 {
		t.Errorf("browsing gave %d tools, want 3", n)
	}

	client.Call("call_tool", `{"name":"s__list_comments","arguments":{"n":9007199254740993}}`).WantOK()
	harness.WantIn(t, server.Received("tools/call")[0], `"name":"list_comments"`, `"arguments":{"n":9007199254740993}`)
	client.Call("call_tool", `{"name":"s__issue_refund"}`).WantCode("NOT_FOUND", "See search_tools")
	client.Call("call_tool", `{"name":"call_tool","arguments":{"name":"s__list_comments"}}`).WantCode("NOT_FOUND")
	client.Call("call_tool", `{"name":"s__list_comments","issue":7}`).WantCode("VALIDATION_ERROR", "within")

	call := client.Go("call_tool", `{"name":"s__createIssue","arguments":{"title":"Broken"}}`)
	held := w.Held()
	if held.Tool != "createIssue" || string(held.Arguments) != `{"title":"Broken"}` {
		t.Errorf("the owner is shown %s with %s", held.Tool, held.Arguments)
	}
	w.Approve(held)
	call.Wait().WantOK()
	server.WantCalls(2)
	w.WantOutcomes(store.OK, store.OK, store.OK, store.Refused, store.Refused, store.Refused, store.OK)

	w.CLI("client", "set", "small", "--compact=false")
	harness.Await(t, "word of the full list", func() bool { return client.Notified(listChanged) == 1 })
	client.Call("search_tools", `{}`).WantCode("NOT_FOUND", "See tools/list")
}
