package host

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"wicket/host/clientfile"
	"wicket/host/importer"
	"wicket/host/process"
)

// A Terminal is where an owner command was typed. Its variables say where config files are, and fill in their placeholders.
type Terminal struct {
	Env    map[string]string `json:"env"`
	Folder string            `json:"folder"`
}

// A mover is one request that reads or edits clients' config files.
type mover struct {
	Owner
	finder   *clientfile.Finder
	terminal Terminal
}

// mover heeds a terminal only from a holder of the key. A page could otherwise aim the search at any file.
func (o Owner) mover(terminal Terminal) mover {
	system := clientfile.System{OS: runtime.GOOS, Getenv: process.LoginVariable}
	system.Home, _ = os.UserHomeDir()
	if !o.proof.HasKey || terminal.Env == nil {
		return mover{o, &clientfile.Finder{System: system}, Terminal{}}
	}
	system.Getenv = terminal.getenv
	if home := terminal.getenv(homeVariable[runtime.GOOS == "windows"]); home != "" {
		system.Home = home
	}
	return mover{o, &clientfile.Finder{System: system}, terminal}
}

var homeVariable = map[bool]string{false: "HOME", true: "USERPROFILE"}

func (t Terminal) getenv(name string) string {
	for given, value := range t.Env {
		if given == name || runtime.GOOS == "windows" && strings.EqualFold(given, name) {
			return value
		}
	}
	return ""
}

// files returns an app's config files, with those of the terminal's folder and of each project that has a server.
func (m mover) files(app clientfile.App) []clientfile.Found {
	folders := []string{m.terminal.Folder}
	for _, server := range m.catalog.Servers.All() {
		folders = append(folders, server.Project)
	}
	return m.finder.Find(app, folders)
}

func (m mover) batch(answers map[string]string) *importer.Batch {
	known := importer.Known{
		Servers: m.catalog.Servers.All(), Entries: m.entries.All(), Origins: m.origins.All(), CheckServer: checkDefinition, CheckEntry: checkEntry,
		Reserved: hostName,
	}
	return importer.NewBatch(known, importer.Surroundings{Home: m.finder.Home, Path: m.terminal.getenv("PATH"), Getenv: m.finder.Getenv, Answers: answers})
}

// A Search says where to look for config files, beside the usual places.
type Search struct {
	Terminal Terminal `json:"terminal"`
}

// A Config is a client's config file.
type Config struct {
	App       string `json:"app"`
	Title     string `json:"title"`
	Path      string `json:"path"`
	Project   string `json:"project"`
	Servers   int    `json:"servers"`   // its entries that do not go through Wicket
	Installed bool   `json:"installed"` // some entry does
	Error     string `json:"error"`
}

// FindConfigs lists the config files that exist.
func (o Owner) FindConfigs(in Search) ([]Config, error) {
	var configs []Config
	m := o.mover(in.Terminal)
	for _, app := range clientfile.Apps {
		for _, found := range m.files(app) {
			config := Config{App: app.ID, Title: app.Title, Path: found.Path, Project: found.Project}
			if found.Err != nil {
				config.Error = found.Err.Error()
			} else {
				config.Servers = len(slices.DeleteFunc(slices.Clone(found.File.Entries), clientfile.Entry.IsWicket))
				config.Installed = config.Servers < len(found.File.Entries)
			}
			configs = append(configs, config)
		}
	}
	return configs, nil
}

// A Source is a config file, or pasted text.
type Source struct {
	Path string `json:"path,omitempty"`
	Text string `json:"text,omitempty"`
}

// read reads a source. A page may name only the files that [Owner.FindConfigs] lists.
func (m mover) read(source Source) (*clientfile.File, error) {
	if source.Path == "" {
		return clientfile.Snippet(source.Text)
	}
	if !filepath.IsAbs(source.Path) {
		return nil, fmt.Errorf("the path %.200q is relative; give the full one", source.Path)
	}
	if m.proof.HasKey {
		return m.finder.Open(source.Path)
	}
	for _, app := range clientfile.Apps {
		for _, found := range m.files(app) {
			if found.Path == source.Path {
				return found.File, found.Err
			}
		}
	}
	return nil, fmt.Errorf("%.200q is not a config file that Wicket has found; paste its text, or use `wicket import FILE`", source.Path)
}
