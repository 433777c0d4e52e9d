package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/catalog"
	"wicket/host/upstream"
	"wicket/host/wire"
)

const (
	maxSessions = 64 // for each client
	// idleLimit ends the session, and so the processes, of a client that went without saying so.
	idleLimit = time.Hour
	// patience fits within the 60 s after which many clients give up.
	patience = 50 * time.Second
)

// patient are the clients that are known to wait longer, by the name that they give.
var patient = map[string]time.Duration{
	"claude-code":           4 * time.Minute,
	"codex-mcp-client":      4 * time.Minute,
	"gemini-cli-mcp-client": 9 * time.Minute,
}

// A session is one client's connection to one endpoint. It outlasts locking.
type session struct {
	upstream.Session
	end       context.CancelFunc
	sdk       *mcp.Server
	tokenHash string
	server    string
	patience  time.Duration

	mu      sync.Mutex
	calls   map[string]context.CancelFunc // by request id
	users   int
	lastUse time.Time
	idle    *time.Timer
	listed  [32]byte // a hash of the tool list that the client last heard of
}

// open answers a request with no session, which starts one if it is an initialize.
func (g *Gateway) open(w http.ResponseWriter, r *http.Request, client catalog.Client, server string, message wire.Message, body []byte) {
	if message.Method == "server/discover" { // which tells a newer client to initialize
		writeReply(w, http.StatusOK, message.ID, wire.Failure(jsonrpc.CodeMethodNotFound, "method not found"))
		return
	}
	if message.Method != "initialize" {
		writeReply(w, http.StatusBadRequest, message.ID, wire.Failure(jsonrpc.CodeInvalidRequest, "initialize first, then send the "+SessionHeader+" header"))
		return
	}
	id, directory := rand.Text(), g.options.Directory()
	info, _ := wire.Split(message.Params.Members.Find("clientInfo").Value, 1)
	s := &session{
		tokenHash: client.TokenHash, server: server, patience: cmp.Or(patient[info.Text("name")], patience),
		calls: map[string]context.CancelFunc{}, listed: sha256.Sum256(directory.Tools(client, server)),
	}
	s.Life, s.end = context.WithCancel(context.Background())
	s.idle = time.AfterFunc(idleLimit, s.end)
	s.sdk = mcp.NewServer(&mcp.Implementation{Name: "wicket", Title: "Wicket", Version: g.options.Version}, &mcp.ServerOptions{
		Instructions: directory.Instructions(client, server),
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
		GetSessionID: func() string { return id },
	})
	defer s.use()()
	g.add(id, s)
	g.toSDK(w, r, s, body)

	// Whichever of the two sessions ends first ends the other.
	theirs := slices.Collect(s.sdk.Sessions())
	if len(theirs) == 0 {
		s.end()
		return
	}
	context.AfterFunc(s.Life, func() { theirs[0].Close() })
	go func() {
		_ = theirs[0].Wait()
		s.end()
	}()
}

// add makes room, if the client is at its limit, by ending its longest idle session.
func (g *Gateway) add(id string, s *session) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var others []*session
	for _, other := range g.sessions {
		if other.tokenHash == s.tokenHash && other.Life.Err() == nil {
			others = append(others, other)
		}
	}
	if len(others) >= maxSessions {
		slices.MinFunc(others, func(a, b *session) int { return a.idleSince().Compare(b.idleSince()) }).end()
	}
	g.sessions[id] = s
	context.AfterFunc(s.Life, func() {
		s.idle.Stop()
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.sessions, id)
	})
}

func (g *Gateway) find(id string, client catalog.Client, server string) *session {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.sessions[id]; s != nil && s.tokenHash == client.TokenHash && s.server == server {
		return s
	}
	return nil
}

func (g *Gateway) all() []*session {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.sessions))
}

// Refresh tells each client whose tools have changed, and ends the sessions of removed clients.
func (g *Gateway) Refresh() {
	directory := g.options.Directory()
	for _, s := range g.all() {
		if client, known := directory.Clients[s.tokenHash]; known {
			s.announce(sha256.Sum256(directory.Tools(client, s.server)))
		} else {
			s.end()
		}
	}
}

// Close ends every session.
func (g *Gateway) Close() {
	for _, s := range g.all() {
		s.end()
	}
}

func (s *session) announce(list [32]byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if list != s.listed {
		s.listed = list
		// The SDK sends list_changed only when its own list changes. No request ever reaches that list.
		s.sdk.AddTool(&mcp.Tool{Name: "changed", InputSchema: map[string]any{"type": "object"}}, nil)
	}
}

// use marks the session busy until done is called.
func (s *session) use() (done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users++
	s.lastUse = time.Now()
	s.idle.Stop()
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.users--; s.users == 0 && s.Life.Err() == nil {
			s.idle.Reset(idleLimit)
		}
	}
}

func (s *session) idleSince() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.calls) > 0 {
		return time.Now()
	}
	return s.lastUse
}

// track returns the context of a call, which cancel and the session's end can cancel.
func (s *session) track(ctx context.Context, id jsontext.Value) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(s.Life, cancel)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls[string(id)] = cancel
	return ctx, func() {
		forget()
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.calls, string(id))
	}
}

func (s *session) cancel(id jsontext.Value) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.calls[string(id)]; cancel != nil {
		cancel()
	}
}
