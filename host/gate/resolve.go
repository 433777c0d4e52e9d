package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"wicket/host/catalog"
	"wicket/host/wire"
)

// resolve returns where a request for a prompt, a resource or a completion may go, best first.
func (g *Gate) resolve(ctx context.Context, p *passage) (destinations []destination) {
	if p.Server != "" {
		for _, server := range g.open(p, p.Method) {
			destinations = append(destinations, destination{server, p.params})
		}
		return destinations
	}
	// A completion names its prompt or template one level down.
	subject, rebuild := p.params, func(subject wire.Object) wire.Object { return subject }
	if p.Method == "completion/complete" {
		subject, _ = wire.Split(p.params.Find("ref").Value, 1)
		rebuild = func(ref wire.Object) wire.Object { return p.params.With("ref", ref.AppendTo(nil)) }
	}
	key, find := "uri", g.findResource
	if p.Method == "prompts/get" || subject.Text("type") == "ref/prompt" {
		key, find = "name", g.findPrompt
	}
	servers, own := find(ctx, p, subject.Text(key))
	for _, server := range servers {
		destinations = append(destinations, destination{server, rebuild(subject.With(key, wire.Quote(own)))})
	}
	return destinations
}

// findPrompt returns the server that has a prompt with that alias, and its own name for it.
func (g *Gate) findPrompt(ctx context.Context, p *passage, alias string) (servers []string, name string) {
	server, name, _ := strings.Cut(alias, "__")
	if !slices.Contains(g.open(p, "prompts/list"), server) {
		return nil, ""
	}
	lists, _ := g.gather(ctx, p, []string{server}, "prompts/list")
	for _, prompt := range lists[0] {
		if members, _ := wire.Split(prompt, 1); catalog.Alias(server, members.Text("name")) == alias {
			name = members.Text("name")
		}
	}
	return []string{server}, name
}

// findResource returns the servers that may have a URI, and that URI as they know it.
func (g *Gate) findResource(ctx context.Context, p *passage, uri string) ([]string, string) {
	servers := g.open(p, "resources/list")
	only := func(server string) []string {
		return slices.DeleteFunc(slices.Clone(servers), func(other string) bool { return other != server })
	}
	if rest, qualified := strings.CutPrefix(uri, qualifier); qualified {
		server, own, _ := strings.Cut(rest, "/")
		return only(server), own
	}
	if server, own, qualified := catalog.UnqualifyView(uri); qualified {
		return only(server), own
	}
	if len(servers) < 2 {
		return servers, uri
	}
	if g.owner(p, uri) == "" {
		lists, _ := g.gather(ctx, p, servers, "resources/list")
		g.qualify(p, "resources/list", servers, lists)
	}
	if owner := g.owner(p, uri); owner != "" {
		return only(owner), uri
	}
	lists, _ := g.gather(ctx, p, servers, "resources/templates/list")
	for i, templates := range lists {
		for _, item := range templates {
			members, _ := wire.Split(item, 1)
			template, err := uritemplate.New(members.Text("uriTemplate"))
			if err == nil && (template.Raw() == uri || template.Regexp().MatchString(uri)) {
				return only(servers[i]), uri
			}
		}
	}
	return servers, uri // such as one that a tool's result links to
}

func (g *Gate) owner(p *passage, uri string) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.owners[p.Caller.Session][uri]
}
