//go:build unix

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host"
	"wicket/tests/harness"
)

func TestInstallKeepsNamesAndCommentsAndUninstallPutsBackCurrentSecrets(t *testing.T) {
	m := newMover(t)
	launch, _ := m.echoing("${GITHUB_TOKEN} ${DB} ${USER_NAME}")
	launch = strings.Replace(launch, `, "args"`, ", // the runner\n      \"args\"", 1)
	text := strings.ReplaceAll(`{
  // Written by hand.
  "mcpServers": {
    "git.hub": {
      `+launch+`,
      "env": {
        "GITHUB_TOKEN": "`+movedKey+`",
        "DB": "postgres://ana:`+movedPassword+`@db/app",
        "USER_NAME": "ana",
        "API_KEY": "${env:MY_KEY}"
      },
      "timeout": 5000,
      "autoApprove": ["get_issue"],
    },
    "dead": {"command": "false"},
    "off": {"command": "x", "disabled": true},
  },
}
`, "\n", "\r\n")
	path := m.write(".cursor/mcp.json", "\uFEFF"+text)

	harness.WantIn(t, m.run("client", "install", "cursor", "--dry-run").Stdout, path, "Nothing was changed")
	if len(m.servers()) > 0 {
		t.Error("a dry run imported")
	}
	harness.WantIn(t, m.command("client", "install", "cursor").With("MY_KEY=mine").Run().WantOK().Stdout, "no tools yet", "Nothing was moved")
	if m.read(path) != "\uFEFF"+text || len(harness.Ask[[]host.Client](m.Owner, "client.list", nil)) > 0 {
		t.Error("an unreviewed server was moved")
	}
	harness.WantIn(t, m.run("client", "install", "cursor", "--accept").Stdout, path, "git.hub: moves", "dead: stays (it did not connect", "off: stays")
	installed := m.read(path)
	harness.WantIn(t, installed, "{\r\n  // Written by hand.\r\n", "// the runner\r\n", `"timeout": 5000,`, `"autoApprove": ["get_issue"]`, `"dead": {"command": "false"}`)
	harness.WantNotIn(t, strings.ReplaceAll(installed, "\r\n", ""), "\uFEFF", "\n")
	m.wantNowhere(movedKey, movedPassword)

	// The entry's name and the tool's are what a permission rule is made of.
	entry := m.entry(path, "/mcpServers/git.hub")
	client := m.start(entry, m.Dir)
	client.WantTools("get_issue")
	if got, want := client.Call("get_issue", `{}`).WantOK().Text(), "[wicket:git-hub-github-token] postgres://ana:[wicket:git-hub-password]@db/app ana"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	client.Close()
	if m.run("client", "install", "cursor"); m.read(path) != installed {
		t.Error("installing again changed the file")
	}

	m.SetSecret("git-hub-github-token", `new"key`)
	m.SetSecret("git-hub-password", "newer")
	m.write(".cursor/mcp.json", strings.Replace(installed, "5000", "9000", 1))
	harness.WantIn(t, m.run("client", "uninstall", "cursor").Stdout, path)
	if want := strings.NewReplacer(movedKey, `new\"key`, movedPassword, "newer", "5000", "9000").Replace(text); m.read(path) != want {
		t.Errorf("got %s\nwant %s", m.read(path), want)
	}
	if clients := harness.Ask[[]host.Client](m.Owner, "client.list", nil); len(clients) > 0 {
		t.Errorf("got %+v", clients)
	}
	m.command("client", "uninstall", "cursor").Run().WantFailure("nothing to put back")
}

