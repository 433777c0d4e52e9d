// Package clientfile finds, reads and edits the files in which AI clients list their MCP servers.
// It knows nothing of the vault.
//
// JSON with comments and TOML are both parsed to one tree that remembers where each part
// stands, so an edit replaces those bytes and no others. No error quotes a value from a file.
package clientfile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// An App is an AI client.
type App struct {
	ID, Title string

	key     string                // under which it lists its servers
	typed   bool                  // its entries state their type
	project string                // its file within a project, if it has one
	user    func(System) []string // its own files; where there is none, the first is the one to create
}

const claudeCode = "claude-code"

// Apps are the clients whose files are known.
var Apps = []App{
	{"claude-desktop", "Claude Desktop", "mcpServers", false, "", claudeDesktop},
	{claudeCode, "Claude Code", "mcpServers", true, ".mcp.json", func(s System) []string {
		return []string{filepath.Join(s.folder("CLAUDE_CONFIG_DIR", ""), ".claude.json")}
	}},
	{"cursor", "Cursor", "mcpServers", false, ".cursor/mcp.json", func(s System) []string {
		return []string{filepath.Join(s.Home, ".cursor", "mcp.json")}
	}},
	{"vscode", "VS Code", "servers", true, ".vscode/mcp.json", func(s System) []string {
		return []string{filepath.Join(s.appData(), "Code", "User", "mcp.json"), filepath.Join(s.folder("COPILOT_HOME", ".copilot"), "mcp-config.json")}
	}},
	{"codex", "Codex", "mcp_servers", false, ".codex/config.toml", func(s System) []string {
		return []string{filepath.Join(s.folder("CODEX_HOME", ".codex"), "config.toml")}
	}},
	{"gemini", "Gemini CLI", "mcpServers", false, ".gemini/settings.json", func(s System) []string {
		return []string{filepath.Join(s.Home, ".gemini", "settings.json")}
	}},
	{"windsurf", "Windsurf", "mcpServers", false, ".devin/mcp_config.json", windsurf},
	{"zed", "Zed", "context_servers", false, ".zed/settings.json", func(s System) []string {
		if s.OS == "windows" {
			return []string{filepath.Join(s.appData(), "Zed", "settings.json")}
		}
		return []string{filepath.Join(s.dotConfig(), "zed", "settings.json")}
	}},
}

// AppIDs returns the id of each app.
func AppIDs() (ids []string) {
	for _, app := range Apps {
		ids = append(ids, app.ID)
	}
	return ids
}

// AppByID returns the app with that id.
func AppByID(id string) (App, error) {
	for _, app := range Apps {
		if app.ID == id {
			return app, nil
		}
	}
	return App{}, fmt.Errorf("there is no app %.40q; choose one of %s", id, strings.Join(AppIDs(), ", "))
}

// A System is what decides where the apps keep their files.
type System struct {
	OS     string // as runtime.GOOS
	Home   string
	Getenv func(name string) string
}

// folder returns the folder that a variable names, or else one in the home folder.
func (s System) folder(variable, inHome string) string {
	return cmp.Or(s.Getenv(variable), filepath.Join(s.Home, inHome))
}

func (s System) appData() string {
	if s.OS == "darwin" {
		return filepath.Join(s.Home, "Library", "Application Support")
	}
	return s.dotConfig()
}

// dotConfig is appData for the apps that use ~/.config on macOS too.
func (s System) dotConfig() string {
	switch s.OS {
	case "windows":
		return s.folder("APPDATA", "AppData/Roaming")
	case "darwin":
		return filepath.Join(s.Home, ".config")
	}
	return s.folder("XDG_CONFIG_HOME", ".config")
}

// claudeDesktop returns the one file that the app reads. Windows gives an MSIX package a private
// copy of AppData, and lets it see the ordinary file only while that copy has none.
func claudeDesktop(s System) []string {
	const file = "Claude/claude_desktop_config.json"
	var paths []string
	if s.OS == "windows" {
		packages := filepath.Join(s.folder("LOCALAPPDATA", "AppData/Local"), "Packages")
		installed, _ := os.ReadDir(packages)
		for _, folder := range installed {
			if strings.HasPrefix(folder.Name(), "Claude_") {
				paths = append(paths, filepath.Join(packages, folder.Name(), "LocalCache", "Roaming", file))
			}
		}
	}
	paths = append(paths, filepath.Join(s.appData(), file))
	for _, path := range paths {
		if exists(path) {
			return []string{path}
		}
	}
	return paths[:1]
}

// windsurf returns its files from before and after it was renamed Devin.
func windsurf(s System) []string {
	before, after := filepath.Join(s.Home, ".codeium", "windsurf", "mcp_config.json"), filepath.Join(s.dotConfig(), "devin", "mcp_config.json")
	if exists(filepath.Dir(before)) && !exists(filepath.Dir(after)) {
		return []string{before, after}
	}
	return []string{after, before}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
