//nolint:staticcheck // roots, sampling and logging are deprecated, and still in use
package e2e

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/store"
	"wicket/tests/harness"
)

// A pairing is a host whose servers speak one generation, and whose clients speak one.
type pairing struct {
	*harness.Wicket
	t              *testing.T
	client, server string // protocol versions
	folder         string
}

// eachPairing runs a test for each generation of client with each generation of server.
func eachPairing(t *testing.T, test func(*testing.T, pairing)) {
	t.Parallel()
	for _, client := range []string{wire.Legacy, wire.Modern} {
		for _, server := range []string{wire.Legacy, wire.Modern} {
			t.Run("client "+client+" server "+server, func(t *testing.T) {
				t.Parallel()
				test(t, newPairing(t, client, server))
			})
		}
	}
}

func newPairing(t *testing.T, client, server string) pairing {
	folder := t.TempDir() // made first, so that it outlasts the servers
	p := pairing{harness.Start(t), t, client, server, folder}
	p.SetSecret("key", "hunter2")
	return p
}

// add adds a [featurePlayer], and does not review it.
func (p pairing) add(name string, shared bool) {
	p.t.Helper()
	program, err := os.Executable()
	succeed(p.t, err)
	p.Do("server.add", host.NewServer{Server: upstream.Server{
		Name: name, Command: program, Args: []string{featureArgument, name, p.server, p.folder},
		Secrets: map[string]string{"KEY": "key"}, Cwd: p.folder, Shared: shared,
	}}, nil)
}

func (p pairing) route(names ...string) {
	p.t.Helper()
	for _, name := range names {
		p.add(name, false)
		p.Review(name, "")
	}
}

// happened returns how often the servers have noted an event.
func (p pairing) happened(event string) int {
	events, _ := os.ReadFile(filepath.Join(p.folder, "events"))
	return len(slices.DeleteFunc(strings.Fields(string(events)), func(other string) bool { return other != event }))
}

func (p pairing) await(event string, times int) {
	p.t.Helper()
	harness.Await(p.t, fmt.Sprint(event, " to happen ", times, " times"), func() bool { return p.happened(event) >= times })
}

// wantRecords requires a record of each of these methods or tools, and that no record holds the secret.
func (p pairing) wantRecords(caller string, outcome store.Outcome, methods ...string) {
	p.t.Helper()
	records := p.Records()
	harness.WantNotIn(p.t, asJSON(records), "hunter2")
	for _, method := range methods {
		if !slices.ContainsFunc(records, func(r store.Record) bool { return r.Caller == caller && r.Tool == method && r.Outcome == outcome }) {
			p.t.Errorf("no record says that %s of %s was %s: %s", method, caller, outcome, asJSON(records))
		}
	}
}

// An sdkClient is go-sdk's client. It answers each question with its own name, and keeps all that it hears.
type sdkClient struct {
	*mcp.ClientSession
	sdk *mcp.Client
	t   *testing.T

	mu    sync.Mutex
	heard []string
}

// dial adds a client with no pool, and connects it to a path under /mcp.
func (p pairing) dial(name, path string) *sdkClient {
	p.t.Helper()
	return p.connect(name, p.overHTTP(p.AddClient(name), path), nil)
}

func (p pairing) overHTTP(token, path string) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: p.URL + "/mcp" + path, HTTPClient: &http.Client{Transport: bearerTransport(token)}}
}

func (p pairing) overStdio(token string, server ...string) mcp.Transport {
	return &mcp.CommandTransport{Command: p.Command(append([]string{"connect"}, server...)...).AsClient(token).Cmd}
}

func (p pairing) connect(name string, transport mcp.Transport, rounds *mcp.MultiRoundTripOptions) *sdkClient {
	p.t.Helper()
	c := &sdkClient{t: p.t}
	c.sdk = mcp.NewClient(&mcp.Implementation{Name: name}, &mcp.ClientOptions{
		MultiRoundTrip: rounds,
		CreateMessageHandler: func(_ context.Context, r *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
			c.hear("sampling", r.Params.SystemPrompt)
			return &mcp.CreateMessageResult{Role: "assistant", Model: "test", Content: &mcp.TextContent{Text: name}}, nil
		},
		ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			c.hear("elicitation", r.Params.Message)
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"who": name}}, nil
		},
		LoggingMessageHandler: func(_ context.Context, r *mcp.LoggingMessageRequest) { c.hear("log", r.Params.Data) },
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
			c.hear("progress", r.Params.ProgressToken, r.Params.Message)
		},
		ResourceUpdatedHandler:     func(_ context.Context, r *mcp.ResourceUpdatedNotificationRequest) { c.hear("updated", r.Params.URI) },
		PromptListChangedHandler:   func(context.Context, *mcp.PromptListChangedRequest) { c.hear("prompts changed") },
		ResourceListChangedHandler: func(context.Context, *mcp.ResourceListChangedRequest) { c.hear("resources changed") },
	})
	c.sdk.AddRoots(&mcp.Root{URI: "file:///" + name})
	var err error
	c.ClientSession, err = c.sdk.Connect(p.t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: p.client})
	succeed(p.t, err)
	p.t.Cleanup(func() { c.Close() })
	wantSame(p.t, "the protocol version", c.InitializeResult().ProtocolVersion, p.client)
	return c
}

func (c *sdkClient) hear(words ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.heard = append(c.heard, fmt.Sprintln(words...))
}

func (c *sdkClient) transcript() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Join(c.heard, "")
}

// awaitTicks waits until the client has heard of several more updates to the clock.
func (c *sdkClient) awaitTicks() {
	c.t.Helper()
	const line = "updated " + clockURI
	before := strings.Count(c.transcript(), line)
	harness.Await(c.t, "more of "+line, func() bool { return strings.Count(c.transcript(), line) > before+2 })
}

func (c *sdkClient) await(lines ...string) {
	c.t.Helper()
	for _, line := range lines {
		harness.Await(c.t, line, func() bool { return strings.Contains(c.transcript(), line) })
	}
}

func (c *sdkClient) call(tool string, in featureInput) string {
	return outcomeOf(c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: in}))
}

func (c *sdkClient) read(uri string) string {
	return outcomeOf(c.ReadResource(c.t.Context(), &mcp.ReadResourceParams{URI: uri}))
}

func (c *sdkClient) prompt(name string) string {
	return outcomeOf(c.GetPrompt(c.t.Context(), &mcp.GetPromptParams{Name: name, Arguments: map[string]string{"to": "Ada"}}))
}

func (c *sdkClient) complete(ref mcp.CompleteReference) string {
	return outcomeOf(c.Complete(c.t.Context(), &mcp.CompleteParams{Ref: &ref, Argument: mcp.CompleteParamsArgument{Name: "to"}}))
}

// lists returns its resources, templates and prompts.
func (c *sdkClient) lists() string {
	ctx := c.t.Context()
	return outcomeOf(c.ListResources(ctx, nil)) + outcomeOf(c.ListResourceTemplates(ctx, nil)) + outcomeOf(c.ListPrompts(ctx, nil))
}

// subscribe returns at once in the modern generation, where the SDK listens in the background.
func (c *sdkClient) subscribe(uri string) {
	c.t.Helper()
	succeed(c.t, c.Subscribe(c.t.Context(), &mcp.SubscribeParams{URI: uri}))
}

// outcomeOf returns a result as JSON, or else the error.
func outcomeOf(result any, err error) string {
	if err != nil {
		return "failed: " + err.Error()
	}
	return asJSON(result)
}

func asJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
