//go:build unix

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"wicket/host"
	"wicket/tests/harness"
)

func TestAServerTurnedDownInClaudeCodeIsNotImported(t *testing.T) {
	m := newMover(t)
	launch, _ := m.echoing("")
	shared := m.write("shop/.mcp.json", `{"mcpServers": {"refused": {`+launch+`}}}`)
	m.write(".claude.json", `{"projects": {`+harness.Quote(filepath.Dir(shared))+`: {"disabledMcpjsonServers": ["refused"]}}}`)
	harness.WantIn(t, m.run("client", "install", "claude-code", "--accept").Stdout, "disabled")
	wantSame(t, "servers", len(m.servers()), 0)
}

func TestThePreviewSaysWhyAServerFailedItsFirstStart(t *testing.T) {
	m := newMover(t)
	m.write(".cursor/mcp.json", `{"mcpServers": {"db": {"command": "sh", "args": ["-c", "echo no such table >&2; exit 3", "`+movedKey+`"], "env": {"app.mode": "a"}}}}`)
	preview := func() string { return m.run("client", "install", "cursor", "--dry-run").Stdout }
	harness.WantIn(t, preview(), "it is new")
	m.run("import")
	harness.WantIn(t, m.run("server", "list").Stdout, " ${secret:db-token}")
	harness.WantIn(t, preview(), "no tools yet")
	m.command("server", "review", "db").Run().WantFailure("exit status 3")
	harness.WantIn(t, preview(), "did not connect", "exit status 3", "no such table")
}

func TestAnEntryNamedWicketMovesAndItsLossIsReported(t *testing.T) {
	m := newMover(t)
	launch, _ := m.echoing("")
	path := m.write(".cursor/mcp.json", `{"mcpServers": {"Wicket": {`+launch+`}}}`)
	m.run("client", "install", "cursor", "--accept")
	entry := m.entry(path, "/mcpServers/Wicket")
	wantSame(t, "the server", entry.Args[1], "Wicket-2")
	m.start(entry, m.Dir).WantTools("get_issue")

	m.Do("server.remove", host.Named{Name: "Wicket-2"}, nil)
	harness.WantIn(t, m.run("client", "install", "cursor").Stdout, "Wicket-2 has been removed")

	m.write(".cursor/mcp.json", strings.Replace(m.read(path), `"Wicket"`, `"renamed"`, 1))
	harness.WantIn(t, m.run("client", "uninstall", "cursor").Stdout, `no longer has the entry "Wicket"`)
}
