// Package gateway is the MCP server that clients connect to, over Streamable HTTP.
//
// The SDK's handler negotiates and keeps sessions. Ahead of it, this one takes tools/list
// and tools/call as raw JSON, because the SDK's types would drop and reorder what they carry.
package gateway

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/catalog"
	"wicket/host/gate"
	"wicket/host/loopback"
	"wicket/host/mcplet"
	"wicket/host/wire"
)

// Options are what a Gateway needs from the host.
type Options struct {
	Version   string
	Directory func() *catalog.Directory
	Call      func(context.Context, gate.Call) wire.Reply
	Stranger  func() // records a request with no known token
}

// A Gateway serves /mcp, and /mcp/{server} for one server's own names.
type Gateway struct {
	options Options
	sdk     http.Handler
	budget  budget

	mu       sync.Mutex
	sessions map[string]*session
}

// SessionHeader names a session, as MCP has it.
const SessionHeader = "Mcp-Session-Id"

// LifelineHeader, on the GET that opens a session's stream, ends the session with that
// stream. It is how the processes of a `wicket connect` end even if that is killed.
const LifelineHeader = "Wicket-Lifeline"

// WaitsHeader marks the response to a call that waits for the owner, and so may yet be kept from running.
const WaitsHeader = "Wicket-Waits"

// New returns a Gateway with no sessions.
func New(options Options) *Gateway {
	serverOf := func(r *http.Request) *mcp.Server { return r.Context().Value(sessionKey{}).(*session).sdk }
	return &Gateway{
		options:  options,
		sdk:      mcp.NewStreamableHTTPHandler(serverOf, &mcp.StreamableHTTPOptions{JSONResponse: true}),
		budget:   budget{callers: map[string]usage{}},
		sessions: map[string]*session{},
	}
}

type sessionKey struct{}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	directory := g.options.Directory()
	client, known := directory.Clients[catalog.HashToken(loopback.Bearer(r))]
	if !known {
		g.options.Stranger()
		w.Header().Set("WWW-Authenticate", `Bearer realm="wicket"`)
		http.Error(w, "Wicket does not know this token; make one with `wicket client add NAME`", http.StatusUnauthorized)
		return
	}
	var body []byte
	var message wire.Message
	if r.Method == http.MethodPost {
		var release func()
		var err error
		if body, release, err = g.budget.read(client.TokenHash, r); err != nil {
			g.refuse(w, r, client, message, err)
			return
		}
		defer release()
		if message, err = wire.Parse(body); err != nil {
			g.refuse(w, r, client, message, err)
			return
		}
	}
	id, server := r.Header.Get(SessionHeader), r.PathValue("server")
	if id == "" {
		g.open(w, r, client, server, message, body)
		return
	}
	s := g.find(id, client, server)
	if s == nil {
		http.Error(w, "no such session; initialize again", http.StatusNotFound)
		return
	}
	defer s.use()()
	switch {
	case message.ID != nil && g.budget.full(client.TokenHash):
		g.refuse(w, r, client, message, errBusy)
	case message.Method == "tools/call" && message.ID != nil:
		g.call(w, r, s, message)
	case message.Method == "tools/list" && message.ID != nil:
		writeReply(w, http.StatusOK, message.ID, wire.Reply{Result: directory.Tools(client, server)})
	case message.Method == "notifications/cancelled":
		s.cancel(message.Params.Members.Find("requestId").Value)
		w.WriteHeader(http.StatusAccepted)
	default:
		g.toSDK(w, r, s, body)
		if r.Header.Get(LifelineHeader) != "" {
			s.end()
		}
	}
}

// refuse answers a message that is malformed or past a limit. It may have been a call, so the gate records it.
func (g *Gateway) refuse(w http.ResponseWriter, r *http.Request, client catalog.Client, message wire.Message, err error) {
	status, code := http.StatusBadRequest, mcplet.ValidationError
	if errors.Is(err, wire.ErrTooLarge) {
		status = http.StatusRequestEntityTooLarge
	} else if errors.Is(err, errBusy) {
		status, code = http.StatusTooManyRequests, mcplet.RateLimited
	}
	why := mcplet.Errorf(code, "Wicket refused the message: %v", err)
	call := gate.Call{TokenHash: client.TokenHash, Server: r.PathValue("server"), Patience: time.Now(), Progress: func(wire.Object) {}, Refused: why}
	if message.Method == "tools/call" {
		call.Params = message.Params.Members
	}
	g.options.Call(r.Context(), call)
	writeReply(w, status, message.ID, wire.Failure(jsonrpc.CodeInvalidRequest, why.Message))
}

func (g *Gateway) toSDK(w http.ResponseWriter, r *http.Request, s *session, body []byte) {
	r = r.WithContext(context.WithValue(r.Context(), sessionKey{}, s))
	r.Body = io.NopCloser(bytes.NewReader(body))
	g.sdk.ServeHTTP(w, r)
}

// call hands a tools/call to the gate. The caller counts as gone once it cancels,
// drops the connection or ends its session.
func (g *Gateway) call(w http.ResponseWriter, r *http.Request, s *session, message wire.Message) {
	ctx, done := s.track(r.Context(), message.ID)
	defer done()
	out := &responder{w: w, id: message.ID, meta: message.Params.Members.Find("_meta").Value}
	reply := g.options.Call(ctx, gate.Call{
		TokenHash: s.tokenHash, Session: &s.Session, Server: s.server, Params: message.Params.Members,
		Patience: time.Now().Add(s.patience), Progress: out.progress, Waits: func() { w.Header().Set(WaitsHeader, "1") },
	})
	if ctx.Err() != nil {
		out.stream() // MCP wants no response to a cancelled request
		return
	}
	out.reply(reply)
}
