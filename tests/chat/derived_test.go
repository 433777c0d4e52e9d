package chat

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wicket/host"
	"wicket/host/agent"
	"wicket/host/views"
	"wicket/tests/harness"
)

const setResult = "mcplet_set_tool_result"

// derivedScene has tools with a view and a result schema, whose real result is ["real"].
func derivedScene(t *testing.T) scene {
	t.Helper()
	tool := func(name, meta string) harness.Tool {
		return harness.Tool{
			Name: name, Result: `{"content":[],"structuredContent":{"rows":["real"]}}`, Schema: `{"type":"object","required":["q"]}`,
			Meta: strings.TrimSuffix(meta, "}") + `,"ui":{"resourceUri":"` + viewURI + `"},"mcpletToolResultSchemaUri":"mcplet://tool-result-schema/rows"}`,
		}
	}
	script := viewScript(harness.View{HTML: "<p>Rows"}, tool("rows", harness.Read), tool("other", harness.Read), tool("pay", harness.Action), lookTool)
	script.Resources = map[string]string{
		"mcplet://tool-result-schema/rows": `{"version":"1","schema":{"type":"object","required":["rows"],"properties":{"rows":{"type":"array"}}}}`,
	}
	s := newScene(t, script)
	s.model = s.AddModel("roomy", func(m *agent.Model) { m.Context = 10_000_000 })
	return s
}

func allowing(tools ...string) host.ChatSettings {
	return host.ChatSettings{MaxSteps: 8, Derived: tools}
}

// showRows begins a chat with a real call, and opens its view.
func (s scene) showRows() (*chat, *view) {
	s.t.Helper()
	c := s.chat("").send("List", calls("s__rows", `{"q":"all"}`), says("There"))
	c.end()
	return c, c.open("rows")
}

func derive(tool, result string) harness.Answer {
	return calls(setResult, `{"toolId":"`+tool+`","result":`+result+`}`)
}

// filter runs a turn in which the model offers that result, and returns what it was told.
func (c *chat) filter(result string) string {
	c.t.Helper()
	return c.send("Filter", derive("s__rows", result), says("Done")).lastCall().Result
}

// A view is an open view, as its page has it.
type view struct {
	scene
	id string
}

func (v *view) collect() []views.News {
	return harness.Ask[map[string][]views.News](v.Owner, "view.collect", host.ViewIDs{IDs: []string{v.id}})[v.id]
}

// wantNews requires exactly these notifications since the last look, and returns their params.
func (v *view) wantNews(methods ...string) (params []string) {
	v.t.Helper()
	var got []string
	harness.Await(v.t, fmt.Sprint(methods), func() bool {
		for _, news := range v.collect() {
			got, params = append(got, news.Method), append(params, news.Params)
		}
		return len(got) >= len(methods)
	})
	wantSame(v.t, "the view's news", fmt.Sprint(got), fmt.Sprint(methods))
	return params
}

// callRows calls the view's own tool from the view.
func (v *view) callRows() string {
	v.t.Helper()
	news := harness.Ask[[]views.News](v.Owner, "view.request",
		host.ViewMessage{ID: v.id, Call: time.Now().String(), Method: "tools/call", Params: `{"name":"rows","arguments":{"q":"all"}}`})
	harness.Await(v.t, "the view's answer", func() bool { news = slices.Concat(news, v.collect()); return len(news) > 0 })
	return news[0].Result
}

const update, invoking, realResult = "tool-result-update", "tool-invoking", "ui/notifications/tool-result"

