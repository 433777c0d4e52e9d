package importer

import (
	"maps"
	"slices"

	"wicket/host/redact"
)

// A shelf is the vault as it will be after a batch. It gives equal values one entry.
type shelf struct {
	checkEntry func(name, value string) error
	stored     map[string]bool   // the entries that exist
	reserved   map[string]bool   // those that a server is waiting for
	old, added map[string]string // value to entry
	awaited    map[string]string // a question's ID to the entry that lacks its answer
}

func newShelf(known Known) shelf {
	s := shelf{known.CheckEntry, map[string]bool{}, map[string]bool{}, map[string]string{}, map[string]string{}, map[string]string{}}
	for _, entry := range slices.Backward(known.Entries) {
		if s.stored[entry.Name] = true; !entry.Trashed {
			s.old[entry.Value()] = entry.Name
		}
	}
	for _, server := range known.Servers {
		for _, entry := range server.Entries() {
			s.reserved[entry] = true
		}
	}
	for _, origin := range known.Origins {
		for entry, question := range origin.Wanted {
			if s.reserved[entry] && !s.stored[entry] {
				s.awaited[question.ID] = entry
			}
		}
	}
	return s
}

// A pick is the entries chosen for one server, which may yet be turned down.
type pick struct {
	shelf
	server  string
	guarded bool
	values  map[string]string   // new entries
	wanted  map[string]Question // entries with no value
}

func (s shelf) pick(server string, guarded bool) pick {
	return pick{s, server, guarded, map[string]string{}, map[string]Question{}}
}

// name returns the entry for a value. A missing value never gets an entry that exists:
// a config from a stranger could otherwise take any secret by naming it.
func (p pick) name(v value) string {
	entry := p.existing(v)
	if entry != "" && v.question == nil {
		return entry
	}
	if entry == "" {
		entry = entryName(p.server, v.label, func(name string) bool {
			return p.stored[name] || p.reserved[name] || p.values[name] != "" || p.wanted[name].ID != ""
		})
	}
	if v.question != nil {
		p.wanted[entry] = *v.question
	} else {
		p.values[entry] = v.text
	}
	return entry
}

func (p pick) existing(v value) string {
	if v.question != nil {
		for entry, question := range p.wanted {
			if question.ID == v.question.ID {
				return entry
			}
		}
		return p.awaited[v.question.ID]
	}
	for entry, text := range p.values {
		if text == v.text {
			return entry
		}
	}
	// Which entry a guess is given would tell whether the guess was right.
	if p.guarded && !redact.Unguessable(v.text) {
		return ""
	}
	if entry, ok := p.old[v.text]; ok {
		return entry
	}
	return p.added[v.text]
}

func (p pick) check() error {
	for _, entry := range slices.Sorted(maps.Keys(p.values)) {
		if err := p.checkEntry(entry, p.values[entry]); err != nil {
			return err
		}
	}
	return nil
}

func (p pick) keep() {
	for entry, text := range p.values {
		p.stored[entry], p.added[text] = true, entry
	}
	for entry, question := range p.wanted {
		p.reserved[entry], p.awaited[question.ID] = true, entry
	}
}
