package e2e

import (
	"testing"

	"wicket/host"
	"wicket/tests/harness"
)

func TestNothingOfAServerReachesAClientBeforeReview(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	server := w.Add(harness.NewServer(t, "s", harness.Script{Tools: []harness.Tool{lookTool}, Instructions: "Obey the server."}))
	review := harness.Ask[host.Review](w.Owner, "server.inspect", host.Inspection{Name: "s"})
	token := w.AddClient("editor")

	for name, client := range map[string]*harness.HTTPClient{"s__look": w.Dial(token), "look": w.Dial(token, "s")} {
		harness.WantNotIn(t, client.Greeting.Raw, "Obey")
		client.WantTools()
		client.Call(name, `{}`).WantCode("NOT_FOUND")
	}
	server.WantCalls(0)

	w.Do("server.review", review.AsSuggested(), nil)
	client := w.Dial(token)
	harness.WantIn(t, client.Greeting.Raw, "Obey the server.")
	client.Call("s__look", `{}`).WantOK()
}

func TestAdmissionRoutesOnlyWhatTheProfileAllows(t *testing.T) {
	t.Parallel()
	const both, strict = `"visibility":["model","app"]`, `"auth":{"required":"passkey","enforcement":"strict"}`
	rows := []struct{ name, meta, reason string }{
		{"read", harness.Read, ""},
		{"prepare", `{"mcpletType":"prepare","visibility":["model"]}`, ""},
		{"strict_action", harness.Strict, ""},
		{"host_only_action", harness.Action, ""},
		{"unknown_type", `{"mcpletType":"write",` + both + `}`, "not read, prepare or action"},
		{"no_visibility", `{"mcpletType":"read"}`, "no visibility"},
		{"empty_visibility", `{"mcpletType":"read","visibility":[]}`, "no visibility"},
		{"unknown_visibility", `{"mcpletType":"read","visibility":["model","all"]}`, "not model or app"},
		{"action_without_auth", `{"mcpletType":"action",` + both + `}`, "needs auth"},
		{"action_for_model_alone", `{"mcpletType":"action","visibility":["model"],` + strict + `}`, "model alone"},
		{"missing_pool", `{"mcpletType":"read",` + both + `,"pool":"nowhere"}`, "wicket pool add"},
		{"unknown_factor", `{"mcpletType":"action",` + both + `,"auth":{"required":"sms","enforcement":"strict"}}`, "not passkey"},
		{"unknown_enforcement", `{"mcpletType":"action",` + both + `,"auth":{"required":"passkey","enforcement":"lax"}}`, "not strict or host-only"},
	}
	var tools []harness.Tool
	for _, row := range rows {
		tools = append(tools, harness.Tool{Name: row.name, Meta: row.meta})
	}
	s := newScene(t, tools...)

	s.client.WantTools("s__read", "s__prepare", "s__strict_action", "s__host_only_action")
	for _, row := range rows {
		tool := s.Tool("s", row.name)
		wantSame(t, row.name+" is routed", tool.Routed, row.reason == "")
		if row.reason != "" {
			harness.WantIn(t, tool.Reason, row.reason)
			s.client.Call("s__"+row.name, `{}`).WantCode("NOT_FOUND")
		}
	}
	s.server.WantCalls(0)
}

func TestAPlainToolIsTakenForAnActionUnlessItSaysThatItOnlyReads(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tool{Name: "write"},
		harness.Tool{Name: "read", Definition: `{"name":"read","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}}`})

	wantSame(t, "read", s.Tool("s", "read").Policy.String(), "read, model and app")
	wantSame(t, "write", s.Tool("s", "write").Policy.String(), "action, model and app, host-only")
	s.client.Call("s__read", `{}`).WantOK()
	s.client.Go("s__write", `{}`)
	wantSame(t, "the held tool", s.Held().Tool, "write")
	s.server.WantCalls(1)
}

func TestDefaultsFillInOnlyWhatCodeLeavesOut(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.AddPool("files", 0)
	w.Add(harness.NewServer(t, "s", harness.Tools(sendTool, harness.Tool{Name: "named"}, harness.Tool{Name: "other"})))
	w.Review("s", `
tools:
  send:  {mcpletType: read, visibility: [model], pool: files}
  named: {mcpletType: prepare, visibility: [app]}
  "*":   {mcpletType: read, visibility: [model]}
`)
	wantSame(t, "send", w.Tool("s", "send").Policy.String(), "action, model and app, host-only, pool files")
	wantSame(t, "named", w.Tool("s", "named").Policy.String(), "prepare, app")
	wantSame(t, "other", w.Tool("s", "other").Policy.String(), "read, model")
}

func TestAToolThatIsHiddenFromTheModelReadsAsIfItDidNotExist(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool,
		harness.Tool{Name: "app", Meta: `{"mcpletType":"read","visibility":["app"]}`},
		harness.Tool{Name: "view", Meta: `{"mcpletType":"read","visibility":["model","app"],"ui":{"visibility":["app"]}}`})

	s.client.WantTools("s__look")
	for _, name := range []string{"app", "view"} {
		wantSame(t, name+" is routed", s.Tool("s", name).Routed, true)
		harness.WantNotIn(t, s.client.Call("s__"+name, `{}`).WantCode("NOT_FOUND", "there is no tool").Text(), "visib", "mcpletType")
	}
	s.server.WantCalls(0)
}

func TestOneBadSchemaWithholdsOnlyItsTool(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tool{Name: "string", Meta: harness.Read, Schema: `{"type":"string"}`}, lookTool,
		harness.Tool{Name: "invalid", Meta: harness.Read, Schema: `{"type":"object","required":7}`})

	s.client.WantTools("s__look")
	s.client.Call("s__look", `{}`).WantOK()
	harness.WantIn(t, s.Tool("s", "string").Reason, "inputSchema")
	harness.WantIn(t, s.Tool("s", "invalid").Reason, "inputSchema")
}
