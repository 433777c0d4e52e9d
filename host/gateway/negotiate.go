package gateway

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/catalog"
	"wicket/host/gate"
	"wicket/host/upstream"
	"wicket/host/wire"
)

type requestKey struct{}

// negotiator returns the SDK's handler. It keeps no sessions, and has no tools: each
// request gets a server that knows only what its client is to be told at the start.
func (g *Gateway) negotiator() http.Handler {
	return mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		q := r.Context().Value(requestKey{}).(*request)
		return mcp.NewServer(&mcp.Implementation{Name: "wicket", Title: "Wicket", Version: g.options.Version}, &mcp.ServerOptions{
			Instructions: q.directory.Instructions(q.view),
			Capabilities: q.capabilities(),
			SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
		})
	}, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}

func (g *Gateway) toSDK(q *request) {
	r := q.r.WithContext(context.WithValue(q.r.Context(), requestKey{}, q))
	r.Body = io.NopCloser(bytes.NewReader(q.body))
	g.sdk.ServeHTTP(q.w, r)
}

// capabilities are one server's own, or else all of them, since a session outlasts changes to the servers.
func (q *request) capabilities() *mcp.ServerCapabilities {
	has := upstream.Features{Prompts: true, Resources: true, Subscribe: true, Completions: true}
	if shelf, reviewed := q.directory.Shelves[q.view.Server]; q.view.Server == catalog.OwnServer || reviewed && q.directory.Reaches(q.view.Client, q.view.Server) {
		has = shelf.Features
	}
	capabilities := &mcp.ServerCapabilities{
		Tools:   &mcp.ToolCapabilities{ListChanged: true},
		Logging: &mcp.LoggingCapabilities{}, //nolint:staticcheck // deprecated, and still in use
	}
	if has.Prompts {
		capabilities.Prompts = &mcp.PromptCapabilities{ListChanged: true}
	}
	if has.Resources {
		capabilities.Resources = &mcp.ResourceCapabilities{ListChanged: true, Subscribe: has.Subscribe}
	}
	if has.Completions {
		capabilities.Completions = &mcp.CompletionCapabilities{}
	}
	return capabilities
}

// patient are the clients that are known to wait longer than a minute, by the name that they give.
var patient = map[string]time.Duration{
	"claude-code":           4 * time.Minute,
	"codex-mcp-client":      4 * time.Minute,
	"gemini-cli-mcp-client": 9 * time.Minute,
}

// patience returns how long a held call may wait.
func patience(clientInfo jsontext.Value) time.Duration {
	info, _ := wire.Split(clientInfo, 1)
	return cmp.Or(patient[info.Text("name")], gate.UsualPatience)
}
