//go:build unix

package e2e

import (
	"slices"
	"strings"
	"testing"

	"wicket/host"
	"wicket/tests/harness"
)

func TestImportTakesEveryAppsServersOnceAndStartsNothing(t *testing.T) {
	m := newMover(t)
	launch, server := m.echoing("")
	github := `"github": {` + launch + `, "env": {"GITHUB_TOKEN": "` + movedKey + `", "LOG_LEVEL": "debug"}}`
	text := "\uFEFF// mine\r\n{\"mcpServers\": {" + github + ",\r\n" +
		`"db": {"command": "not-installed", "args": ["postgres://ana:` + movedPassword + `@db/app"]},
		 "off": {"command": "x", "disabled": true},},}`
	cursor := m.write(".cursor/mcp.json", text)
	m.write(".gemini/settings.json", `{"theme": "dark", "mcpServers": {`+github+`}}`)
	m.write(".codex/config.toml", "[mcp_servers.docs]\nurl = 'https://docs.test/mcp'\nbearer_token_env_var = 'DOCS_TOKEN'\n")
	broken := m.write(".config/zed/settings.json", "{\n\"context_servers\": {"+github+"\n\"b\": {}}}")

	result := m.command("import").With("DOCS_TOKEN=from-the-terminal").Run().WantOK()
	harness.WantIn(t, result.Stdout, cursor, "Imported 3 servers", `cannot find "not-installed"`, "disabled", "postgres://ana:${secret:db-password}@db/app")
	harness.WantIn(t, result.Stderr, broken+", line 3")
	harness.WantNotIn(t, result.Stdout+result.Stderr, movedKey, movedPassword, "from-the-terminal")
	servers := m.servers()
	if s := servers["github"]; len(servers) != 3 || len(s.Env) != 1 || s.Env["LOG_LEVEL"] != "debug" || m.secret(s.Secrets["GITHUB_TOKEN"]) != movedKey {
		t.Errorf("got %+v", servers)
	}
	if got := m.secret(servers["docs"].Secrets["Authorization"]); got != "Bearer from-the-terminal" {
		t.Errorf("the header is %q", got)
	}
	if m.read(cursor) != text || len(server.Received("initialize"))+len(server.Received("tools/list")) > 0 {
		t.Error("the import changed the file, or started a server")
	}

	m.SetSecret("github-token", "rotated")
	records := m.recordCount()
	harness.WantIn(t, m.run("import").Stdout, "No new servers")
	if m.recordCount() != records {
		t.Error("importing again made a change")
	}
}

func TestABrokenFileImportsNothing(t *testing.T) {
	m := newMover(t)
	good := m.write("good.json", `{"mcpServers": {"a": {"command": "a"}}}`)
	broken := m.write("broken.json", "{\"mcpServers\": {\n\"b\": {\"command\": \"b\"},\n\"c\": {\"env\": {\"KEY\": "+movedKey+"}}}}")
	harness.WantNotIn(t, m.command("import", good, broken).Run().WantFailure(broken, "line 3").Stderr, movedKey)
	if servers := m.servers(); len(servers) > 0 {
		t.Errorf("got %+v", servers)
	}
}

func TestASnippetsStandInIsNeverStored(t *testing.T) {
	m := newMover(t)
	launch, _ := m.echoing("")
	snippet := "```json\n\"My Search\": {" + launch + `, "env": {"API_KEY": "<YOUR_API_KEY>"}}` + "\n```\n"
	harness.WantIn(t, m.command("import", "-").Input(snippet).Run().WantOK().Stdout, "wicket secret set my-search-api-key")
	if lacks := harness.Ask[[]host.ServerState](m.Owner, "server.list", nil)[0].Lacks; len(lacks) != 1 || lacks[0] != "my-search-api-key" {
		t.Errorf("the server lacks %v", lacks)
	}

	in := host.Import{Sources: []host.Source{{Text: snippet}}}
	questions := harness.Ask[host.Imported](m.Owner, "import.preview", in).Questions
	if len(questions) != 1 || !questions[0].Secret || len(harness.Ask[[]host.Entry](m.Owner, "entry.list", nil)) > 0 {
		t.Fatalf("got %+v", questions)
	}
	in.Answers = map[string]string{questions[0].ID: movedKey}
	m.Do("import.apply", in, nil)
	if m.Review("My-Search", ""); m.secret("my-search-api-key") != movedKey || len(m.servers()) != 1 {
		t.Errorf("got %+v", m.servers())
	}
}

func TestAPageCannotReadFilesThroughImport(t *testing.T) {
	m := newMover(t)
	const config = `{"mcpServers": {"a": {"command": "a", "args": ["diary"]}}}`
	private := m.write("private/.cursor/mcp.json", config)
	// Only an owner command may say where its terminal is.
	in := host.Import{Sources: []host.Source{{Path: private}}, Terminal: host.Terminal{Env: map[string]string{"HOME": m.Dir + "/private"}, Folder: m.Dir + "/private"}}
	for _, operation := range []string{"import.preview", "import.apply"} {
		if err := m.API.Call(t.Context(), operation, in, nil); err == nil || !strings.Contains(err.Error(), "not a config file that Wicket has found") {
			t.Errorf("%s: got %v", operation, err)
		}
	}
	var result host.Imported
	in.Sources = []host.Source{{Text: `"a": {"command": "a", "envFile": ` + harness.Quote(m.write(".env", "NOTE=diary")) + `}`}, {Path: m.write(".cursor/mcp.json", config)}}
	if err := m.API.Call(t.Context(), "import.preview", in, &result); err != nil || result.Servers[0].State != "skipped" || result.Servers[1].State != "new" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestSecretImport(t *testing.T) {
	m := newMover(t)
	var result host.ImportedEntries
	m.run("secret", "import", "--json", m.write(".env", "\uFEFF# keys\r\nexport A_KEY=pa$WORD\r\nPEM=\"one\r\ntwo\"\r\nEMPTY=\r\nTODO=<your key>\r\n")).Decode(&result)
	if !slices.Equal(result.Names, []string{"A_KEY", "PEM"}) || m.secret("A_KEY") != "pa$WORD" || m.secret("PEM") != "one\ntwo" {
		t.Errorf("got %+v", result)
	}
	m.command("secret", "import", m.write("broken.env", "B=1\nC=\"open\nD=2\n")).Run().WantFailure("broken.env, line 2")
	other := m.write("other.env", "A_KEY=other\nB=1\n")
	m.command("secret", "import", other).Run().WantFailure("A_KEY", "--replace")
	if entries := harness.Ask[[]host.Entry](m.Owner, "entry.list", nil); len(entries) != 2 {
		t.Errorf("got %+v", entries)
	}
	if m.run("secret", "import", "--replace", other); m.secret("A_KEY") != "other" {
		t.Error("the entry was not replaced")
	}
}
