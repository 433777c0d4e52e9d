package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/wire"
)

// A Directory is what clients are shown. It authorizes no call, so a locked host can
// serve a copy that was stored in the clear. It never changes once it is in use.
type Directory struct {
	Clients map[string]Client // by token hash
	Shelves map[string]Shelf  // by server

	lists sync.Map // token hash and server to the tools array
}

// A Shelf is what is shown of one reviewed server.
type Shelf struct {
	Instructions string   `json:"instructions"`
	Tools        []Listed `json:"tools"`
}

// Listed is a routed tool that a model may see.
type Listed struct {
	Alias      string         `json:"alias"`
	Pool       string         `json:"pool"`
	Definition jsontext.Value `json:"definition"`
}

// Tools returns the result of tools/list for a client: the tools of one server under their
// own names or, where server is "", those of all servers under their aliases.
func (d *Directory) Tools(client Client, server string) jsontext.Value {
	key := [2]string{client.TokenHash, server}
	if list, ok := d.lists.Load(key); ok {
		return list.(jsontext.Value)
	}
	list := jsontext.Value(`{"tools":[`)
	for _, name := range d.servers(server) {
		for _, tool := range d.Shelves[name].Tools {
			members, err := wire.Split(tool.Definition, 1)
			if err != nil || !client.Reaches(tool.Pool) {
				continue
			}
			if server == "" {
				members = members.With("name", wire.Quote(tool.Alias))
			}
			if list[len(list)-1] != '[' {
				list = append(list, ',')
			}
			list = members.AppendTo(list)
		}
	}
	list = append(list, "]}"...)
	if _, known := d.Shelves[server]; known || server == "" {
		d.lists.Store(key, list)
	}
	return list
}

// Instructions returns the reviewed instructions of the servers whose tools the client can see.
func (d *Directory) Instructions(client Client, server string) string {
	var parts []string
	for _, name := range d.servers(server) {
		shelf := d.Shelves[name]
		if shelf.Instructions == "" || !slices.ContainsFunc(shelf.Tools, func(t Listed) bool { return client.Reaches(t.Pool) }) {
			continue
		}
		if server == "" {
			parts = append(parts, "# Tools that start with "+name+"__")
		}
		parts = append(parts, shelf.Instructions)
	}
	return strings.Join(parts, "\n\n")
}

func (d *Directory) servers(only string) []string {
	if only != "" {
		return []string{only}
	}
	return slices.Sorted(maps.Keys(d.Shelves))
}

// clientsRow is the cache's one row that is not a server. No server can have this name.
const clientsRow = "*clients"

// Cache returns the directory as rows for the store's cache.
func (d *Directory) Cache() (rows map[string][]byte, err error) {
	rows = map[string][]byte{}
	for name, shelf := range d.Shelves {
		if rows[name], err = json.Marshal(shelf); err != nil {
			return nil, err
		}
	}
	rows[clientsRow], err = json.Marshal(d.Clients, json.Deterministic(true))
	return rows, err
}

// FromCache reverses [Directory.Cache]. It leaves out what it cannot read, since the next unlock rewrites it.
func FromCache(rows map[string][]byte) *Directory {
	d := &Directory{Shelves: map[string]Shelf{}}
	for name, row := range rows {
		var shelf Shelf
		if name == clientsRow {
			_ = json.Unmarshal(row, &d.Clients)
		} else if json.Unmarshal(row, &shelf) == nil {
			d.Shelves[name] = shelf
		}
	}
	return d
}
