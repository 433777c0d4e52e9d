package e2e

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/catalog"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/tests/harness"
)

// In the legacy generation, a stateless server has no way to hear an answer.
func TestARemoteServerOfBothGenerationsCanAskAModernClient(t *testing.T) {
	t.Parallel()
	p, s := newPairing(t, wire.Modern, wire.Modern), newWebServer(t, statelessHTTP)
	tool := &mcp.Tool{Name: "ask", Description: "Asks.", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	mcp.AddTool(s.mcp, tool, func(ctx context.Context, r *mcp.CallToolRequest, in featureInput) (*mcp.CallToolResult, any, error) {
		return featurePlayer{}.ask(ctx, r, in), nil, nil
	})
	addWeb(p.Wicket, upstream.Server{URL: s.URL})
	p.Review("web", "")
	harness.WantIn(t, p.dial("ada", "/web").call("ask", featureInput{Ask: "elicitation"}), `ada\"`)
}

func TestAListenThatAServerEndsIsTakenUpAgain(t *testing.T) {
	t.Parallel()
	w, s := harness.Start(t), newWebServer(t, modernHTTP)
	c := routeWeb(w, upstream.Server{URL: s.URL})
	var ended atomic.Bool
	s.intercept(func(w http.ResponseWriter, r webRequest) bool {
		if !strings.Contains(r.body, wire.Listen) || ended.Swap(true) {
			return false
		}
		listen, _ := wire.Parse([]byte(r.body))
		meta := `"_meta":{"` + mcp.MetaKeySubscriptionID + `":` + string(listen.ID) + `}`
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, `data: {"jsonrpc":"2.0","method":"`+wire.Acknowledged+`","params":{"notifications":{"toolsListChanged":true},`+meta+"}}\n\n"+
			`data: {"jsonrpc":"2.0","id":`+string(listen.ID)+`,"result":{`+meta+"}}\n\n")
		return true
	})
	c.Call("web__look", `{}`).WantOK()
	harness.Await(t, "the first listen", ended.Load)
	s.addTool("later", harness.Read)
	harness.Await(t, "the new tool", func() bool { return len(harness.Ask[[]catalog.Tool](w.Owner, "tool.list", nil)) == 3 })
}
