package clientfile

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

var wicket = Launch{`C:\it's\wicket`, []string{"connect", "a"}, map[string]string{"WICKET_HOME": "/h"}}

func edited(file *File, change func(*Edit)) *File {
	edit := file.Edit()
	change(edit)
	return must(edit.Apply())
}

func TestPointingAnEntryAndPuttingItBack(t *testing.T) {
	for _, c := range []struct {
		name, text string
		moves      bool // whether members come back in another place
	}{
		{name: "a.json", text: "{\n\t// keep\n\t\"mcpServers\": {\"a\": {\n\t\t\"command\": \"npx\", // keep\n\t\t\"timeout\": \"keep\",\n\t\t/* keep */\n\t\t\"args\": [\n\t\t\t\"SECRET\" // inner\n\t\t],\n\t}},\n}"},
		{name: "a.json", text: `{"servers":{"a":{"type":"http","url":"https://a.test/SECRET","tools":["keep"]}}}`},
		{name: "a.json", text: `{"context_servers": {"a": {"command": {"path": "x", "env": {"K": "SECRET"}}, "settings": "keep"}}}`},
		{name: "a.json", moves: true, text: "{\"mcpServers\": {\"a\": {\"cwd\": \"/\", \"args\": [], \"env\": {}, // keep\n\"command\": \"x\", \"x\": \"keep\" // keep\n, \"envFile\": \"SECRET\"}}}"},
		{name: "a.toml", text: "# keep\n[mcp_servers.a] # keep\ncommand = \"npx\" # keep\nargs = [\n  \"x\", # inner\n]\ntool_timeout_sec = 'keep'\n\n[mcp_servers.a.env]\nK = \"SECRET\"\n\n# keep\n[mcp_servers.a.tools.keep]\n"},
		{name: "a.toml", text: "[mcp_servers.a]\nurl = 'https://a.test'\n\n[mcp_servers.a.http_headers]\nK = \"SECRET\""},
		{name: "a.toml", text: "[mcp_servers]\na = { command = 'SECRET', x = 'keep' }\n"},
		{name: "a.toml", moves: true, text: "[mcp_servers]\na = { command = 'x', args = [], x = 'keep', cwd = '/', env.K = 'SECRET', env.L = '' }\n"},
		{name: "a.toml", text: "mcp_servers.a.command = 'SECRET'\nmodel = 'keep'\n"},
		{name: "a.toml", moves: true, text: "[mcp_servers.a.env]\nK = 'SECRET'\n[ mcp_servers . \"a\" ]\ncommand = 'x'\nb.x = 'keep'\n"},
	} {
		for _, eol := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(c.text, "\n", eol)
			before := must(open(t, c.name, text))
			var original []string
			pointed := edited(before, func(e *Edit) { original = e.Point(before.Entries[0], wicket) })
			entry := pointed.Entries[0]
			if !reflect.DeepEqual(Launch{entry.Command, entry.Args, entry.Env}, wicket) || entry.URL != "" || pointed.Holds("SECRET") ||
				strings.Count(pointed.text, "keep") != strings.Count(text, "keep") ||
				eol != "\n" && strings.Count(pointed.text, "\n") != strings.Count(pointed.text, eol) {
				t.Errorf("%q became %q", text, pointed.text)
			}
			after := edited(pointed, func(e *Edit) { e.Restore(entry, original) })
			before.Entries[0].fields, after.Entries[0].fields = nil, nil
			if !reflect.DeepEqual(before.Entries, after.Entries) || !c.moves && after.text != text || strings.Count(after.text, "keep") != strings.Count(text, "keep") {
				t.Errorf("%q came back as %q", text, after.text)
			}
		}
	}
}

func TestAddingAnEntryAndRemovingIt(t *testing.T) {
	for _, c := range [][2]string{
		{"a.json", ""}, {"a.json", "{ // keep\n}"}, {"a.json", "{\n    \"theme\": \"keep\"\n}"}, {"a.json", `{"mcpServers": {}}`}, {"a.json", `{"mcpServers": null}`},
		{"a.json", `{"mcpServers": {"//": "keep"}}`}, {"a.toml", ""}, {"a.toml", "model = 'keep' # keep"}, {"a.toml", "[mcp_servers]\r\n"},
	} {
		var at []string
		added := edited(must(open(t, c[0], c[1])), func(e *Edit) { at = e.Add("wicket", wicket) })
		entry, ok := added.Entry(at)
		if !ok || !entry.IsWicket() {
			t.Fatalf("%q became %q", c[1], added.text)
		}
		removed := edited(added, func(e *Edit) { e.Remove(entry) })
		if removed.Holds("wicket") || strings.Count(removed.text, "keep") != strings.Count(c[1], "keep") {
			t.Errorf("%q came back as %q", c[1], removed.text)
		}
	}
}

func TestSettingATextTouchesOnlyThatOne(t *testing.T) {
	file := must(open(t, "a.toml", "[mcp_servers.a]\nurl = \"old\"\nbearer_token = \"old\"\n"))
	file = edited(file, func(e *Edit) {
		e.Set(file.Entries[0], URL, "old")
		e.Set(file.Entries[0], Headers.Of("Authorization"), `Bearer it's`)
	})
	if want := "[mcp_servers.a]\nurl = \"old\"\nbearer_token = \"it's\"\n"; file.text != want {
		t.Errorf("got %q", file.text)
	}
}

func TestSavingKeepsLinkAndModeAndLeavesNothingBehind(t *testing.T) {
	target := write(t, filepath.Join(t.TempDir(), "real.json"), asUTF16(whole))
	link := filepath.Join(t.TempDir(), "mcp.json")
	if err := os.Symlink(target, link); err != nil || runtime.GOOS == "windows" || os.Chmod(target, 0o640) != nil {
		t.Skip("needs links and modes")
	}
	file := must(Read(Location{App: app("cursor"), Path: link}))
	file = edited(file, func(e *Edit) { e.Point(file.Entries[0], wicket) })
	if err := file.Save(); err != nil {
		t.Fatal(err)
	}
	if text := string(must(os.ReadFile(target))); text != file.text || text[0] != '{' {
		t.Errorf("the target holds %q", text)
	}
	if must(os.Readlink(link)) != target || must(os.Stat(target)).Mode() != 0o640 || len(must(os.ReadDir(filepath.Dir(target)))) != 1 {
		t.Error("the link, the mode or the folder changed")
	}
	if err := file.Save(); err == nil {
		t.Error("a file that changed after it was read was overwritten")
	}
}
