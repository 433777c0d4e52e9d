package e2e

import (
	"testing"

	"wicket/store"
	"wicket/tests/harness"
)

func TestArgumentsThatFailTheSchemaReachNeitherOwnerNorServer(t *testing.T) {
	t.Parallel()
	const schema = `{"type":"object","properties":{"count":{"type":"integer","maximum":9007199254740992}},"required":["count"]}`
	s := newScene(t, harness.Tool{Name: "look", Meta: harness.Read, Schema: schema}, harness.Tool{Name: "send", Meta: harness.Action, Schema: schema})

	for _, tool := range []string{"s__look", "s__send"} {
		for _, arguments := range []string{`{}`, `null`, `{"count":"3"}`, `{"Count":3}`, `{"count":9007199254740993}`} {
			s.client.Call(tool, arguments).WantCode("VALIDATION_ERROR", "count")
		}
		s.client.Call(tool, `[3]`).WantCode("VALIDATION_ERROR", "object")
	}
	wantSame(t, "confirmations", len(s.Confirmations()), 0)
	s.server.WantCalls(0)
	s.client.Call("s__look", `{"count":9007199254740992}`).WantOK()
}

func TestAnUnknownToolIsRefusedWithANextStep(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	for _, name := range []string{"s__nothing", "look", "S__LOOK", ""} {
		s.client.Call(name, `{}`).WantCode("NOT_FOUND", "tools/list")
	}
	s.server.WantCalls(0)
}

func TestResultsAreCheckedAgainstTheirSchema(t *testing.T) {
	t.Parallel()
	const uri = "mcplet://tool-result-schema/total"
	tool := func(name, meta, result string) harness.Tool {
		return harness.Tool{Name: name, Meta: `{"mcpletToolResultSchemaUri":"` + uri + `",` + meta[1:], Result: result}
	}
	const misfit = `{"content":[],"structuredContent":{"total":"unfit"}}`
	w := harness.Start(t)
	server := w.Route("s", harness.Script{
		Resources: map[string]string{uri: `{"version":"1","schema":{"type":"object","properties":{"total":{"type":"integer"}},"required":["total"]}}`},
		Tools: []harness.Tool{
			tool("structured", harness.Read, `{"content":[],"structuredContent":{"total":3}}`),
			tool("enveloped", harness.Read, harness.Text(`{"result":{"total":3},"_meta":{}}`)),
			tool("failing", harness.Read, `{"content":[{"type":"text","text":"out of stock"}],"isError":true}`),
			tool("prose", harness.Read, harness.Text("three")),
			tool("misfit", harness.Read, misfit),
			tool("pay", harness.Action, misfit),
			{Name: "lost", Meta: `{"mcpletToolResultSchemaUri":"` + uri + `/v2",` + harness.Read[1:]},
		},
	})
	client := w.Dial(w.AddClient("editor"))

	client.Call("s__structured", `{}`).WantOK()
	client.Call("s__enveloped", `{}`).WantOK()
	wantSame(t, "the server's own error", client.Call("s__failing", `{}`).Text(), "out of stock")
	client.Call("s__prose", `{}`).WantCode("X_INVALID_RESULT")
	harness.WantNotIn(t, client.Call("s__misfit", `{}`).WantCode("X_INVALID_RESULT").Raw, "unfit")
	harness.WantIn(t, w.Tool("s", "lost").Reason, "result schema")

	pay := client.Go("s__pay", `{}`)
	w.Approve(w.Held())
	pay.Wait().WantCode("X_INVALID_RESULT", "The call ran", "do not repeat")
	server.WantCalls(6)
	w.WantOutcomes(store.OK, store.OK, store.Error, store.Error, store.Error, store.Error)
}
