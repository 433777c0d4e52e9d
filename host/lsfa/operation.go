package lsfa

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/store"
)

// An Operation is something that a request may ask for. Its name and its preflight's tell it from all others.
type Operation struct {
	Name      string  `json:"name"`
	Preflight string  `json:"preflight"`
	Title     string  `json:"title"`
	Risk      Risk    `json:"risk"` // the least
	Inputs    []Input `json:"inputs"`
	Installed bool    `json:"installed"` // by the owner

	// plan says what would be done with valid values. It reaches no network, and changes nothing.
	plan func(Values) (plan, error)
}

// An Input is a field as a front draws it.
type Input struct {
	Field
	Label   string   `json:"label"`
	Value   string   `json:"value"`   // what it starts with
	Fixed   bool     `json:"fixed"`   // the owner cannot change it
	Choices []Choice `json:"choices"` // for a reference, the entries that would do

	choices func() []Choice
}

// A Choice is an entry that a reference may name.
type Choice struct {
	Value  string `json:"value"`
	Detail string `json:"detail"`
}

// A plan is an operation with its values. It has writes or an act, so no step can leave a partial change.
type plan struct {
	rows   []confirm.Row // its destination and scope, beside the values
	notes  []string
	logins []login // the part of the preflight that leaves this machine

	entry  string // that the writes change
	writes []store.Change
	act    func(context.Context) error
	stored map[string]string
}

// A login proves a secret to a host.
type login struct {
	check string // its name in a result
	to    string
	run   func(context.Context) error
}

// A problem is a failure of the part of a preflight that needs no network, and the field that it concerns.
type problem struct{ field, text string }

func (p problem) Error() string { return p.text }

// Surroundings are what operations work with.
type Surroundings struct {
	Entries *entries.Entries
	Users   func(entry string) []string // the servers that are given it
	Network func() (*http.Transport, error)
}

// A Registry holds the operations and profiles: those built in, and those that the owner has installed.
type Registry struct {
	Surroundings
	definitions *store.Table[Definition]
	profiles    *store.Table[Profile]
}

// LoadRegistry reads the registry of a vault.
func LoadRegistry(vault *store.Vault, surroundings Surroundings) (*Registry, error) {
	r := &Registry{Surroundings: surroundings}
	var errs [2]error
	r.definitions, errs[0] = store.Load[Definition](vault, "operation")
	r.profiles, errs[1] = store.Load[Profile](vault, "profile")
	return r, errors.Join(errs[:]...)
}

// Profiles returns every profile.
func (r *Registry) Profiles() []Profile {
	return append(slices.Clone(builtinProfiles), r.profiles.All()...)
}

// Operations returns every operation.
func (r *Registry) Operations() []Operation {
	all := r.builtins()
	for _, definition := range r.definitions.All() {
		all = append(all, r.operationOf(definition))
	}
	return all
}

// Blanks returns every operation as a front draws it: with its defaults, and the choices that there are now.
func (r *Registry) Blanks() []Operation {
	all := r.Operations()
	for i, op := range all {
		inputs, _ := op.match(op.Template().Fields)
		all[i].Inputs = withChoices(inputs)
	}
	return all
}

// InstalledProfiles returns the names of the owner's profiles.
func (r *Registry) InstalledProfiles() (names []string) {
	for _, p := range r.profiles.All() {
		names = append(names, p.Name)
	}
	return names
}

func (r *Registry) builtins() []Operation {
	return []Operation{r.storeSecret(), r.connectEmail(false), r.connectEmail(true), r.sendEmail(), r.softDelete(), r.restore(), r.purge()}
}

// Find returns an operation. The preflight may be left out where the name has only one.
func (r *Registry) Find(name, preflight string) (Operation, error) {
	op, fault := r.find(name, preflight)
	if fault != nil {
		return op, fault
	}
	return op, nil
}

func (r *Registry) find(name, preflight string) (Operation, *fault) {
	named := slices.DeleteFunc(r.Operations(), func(op Operation) bool { return op.Name != name })
	var preflights []string
	for _, op := range named {
		if preflights = append(preflights, op.Preflight); op.Preflight == preflight || preflight == "" && len(named) == 1 {
			return op, nil
		}
	}
	if len(named) == 0 {
		return Operation{}, faultf("unknown_operation", "there is no operation %.64q; see `wicket ask --list`", name)
	}
	return Operation{}, faultf("unknown_preflight", "the preflight of %s is one of %v", name, preflights)
}

// match returns the operation's inputs in the request's order, filled with its suggestions.
func (op Operation) match(fields []Field) (inputs []Input, _ *fault) {
	for _, f := range fields {
		i := slices.IndexFunc(op.Inputs, func(in Input) bool { return in.Name == f.Name })
		if i < 0 {
			return nil, faultf("field_mismatch", "%s has no field %s", op.Name, f.Name)
		}
		in := op.Inputs[i]
		if in.Type != f.Type || in.Sensitivity != f.Sensitivity || in.Required != f.Required {
			return nil, faultf("field_mismatch", "field %s has type %s, sensitivity %s and required %v", in.Name, in.Type, in.Sensitivity, in.Required)
		}
		if f.Default != nil {
			in.Default = f.Default
		}
		if in.Default != nil {
			in.Value, _ = in.suggestion()
		}
		inputs = append(inputs, in)
	}
	for _, in := range op.Inputs {
		if !slices.ContainsFunc(fields, func(f Field) bool { return f.Name == in.Name }) {
			return nil, faultf("field_mismatch", "field %s of %s is missing", in.Name, op.Name)
		}
	}
	return inputs, nil
}

// Template returns a valid request for the operation.
func (op Operation) Template() Request {
	request := Request{
		Operation: op.Name, Purpose: op.Title, Validation: Validation{Preflight: op.Preflight}, Seconds: 600, Risk: op.Risk,
		Confirmation: &confirmation{Method: op.Risk.Method(), Required: true, SingleUse: true},
	}
	for _, in := range op.Inputs {
		request.Fields = append(request.Fields, in.Field)
	}
	return request
}

// A Listing tells an agent what it can ask for.
type Listing struct {
	Operations []Request `json:"operations"` // each as a request that is ready to send
	Profiles   []Profile `json:"profiles"`
}

// Listing returns the registry as an agent sees it.
func (r *Registry) Listing() Listing {
	listing := Listing{Profiles: r.Profiles()}
	for _, op := range r.Operations() {
		listing.Operations = append(listing.Operations, op.Template())
	}
	return listing
}

func required(name, kind, sensitivity, label string) Input {
	return Input{Field: Field{Name: name, Type: kind, Sensitivity: sensitivity, Required: true}, Label: cmp.Or(label, name)}
}
