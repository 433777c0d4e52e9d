package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/tests/harness"
)

// The kinds of remote server.
const (
	statefulHTTP  = "stateful"
	statelessHTTP = "stateless"
	modernHTTP    = "modern" // stateless, and with no initialize
	legacySSE     = "sse"
)

// A webServer is the SDK's own server on a loopback port. Its tools look and send return their arguments.
type webServer struct {
	*httptest.Server
	mcp  *mcp.Server
	kind string

	mu       sync.Mutex
	handler  http.Handler
	front    func(http.ResponseWriter, webRequest) (answered bool)
	requests []webRequest
}

type webRequest struct {
	*http.Request
	body string
}

func (r webRequest) calls(tool string) bool {
	return strings.Contains(r.body, `"tools/call"`) && strings.Contains(r.body, `"name":"`+tool+`"`)
}

// answer replies to the request with a result, as JSON.
func (r webRequest) answer(w http.ResponseWriter, result string) {
	var message struct{ ID json.RawMessage }
	_ = json.Unmarshal([]byte(r.body), &message)
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, `{"jsonrpc":"2.0","id":`+string(message.ID)+`,"result":`+result+`}`)
}

// unstartedWebServer leaves it to the test to start the server, with or without TLS.
func unstartedWebServer(t *testing.T, kind string) *webServer {
	s := &webServer{mcp: mcp.NewServer(&mcp.Implementation{Name: "web", Version: "1"}, nil), kind: kind}
	s.addTool("look", harness.Read)
	s.addTool("send", harness.Action)
	s.forgetSessions()
	s.Server = httptest.NewUnstartedServer(s)
	t.Cleanup(s.stop)
	return s
}

func newWebServer(t *testing.T, kind string) *webServer {
	s := unstartedWebServer(t, kind)
	s.Start()
	return s
}

// stop does not wait for streams to end, as Close would.
func (s *webServer) stop() { s.Config.Close() }

func (s *webServer) addTool(name, meta string) {
	tool := &mcp.Tool{Name: name, Description: "A remote tool.", InputSchema: json.RawMessage(`{"type":"object"}`)}
	_ = json.Unmarshal([]byte(meta), &tool.Meta)
	s.mcp.AddTool(tool, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{}, StructuredContent: r.Params.Arguments}, nil
	})
}

func (s *webServer) forgetSessions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	server := func(*http.Request) *mcp.Server { return s.mcp }
	s.handler = mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{Stateless: s.kind != statefulHTTP})
	if s.kind == legacySSE {
		s.handler = mcp.NewSSEHandler(server, nil)
	}
}

// intercept lets front see each request first.
func (s *webServer) intercept(front func(http.ResponseWriter, webRequest) (answered bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.front = front
}

func (s *webServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	seen := webRequest{r.Clone(r.Context()), string(body)}
	s.mu.Lock()
	s.requests = append(s.requests, seen)
	front, handler := s.front, s.handler
	s.mu.Unlock()
	switch {
	case front != nil && front(w, seen):
	case s.kind == modernHTTP && r.Header.Get("Mcp-Protocol-Version") < wire.Modern:
		http.Error(w, `{"jsonrpc":"2.0","id":null,"error":{"code":-32022,"message":"Unsupported protocol version"}}`, http.StatusBadRequest)
	default:
		r.Host = "localhost" // the SDK refuses any other name for a loopback port
		handler.ServeHTTP(w, r)
	}
}

func (s *webServer) received(match func(webRequest) bool) []webRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r webRequest) bool { return match != nil && !match(r) })
}

func (s *webServer) wantOneCall(t *testing.T, tool string) {
	t.Helper()
	if got := len(s.received(func(r webRequest) bool { return r.calls(tool) })); got != 1 {
		t.Errorf("the server got %d calls of %s, want one", got, tool)
	}
}

// addWeb adds a remote server by the name "web".
func addWeb(w *harness.Wicket, server upstream.Server) {
	server.Name = "web"
	w.Do("server.add", host.NewServer{Server: server}, nil)
}

// routeWeb adds and reviews it, and returns a client.
func routeWeb(w *harness.Wicket, server upstream.Server) *harness.HTTPClient {
	addWeb(w, server)
	w.Review("web", "")
	return w.Dial(w.AddClient("editor"))
}

// failedReview returns why the server cannot be reviewed.
func failedReview(t *testing.T, w *harness.Wicket) string {
	t.Helper()
	err := w.Try("server.inspect", host.Inspection{Name: "web"}, nil)
	if err == nil {
		t.Fatal("the review worked")
	}
	return err.Error()
}
