//go:build unix

package e2e

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"wicket/host"
	"wicket/tests/harness"
)

func TestInstallLeavesNoSecretInAnyAppsConfigOrInTheHome(t *testing.T) {
	m := newMover(t)
	_, server := m.echoing("")
	appData := ".config/"
	if runtime.GOOS == "darwin" {
		appData = "Library/Application Support/"
	}
	// The shell drops the flag, which the scripted server would not take.
	args := `["-c", ` + harness.Quote("exec '"+strings.Join(server.Argv(), "' '")+"'") + `, "sh", "--password", "` + movedPassword + `"]`
	inJSON := func(key string) string {
		return fmt.Sprintf(`{%q: {"github": {"command": "sh", "args": %s, "env": {"TOKEN": %q}}}}`, key, args, movedKey)
	}
	configs := map[string]struct{ file, text string }{
		"claude-desktop": {appData + "Claude/claude_desktop_config.json", inJSON("mcpServers")},
		"claude-code":    {".claude.json", inJSON("mcpServers")},
		"cursor":         {".cursor/mcp.json", inJSON("mcpServers")},
		"vscode":         {appData + "Code/User/mcp.json", inJSON("servers")},
		"gemini":         {".gemini/settings.json", inJSON("mcpServers")},
		"windsurf":       {".codeium/windsurf/mcp_config.json", inJSON("mcpServers")},
		"zed":            {".config/zed/settings.json", inJSON("context_servers")},
		"codex":          {".codex/config.toml", fmt.Sprintf("[mcp_servers.github]\ncommand = 'sh'\nargs = %s\nenv = { TOKEN = %q }\n", args, movedKey)},
	}
	for _, config := range configs {
		m.write(config.file, config.text)
	}
	m.run("import")
	for app := range configs {
		harness.WantIn(t, m.run("client", "install", app, "--accept").Stdout, "github: moves")
	}
	wantSame(t, "servers", len(m.servers()), 1)
	m.wantNowhere(movedKey, movedPassword)
	m.Stop() // which moves the write-ahead log into the database
	m.wantNowhere(movedKey, movedPassword)
}

func TestInstallLeavesABrokenConfigAloneAndNamesItsLine(t *testing.T) {
	m := newMover(t)
	launch, _ := m.echoing("")
	text := "\uFEFF{\"mcpServers\": {\r\n\"a\": {" + launch + "}\r\n\"b\": {" + launch + "}}}"
	path := m.write(".cursor/mcp.json", text)
	m.command("client", "install", "cursor", "--accept").Run().WantFailure(path + ", line 3")
	wantSame(t, "the file", m.read(path), text)
	wantSame(t, "servers and clients", len(m.servers())+len(harness.Ask[[]host.Client](m.Owner, "client.list", nil)), 0)
}
