// Package gateway is the MCP server that clients connect to, over Streamable HTTP, in
// both generations of the protocol.
//
// The SDK negotiates, and words the errors for requests that break the protocol. All that is
// carried for a server goes under it as raw JSON, which its types would drop and reorder.
package gateway

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/catalog"
	"wicket/host/gate"
	"wicket/host/loopback"
	"wicket/host/mcplet"
	"wicket/host/upstream"
	"wicket/host/wire"
)

// The headers between `wicket connect` and the gateway.
const (
	// BridgeHeader names one run of the bridge. That is a session even in the generation that has
	// none, and it ends with the bridge's GET, so that its processes end even if the bridge is killed.
	BridgeHeader = "Wicket-Bridge"
	// FolderHeader is the session's folder, percent-encoded.
	FolderHeader = "Wicket-Folder"
	// WaitsHeader marks the response to a call that waits for the owner, and so may yet be kept from running.
	WaitsHeader = "Wicket-Waits"
	// NoServerHeader marks a response from /mcp/{server} where the client reaches no such server, whether or not there is one.
	NoServerHeader = "Wicket-No-Server"
)

// Options are what a Gateway needs from the host.
type Options struct {
	Version   string
	Directory func() *catalog.Directory
	Call      func(context.Context, gate.Call) wire.Reply
	Stranger  func() // records a request with no known token
	// Reload comes before a session's first list of tools, and may bring the directory up to date.
	Reload func(context.Context, catalog.View)
}

// A Gateway serves /mcp, and /mcp/{server} for one server's own names.
type Gateway struct {
	options Options
	sdk     http.Handler
	budget  budget

	mu       sync.Mutex
	sessions map[string]*session
}

// New returns a Gateway with no sessions.
func New(options Options) *Gateway {
	g := &Gateway{options: options, budget: budget{callers: map[string]usage{}}, sessions: map[string]*session{}}
	g.sdk = g.negotiator()
	return g
}

// A request is one HTTP request of a known client.
type request struct {
	wire.Message // for a POST
	w            http.ResponseWriter
	r            *http.Request
	body         []byte
	share        *share // for a POST
	directory    *catalog.Directory
	view         catalog.View
}

// Identify is Recognize for every endpoint but A2A's. An external agent has no more rights than the agents that it gives tasks to.
func (g *Gateway) Identify(w http.ResponseWriter, r *http.Request, directory *catalog.Directory) (catalog.Client, bool) {
	client, known := g.Recognize(w, r, directory)
	if client.Kind == catalog.External {
		g.options.Stranger()
		http.Error(w, "this token is an external agent's, and works only at /a2a", http.StatusForbidden)
		return catalog.Client{}, false
	}
	return client, known
}

// Recognize returns the client whose token a request has, or else records and answers the request.
func (g *Gateway) Recognize(w http.ResponseWriter, r *http.Request, directory *catalog.Directory) (catalog.Client, bool) {
	client, known := directory.Clients[catalog.HashToken(loopback.Bearer(r))]
	if !known {
		g.options.Stranger()
		w.Header().Set("WWW-Authenticate", `Bearer realm="wicket"`)
		http.Error(w, "Wicket does not know this token; make one with `wicket client add NAME`", http.StatusUnauthorized)
	}
	return client, known
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	q := &request{w: w, r: r, directory: g.options.Directory()}
	client, known := g.Identify(w, r, q.directory)
	if !known {
		return
	}
	q.view = catalog.View{Client: client, Server: r.PathValue("server"), Folder: folderOf(r)}
	if server := q.view.Server; server != "" && !q.view.HasForms() && !q.directory.Reaches(client, server) {
		w.Header().Set(NoServerHeader, "true")
	}
	if r.Method == http.MethodPost {
		body, share, err := g.budget.read(client.TokenHash, r)
		if err == nil {
			defer share.end()
			q.body, q.share = body, share
			q.Message, err = wire.Parse(body)
		}
		if err == nil && q.ID != nil && q.Method != "" && g.budget.full(client.TokenHash) {
			err = errBusy
		}
		if err != nil {
			g.refuse(q, err)
			return
		}
	}
	if r.Header.Get(wire.SessionHeader) != "" && r.Header.Get(wire.VersionHeader) < wire.Modern {
		g.serveLegacy(q)
	} else if q.Method == "initialize" && r.Header.Get(wire.VersionHeader) < wire.Modern {
		g.initialize(q)
	} else {
		g.serveModern(q)
	}
}

// refuse answers a message that is malformed or past a limit. It may have been a call, so the gate records it.
func (g *Gateway) refuse(q *request, err error) {
	status, code := http.StatusBadRequest, mcplet.ValidationError
	if errors.Is(err, wire.ErrTooLarge) {
		status = http.StatusRequestEntityTooLarge
	} else if errors.Is(err, errBusy) {
		status, code = http.StatusTooManyRequests, mcplet.RateLimited
	}
	why := mcplet.Errorf(code, "Wicket refused the message: %v", err)
	g.record(q, why)
	writeReply(q.w, status, q.ID, wire.Failure(jsonrpc.CodeInvalidRequest, why.Message))
}

// record has the gate record a refusal that the gateway gives itself.
func (g *Gateway) record(q *request, why *mcplet.Error) {
	call := gate.Call{
		TokenHash: q.view.Client.TokenHash, Server: q.view.Server, Caller: upstream.Caller{Back: upstream.Nobody{}}, Patience: time.Now(), Refused: why,
	}
	if q.Method == "tools/call" {
		call.Params = q.Params.Members
	}
	g.options.Call(q.r.Context(), call)
}

// call returns a request as the gate takes it.
func (q *request) call(caller upstream.Caller, patience time.Duration) gate.Call {
	return gate.Call{
		Method: q.Method, TokenHash: q.view.Client.TokenHash, Caller: caller, Server: q.view.Server,
		Params: q.Params.Members, Patience: time.Now().Add(patience), Keep: q.share.keep,
	}
}

func (g *Gateway) tools(q *request, s *session) wire.Reply {
	s.reloaded.Do(func() { g.options.Reload(q.r.Context(), s.view(q.view.Client)) })
	return wire.Reply{Result: g.options.Directory().Tools(s.view(q.view.Client), s.Conns()).Result}
}

// meta returns the request's _meta.
func (q *request) meta() wire.Object {
	meta, _ := wire.Split(q.Params.Members.Find("_meta").Value, 1)
	return meta
}
