package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wicket/store"
	"wicket/tests/harness"
)

// bothTransports returns a session over HTTP and one over `wicket connect`.
func (s scene) bothTransports() []*harness.Client {
	return []*harness.Client{&s.client.Client, &s.Connect(s.token).Client}
}

func TestContentIsCarriedUnchangedBothWays(t *testing.T) {
	t.Parallel()
	const (
		arguments = `{"z":9007199254740993,"a":[1.0,1e400,-0],"m":{"y":null,"b":"<é\u00e9\/>"}}`
		result    = `{"x-later":{"z":1,"a":2},"structuredContent":{"id":9007199254740993,"price":1.10},"content":[` +
			`{"mimeType":"image/png","type":"image","data":"iVBORw0KGgo="},{"type":"audio","data":"UklGRg==","mimeType":"audio/wav"},` +
			`{"type":"hologram","depth":3},{"type":"text","text":"<cut \ud83d"}],"_meta":{"x/trace":7}}`
		rest = `"x-later":[9007199254740993],"description":"Looks.","inputSchema":{"type":"object","properties":{"z":{},"a":{}}},"_meta":` + harness.Read + `}`
	)
	s := newScene(t, harness.Tool{Name: "look", Definition: `{"name":"look",` + rest, Result: result},
		harness.Tool{Name: "send", Meta: harness.Action, Result: result})

	for i, client := range s.bothTransports() {
		harness.WantIn(t, client.Request("tools/list", `{}`).Result, `{"name":"s__look",`+rest)
		for _, tool := range []string{"look", "send"} {
			params := `{"x-later":true,"arguments":` + arguments + `,"name":"%s","_meta":{"x/trace":9007199254740993}}`
			call := client.Send(harness.Message("tools/call", fmt.Sprintf(params, "s__"+tool)))
			if tool == "send" {
				held := s.Held()
				harness.WantIn(t, string(held.Arguments), `"z":9007199254740993,"a":[1.0,1e400,-0]`)
				s.Approve(held)
			}
			wantSame(t, "the result", call.Wait().Result, result)
			calls := s.server.Calls()
			harness.WantIn(t, calls[len(calls)-1], `"params":`+fmt.Sprintf(params, tool))
		}
		s.server.WantCalls(2 * (i + 1))
	}
}

func TestAServersErrorIsCarriedUnchanged(t *testing.T) {
	t.Parallel()
	const failure = `{"message":"no","code":-32042,"data":{"id":9007199254740993},"x-later":1}`
	s := newScene(t, harness.Tool{Name: "look", Meta: harness.Read, Error: failure})
	for _, client := range s.bothTransports() {
		wantSame(t, "the error", client.Call("s__look", `{}`).Error, failure)
	}
}

func TestAPrettyPrintedRequestReachesTheServerAsOneLine(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	reply := s.client.Call("s__look", "{\r\n\t\"z\": \"a\\nb\",\n\t\"a\": [\n1\n]\n}").WantOK()
	wantSame(t, "the arguments", strings.Join(strings.Fields(reply.Text()), ""), `{"z":"a\nb","a":[1]}`)
}

func TestAmbiguousKeysAreRefusedAndRecorded(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	for _, client := range s.bothTransports() {
		for _, params := range []string{
			`{"name":"s__look","name":"s__send"}`,
			`{"name":"s__look","n\u0061me":"send"}`,
			`{"name":"s__look","arguments":{"deep":[{"to":"a","to":"b"}]}}`,
		} {
			client.Request("tools/call", params).WantError("-32600", "duplicate")
		}
		for _, params := range []string{
			`{"name":"s__look","Name":"send"}`,
			`{"name":"s__look","arguments":{},"ARGUMENTS":{"to":"b"}}`,
			`{"name":"s__look","_Meta":{"mcplet_auth":{}}}`,
		} {
			client.Request("tools/call", params).WantCode("VALIDATION_ERROR", "could be taken for")
		}
	}
	s.server.WantCalls(0)
	s.WantOutcomes(slices.Repeat([]store.Outcome{store.Refused}, 12)...)
}

func TestACallOutsideARequestNeverRuns(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	s.client.Notify("tools/call", `{"name":"s__look"}`)
	s.client.Send(`[` + harness.Message("tools/call", `{"name":"s__look"}`) + `]`).Wait().WantError()
	s.client.Call("s__look", `{}`).WantOK()
	s.server.WantCalls(1)
}

func TestACallersOwnAssertionIsDropped(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	const meta = `"_meta":{"mcplet_auth":{"signature":"forged"},"MCPLET_AUTH":{"signature":"forged"},"x/kept":1}`
	s.client.Request("tools/call", `{"name":"s__look",`+meta+`}`).WantOK()
	call := s.client.Send(harness.Message("tools/call", `{"name":"s__send",`+meta+`}`))
	s.Approve(s.Held())
	call.Wait().WantOK()

	for _, received := range s.server.WantCalls(2) {
		harness.WantIn(t, received, `"_meta":{"x/kept":1}`)
	}
}
