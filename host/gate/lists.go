package gate

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/catalog"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/store"
)

// brief is how long one server may hold up a list of several servers' items. A slower one joins later.
const brief = 3 * time.Second

// list answers for prompts, resources or templates: of one server, page by page, or of all at once.
func (g *Gate) list(ctx context.Context, p *passage) wire.Reply {
	servers := g.open(p, p.Method)
	if p.Server != "" && len(servers) == 1 {
		if _, kept := g.kept(p, p.Server, p.Method); !kept || p.params.Find("cursor").Value != nil {
			return g.forward(ctx, p, destination{p.Server, p.params})
		}
	}
	lists, asked := g.gather(ctx, p, servers, p.Method)
	if p.Server == "" {
		g.qualify(p, p.Method, servers, lists)
	}
	if asked {
		if err := g.Write(p.record(store.OK), false); err != nil {
			return p.answer(notRecorded("The list is withheld", err))
		}
	}
	var items [][]byte
	for _, list := range lists {
		for _, item := range list {
			items = append(items, item)
		}
	}
	return ListOf(p.Method, items...)
}

// ListOf returns the result of a list method.
func ListOf(method string, items ...[]byte) wire.Reply {
	return wire.Reply{Result: wire.Object{{Name: wire.ListKeys[method], Value: arrayOf(items)}}.AppendTo(nil)}
}

func arrayOf(items [][]byte) jsontext.Value {
	return append(append([]byte("["), bytes.Join(items, []byte(","))...), ']')
}

// kept returns the list from a server's last review, where that saves starting it.
func (g *Gate) kept(p *passage, server, method string) ([]jsontext.Value, bool) {
	items, kept := g.Catalog.Offer(server).Lists[method]
	return items, kept && p.Caller.Conn(server) == nil
}

// gather returns each server's list, and whether any server was asked. One that fails adds nothing,
// and one that is over its rate adds what it had at its last review.
func (g *Gate) gather(ctx context.Context, p *passage, servers []string, method string) (lists [][]jsontext.Value, asked bool) {
	ctx, cancel := context.WithTimeout(ctx, brief)
	defer cancel()
	lists = make([][]jsontext.Value, len(servers))
	var all sync.WaitGroup
	for i, server := range servers {
		if items, kept := g.kept(p, server, method); kept {
			lists[i] = append(lists[i], items...)
			p.Caller.Behind(server)
			continue
		}
		if !g.Catalog.Allow(server, p.paid) {
			lists[i], p.overRate = slices.Clone(g.Catalog.Offer(server).Lists[method]), server
			continue
		}
		asked = true
		all.Go(func() {
			_, err := g.use(ctx, p, server, func(conn *upstream.Conn) (err error) {
				lists[i], err = conn.ListAll(ctx, method)
				return err
			})
			if err != nil && p.Caller.Conn(server) == nil {
				p.Caller.Behind(server)
			}
		})
	}
	all.Wait()
	return lists, asked
}

// qualifier starts the URI under which /mcp lists a resource that an earlier server lists too.
const qualifier = "wicket://"

func qualified(server, uri string) string {
	if strings.HasPrefix(uri, upstream.ViewScheme) { // which a view's must still start with
		return catalog.QualifyView(server, uri)
	}
	return qualifier + server + "/" + uri
}

// qualify keeps several servers' items apart. Prompts get aliases, as tools do. A URI is also
// found in results, so it stays as it is wherever it can.
func (g *Gate) qualify(p *passage, method string, servers []string, lists [][]jsontext.Value) {
	key := map[string]string{"prompts/list": "name", "resources/list": "uri", "resources/templates/list": "uriTemplate"}[method]
	listed := map[string]string{}
	for i, server := range servers {
		for j, item := range lists[i] {
			members, _ := wire.Split(item, 1)
			switch name := members.Text(key); {
			case key == "name":
				lists[i][j] = members.With(key, wire.Quote(catalog.Alias(server, name))).AppendTo(nil)
			case listed[name] != "" && listed[name] != server || strings.HasPrefix(name, qualifier) || strings.HasPrefix(name, upstream.ViewScheme):
				lists[i][j] = members.With(key, wire.Quote(qualified(server, name))).AppendTo(nil)
			default:
				listed[name] = server
			}
		}
	}
	if key == "uri" {
		g.withOwners(p, func(o *owners) { o.listed = listed })
	}
}

// qualifyContents names what was read as the client asked for it.
func qualifyContents(server string, result jsontext.Value) jsontext.Value {
	members, _ := wire.Split(result, 1)
	var contents []jsontext.Value
	if json.Unmarshal(members.Find("contents").Value, &contents, jsontext.AllowInvalidUTF8(true)) != nil {
		return result
	}
	items := make([][]byte, len(contents))
	for i, content := range contents {
		fields, _ := wire.Split(content, 1)
		items[i] = fields.With("uri", wire.Quote(qualified(server, fields.Text("uri")))).AppendTo(nil)
	}
	return members.With("contents", arrayOf(items)).AppendTo(nil)
}
