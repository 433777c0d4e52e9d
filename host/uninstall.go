package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"wicket/host/clientfile"
	"wicket/host/confirm"
)

// Uninstalled lists the files that were put back.
type Uninstalled struct {
	Files []string `json:"files"`
	Notes []string `json:"notes"` // on entries that were not
}

// Uninstall puts an app's entries back as they were, with the secrets that the vault has now, and revokes its client.
func (o Owner) Uninstall(in Install) (result Uninstalled, err error) {
	i, err := o.installer(in)
	if err != nil {
		return result, err
	}
	var finished error
	err = o.apply(func() (change, error) {
		installed, ok := o.installations.Get(i.app.ID)
		if !ok {
			return change{}, fmt.Errorf("there is nothing to put back: no entry of %s has been moved", i.app.ID)
		}
		files, err := i.restored(installed)
		result = Uninstalled{Notes: i.missing(installed)}
		for _, file := range files {
			result.Files = append(result.Files, file.Path)
		}
		summary := titled("Take "+i.app.Title+" off Wicket", "Files", strings.Join(result.Files, "\n"))
		summary.Notes = append([]string{"The secrets of its servers are written into these files in plain text."}, result.Notes...)
		// This change is only the record, which must come before any secret leaves.
		return change{name: "client uninstall", summary: summary, factors: confirm.AnyFactor, then: func() { finished = i.finish(installed, files) }}, err
	})
	return result, errors.Join(err, finished)
}

// finish forgets the originals only once every file has them again, so that a failed uninstall can be repeated.
func (i installer) finish(installed installation, files []*clientfile.File) error {
	for _, file := range files {
		if err := file.Save(); err != nil {
			return err
		}
	}
	writes := one(i.installations.Delete(i.app.ID))
	if i.ownsClient(installed) {
		writes = append(writes, i.catalog.Clients.Delete(i.app.ID))
		defer i.declineAll(func(s confirm.Summary) bool { return s.Caller == i.app.ID })
	}
	os.Remove(i.tokenFile()) // if there is one; its token is about to be worthless
	return i.commit(nil, writes...)
}

// restored returns the files that change, as they are to be.
func (i installer) restored(installed installation) (files []*clientfile.File, _ error) {
	for n, first := range installed.Moved {
		inFile := func(m moved) bool { return m.Path == first.Path }
		if slices.IndexFunc(installed.Moved, inFile) < n {
			continue
		}
		file, err := i.finder.Read(clientfile.Location{App: i.app, Path: first.Path, Project: first.Project})
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		// An entry that the owner has since removed or rewritten is theirs.
		ours := slices.DeleteFunc(slices.Clone(installed.Moved), func(m moved) bool {
			entry, _ := file.Entry(m.At)
			return !inFile(m) || !entry.IsWicket()
		})
		if len(ours) == 0 {
			continue
		}
		if file, err = i.restore(file, ours); err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// missing names the entries that are no longer where they were moved. One that was renamed, or whose project was, stops working.
func (i installer) missing(installed installation) (notes []string) {
	for _, m := range installed.Moved {
		found := false
		if file, err := i.finder.Read(clientfile.Location{App: i.app, Path: m.Path, Project: m.Project}); err == nil {
			_, found = file.Entry(m.At)
		}
		if !found && m.Server != "" {
			notes = append(notes, fmt.Sprintf("%s no longer has the entry %q, so it is not put back. If you renamed or moved it, "+
				"rewrite it from server %s in `wicket server list --json`.", m.Path, m.At[len(m.At)-1], m.Server))
		}
	}
	return notes
}

// restore puts the entries back as they were written, and then brings their secrets up to date.
func (i installer) restore(file *clientfile.File, ours []moved) (_ *clientfile.File, err error) {
	edit := file.Edit()
	for _, m := range ours {
		if entry, _ := file.Entry(m.At); len(m.Original) == 0 {
			edit.Remove(entry)
		} else {
			edit.Restore(entry, m.Original)
		}
	}
	if file, err = edit.Apply(); err != nil {
		return nil, err
	}
	edit = file.Edit()
	for _, m := range ours {
		entry, _ := file.Entry(m.At)
		for field, text := range m.Templates.Fill(i.value) {
			edit.Set(entry, field, text)
		}
	}
	return edit.Apply()
}

func (i installer) value(name string) (string, bool) {
	value, err := i.entries.Resolve(name)
	return value, err == nil
}
