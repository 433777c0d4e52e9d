package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/catalog"
	"wicket/host/mcplet"
	"wicket/host/upstream"
	"wicket/host/wire"
)

// features says what a server must have for each method other than a tool call.
var features = map[string]func(upstream.Features) bool{
	"prompts/list":             hasPrompts,
	"prompts/get":              hasPrompts,
	"resources/list":           hasResources,
	"resources/templates/list": hasResources,
	"resources/read":           hasResources,
	"resources/subscribe":      hasResources,
	"resources/unsubscribe":    hasResources,
	"completion/complete":      func(f upstream.Features) bool { return f.Prompts || f.Resources || f.Completions },
}

func hasPrompts(f upstream.Features) bool   { return f.Prompts }
func hasResources(f upstream.Features) bool { return f.Resources }

// Takes reports whether a method is the gate's to answer.
func Takes(method string) bool { return method == toolCall || features[method] != nil }

// relay is the path of a request for resources, prompts or completions.
func (g *Gate) relay(ctx context.Context, p *passage) wire.Reply {
	var malformed error
	p.request, malformed = readRequest(p.Params)
	if refusal := g.identify(p); refusal != nil {
		return g.refuse(p, refusal)
	}
	if malformed != nil {
		return g.refuse(p, refuse(mcplet.ValidationError, "Refused: %v.", malformed))
	}
	if p.paid = map[string]bool{}; wire.ListKeys[p.Method] != "" {
		return g.list(ctx, p)
	}
	to := g.resolve(ctx, p)
	if to.server != "" {
		return g.forward(ctx, p, to)
	}
	if server := p.overRate; server != "" { // which could not be asked whether it has it
		return g.refuse(p, overRate(server))
	}
	return g.refuse(p, refuse(mcplet.NotFound, "There is no such resource or prompt for this client. "+
		"Where several servers have resources, name one that none of them lists as %sSERVER/URI.", qualifier))
}

func overRate(server string) *refusal {
	return refuse(mcplet.RateLimited, "Refused: a pool of server %s is over its rate limit. Wait a moment and try again.", server)
}

// open returns the servers that may answer a method for this caller.
func (g *Gate) open(p *passage, method string) []string {
	directory := g.Catalog.Directory()
	return slices.DeleteFunc(directory.Servers(p.view()), func(name string) bool {
		return !directory.Opens(p.client, name) && !g.opensView(p, name) || !features[method](directory.Shelves[name].Features)
	})
}

// opensView reports whether a request reads the view of a tool that the caller reaches, which needs no other pool.
func (g *Gate) opensView(p *passage, server string) bool {
	uri := p.params.Text("uri")
	if owner, own, qualified := catalog.UnqualifyView(uri); qualified && owner == server && p.Server == "" {
		uri = own
	} else if p.Server == "" {
		return false
	}
	return p.Method == readResource && slices.ContainsFunc(g.Catalog.Views(server, uri), func(r *catalog.Route) bool { return p.client.Reaches(r.Policy.Pool) })
}

const readResource = "resources/read"

// checkView withholds a view that asks for a domain that was not reviewed, as a client that renders it would allow that.
func (g *Gate) checkView(p *passage, to destination, result jsontext.Value) *refusal {
	routes := g.Catalog.Views(to.server, to.params.Text("uri"))
	if len(routes) == 0 || result == nil {
		return nil
	}
	domains, err := upstream.ViewDomains(result)
	if err != nil || !slices.ContainsFunc(routes, func(r *catalog.Route) bool { return domains.Within(r.Domains) }) {
		return refuse(CodeNeedsReview, "Refused: the view asks for domains that have not been reviewed. The owner can see them with `wicket server review %s`.", to.server)
	}
	if p.Inside == nil && !slices.ContainsFunc(routes, func(r *catalog.Route) bool { return domains.Within(r.Reaches) }) {
		return refuse(mcplet.AuthFailed, "Refused: the view asks for a domain that a pool of server %s does not allow.", to.server)
	}
	return nil
}

// A destination is a server, and a request's params in that server's own names.
type destination struct {
	server string
	params wire.Object
}

// forward sends a request to one server, and records the outcome.
func (g *Gate) forward(ctx context.Context, p *passage, to destination) wire.Reply {
	p.server = to.server
	if !g.Catalog.Allow(to.server, p.paid) {
		return g.refuse(p, overRate(to.server))
	}
	var response wire.Message
	conn, err := g.use(ctx, p, to.server, func(conn *upstream.Conn) (err error) {
		switch uri := to.params.Text("uri"); p.Method {
		case "resources/subscribe":
			response, err = conn.Subscribe(ctx, &p.Caller, uri, p.params.Text("uri"))
		case "resources/unsubscribe":
			response, err = conn.Unsubscribe(ctx, &p.Caller, uri)
		default:
			response, err = conn.Request(ctx, &p.Caller, p.outgoing(to.params))
		}
		return err
	})
	if conn == nil {
		return g.refuse(p, unavailable(ctx, p, err))
	}
	if refusal := g.checkView(p, to, response.Result.Value); refusal != nil {
		return g.refuse(p, refusal)
	}
	reply := g.conclude(ctx, conn, p, nil, response, err)
	if p.Method == readResource && reply.Result != nil && p.params.Text("uri") != to.params.Text("uri") {
		reply.Result = qualifyContents(to.server, reply.Result)
	}
	return reply
}

// use runs work on the session's connection to a server, and again if the server had forgotten
// the session. It returns no connection where work did not run.
func (g *Gate) use(ctx context.Context, p *passage, name string, work func(*upstream.Conn) error) (*upstream.Conn, error) {
	for tries := 1; ; tries++ {
		server, exists := g.Catalog.Servers.Get(name)
		if !exists {
			return nil, errors.New("the server has been removed")
		}
		conn, release, err := g.Servers.Use(ctx, server, &p.Caller)
		if err != nil {
			return nil, err
		}
		err = work(conn)
		if release(); tries > 1 || !errors.Is(err, upstream.ErrStale) {
			return conn, err
		}
	}
}