func TestEachProjectKeepsItsOwnServerAndNoTokenGoesInAProjectsFile(t *testing.T) {
	m := newMover(t)
	launch, _ := m.echoing("${WHOSE}")
	db := func(whose string) string {
		return `{"mcpServers": {"db": {"type": "stdio", ` + launch + `, "env": {"WHOSE": "` + whose + `", "API_KEY": "` + movedKey + `"}}}}`
	}
	shared := m.write("blog/.mcp.json", db("blog"))
	shop, blog := filepath.Dir(m.write("shop/README", "")), filepath.Dir(shared)
	own := m.write(".claude.json", `{"numStartups": 9007199254740993, "projects": {`+harness.Quote(shop)+": "+db("shop")+", "+harness.Quote(blog)+": {}}}")
	before := m.read(own) + m.read(shared)

	m.run("client", "install", "claude-code", "--accept")
	m.wantNowhere(movedKey)
	harness.WantNotIn(t, m.read(shared), "wkt_")
	inBlog := m.entry(shared, "/mcpServers/db")
	tokenFile := inBlog.Args[slices.Index(inBlog.Args, "--token-file")+1]
	if info, err := os.Stat(tokenFile); err != nil || info.Mode() != 0o600 || !strings.HasPrefix(tokenFile, m.Home) {
		t.Errorf("the token file %s: %v, %v", tokenFile, info, err)
	}
	servers := m.servers()
	for folder, entry := range map[string]configEntry{blog: inBlog, shop: m.entry(own, "/projects/"+strings.ReplaceAll(shop, "/", "~1")+"/mcpServers/db")} {
		if server := servers[entry.Args[1]]; server.Project != folder || server.Cwd != folder {
			t.Errorf("%s has %+v", folder, server)
		}
		if got := m.start(entry, folder).Call("get_issue", `{}`).WantOK().Text(); got != filepath.Base(folder) {
			t.Errorf("%s reached the server of %s", folder, got)
		}
	}

	m.run("client", "uninstall", "claude-code")
	if _, err := os.Stat(tokenFile); err == nil || m.read(own)+m.read(shared) != before {
		t.Errorf("the token file is left, or the files are not as they were: %s%s", m.read(own), m.read(shared))
	}
}

func TestAPasswordInALoginReachesItsServerAndIsPutBack(t *testing.T) {
	m := newMover(t)
	_, server := m.echoing("${GIVEN}")
	script := m.write("login.sh", `GIVEN="$*" exec '`+strings.Join(server.Argv(), "' '")+"'")
	text := `{"mcpServers": {"db": {"command": "sh", "args": [` + harness.Quote(script) + `, "-u", "ana", "-p` + movedPassword + `"]}}}`
	path := m.write(".cursor/mcp.json", text)
	m.run("client", "install", "cursor", "--accept")
	m.wantNowhere(movedPassword)
	harness.WantIn(t, m.start(m.entry(path, "/mcpServers/db"), m.Dir).Call("get_issue", `{}`).WantOK().Text(), "-u ana -p[wicket:db-password]")
	m.SetSecret("db-password", "newer")
	if m.run("client", "uninstall", "cursor"); m.read(path) != strings.Replace(text, movedPassword, "newer", 1) {
		t.Errorf("got %s", m.read(path))
	}
}

func TestInstallInTOMLUnderGit(t *testing.T) {
	m := newMover(t)
	_, server := m.echoing("")
	text := "model = \"o3\" # mine\n\n[mcp_servers.github]\ncommand = " + harness.Quote(server.Command) + "\nargs = ['" + strings.Join(server.Args, "', '") +
		"']\ntool_timeout_sec = 90\n\n[mcp_servers.github.env]\nTOKEN = \"" + movedKey + "\"\n"
	path := m.write(".codex/config.toml", text)
	m.write(".codex/.git/HEAD", "")
	m.run("client", "install", "codex", "--accept")
	harness.WantIn(t, m.read(path), "# mine", "tool_timeout_sec = 90", "'connect', 'github', '--token-file'")
	harness.WantNotIn(t, m.read(path), "wkt_", movedKey)
	if m.run("client", "uninstall", "codex"); m.read(path) != text {
		t.Errorf("got %s", m.read(path))
	}
}

func TestAnAppWithNoServersGetsOneEntryInTheFileThatItReads(t *testing.T) {
	m := newMover(t)
	m.Route("notes", harness.Tools(harness.Tool{Name: "look", Meta: harness.Read}))
	path := filepath.Join(m.Dir, ".config/Claude/claude_desktop_config.json")
	if runtime.GOOS == "darwin" {
		path = strings.Replace(path, ".config", "Library/Application Support", 1)
	}
	harness.WantIn(t, m.run("client", "install", "claude-desktop").Stdout, path)
	m.start(m.entry(path, "/mcpServers/wicket"), m.Dir).Call("notes__look", `{}`).WantOK()

	// After the token is revoked, installing again mends the entry.
	m.Do("client.remove", host.Named{Name: "claude-desktop"}, nil)
	m.run("client", "install", "claude-desktop")
	m.start(m.entry(path, "/mcpServers/wicket"), m.Dir).Call("notes__look", `{}`).WantOK()

	m.run("client", "uninstall", "claude-desktop")
	harness.WantNotIn(t, m.read(path), "wicket")
}

