package catalog

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/mcplet"
	"wicket/host/upstream"
)

// A Directory is what clients are shown. It authorizes no call, so a locked host can
// serve a copy that was stored in the clear. It never changes once it is in use.
type Directory struct {
	Clients map[string]Client // by token hash
	Shelves map[string]Shelf  // by server
	Cached  bool              // it is a locked host's copy

	mu    sync.Mutex
	lists map[string]*List // by which tools are in them
}

// A Shelf is what is shown of one reviewed server.
type Shelf struct {
	Instructions string            `json:"instructions"`
	Tools        []Listed          `json:"tools"`
	Features     upstream.Features `json:"features"`
	Pools        []string          `json:"pools"` // of all its reviewed tools
	Project      string            `json:"project"`
}

// Listed is a routed tool.
type Listed struct {
	Server     string          `json:"server"`
	Only       mcplet.Audience `json:"only,omitzero"` // the one that it is visible to, unless it is to both
	View       string          `json:"view,omitzero"`
	Name       string          `json:"name"`
	Alias      string          `json:"alias"`
	Pool       string          `json:"pool"`
	Definition jsontext.Value  `json:"definition"`
}

// A View is a client at one endpoint.
type View struct {
	Client Client
	Server string // the one whose own names it uses, or "" for the aliases of all
	Folder string // where its session is, if it has said
}

// Includes reports whether a server is behind the view's endpoint. One that belongs to
// a project is not offered in another, unless it is asked for by name.
func (v View) Includes(server, project string) bool {
	if v.Server != "" || project == "" || v.Folder == "" {
		return v.Server == "" || v.Server == server
	}
	within, err := filepath.Rel(project, v.Folder)
	return err == nil && filepath.IsLocal(within)
}

// Servers returns the reviewed servers of a view, in order.
func (d *Directory) Servers(v View) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.Shelves)), func(name string) bool { return !v.Includes(name, d.Shelves[name].Project) })
}

// Opens reports whether a client may use a server's resources and prompts. They have no
// pool of their own and may hold what any tool reads, so it must reach all of the server's pools.
func (d *Directory) Opens(client Client, server string) bool {
	shelf, reviewed := d.Shelves[server]
	return reviewed && !slices.ContainsFunc(shelf.Pools, func(pool string) bool { return !client.Reaches(pool) })
}

// Reaches reports whether a client may use anything of a server.
func (d *Directory) Reaches(client Client, server string) bool {
	return d.Opens(client, server) || slices.ContainsFunc(d.Shelves[server].Tools, client.sees)
}

func (c Client) sees(t Listed) bool { return c.Reaches(t.Pool) && (c.Apps || t.Only != mcplet.App) }

// A List is the result of tools/list.
type List struct {
	Result jsontext.Value
	Hash   [32]byte
}

// maxLists bounds the lists that a directory keeps ready.
const maxLists = 32

// choose returns a view's tools, less those that the session's own connections turn out not to have, and a key for that set.
func (d *Directory) choose(v View, conns map[string]*upstream.Conn) (chosen []*Listed, key []byte) {
	if key = strconv.AppendBool([]byte(v.Server+" "), v.Client.Apps); v.HasForms() {
		key, chosen = append(key, '+'), append(chosen, &askListed)
	}
	for _, name := range d.Servers(v) {
		key = append(append(key, '/'), name...)
		for i, tool := range d.Shelves[name].Tools {
			shown := v.Client.sees(tool) && (conns[name] == nil || conns[name].Listed(tool.Name) != "")
			if key = append(key, 0); shown {
				key[len(key)-1], chosen = 1, append(chosen, &d.Shelves[name].Tools[i])
			}
		}
	}
	return chosen, key
}

// Tools returns a view's list, given its session's connections.
func (d *Directory) Tools(v View, conns map[string]*upstream.Conn) *List {
	if v.Client.Compact {
		return compactList
	}
	chosen, key := d.choose(v, conns)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.lists[string(key)] == nil {
		if d.lists == nil || len(d.lists) == maxLists {
			d.lists = map[string]*List{}
		}
		d.lists[string(key)] = newList(chosen, v)
	}
	return d.lists[string(key)]
}

func newList(tools []*Listed, v View) *List {
	result := jsontext.Value(`{"tools":[`)
	for _, tool := range tools {
		members, err := tool.shown(v)
		if err != nil {
			continue // only the cache can hold such a thing
		}
		result = append(members.AppendTo(result), ',')
	}
	result = append(bytes.TrimSuffix(result, []byte(",")), "]}"...)
	return &List{result, sha256.Sum256(result)}
}

// Instructions returns the reviewed instructions of the servers that the view reaches.
func (d *Directory) Instructions(v View) string {
	var parts []string
	for _, name := range d.Servers(v) {
		if d.Shelves[name].Instructions == "" || !d.Reaches(v.Client, name) {
			continue
		}
		if v.Server == "" {
			parts = append(parts, "# Tools that start with "+name+"__")
		}
		parts = append(parts, d.Shelves[name].Instructions)
	}
	return strings.Join(parts, "\n\n")
}
