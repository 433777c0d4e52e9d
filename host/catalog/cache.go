package catalog

import "github.com/go-json-experiment/json"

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
	d := &Directory{Shelves: map[string]Shelf{}, Cached: true}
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
