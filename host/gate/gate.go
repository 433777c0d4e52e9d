// Package gate is the one path that every call takes:
//
//	identify → routed? → visibility → pool → rate limit → validate arguments → confirm →
//	record intent → inject → call → check result → redact → record outcome → reply
//
// Resources and prompts have no schema and no side effect, and skip those steps.
// No reply leaves before its record is committed, and when in doubt the gate refuses.
package gate

import (
	"context"
	"errors"
	"sync"
	"time"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/host/grant"
	"wicket/host/lsfa"
	"wicket/host/mcplet"
	"wicket/host/passkey"
	"wicket/host/redact"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/store"
)

// Wicket's own error codes, beside the draft's.
const (
	CodePending     = "X_PENDING"
	CodeDeclined    = "X_DECLINED"
	CodeExpired     = "X_EXPIRED"
	CodeLocked      = "X_LOCKED"
	CodeNeedsReview = "X_NEEDS_REVIEW"
	CodeUnknown     = "X_OUTCOME_UNKNOWN"
	CodeBadResult   = "X_INVALID_RESULT"
	CodeNotRecorded = "X_NOT_RECORDED"
	CodeCancelled   = "X_CANCELLED"
)

// A Call is a request for something of a server's: a tool, a resource, a prompt, a completion or a list.
type Call struct {
	Method    string
	TokenHash string
	Inside    *Inside         // nil for a client's call
	Caller    upstream.Caller // whose Back is never nil
	Server    string          // the server whose own names the caller uses, or "" for aliases
	Params    wire.Object     // as the caller sent them
	// Patience is when to stop waiting for the owner and answer X_PENDING.
	Patience time.Time
	// Waits, if set, is called ahead of any progress when the call has to wait for the owner.
	Waits func()
	// Keep, if set, has the call's message count as in flight until release is called, unless there is no room.
	Keep func() (release func(), ok bool)
	// Refused is set where the caller's transport has already refused the message. The gate only records it.
	Refused *mcplet.Error
}

// UsualPatience is how long a caller is kept waiting for the owner, since many clients give up at a minute.
const UsualPatience = 50 * time.Second

const toolCall = "tools/call"

// Parts are what a Gate works with.
type Parts struct {
	Vault    *store.Vault
	Entries  *entries.Entries
	Catalog  *catalog.Catalog
	Servers  *upstream.Supervisor
	Desk     *confirm.Desk
	Grants   *grant.Book
	Forms    *lsfa.Broker
	Verifier *passkey.Verifier
	Recorded func()                // called after each record; must not block
	Spent    func()                // called when a grant has a call fewer left; must not block
	Held     func(confirm.Summary) // called for each new confirmation; must not block
}

// A Gate serves one unlocked spell of the host. Its methods may be called concurrently.
type Gate struct {
	Parts
	life context.Context
	end  context.CancelCauseFunc
	busy sync.WaitGroup

	mu     sync.Mutex
	held   map[heldKey]*held
	shown  []shownCall
	runs   map[*confirm.Confirmation]grant.Call // commands that wait for the owner
	floods map[source]*flood
	owners map[*upstream.Session]*owners
}

var errLocked = errors.New("Wicket was locked") //nolint:staticcheck // a name

// New returns an open gate.
func New(parts Parts) *Gate {
	g := &Gate{Parts: parts, held: map[heldKey]*held{}, floods: map[source]*flood{}, owners: map[*upstream.Session]*owners{}}
	g.runs = map[*confirm.Confirmation]grant.Call{}
	g.life, g.end = context.WithCancelCause(context.Background())
	return g
}

// Close voids every confirmation, stops every server, and waits until each call has its record.
func (g *Gate) Close() {
	g.mu.Lock()
	g.end(errLocked)
	g.mu.Unlock()
	g.Desk.Close()
	g.Servers.Close()
	g.busy.Wait()
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, h := range g.held {
		g.drop(h)
	}
}

