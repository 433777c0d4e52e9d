package grant

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/catalog"
	"wicket/host/upstream"
	"wicket/host/wire"
)

var (
	local  = upstream.Server{Name: "files"}
	remote = upstream.Server{Name: "files", URL: "https://files.example/mcp"}
)

func draft(server upstream.Server, terms Terms) (Grant, error) {
	return New(NewID(), catalog.Client{Name: "editor"}, server, map[string]string{"write": "pin"}, terms)
}

func constrained(t testing.TB, server upstream.Server, constraints ...Constraint) Grant {
	t.Helper()
	g, err := draft(server, Terms{Constraints: constraints})
	must(t, err)
	return g
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// tree returns a folder in which work has links that stay in, lead out, dangle and loop.
func tree(t testing.TB) (root string) {
	if runtime.GOOS == "windows" {
		t.Skip("making a link takes a privilege")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err, os.MkdirAll(root+"/work/sub", 0o700), os.Mkdir(root+"/work-evil", 0o700), os.WriteFile(root+"/work/file", nil, 0o600))
	for link, target := range map[string]string{
		"work/in": "sub", "work/out": "../work-evil", "work/sub/up": "../..", "work/dangling": "../work-evil/new",
		"work/loop": "loop", "work/caf\u00e9": "../work-evil", "alias": "work",
	} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	return root
}

func admitsPath(g Grant, path string) bool {
	return g.Admits(wire.Object{{Name: "path", Value: wire.Quote(path)}}.AppendTo(nil))
}

func TestUnder(t *testing.T) {
	root := tree(t)
	g := constrained(t, local, Constraint{Argument: "path", Under: root + "/work/"})
	for want, cases := range map[bool][]string{
		true: {
			`{"path":"@/work"}`, `{"path":"@/work/file"}`, `{"path":"@/work/new/deep/a..b"}`, `{"path":"@/work/in/x"}`, `{"path":"@//work/./x"}`,
			`{"path":["@/work/a","@/work/b"]}`, `{"path":"@/work/a","destination":"@/work/b"}`, `{"path":"@/work/a","content":"see /etc/hosts"}`,
			`{"path":"@/work/a","content":"// Package a is.\npackage a\n"}`, `{"path":"@/work/a","content":"/**\n * A.\n */"}`,
		},
		false: {
			`{}`, `{"path":null}`, `{"path":7}`, `{"path":""}`, `{"path":[]}`, `{"path":[["@/work/a"]]}`, `{"path":["@/work/a","@/b"]}`,
			`{"path":"@"}`, `{"path":"@/work-evil/x"}`, `{"path":"work/x"}`, `{"path":"~/work"}`, `{"path":"@/work/x\u0000"}`,
			`{"path":"@/work/../x"}`, `{"path":"@/work/\u002e\u002e/x"}`, `{"path":"@/work/out/../x"}`, `{"path":"@/work/a\\..\\..\\x"}`,
			`{"path":"@/work/%2e%2E%2fx"}`, `{"path":"@/work/.. /x"}`, `{"path":"@/work/out "}`, `{"path":"@/work/cafe\u0301/x"}`,
			`{"path":"@/work/out"}`, `{"path":"@/work/out/new/x"}`, `{"path":"@/work/in/up/x"}`, `{"path":"@/work/dangling"}`,
			`{"path":"@/work/dangling/x"}`, `{"path":"@/work/loop"}`, `{"path":"@/work/file/x"}`,
			`{"path":"@/work/a","Path":"b"}`, `{"path":"@/work/a","path":"b"}`, `{"PATH":"@/work/a"}`,
			`{"path":"@/work/a","to":"@/b"}`, `{"path":"@/work/a","to":" @/b"}`, `{"path":"@/work/a","to":"@/work/out/b"}`,
			`{"path":"@/work/a","to":"~/b"}`, `{"path":"@/work/a","to":"a/../../b"}`, `{"path":"@/work/a","to":"file:///b"}`,
			`{"path":"@/work/a","to":"C:\\b"}`, `{"path":"@/work/a","to":"// a\n/../b"}`, `{"path":"@/work/a","to":"/@/b\n"}`,
			`{"path":"@/work/a","more":[{"to":"@/b"}]}`, `{"path":"@/work/a","files":{"@/b":"text"}}`,
			`{"path":[` + strings.Repeat(`"@/work",`, maxPaths) + `"@/work"]}`,
		},
	} {
		for _, arguments := range cases {
			if g.Admits(jsontext.Value(strings.ReplaceAll(arguments, "@", root))) != want {
				t.Errorf("%.100s: covered should be %v", arguments, want)
			}
		}
	}
}

func TestAFolderIsWhereItWasWhenItWasGranted(t *testing.T) {
	root := tree(t)
	g := constrained(t, local, Constraint{Argument: "path", Under: root + "/alias"})
	if !admitsPath(g, root+"/alias/x") || !strings.Contains(g.Sentence(), root+"/work") {
		t.Errorf("a folder that is a link is not covered, or not explained: %s", g.Sentence())
	}
	must(t, os.Remove(root+"/alias"), os.Symlink("work-evil", root+"/alias"))
	if admitsPath(g, root+"/alias/x") {
		t.Error("the grant followed its folder elsewhere")
	}
}

func TestARemoteServersPathsAreComparedAsWritten(t *testing.T) {
	root := tree(t)
	g := constrained(t, remote, Constraint{Argument: "path", Under: root + "/work"})
	for path, want := range map[string]bool{"/work/out/x": true, "/work/../x": false, "/work-evil": false} {
		if admitsPath(g, root+path) != want {
			t.Errorf("%s: covered should be %v", path, want)
		}
	}
}

// The system itself is the judge: whatever is covered is really written.
func TestWritingToACoveredPathNeverLeavesTheFolder(t *testing.T) {
	root := tree(t)
	g := constrained(t, local, Constraint{Argument: "path", Under: root + "/work"})
	parts := []string{"work", "work-evil", "alias", "sub", "in", "out", "up", "dangling", "loop", "new", "..", ".", "", "caf\u00e9"}
	random, written := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		path := root + "/" + parts[random.IntN(2)]
		for range random.IntN(5) {
			path += "/" + parts[random.IntN(len(parts))]
		}
		// Checked first by name, so that not even a failing run writes outside the test's own folder.
		if !admitsPath(g, path) {
			continue
		}
		if strings.Contains(path, "..") {
			t.Fatalf("%s is covered", path)
		}
		if os.WriteFile(path, nil, 0o600) != nil {
			continue
		}
		written++
		if found, err := filepath.EvalSymlinks(path); err != nil || !strings.HasPrefix(found, root+"/work/") {
			t.Fatalf("%s is covered, and leads to %s (%v)", path, found, err)
		}
	}
	if written < 100 {
		t.Errorf("only %d paths were covered", written)
	}
}

