package host

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/store"
)

// An EntryValue is ENTRY or ENTRY:FIELD, and its new value.
type EntryValue struct {
	Name  string       `json:"name"`
	Value string       `json:"value"`
	Kind  entries.Kind `json:"kind,omitzero"`
}

func checkEntry(name, value string) error {
	return cmp.Or(entries.CheckValue(value), store.CheckName("an entry", name))
}

// newEntry returns the change that stores an entry along with what uses it.
func (o Owner) newEntry(name, value string) (store.Change, error) {
	if _, taken := o.entries.Get(name); taken {
		return store.Change{}, fmt.Errorf("the vault already has an entry %q; use that one, or choose another name", name)
	}
	return o.entries.Put(name, entries.New(name, value)), checkEntry(name, value)
}

// SetEntry stores one value.
func (o Owner) SetEntry(in EntryValue) error {
	name, field := entries.Split(in.Name)
	return o.EditEntry(EntryEdit{Name: name, Fields: []entries.Edit{{Name: field, Value: in.Value, Kind: in.Kind}}})
}

// An EntryEdit sets or removes some fields of an entry, which it creates if need be.
type EntryEdit struct {
	Name   string         `json:"name"`
	Fields []entries.Edit `json:"fields"`
	New    bool           `json:"new"` // refuse a name that is taken
}

// EditEntry changes fields, and keeps the others. Servers that hold the entry start again with its new values.
func (o Owner) EditEntry(in EntryEdit) error {
	return o.apply(func() (change, error) {
		if _, taken := o.entries.Get(in.Name); taken && in.New {
			return change{}, fmt.Errorf("there is already an entry called %s; edit that one, or choose another name", in.Name)
		}
		return o.planEdit(in.Name, in.Fields...)
	})
}

func (o Owner) planEdit(name string, edits ...entries.Edit) (change, error) {
	old, exists := o.entries.Get(name)
	title := "Store entry "
	if old.Name = name; exists {
		if _, err := o.entries.Usable(name); err != nil {
			return change{}, fmt.Errorf("%w, or purge it first", err)
		}
		title = "Change entry "
	}
	entry, err := old.Edited(edits...)
	if err == nil && exists {
		err = o.checkUsers(old, entry)
	}
	if err != nil {
		return change{}, err
	}
	c := o.entryChange("secret set", title, entry)
	c.factors = confirm.AnyFactor
	for _, edit := range edits {
		if field, _ := entry.Find(old.Aim(edit).Name); edit.Remove {
			c.summary.Rows = append(c.summary.Rows, confirm.Text("Field "+old.Aim(edit).Name, "removed"))
		} else if len(entry.Fields) > 1 || !field.Secret {
			c.summary.Rows = append(c.summary.Rows, confirm.Text("Field "+field.Name, fieldFates[field.Kind()]))
		}
	}
	return c, nil
}

var fieldFates = map[entries.Kind]string{
	entries.Secret: "a new secret", entries.TOTP: "a new TOTP seed", entries.Plain: "new plain text, which is not redacted",
}

// checkUsers refuses an edit after which a server would be given another field, or none.
func (o Owner) checkUsers(old, next entries.Entry) error {
	for _, server := range o.catalog.Servers.All() {
		if slices.ContainsFunc(server.References(), func(reference string) bool {
			name, field := entries.Split(reference)
			before, _ := old.Find(field)
			after, _ := next.Find(field)
			return name == old.Name && before.Name != "" && before.Name != after.Name
		}) {
			return fmt.Errorf("server %s would lose the field of %s that it is given; remove that server first, or use another entry", server.Name, old.Name)
		}
	}
	return nil
}

func (o Owner) entryChange(name, title string, entry entries.Entry) change {
	users := slices.Concat(o.users()[entry.Name], o.otherHolders()[entry.Name])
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
