package lsfa

import (
	"slices"
	"strings"

	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/store"
)

const (
	present = "present"
	absent  = "absent"
)

// change returns the plan that makes one write to an entry, with the servers that it concerns.
func (r *Registry) change(entry string, write store.Change, field, presence string) plan {
	p := plan{entry: entry, writes: []store.Change{write}, stored: map[string]string{field: presence}}
	if users := r.Users(entry); len(users) > 0 {
		p.rows = []confirm.Row{confirm.Text("Given to", strings.Join(users, ", "))}
	}
	return p
}

// keep returns the plan that stores an entry.
func (r *Registry) keep(entry entries.Entry) (plan, error) {
	p := r.change(entry.Name, r.Entries.Put(entry.Name, entry), entry.Fields[0].Name, present)
	label := "Stored in the vault as"
	if _, exists := r.Entries.Get(entry.Name); exists {
		label = "Replaces vault entry"
	}
	p.rows = append([]confirm.Row{confirm.Text(label, entry.Name)}, p.rows...)
	for _, field := range entry.Fields {
		if len(field.Value) > entries.MaxValue {
			return p, problem{field.Name, "This is too long."}
		}
		if field.Secret {
			p.stored[field.Name] = present
		}
	}
	return p, nil
}

// free checks the name of a new entry, which a field supplied.
func (r *Registry) free(field, name string) error {
	if store.CheckName("an entry", name) != nil {
		return problem{field, "Use up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit."}
	}
	if _, taken := r.Entries.Get(name); taken {
		return problem{field, "The vault already has an entry with this name."}
	}
	return nil
}

func (r *Registry) storeSecret() Operation {
	return Operation{
		Name: "store_secret", Preflight: "name_is_free", Title: "Store a secret", Risk: Medium,
		Inputs: []Input{required("name", "text", public, "Name"), required("value", secret, secret, "Value")},
		plan: func(v Values) (plan, error) {
			if err := r.free("name", v["name"]); err != nil {
				return plan{}, err
			}
			return r.keep(entries.New(v["name"], v["value"]))
		},
	}
}

// storeFor is store_secret with an input for each field of an entry that a server refers to.
// The references are in order, so the entry's name alone comes first, as its field must.
func (r *Registry) storeFor(entry string, references []string) Operation {
	op := r.storeSecret()
	value := op.Inputs[1]
	op.Inputs = op.Inputs[:1]
	op.Inputs[0].Value, op.Inputs[0].Fixed = entry, true
	for _, reference := range references {
		name, field := entries.Split(reference)
		in := value
		if field != "" && field != value.Name {
			in = required(":"+field, secret, secret, field) // the colon keeps it apart from the input for the name
		}
		if name == entry && !slices.ContainsFunc(op.Inputs, func(other Input) bool { return other.Name == in.Name }) {
			op.Inputs = append(op.Inputs, in)
		}
	}
	op.plan = func(v Values) (plan, error) {
		if err := r.free("name", entry); err != nil {
			return plan{}, err
		}
		login := entries.Entry{Name: entry}
		for _, in := range op.Inputs[1:] {
			login = login.With(entries.Field{Name: strings.TrimPrefix(in.Name, ":"), Value: v[in.Name], Secret: true})
		}
		return r.keep(login)
	}
	return op
}

// reference returns an input that names one of the entries that fit.
func (r *Registry) reference(name, label string, fit func(entries.Entry) bool) Input {
	in := required(name, "opaque_reference", private, label)
	in.choices = func() (choices []Choice) {
		for _, entry := range r.Entries.All() {
			if fit(entry) {
				choices = append(choices, Choice{entry.Name, confirm.Visible(entry.Plain("email"))})
			}
		}
		return choices
	}
	return in
}

// onEntry completes an operation on an entry that is in the trash, or on one that is not.
func (r *Registry) onEntry(op Operation, trashed bool, planFor func(entries.Entry) plan) Operation {
	op.Inputs = []Input{r.reference(resourceRef, "Vault entry", func(e entries.Entry) bool { return e.Trashed == trashed })}
	op.plan = func(v Values) (plan, error) {
		switch entry, ok := r.Entries.Get(v[resourceRef]); {
		case !ok:
			return plan{}, problem{resourceRef, "The vault has no such entry."}
		case entry.Trashed && !trashed:
			return plan{}, problem{resourceRef, "This entry is already in the trash."}
		case !entry.Trashed && trashed:
			return plan{}, problem{resourceRef, "This entry is not in the trash."}
		default:
			entry.Trashed = !trashed
			return planFor(entry), nil
		}
	}
	return op
}

const resourceRef = "resource_ref"

func (r *Registry) softDelete() Operation {
	op := Operation{Name: "soft_delete", Preflight: "resource_exists_and_is_recoverable", Title: "Move an entry to the trash", Risk: Medium}
	return r.onEntry(op, false, func(e entries.Entry) plan { return r.change(e.Name, r.Entries.Put(e.Name, e), resourceRef, absent) })
}

func (r *Registry) restore() Operation {
	op := Operation{Name: "restore", Preflight: "resource_is_in_trash", Title: "Take an entry out of the trash", Risk: Low}
	return r.onEntry(op, true, func(e entries.Entry) plan { return r.change(e.Name, r.Entries.Put(e.Name, e), resourceRef, present) })
}

func (r *Registry) purge() Operation {
	op := Operation{Name: "purge", Preflight: "resource_is_in_trash", Title: "Destroy an entry", Risk: Irreversible}
	return r.onEntry(op, true, func(e entries.Entry) plan {
		p := r.change(e.Name, r.Entries.Delete(e.Name), resourceRef, absent)
		p.notes = []string{"This is permanent."}
		return p
	})
}