// enter counts a call in, unless the gate has closed.
func (g *Gate) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.life.Err() != nil {
		return false
	}
	g.busy.Add(1)
	return true
}

// Call takes a call through the gate. Its own refusals are tool results, which a model can read.
func (g *Gate) Call(ctx context.Context, call Call) wire.Reply {
	if !g.enter() {
		g.Vault.TurnAway()
		return Locked(call)
	}
	defer g.busy.Done()
	p := &passage{Call: call, started: time.Now()}
	if call.Method != toolCall && call.Refused == nil {
		return g.relay(ctx, p)
	}
	if g.unwrap(p) {
		return g.search(p)
	}
	if g.asksForm(p) {
		return g.askForm(ctx, p)
	}
	refusal := g.admit(p)
	if refusal == nil {
		refusal = g.supply(ctx, p)
	}
	if refusal != nil {
		return g.refuse(p, refusal)
	}
	if p.route.Policy.Held() {
		return g.hold(ctx, p)
	}
	return g.dispatch(ctx, p)
}

// passage is a call on its way through.
type passage struct {
	Call
	request
	started  time.Time
	wrapped  bool // in call_tool, and so a model's
	client   catalog.Client
	server   string // once it is known to exist
	route    *catalog.Route
	schemas  catalog.Schemas
	paid     map[string]bool // the pools whose rate a request for resources or prompts has spent
	overRate string          // a server whose list it could not ask for
}

// admit makes every check that comes before the confirmation.
func (g *Gate) admit(p *passage) *refusal {
	var malformed error
	p.request, malformed = readRequest(p.Params)
	unauthorized := g.authorize(p)
	if p.Refused != nil {
		return &refusal{Error: p.Refused, outcome: store.Refused}
	}
	if unauthorized != nil {
		return unauthorized
	}
	if !p.route.Allow() {
		return refuse(mcplet.RateLimited, "Not run: pool %s is over its rate limit. Wait a moment and try again.", p.route.Policy.Pool)
	}
	if malformed != nil {
		return refuse(mcplet.ValidationError, "Not run: %v.", malformed)
	}
	var err error
	if p.schemas, err = p.route.Schemas(); err != nil {
		return refuse(CodeNeedsReview, "Not run: %v. The owner must review the server again.", err)
	}
	if err := p.schemas.Input.Check(p.arguments); err != nil {
		return refuse(mcplet.ValidationError, "Not run: the arguments do not fit the tool's inputSchema: %v. Correct them and call again.", err)
	}
	return g.checkMarkers(p)
}

func (g *Gate) checkMarkers(p *passage) *refusal {
	for name := range redact.Markers(p.arguments) {
		if _, real := g.Entries.Get(name); real {
			return refuse(mcplet.ValidationError, "Not run: the arguments hold [wicket:%s], which only stands in for a secret. "+
				"Sending it would overwrite the real value; leave that part as it is.", name)
		}
	}
	return nil
}

// authorize identifies the caller and finds the tool. A dispatch that waited runs it again.
func (g *Gate) authorize(p *passage) *refusal {
	if refusal := g.identify(p); refusal != nil {
		return refusal
	}
	route := g.Catalog.Route(p.Server, p.name)
	if route == nil && p.client.Apps && p.Server == "" && !p.wrapped {
		route = g.Catalog.RouteFromView(p.view(), p.name)
	}
	if route == nil {
		return notFound(p, "no such tool is routed")
	}
	p.route, p.server = route, route.Server.Name
	switch {
	case !p.view().Includes(p.server, route.Server.Project):
		return notFound(p, "its server belongs to another project")
	case p.hidden(route.Policy) != "":
		return notFound(p, "the tool is not visible to the "+string(p.hidden(route.Policy)))
	case !p.client.Reaches(route.Policy.Pool):
		return notFound(p, "the client does not have pool "+route.Policy.Pool)
	case route.Changed:
		return needsReview(route)
	}
	return nil
}
