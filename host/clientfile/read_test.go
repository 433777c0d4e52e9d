package clientfile

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
)

const secret = "ghp_Zq8vK2mXw4Lr7Tb9Nc1Hd6Fy3Gs5Jp0AeUoI"

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func app(id string) App {
	app, _ := AppByID(id)
	return app
}

// open writes a file of Cursor's, or of Codex's if it is TOML, and reads it.
func open(t testing.TB, name, text string) (*File, error) {
	t.Helper()
	at := Location{App: app("cursor"), Path: write(t, filepath.Join(t.TempDir(), name), text)}
	if strings.HasSuffix(name, ".toml") {
		at.App = app("codex")
	}
	return Read(at)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func asUTF16(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = binary.LittleEndian.AppendUint16(data, unit)
	}
	return string(data)
}

func wantGitHub(t *testing.T, name string, file *File, err error) {
	t.Helper()
	if err != nil || len(file.Entries) != 1 {
		t.Errorf("%s: got %+v, %v", name, file, err)
		return
	}
	e := file.Entries[0]
	if got, want := []any{e.Name, e.Command, e.Args, e.Env, e.Skip}, []any{"github", "npx", []string{"é", "8"}, map[string]string{"TOKEN": secret}, ""}; !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

const (
	launch     = `"command": "npx",` + "\n" + `"args": ["é", 8], "env": {"TOKEN": "` + secret + `"}`
	fragment   = `"github": {` + launch + `}`
	whole      = `{"mcpServers": {` + fragment + "}}\n"
	tomlLaunch = "command = 'npx'\nargs = ['é', '8']\n"
	tomlWhole  = "[mcp_servers.github]\n" + tomlLaunch + "[mcp_servers.github.env]\nTOKEN = '" + secret + "'\n"
)

func TestFilesReadAlikeHoweverTheyWereSaved(t *testing.T) {
	for name, text := range map[string]string{
		"plain.json":    whole,
		"bom.json":      "\uFEFF" + whole,
		"utf16.json":    asUTF16(whole),
		"crlf.json":     strings.ReplaceAll(whole, "\n", "\r\n"),
		"comments.json": "// [[[\n" + `{"theme": 1, "theme": {"url": "x"}, /* " */ "mcpServers": {"//": "a", "//": "b", "github": {` + launch + `, "cwd": null, "x": [1,],},},} // end`,
		"vscode.json":   `{"servers": {` + fragment + `}}`,
		"settings.json": `{"mcp": {"servers": {` + fragment + `}}}`,
		"old-zed.json":  `{"context_servers": {"github": {"command": {` + strings.Replace(launch, "command", "path", 1) + `}}}}`,
		"plain.toml":    tomlWhole,
		"utf16.toml":    asUTF16(strings.ReplaceAll(tomlWhole, "\n", "\r\n")),
		"dotted.toml":   "[[other]]\na = [{b = 1}]\n[[other]]\na = 2\n[mcp_servers.\"github\"]\n" + tomlLaunch + "env.TOKEN = '" + secret + "'",
		"inline.toml":   "mcp_servers = {github = {command = 'npx', args = ['é', 8], env = {TOKEN = '" + secret + "'}}}",
	} {
		file, err := open(t, name, text)
		wantGitHub(t, name, file, err)
	}
}

func TestSnippets(t *testing.T) {
	for _, text := range []string{
		whole, "\uFEFF" + whole, fragment, fragment + ",\n", "{" + fragment + "}", "// mine\n" + fragment + " // end", `"mcpServers": {` + fragment + "}", tomlWhole,
		"Add this:\n\n```json\n" + whole + "```\nand restart.", "  ```jsonc\r\n" + fragment + "\r\n  ```", "```toml\n" + tomlWhole + "```",
		"```sh\nnpm install x\n```\nThen:\n```json\n" + whole + "```",
	} {
		file, err := Snippet(text)
		wantGitHub(t, text, file, err)
	}
	for text, want := range map[string]string{
		"{" + launch + "}": "has no name", launch: "has no name", "Text\n```\n{\n\n,}\n```": "the snippet, line 5",
		"claude mcp add x -- npx x": "wicket server add", "[mcp_servers.a]\ncommand = npx": "line 2: this is not valid TOML",
	} {
		if _, err := Snippet(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestABrokenFileIsNamedByLineAndNotQuoted(t *testing.T) {
	for _, c := range [][3]string{
		{"a.json", "{\n\"mcpServers\": {\"a\": {\n\"env\": {\"K\": " + secret + "}}}}", "line 3: this is not valid JSON"},
		{"a.json", "{\n\"a\": \"C:\\Users\\" + secret + "\"}", "line 2: this is not valid JSON"},
		{"a.json", "{\n\"mcpServers\": {\n\n", "line 2: the JSON ends too soon"},
		{"a.json", "{\"mcpServers\": {\n" + fragment + ",\n" + fragment + "}}", `line 4: "github" is there twice, first on line 2`},
		{"a.json", "{\"mcpServers\": {},\n\"mcpServers\": {}}", `line 2: "mcpServers" is there twice`},
		{"a.json", "{\"mcpServers\": {\"a\": {\n\"args\": \"" + secret + "\"}}}", `line 2: "args" must be a list`},
		{"a.json", "{\n\u00A0\"a\": 1}", "line 2: this is not valid JSON at column 1; retype the no-break space"},
		{"a.json", "{\n\"a\": “b”}", "curly quote"},
		{"a.toml", "a = 1\rb = 2", "carriage return"},
		{"a.json", "{\r// mine\r\"a\": 1}", "carriage returns alone"},
		{"a.toml", "```toml\na = 1\n```", "line 1: this is not valid TOML at column 1; take out the Markdown fence"},
		{"a.json", "[]", "line 1: a config is a JSON object"},
		{"a.json", strings.Repeat("[", MaxSize), "nests over 200 deep"},
		{"a.json", strings.Repeat(" ", MaxSize+1), "larger than 16 MiB"},
		{"a.json", "{\"a\": \"\xe9\"}", "save it as UTF-8"},
		{"a.toml", "[mcp_servers.a]\nbearer_token = " + secret, "line 2: this is not valid TOML"},
		{"a.toml", "[mcp_servers.a]\n[mcp_servers.a]", `line 2: "mcp_servers.a" is there twice`},
		{"a.toml", "a = " + strings.Repeat("[", MaxSize-4), "line 1"},
	} {
		if _, err := open(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), secret[:8]) {
			t.Errorf("%.80q: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestEntriesThatAreNotForWicket(t *testing.T) {
	file := must(Snippet(`"off": {"command": "a", "disabled": true}, "off2": {"command": "a", "enabled": false},
		"ours": {"command": "C:\\bin\\Wicket.exe", "args": ["connect", "a"]}, "helper": {"url": "https://a.test", "headersHelper": "a"}`))
	listed := must(Snippet(`{"mcp": {"excluded": ["a"]}, "mcpServers": {"a": {"command": "a"}},
		"projects": {"/p": {"disabledMcpServers": ["b"], "mcpServers": {"b": {"command": "b"}}}}}`))
	for _, entry := range append(file.Entries, listed.Entries...) {
		if entry.Skip == "" {
			t.Errorf("%s is not skipped", entry.Name)
		}
	}
	if file := must(open(t, "a.json", `{"statusLine": {"command": "date"}}`)); len(file.Entries) > 0 {
		t.Errorf("an app's own setting was read as a server: %+v", file.Entries)
	}
}

func TestEnvFiles(t *testing.T) {
	got, err := ParseEnv("\uFEFF# note\r\nexport A=pa$WORD#1 # note\r\nB = \"two\r\nlines\\n\\$\"\nC='$$x \"y\"'\nD=${A}/${NONE:-d}\nE= # fill in\nF=a=b\t# note")
	want := map[string]string{"A": "pa$WORD#1", "B": "two\nlines\n$", "C": `$$x "y"`, "D": "pa$WORD#1/d", "E": "", "F": "a=b"}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, line := range []string{secret, "B " + secret + "=", `B="` + secret + "\nC=1", "B=${ELSEWHERE}", "B=${B}", "=" + secret, "B!=" + secret} {
		if _, err := ParseEnv("A=1\n\n" + line + "\n"); err == nil || !strings.HasPrefix(err.Error(), "line 3:") || strings.Contains(err.Error(), secret) {
			t.Errorf("%q: got %v", line, err)
		}
	}
}
