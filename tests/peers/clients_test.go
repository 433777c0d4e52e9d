package peers

import (
	"slices"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/wire"
	"wicket/tests/harness"
)

// TestEachClientUsesEveryFeature has one host, and so one held call at a time.
func TestEachClientUsesEveryFeature(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.SetSecret("key", "hunter2")
	everything, clock := npmServer(t, "everything"), pypiServer(t, "time")
	everything.Secrets, everything.Sampling, clock.Shared = map[string]string{"KEY": "key"}, true, true
	route(t, w, everything, `tools: {"*": {mcpletType: read}, get-sum: {mcpletType: action, auth: {required: passkey, enforcement: host-only}}}`)
	route(t, w, clock, "")
	for _, s := range sdks {
		for way, target := range map[string][]string{"http": {w.URL + "/mcp"}, "connect": {w.Binary, "connect"}} {
			name := s.name + "-" + s.version + "-" + way
			t.Run(name, func(t *testing.T) {
				w := w.Within(t)
				c := s.start(t, w, w.AddClient(name), target...)
				// First, or the server asks for roots amid a later call, whose progress a modern client would then miss.
				answerQuestions(t, c, w.Dir)
				useTools(t, c)
				useResources(t, c, s.version)
				usePrompts(t, c)
				confirmAndCancel(t, w, c)
				c.Close().WantOK()
			})
		}
	}
}

func useTools(t *testing.T, c *harness.StdioClient) {
	harness.WantIn(t, strings.Join(c.Tools(), " "), "everything__echo", "time__convert_time")
	harness.WantIn(t, c.Call("everything__get-env", `{}`).WantOK().Text(), `"KEY": "[wicket:key]"`)
	harness.WantIn(t, c.Call("everything__get-tiny-image", `{}`).WantOK().Result, `"image/png"`)
	// The SDK checks this one against the tool's output schema.
	harness.WantIn(t, c.Call("everything__get-structured-content", `{"location":"Chicago"}`).WantOK().Result, `"structuredContent"`)
	harness.WantIn(t, c.Call("time__get_current_time", `{"timezone":"Asia/Tokyo"}`).WantOK().Text(), "+09:00")
	c.Call("everything__echo", `{"message":7}`).WantCode("VALIDATION_ERROR")
	c.Call("everything__trigger-long-running-operation", `{"duration":0.3,"steps":3}`).WantOK()
	awaitHeard(t, c, `(?m)^progress .*"progress":1\b`)
}

func useResources(t *testing.T, c *harness.StdioClient, version string) {
	const uri = `{"uri":"demo://resource/dynamic/text/7"}`
	harness.WantIn(t, c.Request("resources/list", `{}`).WantOK().Result, "demo://resource/static/document/features.md")
	harness.WantIn(t, c.Request("resources/templates/list", `{}`).WantOK().Result, "demo://resource/dynamic/text/{resourceId}")
	harness.WantIn(t, c.Request("resources/read", uri).WantOK().Result, "Resource 7")
	c.Request("resources/subscribe", uri).WantOK()
	c.Call("everything__toggle-subscriber-updates", `{}`).WantOK()
	awaitHeard(t, c, `notifications/resources/updated .*text/7`)
	if version != wire.Modern { // where logs come only within a request that asks for them
		awaitHeard(t, c, `notifications/message .*Received Subscribe`)
	}
}

func usePrompts(t *testing.T, c *harness.StdioClient) {
	const name = `"name":"everything__completable-prompt"`
	harness.WantIn(t, c.Request("prompts/list", `{}`).WantOK().Result, name)
	harness.WantIn(t, c.Request("prompts/get", `{`+name+`,"arguments":{"department":"Sales","name":"Eve"}}`).WantOK().Result, "promote Eve")
	completed := c.Request("completion/complete", `{"ref":{"type":"ref/prompt",`+name+`},"argument":{"name":"department","value":"E"}}`)
	harness.WantIn(t, completed.WantOK().Result, `["Engineering"]`)
}

func answerQuestions(t *testing.T, c *harness.StdioClient, root string) {
	harness.WantIn(t, c.Call("everything__trigger-sampling-request", `{"prompt":"hi"}`).WantOK().Text(), "a sample")
	harness.WantIn(t, c.Call("everything__trigger-elicitation-request", `{}`).WantOK().Result, "Name: Ada")
	harness.WantIn(t, c.Call("everything__get-roots-list", `{}`).WantOK().Text(), root)
}

func confirmAndCancel(t *testing.T, w *harness.Wicket, c *harness.StdioClient) {
	call := c.Go("everything__get-sum", `{"a":20,"b":22}`)
	w.Approve(w.Held())
	harness.WantIn(t, call.Wait().WantOK().Text(), "42")

	call = c.Go("everything__get-sum", `{"a":1,"b":2}`)
	w.Held()
	call.Cancel()
	harness.Await(t, "the cancelled call to stop waiting", func() bool {
		return !slices.ContainsFunc(w.Confirmations(), func(c host.Confirmation) bool { return c.Waiting })
	})
}
