// Package peers tests Wicket between other people's clients and servers. `make peers` installs them.
package peers

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"wicket/host"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// installed returns the absolute path of a file that is in this folder, or that make installs.
func installed(t *testing.T, path string) string {
	t.Helper()
	path, _ = filepath.Abs(path)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; run `make peers`", err)
	}
	return path
}

func npmServer(t *testing.T, name string, args ...string) upstream.Server {
	t.Helper()
	script := installed(t, "../node_modules/@modelcontextprotocol/server-"+name+"/dist/index.js")
	return upstream.Server{Name: name, Command: node(t), Args: append([]string{script}, args...)}
}

func pypiServer(t *testing.T, name string, args ...string) upstream.Server {
	t.Helper()
	return upstream.Server{Name: name, Command: installed(t, ".venv/bin/mcp-server-"+name), Args: args}
}

func node(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// route adds a server, and requires that review admits all its tools.
func route(t *testing.T, w *harness.Wicket, server upstream.Server, defaults string) {
	t.Helper()
	w.Do("server.add", host.NewServer{Server: server}, nil)
	for _, tool := range w.Review(server.Name, defaults).Tools {
		if tool := w.Tool(server.Name, tool.Name); !tool.Routed {
			t.Errorf("%s of %s is not routed: %s", tool.Name, server.Name, tool.Reason)
		}
	}
}

// An sdk is a client library, set to speak one protocol version.
type sdk struct{ name, version string }

var sdks = []sdk{
	{"typescript1", wire.Legacy},
	{"typescript2", wire.Legacy},
	{"typescript2", wire.Modern},
	{"python", wire.Legacy},
	{"python", wire.Modern},
}

// start runs the SDK's driver against a URL or a command. Each request to the result is made
// by the SDK, and what the SDK hears is on the process's stderr.
func (s sdk) start(t *testing.T, w *harness.Wicket, token string, target ...string) *harness.StdioClient {
	t.Helper()
	driver := map[string][]string{
		"typescript1": {node(t), installed(t, "driver.js"), "1"},
		"typescript2": {node(t), installed(t, "driver.js"), "2"},
		"python":      {installed(t, ".venv/bin/python"), installed(t, "driver.py")},
	}[s.name]
	command := w.Command().AsClient(token).With("PYTHONDONTWRITEBYTECODE=") // or each start compiles the SDK again
	command.Path, command.Args = driver[0], append(append(driver, s.version), target...)
	c := command.Speak()
	c.Greet()
	harness.WantIn(t, c.Greeting.Result, s.version)
	return c
}

func awaitHeard(t *testing.T, c *harness.StdioClient, pattern string) {
	t.Helper()
	harness.Await(t, pattern, func() bool { return regexp.MustCompile(pattern).MatchString(c.Bridge.Stderr()) })
}
