package catalog

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/time/rate"

	"wicket/host/mcplet"
	"wicket/host/schema"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/store"
)

// A Route is a reviewed tool that callers may reach.
type Route struct {
	upstream.Tool // as reviewed
	Server        upstream.Server
	Entries       []string // that the server is given
	Policy        mcplet.Policy
	View          string           // the URI of its view, if it has one
	Reaches       upstream.Domains // those of its view's domains that the server's pools allow
	Changed       bool             // the server now defines it differently
	// Schemas compiles them on first use.
	Schemas func() (Schemas, error)

	limiter *rate.Limiter
}

// Allow spends one call of the pool's rate, if there is one to spend.
func (r *Route) Allow() bool { return r.limiter == nil || r.limiter.Allow() }

// Allow spends one call of the rate of each of a server's pools, for a use of its resources or prompts.
// One request may reach several servers, or one twice, so it keeps in paid the pools that it has spent from.
func (c *Catalog) Allow(server string, paid map[string]bool) bool {
	now := c.current.Load()
	for _, name := range now.directory.Shelves[server].Pools {
		if limiter := now.limiters[name]; limiter != nil && !paid[name] && !limiter.Allow() {
			return false
		}
		paid[name] = true
	}
	return true
}

// Route finds a tool by its own name within a server or, where server is "", by its alias.
func (c *Catalog) Route(server, name string) *Route {
	return c.current.Load().routes[[2]string{server, name}]
}

// route adds a server's tools to the next snapshot, in the order in which it lists them.
func (c *Catalog) route(server upstream.Server, old, next *snapshot) {
	offer, _ := c.offers.Get(server.Name)
	accepted, ok := c.reviews.Get(server.Name)
	if !ok {
		return
	}
	shelf := Shelf{Instructions: accepted.Instructions, Features: offer.Features, Project: server.Project}
	for _, r := range accepted.Tools {
		if r.Policy.Pool != "" && !slices.Contains(shelf.Pools, r.Policy.Pool) {
			shelf.Pools = append(shelf.Pools, r.Policy.Pool)
		}
	}
	slices.Sort(shelf.Pools)
	var pools []Pool
	for _, name := range shelf.Pools {
		pool, _ := c.Pools.Get(name)
		if pools = append(pools, pool); !pool.admits(server) {
			shelf.Features, shelf.Instructions = upstream.Features{Tools: true}, ""
		}
	}
	given := server.Entries()
	for _, offered := range offer.Tools {
		r, ok := accepted.Tools[offered.Name]
		pool, hasPool := c.Pools.Get(r.Policy.Pool)
		byName, byAlias := [2]string{server.Name, offered.Name}, [2]string{"", Alias(server.Name, offered.Name)}
		if !ok || r.Policy.Pool != "" && !hasPool || !pool.admits(server) || next.routes[byAlias] != nil {
			continue
		}
		route := &Route{Tool: r.Tool, Server: server, Entries: given, Policy: r.Policy, Changed: offered.Pin != r.Tool.Pin, limiter: next.limiters[pool.Name]}
		route.Reaches = route.Domains
		for _, each := range pools { // a view can call all of its server's tools
			route.Reaches = each.narrow(route.Reaches)
		}
		if before := old.routes[byName]; before != nil && before.Pin == route.Pin {
			route.View, route.Schemas = before.View, before.Schemas
		} else {
			route.View, route.Schemas = upstream.ViewURI(r.Tool.Definition), sync.OnceValues(func() (Schemas, error) { return compile(r.Tool) })
		}
		next.routes[byName], next.routes[byAlias] = route, route
		listed := Listed{Server: server.Name, Name: offered.Name, Alias: byAlias[1], Pool: r.Policy.Pool, View: route.View, Definition: r.Tool.Definition}
		if !r.Policy.VisibleTo(mcplet.Model) || !r.Policy.VisibleTo(mcplet.App) {
			listed.Only = r.Policy.Visibility[0]
		}
		shelf.Tools = append(shelf.Tools, listed)
	}
	next.directory.Shelves[server.Name] = shelf
}

