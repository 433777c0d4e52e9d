package clientfile

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

func system(t *testing.T, os string, env map[string]string) *Finder {
	return &Finder{System: System{os, t.TempDir(), func(name string) string { return env[name] }}}
}

func paths(found []Found) (paths []string) {
	for _, f := range found {
		paths = append(paths, f.Path)
	}
	return paths
}

func TestWhereEachAppKeepsItsFile(t *testing.T) {
	for _, c := range [][3]string{
		{"claude-desktop", "darwin", "Library/Application Support/Claude/claude_desktop_config.json"},
		{"claude-desktop", "windows", "AppData/Roaming/Claude/claude_desktop_config.json"},
		{"claude-desktop", "linux", ".config/Claude/claude_desktop_config.json"},
		{"claude-code", "windows", ".claude.json"},
		{"cursor", "darwin", ".cursor/mcp.json"},
		{"vscode", "darwin", "Library/Application Support/Code/User/mcp.json"},
		{"vscode", "linux", ".copilot/mcp-config.json"},
		{"codex", "linux", ".codex/config.toml"},
		{"gemini", "linux", ".gemini/settings.json"},
		{"windsurf", "linux", ".codeium/windsurf/mcp_config.json"},
		{"windsurf", "windows", "AppData/Roaming/devin/mcp_config.json"},
		{"zed", "darwin", ".config/zed/settings.json"},
		{"zed", "windows", "AppData/Roaming/Zed/settings.json"},
	} {
		f := system(t, c[1], nil)
		path := write(t, filepath.Join(f.Home, c[2]), "")
		// In the home folder, a project's file can be the user's own.
		if found := f.Find(app(c[0]), []string{f.Home}); len(found) != 1 || found[0].Path != path || found[0].Project != "" || found[0].Err != nil {
			t.Errorf("%s on %s: got %+v", c[0], c[1], found)
		}
		if at := f.Locate(path); at.App.ID != c[0] || at.Project != "" {
			t.Errorf("%s is taken for %+v", path, at)
		}
	}
}

func TestClaudeDesktopsMSIXFileIsTheOneThatCounts(t *testing.T) {
	local := t.TempDir()
	f, desktop := system(t, "windows", map[string]string{"LOCALAPPDATA": local}), app("claude-desktop")
	private := filepath.Join(local, "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json")
	write(t, filepath.Join(filepath.Dir(private), "other"), "")
	if at := f.Default(desktop); at.Path != private {
		t.Errorf("a new file would be %s", at.Path)
	}
	ordinary := write(t, filepath.Join(f.Home, "AppData/Roaming/Claude/claude_desktop_config.json"), whole)
	if got := paths(f.Find(desktop, nil)); !slices.Equal(got, []string{ordinary}) {
		t.Errorf("with no private file, found %q", got)
	}
	write(t, private, whole)
	if got := paths(f.Find(desktop, nil)); !slices.Equal(got, []string{private}) {
		t.Errorf("with both files, found %q", got)
	}
}

func TestClaudeCodesProjects(t *testing.T) {
	f, project := system(t, "linux", nil), t.TempDir()
	write(t, filepath.Join(f.Home, ".claude.json"),
		`{"projects": {`+strconv.Quote(project)+`: {"disabledMcpjsonServers": ["github"], "mcpServers": {"db": {"command": "db"}}}}}`)
	write(t, filepath.Join(project, ".mcp.json"), whole)
	found := f.Find(app("claude-code"), nil)
	if len(found) != 2 {
		t.Fatalf("found %+v", found)
	}
	if db, github := found[0].File.Entries[0], found[1].File.Entries[0]; db.Project != project || github.Project != project || github.Skip != disabled {
		t.Errorf("got %+v and %+v", db, github)
	}
}

func TestOnlyAUsersFileOutsideGitIsPrivate(t *testing.T) {
	home, dotfiles := t.TempDir(), t.TempDir()
	write(t, filepath.Join(dotfiles, ".git"), "")
	if err := os.Symlink(filepath.Dir(write(t, filepath.Join(dotfiles, "zed", "other"), "")), filepath.Join(home, "zed")); err != nil {
		t.Skip(err)
	}
	for _, at := range []Location{{Path: filepath.Join(home, "a.json"), Project: home}, {Path: filepath.Join(dotfiles, "a", "new.json")}, {Path: filepath.Join(home, "zed", "new.json")}} {
		if at.Private() {
			t.Errorf("%+v is private", at)
		}
	}
	if at := (Location{Path: filepath.Join(home, "a.json")}); !at.Private() && !inWorkTree(home) {
		t.Errorf("%+v is not private", at)
	}
}
