package trust

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"wicket/host"
	"wicket/tests/harness"
)

func needFullSize(t *testing.T) {
	if !*fullSize {
		t.Skip("run it with `make test-limits`")
	}
}

// large returns a call's params with 30 MiB that the gate drops, but that stay in memory with the rest of the message.
func large(tool string, n int, meta string) string {
	return fmt.Sprintf(`{"name":%q,"arguments":{"n":%d},"_meta":{"progressToken":"p$ID",%s"io.modelcontextprotocol/x":"%s"}}`, tool, n, meta, strings.Repeat("x", 30<<20))
}

func TestHeldAndParkedCallsCountAsInFlight(t *testing.T) {
	needFullSize(t)
	w, bystander := capped(t)
	hold := func(c *harness.HTTPClient, n int) *harness.Call {
		return c.Send(harness.Message("tools/call", large("calm__act", n, "")))
	}
	var clients []*harness.HTTPClient
	for _, name := range []string{"ada", "bob"} {
		c := w.Dial(w.AddClient(name))
		for n := range 2 {
			call := hold(c, n).AwaitProgress("confirm")
			call.Cancel()
			call.Wait()
		}
		hold(c, 2).Wait().WantCode("RATE_LIMITED", "64 MiB")
		clients = append(clients, c)
	}

	// A client's limit on parked calls is over all of its sessions, of which it has one at each endpoint.
	token := w.AddClient("modern")
	for n, want := range []string{"input_required", "input_required", "too much is in flight"} {
		name := fmt.Sprint("asks", n)
		w.Route(name, harness.Tools(askTool))
		c := w.Undialled(token, name)
		c.Header["Mcp-Protocol-Version"], c.Header["Mcp-Method"], c.Header["Mcp-Name"] = []string{"2026-07-28"}, []string{"tools/call"}, []string{"ask"}
		harness.WantIn(t, c.Request("tools/call", large("ask", 0,
			`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}},`)).Raw, want)
	}

	// With 180 MiB kept, nobody can have 30 more held, and only two such requests can be open.
	slow, late := w.Route("slow", harness.Tools(harness.Tool{Name: "read", Meta: harness.Read, Blocks: true})), w.Dial(w.AddClient("late"))
	hold(late, 0).Wait().WantCode("RATE_LIMITED")
	var open []*harness.Call
	for n, c := range clients {
		open = append(open, c.Send(harness.Message("tools/call", large("slow__read", n, ""))))
		slow.AwaitCalls(n + 1)
	}
	if reply := hold(late, 0).Wait(); reply.Result != "" {
		t.Errorf("a request past 256 MiB was taken: %s", reply.Raw)
	}
	bystander()
	slow.Release()
	for _, call := range open {
		call.Wait().WantOK()
	}

	// There is still room to repeat a held call, whose end makes room for another.
	w.Approve(harness.Ask[[]host.Confirmation](w.Owner, "confirmation.list", nil)[0])
	hold(clients[0], 0).Wait().WantOK()
	hold(late, 0).AwaitProgress("confirm")
}

func TestAClientThatReadsNoRepliesHoldsOnlyItsShare(t *testing.T) {
	needFullSize(t)
	w, bystander := capped(t)
	w.Route("big", harness.Tools(harness.Tool{Name: "read", Meta: harness.Read, Result: harness.Text("${padding}"), Padding: 30 << 20}))
	deaf := w.Dial(w.AddClient("deaf"))
	for n := range 100 {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, deaf.URL,
			strings.NewReader(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"big__read"}}`, n))))
		request.Header = deaf.Header
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if n == 2 {
			harness.WantIn(t, string(must(io.ReadAll(io.LimitReader(response.Body, 1000)))), "The call ran", "withheld")
		}
		bystander()
	}
}