const maxAlias = 48

var illegal = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// Alias returns a tool's name at /mcp: SERVER__TOOL, in the characters and length that every
// client takes. A name that had to be altered ends in a hash, so it depends on no other tool.
func Alias(server, tool string) string {
	alias := server + "__" + tool
	if len(alias) <= maxAlias && !illegal.MatchString(alias) {
		return alias
	}
	sum := store.Digest([]byte(server), []byte(tool))
	suffix := "_" + hex.EncodeToString(sum[:4])
	alias = illegal.ReplaceAllString(alias, "_")
	return alias[:min(len(alias), maxAlias-len(suffix))] + suffix
}

// Schemas are a tool's compiled schemas.
type Schemas struct {
	Input  *schema.Schema
	Result *schema.Schema // nil where it publishes none
}

// compile also makes the checks on a definition that no policy can make up for (§5.1).
func compile(tool upstream.Tool) (schemas Schemas, err error) {
	members, _ := wire.Split(tool.Definition, 2)
	input := members.Find("inputSchema")
	switch {
	case tool.Fault != "":
		return schemas, errors.New(tool.Fault)
	case tool.Name == "" || len(tool.Name) > 256:
		return schemas, errors.New("its name is missing or longer than 256 bytes")
	case strings.ContainsFunc(tool.Name, func(r rune) bool { return !unicode.IsPrint(r) }):
		return schemas, errors.New("its name holds a character that does not print")
	case input.Members.Text("type") != "object":
		return schemas, errors.New(`its inputSchema does not have "type": "object"`)
	case members.Find("_meta").Members.Find("mcpletType").Value != nil && members.Text("description") == "":
		return schemas, errors.New("a MCPlet needs a description")
	}
	if schemas.Input, err = schema.Compile(input.Value); err != nil {
		return schemas, fmt.Errorf("its inputSchema is invalid: %w", err)
	}
	if tool.ResultSchema != nil {
		if schemas.Result, err = schema.Compile(tool.ResultSchema); err != nil {
			return schemas, fmt.Errorf("its result schema is invalid: %w", err)
		}
	}
	return schemas, nil
}

// ParamHeaders returns the headers that go with these arguments over HTTP.
func (r *Route) ParamHeaders(arguments jsontext.Value) http.Header {
	return paramHeaders(r.Definition, arguments)
}

// ParamHeaders is [Route.ParamHeaders] for a tool of a view.
func (d *Directory) ParamHeaders(v View, name string, arguments jsontext.Value) http.Header {
	for _, server := range d.Servers(v) {
		for _, tool := range d.Shelves[server].Tools {
			if v.Client.Reaches(tool.Pool) && (v.Server == "" && tool.Alias == name || v.Server != "" && tool.Name == name) {
				return paramHeaders(tool.Definition, arguments)
			}
		}
	}
	return nil
}

func paramHeaders(definition, arguments jsontext.Value) http.Header {
	if !bytes.Contains(definition, []byte("x-mcp-header")) {
		return nil
	}
	members, _ := wire.Split(definition, 1)
	return wire.ParamHeaders(members.Find("inputSchema").Value, arguments)
}

// DisplayMode returns how the tool asks for its view to be shown.
func (r *Route) DisplayMode() string {
	members, _ := wire.Split(r.Definition, 3)
	return members.Find("_meta").Members.Find("ui").Members.Text("displayMode")
}

// Prompt returns the server's words for the confirmation screen.
func (r *Route) Prompt() string {
	claim, _ := mcplet.ReadClaim(r.Definition)
	for _, auth := range []*mcplet.Auth{claim.Meta.Auth, r.Policy.Auth} {
		if auth != nil && auth.PromptMessage != "" {
			return auth.PromptMessage
		}
	}
	return description(r.Definition)
}

func description(definition jsontext.Value) string {
	members, _ := wire.Split(definition, 1)
	return members.Text("description")
}
