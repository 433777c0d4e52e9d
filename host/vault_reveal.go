package host

import (
	"cmp"
	"errors"
	"time"

	"wicket/host/confirm"
	"wicket/host/entries"
)

// RevealEntry returns the value that ENTRY or ENTRY:FIELD refers to, and records that it did.
func (o Owner) RevealEntry(in Named) (value string, err error) {
	name, fieldName := entries.Split(in.Name)
	err = o.editEntry(name, func(entry entries.Entry) (change, error) {
		field, err := entry.Find(fieldName)
		value = field.Value
		return change{name: "secret show", summary: titled("Reveal entry "+name, "Field", fieldName), factors: confirm.AnyFactor}, err
	})
	if err != nil {
		return "", err
	}
	return value, nil
}

// codeSpan is for how long one factor shows live codes.
const codeSpan = 2 * time.Minute

// LiveCodes are the coming codes of one field's seed.
type LiveCodes struct {
	Entry string `json:"entry"`
	Field string `json:"field"`
	entries.Codes
}

// EntryCodes returns the codes of the next two minutes, and never a seed: for ENTRY or ENTRY:FIELD, or with no name for all.
func (o Owner) EntryCodes(in Named) (list []LiveCodes, err error) {
	name, fieldName := entries.Split(in.Name)
	err = o.apply(func() (change, error) {
		if _, err := o.entries.Resolve(in.Name); in.Name != "" && err != nil {
			return change{}, err
		}
		list = nil
		for _, entry := range o.entries.All() {
			for _, field := range entry.Fields {
				if !field.TOTP || entry.Trashed || cmp.Or(name, entry.Name) != entry.Name || cmp.Or(fieldName, field.Name) != field.Name {
					continue
				}
				seed, err := entries.ParseSeed(field.Value)
				if err != nil {
					return change{}, err
				}
				list = append(list, LiveCodes{entry.Name, field.Name, seed.Codes(time.Now(), codeSpan)})
			}
		}
		if list == nil {
			return change{}, errors.New("there is no TOTP seed there; store one with `wicket secret set NAME --totp`")
		}
		summary := titled("Show one-time codes for two minutes", "Of", cmp.Or(in.Name, "every entry with a seed"))
		return change{name: "secret code", summary: summary, factors: confirm.AnyFactor}, nil
	})
	if err != nil {
		return nil, err
	}
	return list, nil
}
