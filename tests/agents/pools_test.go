package agents

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host"
	"wicket/host/agent"
	"wicket/tests/harness"
)

func TestAPoolsRateHoldsForAgents(t *testing.T) {
	t.Parallel()
	s := newScene(t, pooled("red"))
	s.AddPool("red", 0.001)
	red := calls("s__red", `{}`)
	s.agent(agent.Definition{Name: "reader", Pools: []string{"red"}}, together(red, red), says("Done."))
	wantSame(t, "the run", outline(s.reaches(s.ask("reader"), agent.Success, "")), "reader success(red s__red=RATE_LIMITED)")
	s.Dial(s.AddClient("editor", "red")).Call("s__red", `{}`).WantCode("RATE_LIMITED")
	s.server.WantCalls(1)
}

func TestAnAllowlistHoldsRemoteServersToItsDomains(t *testing.T) {
	t.Parallel()
	var called atomic.Int32
	server := mcp.NewServer(&mcp.Implementation{Name: "web", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{
		Name: "look", Description: "Looks.", InputSchema: json.RawMessage(`{"type":"object"}`),
		Meta: mcp.Meta{"mcpletType": "read", "visibility": []string{"model"}, "pool": "red"},
	}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		called.Add(1)
		return &mcp.CallToolResult{Content: []mcp.Content{}}, nil
	})
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(func() { web.Config.Close() })
	s := newScene(t, pooled("red"))
	s.Do("server.add", map[string]string{"name": "web", "url": web.URL}, nil)
	s.Review("web", "")
	model := s.agent(agent.Definition{Name: "reader", Pools: []string{"red"}})

	for _, each := range [][2]string{
		{"example.com", "web__look=NOT_FOUND"}, {"example.com 127.0.0.1", "look"}, {"27.0.0.1 *.127.0.0.1", "web__look=NOT_FOUND"}, {"", "look"},
	} {
		s.Do("pool.add", host.PoolSettings{Name: "red", Domains: strings.Fields(each[0])}, nil)
		model.Script(together(calls("web__look", `{}`), calls("s__red", `{}`)), says("Done."))
		wantSame(t, "with "+each[0], outline(s.reaches(s.ask("reader"), agent.Success, "")), "reader success("+each[1]+" red)")
		if each[1] != "look" {
			harness.WantIn(t, s.Tool("web", "look").Reason, "a domain that its pool does not allow")
		}
	}
	wantSame(t, "calls at the remote server", called.Load(), 2)
	wantFailure(t, s.Try("pool.add", host.PoolSettings{Name: "red", Domains: []string{"https://example.com"}}, nil), "is not a domain")
}

func TestAnAllowlistNarrowsAViewsCSP(t *testing.T) {
	t.Parallel()
	const uri = "ui://app/view.html"
	s := scene{Wicket: harness.Start(t), t: t}
	s.Do("pool.add", host.PoolSettings{Name: "red", Domains: []string{"example.com", "*.cdn.example.com"}}, nil)
	s.Route("s", harness.Script{
		// The view's own tool has no pool, but the view can call the one that has.
		Tools: []harness.Tool{pooled("red"), {Name: "show", Meta: `{"mcpletType":"read","visibility":["model","app"],"ui":{"resourceUri":"` + uri + `"}}`}},
		Views: map[string]harness.View{uri: {HTML: "<p>Hello", UI: `{"csp":{` +
			`"connectDomains":["https://example.com","https://other.example","https://notexample.com","https://*.example.com"],` +
			`"resourceDomains":["https://a.cdn.example.com","https://example.com.other.example"],"frameDomains":["https://example.com","https://other.example"]}}`}},
	})
	view := harness.Ask[host.OpenView](s.Owner, "view.open", host.ViewSource{Server: "s", Tool: "show", Page: s.URL})
	harness.WantIn(t, viewsCSP(t, view.URL), "connect-src https://example.com;", "img-src data: https://a.cdn.example.com;", "frame-src 'none';", "require-trusted-types-for")
	wantSame(t, "the domains that the owner is told of", view.Domains, "[https://a.cdn.example.com https://example.com]")
}

// viewsCSP loads a relay and the view that it frames, and returns the view's policy.
func viewsCSP(t *testing.T, relay string) string {
	t.Helper()
	outer, err := http.Get(relay)
	succeed(t, err)
	defer outer.Body.Close()
	page, _ := io.ReadAll(outer.Body)
	inner, err := http.Get(regexp.MustCompile(`data-src="(.*?)"`).FindStringSubmatch(string(page))[1])
	succeed(t, err)
	defer inner.Body.Close()
	return inner.Header.Get("Content-Security-Policy")
}
