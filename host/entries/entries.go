// Package entries is what the vault holds for the owner, and the matchers that keep it from leaking.
package entries

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"wicket/host/redact"
	"wicket/store"
)

// Entries is the table of entries, with matchers over it.
type Entries struct {
	*store.Table[Entry]
	*uses
	Also     func() []redact.Secret // more to redact, such as OAuth tokens; set it before sharing the entries
	matchers atomic.Pointer[matchers]
}

type matchers struct {
	secrets                []redact.Secret
	unguessable, guessable func() *redact.Matcher
}

// Load reads the entries of a vault.
func Load(vault *store.Vault) (*Entries, error) {
	table, err := store.Load[Entry](vault, "entry")
	if err != nil {
		return nil, err
	}
	e := &Entries{Table: table, uses: loadUses(vault)}
	e.Refresh()
	return e, nil
}

// Refresh brings the matchers up to date after a commit. Entries in the trash are still matched.
func (e *Entries) Refresh() {
	e.keep(func(name string) bool { return e.Lacks([]string{name}) == nil })
	var secrets []redact.Secret
	for _, entry := range e.All() {
		secrets = append(secrets, entry.Secrets()...)
	}
	if e.Also != nil {
		secrets = append(secrets, e.Also()...)
	}
	if old := e.matchers.Load(); old != nil && slices.Equal(old.secrets, secrets) {
		return
	}
	matcher := func(unguessable bool) func() *redact.Matcher {
		return sync.OnceValue(func() *redact.Matcher {
			return redact.NewMatcher(slices.DeleteFunc(slices.Clone(secrets), func(s redact.Secret) bool {
				return redact.Unguessable(s.Value) != unguessable
			}))
		})
	}
	e.matchers.Store(&matchers{secrets, matcher(true), matcher(false)})
}

// Everywhere matches the values that are redacted from all output. Matching a guessable
// one everywhere would let a caller test its guesses with any tool that echoes.
func (e *Entries) Everywhere() *redact.Matcher { return e.matchers.Load().unguessable() }

// Every matches all values. It is for records, which no caller reads.
func (e *Entries) Every() []*redact.Matcher {
	m := e.matchers.Load()
	return []*redact.Matcher{m.unguessable(), m.guessable()}
}

// Lacks returns those of the names that no entry has, in the trash or out of it.
func (e *Entries) Lacks(names []string) (lacking []string) {
	for _, name := range names {
		if _, stored := e.Get(name); !stored {
			lacking = append(lacking, name)
		}
	}
	return lacking
}

// Usable returns an entry that a server may be given.
func (e *Entries) Usable(name string) (Entry, error) {
	entry, ok := e.Get(name)
	switch {
	case !ok:
		return Entry{}, fmt.Errorf("the vault has no entry %q; add it with `wicket secret set`", name)
	case entry.Trashed:
		return Entry{}, fmt.Errorf("entry %q is in the trash; bring it back with `wicket secret restore %s`", name, name)
	}
	return entry, nil
}

// Resolve returns the value that ENTRY or ENTRY:FIELD refers to, if a server may be given it.
func (e *Entries) Resolve(reference string) (string, error) {
	name, fieldName := Split(reference)
	entry, err := e.Usable(name)
	if err != nil {
		return "", err
	}
	field, err := entry.Find(fieldName)
	return field.Value, err
}

// Named returns the entries that references are to, in order and each once.
func Named(references []string) []string {
	var names []string
	for _, reference := range references {
		name, _ := Split(reference)
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
