package host

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"wicket/host/clientfile"
	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/host/importer"
)

// An EnvText is the text of a .env file.
type EnvText struct {
	Text    string `json:"text"`
	Replace bool   `json:"replace"` // entries that exist with another value
}

// ImportedEntries names the variables of a .env file.
type ImportedEntries struct {
	Names   []string `json:"names"`
	Skipped []string `json:"skipped"` // empty, or a stand-in such as <YOUR_TOKEN>
}

// ImportEntries stores each variable of a .env file as an entry of that name, all or nothing.
func (o Owner) ImportEntries(in EnvText) (result ImportedEntries, _ error) {
	variables, err := clientfile.ParseEnv(in.Text)
	if err != nil {
		return result, err
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if value := strings.TrimSpace(variables[name]); value == "" || importer.IsStandIn(value) {
			result.Skipped = append(result.Skipped, name)
		} else if err := checkEntry(name, variables[name]); err != nil {
			return result, fmt.Errorf("variable %.80s: %w", name, err)
		} else {
			result.Names = append(result.Names, name)
		}
	}
	if len(result.Names) == 0 {
		return result, nil
	}
	summary := titled("Store entries", "Entries", strings.Join(result.Names, ", "))
	if in.Replace {
		summary.Notes = []string{"Entries with these names lose the values that they have."}
	}
	// The factor comes before any value is compared with the vault's, or a page could test its guesses.
	factor, err := o.proveFor(summary, confirm.AnyFactor)
	if err != nil {
		return result, err
	}
	return result, o.apply(func() (change, error) {
		var parts []change
		for _, name := range result.Names {
			if _, exists := o.entries.Get(name); exists {
				switch old, err := o.entries.Usable(name); {
				case err != nil:
					return change{}, fmt.Errorf("%w, or purge it first", err)
				case old.Value() == variables[name]:
					continue
				case !in.Replace:
					return change{}, fmt.Errorf("the vault already has an entry %s with another value, so nothing was stored; "+
						"rename that variable, or use `wicket secret import --replace`", name)
				}
			}
			part, err := o.planEdit(name, entries.Edit{Value: variables[name]})
			if err != nil {
				return change{}, fmt.Errorf("variable %s: %w", name, err)
			}
			parts = append(parts, part)
		}
		return change{name: "secret import", summary: summary, proved: factor}.with(parts), nil
	})
}
