// Package entries is what the vault holds for the owner, and the matchers that keep it from leaking.
package entries

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"wicket/host/redact"
	"wicket/store"
)

// MaxValue is the size limit of a field's value.
const MaxValue = 64 << 10

// An Entry is a vault item.
type Entry struct {
	Name    string    `json:"name"`
	Fields  []Field   `json:"fields"` // the first is the one that a server is given
	Updated time.Time `json:"updated"`
	Trashed bool      `json:"trashed,omitzero"`
	Exempt  bool      `json:"exempt,omitzero"` // from redaction
}

// A Field is one value of an entry.
type Field struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Secret bool   `json:"secret"`
}

// New returns an entry that holds one secret, such as an API key.
func New(name, value string) Entry {
	return Entry{Name: name, Fields: []Field{{"value", value, true}}, Updated: time.Now().UTC()}
}

// Value returns what a server is given.
func (e Entry) Value() string { return e.Fields[0].Value }

// Field returns the value of a field, or "".
func (e Entry) Field(name string) string {
	if i := slices.IndexFunc(e.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return e.Fields[i].Value
	}
	return ""
}

// With returns the entry with these fields in place of those of the same names, or else after them.
func (e Entry) With(fields ...Field) Entry {
	e.Fields, e.Updated = slices.Clone(e.Fields), time.Now().UTC()
	for _, field := range fields {
		if i := slices.IndexFunc(e.Fields, func(f Field) bool { return f.Name == field.Name }); i >= 0 {
			e.Fields[i] = field
		} else {
			e.Fields = append(e.Fields, field)
		}
	}
	return e
}

var scheme = regexp.MustCompile(`^(?i:bearer|basic|token) +(\S{8,})$`)

// Secrets returns the values to redact.
func (e Entry) Secrets() []redact.Secret {
	var secrets []redact.Secret
	for _, field := range e.Fields {
		if field.Secret && !e.Exempt {
			// A server may trim the space that came along when the value was pasted, or the scheme of a header.
			secrets = append(secrets, redact.Secret{Entry: e.Name, Value: scheme.ReplaceAllString(strings.TrimSpace(field.Value), "$1")})
		}
	}
	return secrets
}

// Entries is the table of entries, with matchers over it.
type Entries struct {
	*store.Table[Entry]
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
	e := &Entries{Table: table}
	e.Refresh()
	return e, nil
}

// Refresh brings the matchers up to date after a commit. Entries in the trash are still matched.
func (e *Entries) Refresh() {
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