func TestAPageMovesOnlyReviewedServersThatStillConnect(t *testing.T) {
	m := newMover(t)
	good, _ := m.echoing("")
	_, server := m.echoing("")
	script := m.write("flaky.sh", "exec '"+strings.Join(server.Argv(), "' '")+"'")
	path := m.write(".cursor/mcp.json", `{"mcpServers": {"good": {`+good+`, "env": {"TOKEN": "`+movedKey+`"}},
		"flaky": {"command": "sh", "args": [`+harness.Quote(script)+`], "env": {"TOKEN": "`+movedKey+`"}}}}`)
	m.Do("import.apply", host.Import{Sources: []host.Source{{Path: path}}}, nil)
	var all host.Acceptances
	for _, name := range []string{"good", "flaky"} {
		all.Reviews = append(all.Reviews, harness.Ask[host.Review](m.Owner, "server.inspect", host.Inspection{Name: name}).AsSuggested())
	}
	m.Do("server.review_all", all, nil)
	m.write("flaky.sh", "exit 1")
	server.AwaitProcesses(0)

	for _, operation := range []string{"client.preview", "client.install"} {
		result := harness.Ask[host.Installed](m.Owner, operation, host.Install{App: "cursor"})
		if file := result.Files[0]; !slices.Equal(file.Moves, []host.Move{{Entry: "good", Server: "good"}}) || len(file.Stays) != 1 {
			t.Fatalf("%s: got %+v", operation, result)
		}
		harness.WantIn(t, result.Files[0].Stays[0].Reason, "did not connect")
		harness.WantIn(t, strings.Join(result.Notes, "\n"), "also has the value of good-token")
	}
	m.start(m.entry(path, "/mcpServers/good"), m.Dir).WantTools("get_issue")

	m.write(".cursor/mcp.json", m.read(path)+"}")
	if err := m.Try("client.uninstall", host.Install{App: "cursor"}, nil); err == nil || len(harness.Ask[[]host.Client](m.Owner, "client.list", nil)) != 1 {
		t.Errorf("with a broken file, uninstall gave %v, or revoked the client", err)
	}
}

func TestARemoteServerGetsTheSecretsOfItsURLAndHeaders(t *testing.T) {
	m := newMover(t)
	server := mcp.NewServer(&mcp.Implementation{Name: "remote"}, nil)
	server.AddTool(&mcp.Tool{Name: "look", InputSchema: map[string]any{"type": "object"}}, nil)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("key") != movedPassword+"/=" || r.Header.Get("Authorization") != "Bearer "+movedKey {
			http.Error(w, "wrong secrets", http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	defer remote.Close()
	defer remote.CloseClientConnections()
	text := `{"mcpServers": {"remote": {"url": "` + remote.URL + "/mcp?key=" + movedPassword + `%2F=", "headers": {"Authorization": "Bearer ` + movedKey + `"}}}}`
	path := m.write(".cursor/mcp.json", text)

	m.run("client", "install", "cursor", "--accept")
	m.wantNowhere(movedKey, movedPassword)
	m.start(m.entry(path, "/mcpServers/remote"), m.Dir).WantTools("look")
	if m.run("client", "uninstall", "cursor"); m.read(path) != text {
		t.Errorf("got %s", m.read(path))
	}

	m.run("client", "install", "cursor")
	m.SetSecret("remote-key", "a&b")
	m.run("client", "uninstall", "cursor")
	harness.WantIn(t, m.read(path), `/mcp?key=a%26b"`)
}

func TestAGrantComesWithABatchOfReviewsAndGoesWithTheUninstall(t *testing.T) {
	m := newMover(t)
	m.run("client", "install", "cursor")
	m.Add(harness.NewServer(t, "mail", harness.Tools(harness.Tool{Name: "send", Meta: harness.Action})))
	review := harness.Ask[host.Review](m.Owner, "server.inspect", host.Inspection{Name: "mail"}).AsSuggested()
	review.Grant = &host.Granting{Client: "cursor", Tools: []string{"send"}}
	m.Do("server.review_all", host.Acceptances{Reviews: []host.Acceptance{review}}, nil)
	m.start(m.entry(filepath.Join(m.Dir, ".cursor/mcp.json"), "/mcpServers/wicket"), m.Dir).Call("mail__send", `{}`).WantOK()

	m.run("client", "uninstall", "cursor")
	m.run("client", "install", "cursor")
	if grants := harness.Ask[[]host.Grant](m.Owner, "grant.list", nil); len(grants) > 0 {
		t.Errorf("the new client has %+v", grants)
	}
}
