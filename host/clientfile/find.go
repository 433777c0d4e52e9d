package clientfile

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Location is a file and whose it is.
type Location struct {
	App     App // zero for a file that no app is known to read
	Path    string
	Project string // the folder that it belongs to; empty for a user-level file
}

// A Found is a file that exists, or else why it cannot be read.
type Found struct {
	Location
	File *File
	Err  error
}

// A Finder finds and reads files. It parses each only once while it is unchanged,
// since Claude Code's can be very large. It is for one goroutine.
type Finder struct {
	System
	read map[string]*File
}

// Find returns an app's files: its own, those in the given folders, and those of the projects that its own list.
func (f *Finder) Find(app App, folders []string) []Found {
	var found []Found
	refused := map[string][]string{}
	add := func(at Location) *File {
		if !exists(at.Path) || slices.ContainsFunc(found, func(other Found) bool { return sameFile(other.Path, at.Path) }) {
			return nil
		}
		file, err := f.Read(at)
		found = append(found, Found{at, file, err})
		return file
	}
	for _, path := range app.user(f.System) {
		if file := add(Location{app, path, ""}); file != nil {
			maps.Copy(refused, file.projects)
		}
	}
	for _, folder := range slices.Concat(folders, slices.Sorted(maps.Keys(refused))) {
		if app.project == "" || !filepath.IsAbs(folder) {
			continue
		}
		if file := add(Location{app, filepath.Join(folder, app.project), filepath.Clean(folder)}); file != nil {
			disable(file.Entries, refused[file.Project])
		}
	}
	return found
}

// Read reads a file, unless it already has.
func (f *Finder) Read(at Location) (*File, error) {
	if file := f.read[at.Path]; file != nil && file.unchanged() {
		return file, nil
	}
	file, err := Read(at)
	if f.read == nil {
		f.read = map[string]*File{}
	}
	f.read[at.Path] = file
	return file, err
}

// Open reads the file at an absolute path. A project's is read with its app's own, which may turn down some of its servers.
func (f *Finder) Open(path string) (*File, error) {
	at := f.Locate(path)
	if at.Project != "" {
		for _, found := range f.Find(at.App, []string{at.Project}) {
			if found.Path == path {
				return found.File, found.Err
			}
		}
	}
	return f.Read(at)
}

// Locate says whose file an absolute path is.
func (s System) Locate(path string) Location {
	for _, app := range Apps {
		if slices.ContainsFunc(app.user(s), func(own string) bool { return sameFile(own, path) }) {
			return Location{app, path, ""}
		}
	}
	for _, app := range Apps {
		if folder, ok := strings.CutSuffix(path, filepath.FromSlash("/"+app.project)); ok && app.project != "" {
			return Location{app, path, folder}
		}
	}
	return Location{Path: path}
}

// Default returns where an app with no file would look for one.
func (s System) Default(app App) Location { return Location{app, app.user(s)[0], ""} }

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Private reports whether a token may be written to the file: it is the user's own, and git cannot pick it up.
func (l Location) Private() bool {
	if l.Project != "" {
		return false
	}
	// Dotfiles are often links into a repository, and so may be any folder above them.
	for path := l.Path; path != filepath.Dir(path); path = filepath.Dir(path) {
		if target, err := filepath.EvalSymlinks(path); err == nil && inWorkTree(target) {
			return false
		}
	}
	return true
}

func inWorkTree(path string) bool {
	return exists(filepath.Join(path, ".git")) || path != filepath.Dir(path) && inWorkTree(filepath.Dir(path))
}
