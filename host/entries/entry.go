package entries

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"wicket/host/redact"
)

// MaxValue is the size limit of a field's value.
const MaxValue = 64 << 10

// An Entry is a vault item.
type Entry struct {
	Name    string    `json:"name"`
	Fields  []Field   `json:"fields"` // the first is the one that the entry's name alone refers to
	Updated time.Time `json:"updated"`
	Trashed bool      `json:"trashed,omitzero"`
	Exempt  bool      `json:"exempt,omitzero"` // from redaction
}

// A Field is one value of an entry.
type Field struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Secret bool   `json:"secret"`
	TOTP   bool   `json:"totp,omitzero"` // the secret is a [Seed]
}

// New returns an entry that holds one secret, such as an API key.
func New(name, value string) Entry {
	return Entry{Name: name, Fields: []Field{{Name: "value", Value: value, Secret: true}}, Updated: time.Now().UTC()}
}

// Split returns the parts of a reference, which is ENTRY or ENTRY:FIELD.
func Split(reference string) (entry, field string) {
	entry, field, _ = strings.Cut(reference, ":")
	return entry, field
}

// Value returns the value of the first field.
func (e Entry) Value() string { return e.Fields[0].Value }

// Field returns the value of a field, or "".
func (e Entry) Field(name string) string {
	if i := e.index(name); i >= 0 {
		return e.Fields[i].Value
	}
	return ""
}

// Plain is Field for a value that a session may be shown. It returns "" for a secret.
func (e Entry) Plain(name string) string {
	if i := e.index(name); i >= 0 && !e.Fields[i].Secret {
		return e.Fields[i].Value
	}
	return ""
}

// Find returns a field, or for "" the first. Its error does not quote the name, which may be a misplaced secret.
func (e Entry) Find(name string) (Field, error) {
	if name == "" && len(e.Fields) > 0 {
		return e.Fields[0], nil
	}
	if i := e.index(name); i >= 0 {
		return e.Fields[i], nil
	}
	return Field{}, fmt.Errorf("entry %q has no such field; see `wicket secret info %s`", e.Name, e.Name)
}

func (e Entry) index(name string) int {
	return slices.IndexFunc(e.Fields, func(f Field) bool { return f.Name == name })
}

// With returns the entry with these fields in place of those of the same names, or else after them.
func (e Entry) With(fields ...Field) Entry {
	e.Fields, e.Updated = slices.Clone(e.Fields), time.Now().UTC()
	for _, field := range fields {
		// An exemption was for the word that it had, and not for a new secret.
		e.Exempt = e.Exempt && !field.Secret
		if i := e.index(field.Name); i >= 0 {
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
		if !field.Secret || e.Exempt {
			continue
		}
		// A server may trim the space that came along when the value was pasted, or the scheme of a header.
		secrets = append(secrets, redact.Secret{Entry: e.Name, Value: scheme.ReplaceAllString(strings.TrimSpace(field.Value), "$1")})
		if field.TOTP {
			seed, _ := ParseSeed(field.Value) // it was checked when it was stored
			secrets = append(secrets, redact.Secret{Entry: e.Name, Value: seed.secret}, redact.Secret{Entry: e.Name, Value: strings.ToLower(seed.secret)})
		}
	}
	return secrets
}
