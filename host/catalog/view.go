package catalog

import (
	"strings"

	"wicket/host/mcplet"
	"wicket/host/upstream"
	"wicket/host/wire"
)

const viewQualifier = upstream.ViewScheme + "wicket."

// QualifyView returns a view's URI at /mcp. It names the server, as two may use the same one.
func QualifyView(server, uri string) string {
	return viewQualifier + server + "/" + strings.TrimPrefix(uri, upstream.ViewScheme)
}

// UnqualifyView reverses [QualifyView].
func UnqualifyView(qualified string) (server, uri string, ok bool) {
	rest, ok := strings.CutPrefix(qualified, viewQualifier)
	server, rest, _ = strings.Cut(rest, "/")
	return server, upstream.ViewScheme + rest, ok
}

// shown returns a tool's definition as a view of the directory has it. A client that renders
// views keeps the model and the views to their own tools, so it is told of the owner's policy.
func (t *Listed) shown(v View) (wire.Object, error) {
	members, err := wire.Split(t.Definition, 3)
	meta := members.Find("_meta").Members
	ui, changed := meta.Find("ui").Members, false
	if v.Server == "" {
		members = members.With("name", wire.Quote(t.Alias))
	}
	if v.Server == "" && t.View != "" {
		uri := wire.Quote(QualifyView(t.Server, t.View))
		if ui, changed = ui.With("resourceUri", uri), true; meta.Find("ui/resourceUri").Value != nil {
			meta = meta.With("ui/resourceUri", uri)
		}
	}
	if v.Client.Apps && t.Only != "" {
		ui, changed = ui.With("visibility", []byte(`["`+t.Only+`"]`)), true
	}
	if changed {
		members = members.With("_meta", meta.With("ui", ui.AppendTo(nil)).AppendTo(nil))
	}
	return members, err
}

// Views returns the routes of a server's tools that have the view with this URI.
func (c *Catalog) Views(server, uri string) (routes []*Route) {
	for _, tool := range c.Directory().Shelves[server].Tools {
		if route := c.Route(server, tool.Name); uri != "" && tool.View == uri && route != nil {
			routes = append(routes, route)
		}
	}
	return routes
}

// RouteFromView finds a tool by its own name at /mcp, as a view within a client calls it. Only one server may have it.
func (c *Catalog) RouteFromView(v View, name string) (found *Route) {
	for _, server := range c.Directory().Servers(v) {
		route := c.Route(server, name)
		if route == nil || !v.Client.Reaches(route.Policy.Pool) || !route.Policy.VisibleTo(mcplet.App) {
			continue
		}
		if found != nil {
			return nil
		}
		found = route
	}
	return found
}
