package host

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/store"
)

// An Entry is a vault item as a session may see it: without its value.
type Entry struct {
	Name    string    `json:"name"`
	Updated time.Time `json:"updated"`
	Trashed bool      `json:"trashed"`
	Exempt  bool      `json:"exempt"`
	Servers []string  `json:"servers"` // those that are given it
}

// Entries lists the entries, those in the trash too.
func (o Owner) Entries() []Entry {
	var list []Entry
	users := o.users()
	for _, e := range o.entries.All() {
		list = append(list, Entry{e.Name, e.Updated, e.Trashed, e.Exempt, users[e.Name]})
	}
	return list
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
}

// An EntryValue is an entry's name and its new value.
type EntryValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func checkEntry(name, value string) error {
	switch {
	case strings.TrimSpace(value) == "":
		return errors.New("the value is empty; give the secret itself")
	case len(value) > entries.MaxValue:
		return fmt.Errorf("the value is larger than %d KiB; keep it in a file, and store only its key", entries.MaxValue>>10)
	case strings.ContainsRune(value, 0):
		return errors.New("the value holds a NUL byte, which no variable can carry; give it as UTF-8 text")
	}
	return store.CheckName("an entry", name)
}

// SetEntry stores a secret. Servers that hold the old value start again with the new one.
func (o Owner) SetEntry(in EntryValue) error {
	if err := checkEntry(in.Name, in.Value); err != nil {
		return err
	}
	return o.apply(func() (change, error) {
		title := "Store entry "
		if _, exists := o.entries.Get(in.Name); exists {
			if _, err := o.entries.Usable(in.Name); err != nil {
				return change{}, fmt.Errorf("%w, or purge it first", err)
			}
			title = "Replace the value of entry "
		}
		c := o.entryChange("secret set", title, entries.New(in.Name, in.Value))
		c.factors = confirm.AnyFactor
		return c, nil
	})
}

func (o Owner) entryChange(name, title string, entry entries.Entry) change {
	users := o.users()[entry.Name]
	return change{
		name: name, summary: titled(title+entry.Name, "Given to", strings.Join(users, ", ")),
		writes: one(o.entries.Put(entry.Name, entry)),
		then:   func() { o.restartUsers(entry.Name) },
	}
}

// editEntry makes the change that edit plans for an existing entry.
func (o Owner) editEntry(name string, edit func(entries.Entry) (change, error)) error {
	return o.apply(func() (change, error) {
		entry, err := find(o.entries.Table, "secret", name)
		if err != nil {
			return change{}, err
		}
		return edit(entry)
	})
}

// RevealEntry returns an entry's value, and records that it did.
func (o Owner) RevealEntry(in Named) (value string, err error) {
	err = o.editEntry(in.Name, func(entry entries.Entry) (change, error) {
		value = entry.Value()
		return change{name: "secret show", summary: titled("Reveal entry " + in.Name), factors: confirm.AnyFactor}, nil
	})
	if err != nil {
		return "", err
	}
	return value, nil
}

// An Exemption says whether an entry's value is left unredacted.
type Exemption struct {
	Name   string `json:"name"`
	Exempt bool   `json:"exempt"`
}

// ExemptEntry stops or resumes redacting an entry.
func (o Owner) ExemptEntry(in Exemption) error {
	return o.editEntry(in.Name, func(entry entries.Entry) (change, error) {
		if entry.Exempt = in.Exempt; !in.Exempt {
			return o.entryChange("secret exempt", "Redact entry ", entry), nil
		}
		c := o.entryChange("secret exempt", "Stop redacting entry ", entry)
		c.factors, c.summary.Notes = confirm.AnyFactor, []string{"Callers will see this value wherever a server repeats it."}
		return c, nil
	})
}

// DeleteEntry moves an entry to the trash. Servers that need it no longer start.
func (o Owner) DeleteEntry(in Named) error {
	return o.editEntry(in.Name, func(entry entries.Entry) (change, error) {
		entry.Trashed = true
		return o.entryChange("secret delete", "Trash entry ", entry), nil
	})
}

// RestoreEntry takes an entry out of the trash.
func (o Owner) RestoreEntry(in Named) error {
	return o.editEntry(in.Name, func(entry entries.Entry) (change, error) {
		entry.Trashed = false
		c := o.entryChange("secret restore", "Restore entry ", entry)
		c.factors = confirm.AnyFactor
		return c, nil
	})
}

// PurgeEntry destroys an entry that is in the trash.
func (o Owner) PurgeEntry(in Named) error {
	return o.editEntry(in.Name, func(entry entries.Entry) (change, error) {
		if !entry.Trashed {
			return change{}, fmt.Errorf("entry %q is not in the trash; delete it first", in.Name)
		}
		summary := titled("Purge entry " + in.Name)
		summary.Notes = []string{"This is permanent."}
		return change{name: "secret purge", summary: summary, factors: confirm.AnyFactor, writes: one(o.entries.Delete(in.Name))}, nil
	})
}
