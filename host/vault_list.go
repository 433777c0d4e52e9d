package host

import (
	"maps"
	"slices"
	"time"

	"wicket/host/entries"
)

// An Entry is a vault item as a session may see it: without its secrets.
type Entry struct {
	Name    string    `json:"name"`
	Fields  []Field   `json:"fields"`
	Updated time.Time `json:"updated"`
	Trashed bool      `json:"trashed"`
	Exempt  bool      `json:"exempt"`
	Servers []string  `json:"servers"` // those that are given it
	Holders []string  `json:"holders"` // those, "model NAME" for each whose key it is, and "the proxy"
	Uses    []Use     `json:"uses"`    // latest first
}

// A Field is one of an entry's. Only a plain one has its value.
type Field struct {
	Name  string       `json:"name"`
	Kind  entries.Kind `json:"kind"`
	Value string       `json:"value,omitempty"`
}

// A Use is the last time that a server, a form or `wicket run` used an entry.
type Use struct {
	User string    `json:"user"`
	Time time.Time `json:"time"`
}

// Entries lists the entries, those in the trash too.
func (o Owner) Entries() []Entry {
	var list []Entry
	users, others := o.users(), o.otherHolders()
	for _, e := range o.entries.All() {
		entry := Entry{Name: e.Name, Updated: e.Updated, Trashed: e.Trashed, Exempt: e.Exempt, Servers: users[e.Name]}
		entry.Holders = slices.Concat(entry.Servers, others[e.Name])
		for _, field := range e.Fields {
			if field.Secret {
				field.Value = ""
			}
			entry.Fields = append(entry.Fields, Field{field.Name, field.Kind(), field.Value})
		}
		last := o.entries.LastUses(e.Name)
		for _, user := range slices.SortedFunc(maps.Keys(last), func(a, b string) int { return last[b].Compare(last[a]) }) {
			entry.Uses = append(entry.Uses, Use{user, last[user]})
		}
		list = append(list, entry)
	}
	return list
}

// otherHolders returns what is given each entry, beside servers.
func (s *spell) otherHolders() map[string][]string {
	holders := map[string][]string{}
	for _, m := range s.models.All() {
		entry, _ := entries.Split(m.Key)
		holders[entry] = append(holders[entry], "model "+m.Name)
	}
	proxy := s.currentSettings().proxy()
	for _, entry := range proxy.Entries() {
		holders[entry] = append(holders[entry], proxy.Name)
	}
	return holders
}

// users returns the servers that are given each entry.
func (s *spell) users() map[string][]string {
	users := map[string][]string{}
	for _, server := range s.catalog.Servers.All() {
		for _, entry := range server.Entries() {
			users[entry] = append(users[entry], server.Name)
		}
	}
	return users
}

func (s *spell) restartUsers(entry string) {
	for _, server := range s.users()[entry] {
		s.gate.Servers.Restart(server)
	}
	if slices.Contains(s.currentSettings().proxy().Entries(), entry) {
		s.restartRemoteServers()
	}
}