func TestDerivedResults(t *testing.T) {
	t.Parallel()
	s := derivedScene(t)

	s.run("are for no tool until the owner allows one, with a factor", func(t *testing.T, s scene) {
		c, v := s.showRows()
		harness.WantIn(t, c.filter(`{"rows":[]}`), "NOT_FOUND")
		harness.WantNotIn(t, fmt.Sprint(s.model.Latest().ToolNames()), setResult)
		v.wantNews()
		wantSame(t, "allowed with no factor", s.API.Call(t.Context(), "chat.settings.set", allowing("s__rows"), nil) == nil, false)
		harness.WantIn(t, fmt.Sprint(s.Try("chat.settings.set", allowing("s__pay"), nil)), "not a read")
		harness.WantIn(t, fmt.Sprint(s.Try("chat.settings.set", allowing("s__look"), nil)), "needs a view")
	})
	s.Do("chat.settings.set", allowing("s__rows"), nil)

	s.run("are for no other tool, and no other chat", func(t *testing.T, s scene) {
		c, v := s.showRows()
		other := c.open("other")
		harness.WantIn(t, c.send("Filter", derive("s__other", `{"rows":[]}`), says("No")).lastCall().Result, "no open view")
		harness.WantIn(t, s.chat("").filter(`{"rows":[]}`), "NOT_FOUND")
		v.wantNews()
		other.wantNews()
	})
	s.run("have rising revisions, and are consumed once", func(t *testing.T, s scene) {
		c, v := s.showRows()
		before := len(s.server.Calls())
		c.filter(`{"rows":[9007199254740993]}`)
		harness.WantIn(t, v.wantNews(update)[0], `"toolId":"rows"`, `"revision":1`, `"timestamp":`, `"structuredContent":{"rows":[9007199254740993]}`)
		records := s.Records()
		r := records[len(records)-1]
		wantSame(t, "the record", fmt.Sprintln(r.Caller, r.Server, r.Tool, r.Outcome), "chat s "+setResult+" ok\n")

		c.filter(`{"rows":["second"]}`)
		harness.WantIn(t, v.wantNews(update)[0], `"revision":2`)
		s.Do("view.consumed", host.ViewMessage{ID: v.id, Revision: 1}, nil)
		harness.WantIn(t, v.callRows(), "second")
		s.server.WantCalls(before)
		harness.WantIn(t, v.callRows(), "real")

		c.filter(`{"rows":["third"]}`)
		harness.WantIn(t, v.wantNews(update)[0], `"revision":3`)
		s.Do("view.consumed", host.ViewMessage{ID: v.id, Revision: 3}, nil)
		harness.WantIn(t, v.callRows(), "real")
	})
	s.run("go one hop from a real result", func(t *testing.T, s scene) {
		c, v := s.showRows()
		hop := derive("s__rows", `{"rows":[]}`)
		harness.WantIn(t, c.send("Filter", hop, hop, says("Done")).lastCall().Result, "has had its derived result")
		v.wantNews(update)
		c.send("Filter", hop, calls("s__rows", `{"q":"new"}`), hop, says("Done")).end()
		v.wantNews(update, update)
	})
	s.run("give way to the real tool when invalid", func(t *testing.T, s scene) {
		sized := func(size int) string { return `{"rows":["` + strings.Repeat("x", size-len(`{"rows":[""]}`)) + `"]}` }
		c, v := s.showRows()
		for why, result := range map[string]string{"rows": `{"rows":1}`, "not a JSON object": `[]`, "larger than 1 MB": sized(views.MaxDerived + 1)} {
			before := len(s.server.Calls())
			harness.WantIn(t, c.filter(result), "invalid", why)
			news := v.wantNews(invoking, realResult)
			harness.WantIn(t, fmt.Sprint(news), `"inputSchema":{"type":"object"`, `["real"]`)
			harness.WantIn(t, s.server.WantCalls(before + 1)[before], `{"q":"all"}`)
		}
		c.filter(sized(views.MaxDerived))
		v.wantNews(update)
	})
	s.run("leave no older one behind the real result", func(t *testing.T, s scene) {
		c, v := s.showRows()
		c.filter(`{"rows":["stale"]}`)
		c.filter(`{}`)
		v.wantNews(update, invoking, realResult)
		harness.WantIn(t, v.callRows(), "real")
	})
	s.run("say when the real tool fails too", func(t *testing.T, s scene) {
		c := s.chat("").send("Hello", says("Hi")) // with no real call, so there are no arguments to repeat
		c.end()
		v := c.open("rows")
		c.filter(`{}`)
		harness.WantIn(t, fmt.Sprint(v.wantNews(invoking, realResult, "tool-error")), `"code":"VALIDATION_ERROR"`, `"error":"Not run`)
	})
}

// It really waits, as the product has no other clock.
func TestADerivedResultExpiresAfter30Seconds(t *testing.T) {
	t.Parallel()
	s := derivedScene(t)
	s.Do("chat.settings.set", allowing("s__rows"), nil)
	first, consumed := s.showRows()
	first.filter(`{"rows":[]}`)
	s.Do("view.consumed", host.ViewMessage{ID: consumed.id, Revision: 1}, nil)
	c, v := s.showRows()
	start := time.Now()
	c.filter(`{"rows":["derived"]}`)
	made := time.Now()

	news := fmt.Sprint(v.wantNews(update, "tool-result-expired", invoking, realResult))
	if time.Since(start) < 30*time.Second || time.Since(made) > 45*time.Second {
		t.Errorf("it expired after %v", time.Since(made))
	}
	harness.WantIn(t, news, `"expirationTime":`, `["real"]`)
	harness.WantIn(t, v.callRows(), "real")
	consumed.wantNews(update)
}
