package lsfa

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wicket/host/confirm"
	"wicket/host/textfile"
	"wicket/store"
)

// Install returns the changes that install a file's operations and profiles, and rows that describe them.
// One with the name of an installed one replaces it.
func (r *Registry) Install(text string) (rows []confirm.Row, changes []store.Change, err error) {
	var file struct {
		Operations []Definition `json:"operations"`
		Profiles   []Profile    `json:"profiles"`
	}
	if err := textfile.DecodeYAML(text, &file); err != nil {
		return nil, nil, err
	}
	for _, d := range file.Operations {
		if err = d.check(); slices.ContainsFunc(r.builtins(), func(op Operation) bool { return op.Name == d.Name }) {
			err = errors.New("that name is built in; choose another")
		}
		if err != nil {
			return nil, nil, fmt.Errorf("operation %.64q: %w", d.Name, err)
		}
		rows, changes = append(rows, confirm.Text("Operation "+d.key(), d.describe())), append(changes, r.definitions.Put(d.key(), d))
	}
	for _, p := range file.Profiles {
		fields, err := p.check()
		if err != nil {
			return nil, nil, fmt.Errorf("profile %.64q: %w", p.Name, err)
		}
		rows, changes = append(rows, confirm.Text("Profile "+p.Name, strings.Join(fields, ", "))), append(changes, r.profiles.Put(p.Name, p))
	}
	seen := map[string]bool{}
	for _, row := range rows {
		if seen[row.Label] {
			return nil, nil, fmt.Errorf("%s is given twice; keep one", row.Label)
		}
		seen[row.Label] = true
	}
	if len(rows) == 0 {
		return nil, nil, errors.New("the file has no `operations:` and no `profiles:`")
	}
	return rows, changes, nil
}

func (d Definition) describe() string {
	lines := []string{cmp.Or(d.Title, d.Name), fmt.Sprint("Least risk: ", d.Risk)}
	for _, f := range d.Fields {
		lines = append(lines, fmt.Sprintf("Field %s: %s, %s", f.Name, f.Type, f.Sensitivity))
	}
	if d.Preflight.HTTP != nil {
		lines = append(lines, "Sends its values to "+d.Preflight.HTTP.URL)
	}
	if d.Replace != "" {
		return strings.Join(append(lines, "Stores or replaces entry "+d.Replace), "\n")
	}
	return strings.Join(append(lines, "Stores entry "+d.Store), "\n")
}

// check returns the fields that a request must have for the profile to fit it.
func (p Profile) check() (fields []string, err error) {
	for _, section := range p.Sections {
		if fields = append(fields, section.Fields...); len(fields) > 64 {
			return nil, errors.New("it has more than 64 fields")
		}
	}
	if !profileName.MatchString(p.Name) || slices.ContainsFunc(builtinProfiles, func(own Profile) bool { return own.Name == p.Name }) {
		return nil, errors.New("it needs a lower-case name that is not built in")
	}
	if fault := cmp.Or(checkLook(p.Locale, p.Theme), checkSections(p.Sections, fields)); fault != nil {
		return nil, fault
	}
	return fields, nil
}

// Uninstall returns the changes that remove the owner's operations and profile of one name.
func (r *Registry) Uninstall(name string) (changes []store.Change, err error) {
	for _, d := range r.definitions.All() {
		if d.Name == name {
			changes = append(changes, r.definitions.Delete(d.key()))
		}
	}
	if _, ok := r.profiles.Get(name); ok {
		changes = append(changes, r.profiles.Delete(name))
	}
	if changes == nil {
		return nil, fmt.Errorf("you have installed no operation or profile %.64q; see `wicket form operations`", name)
	}
	return changes, nil
}