func FuzzACoveredPathCleansToOneInTheFolder(f *testing.F) {
	if runtime.GOOS == "windows" {
		f.Skip("the folder is not absolute there")
	}
	for _, seed := range []string{"/work/a", "/work/../a", "/work-evil", "/work/a\\..\\..", "//work/./a"} {
		f.Add(seed)
	}
	g := constrained(f, remote, Constraint{Argument: "path", Under: "/work"})
	f.Fuzz(func(t *testing.T, path string) {
		for _, read := range []string{path, strings.TrimSpace(path), strings.ReplaceAll(path, `\`, "/")} {
			if admitsPath(g, path) && !strings.HasPrefix(filepath.Clean(read)+"/", "/work/") {
				t.Errorf("%q is covered", path)
			}
		}
	})
}

func TestEquals(t *testing.T) {
	g := constrained(t, local,
		Constraint{Argument: "to", Equals: jsontext.Value(`"ann"`)}, Constraint{Argument: "at", Equals: jsontext.Value(`{"b": 1, "a": 9007199254740993}`)})
	const at = `,"at":{"a":9007199254740993,"b":1}}`
	for arguments, want := range map[string]bool{
		`{"to":"ann"` + at: true, `{"to":"\u0061nn","file":"/etc/hosts"` + at: true, `{"to":["ann","ann"]` + at: true,
		`{"to":"Ann"` + at: false, `{"to":["ann","bob"]` + at: false, `{"to":[]` + at: false, `{"to":"ann","TO":"bob"` + at: false,
		`{"to":"ann"}`: false, `{"to":"ann","at":{"a":9007199254740992,"b":1}}`: false,
	} {
		if g.Admits(jsontext.Value(arguments)) != want {
			t.Errorf("%s: covered should be %v", arguments, want)
		}
	}
}

func TestBadTermsAreRefused(t *testing.T) {
	all := []Terms{{Seconds: -1}, {Seconds: 1 << 62}, {Count: -1}}
	for _, c := range []Constraint{
		{Argument: "a"}, {Under: "/a"}, {Argument: "a", Under: "a"}, {Argument: "a", Under: "~/a"}, {Argument: "a", Under: "/a/../b"},
		{Argument: "a", Under: "/a", Equals: jsontext.Value("1")}, {Argument: "a", Equals: jsontext.Value("{")},
	} {
		all = append(all, Terms{Constraints: []Constraint{c}})
	}
	for _, terms := range all {
		if _, err := draft(remote, terms); err == nil {
			t.Errorf("%+v was taken", terms)
		}
	}
}
