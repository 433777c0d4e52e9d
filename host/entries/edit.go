package entries

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wicket/store"
)

const maxFields = 32

// A Kind says how a field is treated.
type Kind string

// The kinds, in the order that an entry keeps them.
const (
	Secret Kind = "secret"
	TOTP   Kind = "totp"
	Plain  Kind = "plain" // a session sees it, and it is not redacted
)

var kinds = []Kind{Secret, TOTP, Plain}

// Kind returns the field's kind.
func (f Field) Kind() Kind {
	switch {
	case f.TOTP:
		return TOTP
	case f.Secret:
		return Secret
	}
	return Plain
}

// An Edit sets or removes one field.
type Edit struct {
	Name   string `json:"name"` // see [Entry.Aim] for ""
	Value  string `json:"value"`
	Kind   Kind   `json:"kind"` // "" for the one that it has; a new field is a secret, or a seed if it looks like one
	Remove bool   `json:"remove"`
}

// CheckValue checks what is to be a field's value.
func CheckValue(value string) error {
	switch {
	case strings.TrimSpace(value) == "":
		return errors.New("the value is empty; give the secret itself")
	case len(value) > MaxValue:
		return fmt.Errorf("the value is larger than %d KiB; keep it in a file, and store only its key", MaxValue>>10)
	case strings.ContainsRune(value, 0):
		return errors.New("the value holds a NUL byte, which no variable can carry; give it as UTF-8 text")
	}
	return nil
}

// Aim gives an edit that names no field the first of its kind, or else a new one. So a seed
// never takes a password's place, and a secret never goes into a plain field unasked.
func (e Entry) Aim(edit Edit) Edit {
	if edit.Name != "" {
		return edit
	}
	if edit.Kind == "" && strings.HasPrefix(edit.Value, "otpauth://") {
		edit.Kind = TOTP
	}
	switch i := slices.IndexFunc(e.Fields, func(f Field) bool { return f.Kind() == edit.Kind || edit.Kind == "" && f.Secret }); {
	case i >= 0:
		edit.Name = e.Fields[i].Name
	case edit.Kind == TOTP:
		edit.Name = "totp"
	default:
		edit.Name, edit.Kind = "value", cmp.Or(edit.Kind, Secret)
	}
	return edit
}

// Edited returns the entry after the edits. Its other fields stay as they are.
func (e Entry) Edited(edits ...Edit) (Entry, error) {
	e = e.With()
	for _, edit := range edits {
		edit = e.Aim(edit)
		old, missing := e.Find(edit.Name)
		if edit.Remove {
			if missing != nil {
				return e, missing
			}
			e.Fields = slices.DeleteFunc(e.Fields, func(f Field) bool { return f == old })
			continue
		}
		if missing == nil {
			edit.Kind = cmp.Or(edit.Kind, old.Kind())
		}
		field, err := edit.field()
		if err != nil {
			return e, err
		}
		e = e.With(field)
	}
	if len(e.Fields) == 0 || len(e.Fields) > maxFields {
		return e, fmt.Errorf("an entry has 1 to %d fields, and this would leave %d", maxFields, len(e.Fields))
	}
	slices.SortStableFunc(e.Fields, func(a, b Field) int { return slices.Index(kinds, a.Kind()) - slices.Index(kinds, b.Kind()) })
	return e, store.CheckName("an entry", e.Name)
}

func (edit Edit) field() (Field, error) {
	kind := cmp.Or(edit.Kind, Secret)
	if edit.Kind == "" && strings.HasPrefix(edit.Value, "otpauth://") {
		kind = TOTP
	}
	field := Field{Name: edit.Name, Value: edit.Value, Secret: kind != Plain, TOTP: kind == TOTP}
	err := cmp.Or(store.CheckName("a field", field.Name), CheckValue(field.Value))
	switch {
	case !slices.Contains(kinds, kind):
		err = fmt.Errorf("a field is secret, totp or plain, not %.40q", kind)
	case err == nil && field.TOTP:
		_, err = ParseSeed(field.Value)
	}
	return field, err
}
