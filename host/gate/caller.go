package gate

import (
	"slices"

	"wicket/host/catalog"
	"wicket/host/mcplet"
	"wicket/host/upstream"
	"wicket/store"
)

// The callers that are no client. No client can have their names.
const (
	OwnerName = "owner"
	ViewName  = "view"
)

// The MCPlet host profiles.
const (
	WebUI  = "webui"
	Agents = "agent"
)

// Profile returns the one that a client's calls belong to.
func Profile(client catalog.Client) string {
	if client.Kind == catalog.Agent || client.Kind == catalog.External {
		return Agents
	}
	return WebUI
}

// Inside describes a call from within the host. Such a caller waits until its Patience and never
// repeats, so its confirmation lasts that long, and is withdrawn if it leaves.
type Inside struct {
	Owner bool   // in place of a token: it is from the owner's own screen or command
	View  bool   // it is a view's, which has the pools of whoever called its tool, and no grant
	Step  bool   // it is a step that the owner wrote into an agent, and so may call an app's tool
	Note  string // for the owner, in its confirmation
	// Limit, if set, narrows its caller, each time that the gate asks who that is.
	Limit func(catalog.Client) catalog.Client
	// Held, if set, is told the id of each confirmation or form that the call waits for.
	Held func(id string)
	// Intend, if set, commits an action's intent with changes of the caller's own, or fails and keeps it from running.
	Intend func(commit func(...store.Change) error) error
}

func (g *Gate) identify(p *passage) *refusal {
	var known bool
	if p.Inside != nil && p.Inside.Owner {
		p.client = catalog.Client{Name: OwnerName, AllPools: true}
	} else if p.client, known = g.Catalog.Directory().Clients[p.TokenHash]; !known {
		return refuse(mcplet.AuthRequired, "Not run: this client's token is not known. The owner can make one with `wicket client add`.")
	}
	if p.Inside != nil && p.Inside.Limit != nil {
		p.client = p.Inside.Limit(p.client)
	}
	if p.Inside != nil && p.Inside.View {
		p.client = catalog.Client{Name: ViewName, Pools: p.client.Pools, AllPools: p.client.AllPools}
	}
	return nil
}

// hidden returns the audience that the caller is, if a tool is not visible to that.
func (p *passage) hidden(policy mcplet.Policy) mcplet.Audience {
	audience := mcplet.Model
	if in := p.Inside; in != nil && (in.Owner || in.View || in.Step) {
		audience = mcplet.App
	}
	// A client that renders views calls for its model and for them, and only it knows which.
	if policy.VisibleTo(audience) || p.client.Apps && !p.wrapped {
		return ""
	}
	return audience
}

func (p *passage) held(id string) {
	if p.Inside != nil && p.Inside.Held != nil {
		p.Inside.Held(id)
	}
}

func (p *passage) view() catalog.View {
	view := catalog.View{Client: p.client, Server: p.Server}
	if p.Caller.Session != nil {
		view.Folder = p.Caller.Folder
	}
	return view
}

// A shownCall is a recent call that the owner may open as a view, and the session that it was made in.
type shownCall struct {
	seq     int64
	session *upstream.Session
}

const maxShownCalls = 256

func (g *Gate) noteSession(seq int64, session *upstream.Session) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.shown = append(g.shown[max(0, len(g.shown)+1-maxShownCalls):], shownCall{seq, session})
}

// SessionOf returns the session of a recent record's call of a tool with a view, or nil.
func (g *Gate) SessionOf(seq int64) *upstream.Session {
	g.mu.Lock()
	defer g.mu.Unlock()
	if i := slices.IndexFunc(g.shown, func(c shownCall) bool { return c.seq == seq }); i >= 0 {
		return g.shown[i].session
	}
	return nil
}
