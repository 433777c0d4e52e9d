package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"wicket/host/catalog"
	"wicket/host/wire"
)

// resolve returns where a request for a prompt, a resource or a completion goes. It has no server if there is none.
func (g *Gate) resolve(ctx context.Context, p *passage) destination {
	if p.Server != "" {
		return destination{among(g.open(p, p.Method), p.Server), p.params}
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
	server, own := find(ctx, p, subject.Text(key))
	return destination{server, rebuild(subject.With(key, wire.Quote(own)))}
}

// among returns server if it is one of servers, and otherwise "".
func among(servers []string, server string) string {
	if slices.Contains(servers, server) {
		return server
	}
	return ""
}

// findPrompt returns the server that has a prompt with that alias, and its own name for it.
func (g *Gate) findPrompt(ctx context.Context, p *passage, alias string) (server, name string) {
	server, name, _ = strings.Cut(alias, "__")
	if !slices.Contains(g.open(p, "prompts/list"), server) {
		return "", ""
	}
	lists, _ := g.gather(ctx, p, []string{server}, "prompts/list")
	for _, prompt := range lists[0] {
		if members, _ := wire.Split(prompt, 1); catalog.Alias(server, members.Text("name")) == alias {
			name = members.Text("name")
		}
	}
	return server, name
}

// findResource returns the server that has a URI, and that URI as it knows it. No server is tried on the chance:
// it would learn another's URI, which can be a credential, and could answer in that one's place.
func (g *Gate) findResource(ctx context.Context, p *passage, uri string) (string, string) {
	servers := g.open(p, "resources/list")
	if rest, qualified := strings.CutPrefix(uri, qualifier); qualified {
		server, own, _ := strings.Cut(rest, "/")
		return among(servers, server), own
	}
	if server, own, qualified := catalog.UnqualifyView(uri); qualified {
		return among(servers, server), own
	}
	if len(servers) == 1 {
		return servers[0], uri
	}
	if g.owner(p, uri) == "" {
		lists, _ := g.gather(ctx, p, servers, "resources/list")
		g.qualify(p, "resources/list", servers, lists)
	}
	if owner := g.owner(p, uri); owner != "" {
		return among(servers, owner), uri
	}
	lists, _ := g.gather(ctx, p, servers, "resources/templates/list")
	for i, templates := range lists {
		for _, item := range templates {
			members, _ := wire.Split(item, 1)
			template, err := uritemplate.New(members.Text("uriTemplate"))
			if err == nil && (template.Raw() == uri || template.Regexp().MatchString(uri)) {
				return servers[i], uri
			}
		}
	}
	return "", uri
}
