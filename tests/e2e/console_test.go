package e2e

import (
	"testing"

	"wicket/host"
	"wicket/store"
	"wicket/tests/harness"
)

func TestTheOwnersOwnCallTakesTheGateAsAnApp(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.AddPool("bank", 0)
	server := w.Route("s", harness.Tools(
		sendTool,
		harness.Tool{Name: "redraw", Meta: `{"mcpletType":"read","visibility":["app"],"pool":"bank"}`, Schema: `{"type":"object","required":["n"]}`},
		harness.Tool{Name: "think", Meta: `{"mcpletType":"read","visibility":["model"]}`},
	))

	w.CLI("call", "s", "redraw", "{\n\"n\": 9007199254740993}")
	harness.WantIn(t, server.Received("tools/call")[0], "9007199254740993")
	harness.WantIn(t, w.CLI("call", "s", "redraw", "--schema").Stdout, `"required"`)
	w.Command("call", "s", "redraw").AsOwner().Run().WantFailure("missing property 'n'")
	w.Command("call", "s", "redraw", "n=1").AsOwner().Run().WantFailure("JSON object")
	w.Command("call", "s", "think").AsOwner().Run().WantFailure("only to a model")

	// A session alone cannot run an action: it is held like anyone's.
	answered := make(chan host.ToolResult)
	go func() {
		var result host.ToolResult
		_ = w.API.Call(t.Context(), "tool.call", host.ToolCall{Server: "s", Name: "send"}, &result)
		answered <- result
	}()
	w.Decline(w.Held())
	harness.WantIn(t, (<-answered).Result, "X_DECLINED")
	server.WantCalls(1)

	harness.WantIn(t, w.CLI("call", "s", "send", `{"to":"everyone"}`).Stderr, "owner asks to use s", "everyone")
	server.WantCalls(2)
	w.WantOutcomes(store.OK, store.Refused, store.Declined, store.OK)
}
