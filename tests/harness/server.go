package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"wicket/host/upstream"
)

// Values for a tool's _meta.
const (
	Read   = `{"mcpletType":"read","visibility":["model","app"]}`
	Action = `{"mcpletType":"action","visibility":["model","app"],"auth":{"required":"passkey","enforcement":"host-only"}}`
	Strict = `{"mcpletType":"action","visibility":["model","app"],"auth":{"required":"passkey","enforcement":"strict"}}`
)

// A Script is what a scripted server does. In all that it writes, ${NAME} stands for that
// variable, ${pid} for its process id, and ${padding} for as many letters as the tool says.
type Script struct {
	Tools        []Tool
	Instructions string
	Resources    map[string]string // URI to text
	Views        map[string]View   // by URI
	Prompts      []string          // names, which are only listed
	Banner       string            // a line on stdout ahead of the first reply
	PageSize     int               // tools in a page, or 0 for all
	StuckCursor  bool              // the last page leads to itself
	ListBlocks   bool              // tools/list waits for [Server.Release]
}

// A View is a resource that is an MCP App.
type View struct {
	HTML string
	UI   string // its _meta.ui
}

// Tools returns a script that only has tools.
func Tools(tools ...Tool) Script { return Script{Tools: tools} }

// A Tool is a definition, and what a call does. Only Name is needed.
type Tool struct {
	Name       string
	Meta       string // its _meta
	Schema     string // its inputSchema; by default any object
	Definition string // the whole of it, in place of Meta and Schema

	// A call takes these steps, in this order.
	Stdout, Stderr string // a line to print
	Progress       string // the message of a notification, if the call asks for progress
	Blocks         bool   // wait for [Server.Release]
	Dies           bool   // exit with no reply
	Error          string // reply with this JSON-RPC error object
	Result         string // or else with this result; by default, the arguments as text
	Padding        int
}

func (t Tool) definition() string {
	definition := `{"name":` + Quote(t.Name) + `,"description":"A scripted tool.","inputSchema":` + cmp.Or(t.Schema, `{"type":"object"}`)
	if t.Meta != "" {
		definition += `,"_meta":` + t.Meta
	}
	return cmp.Or(t.Definition, definition+"}")
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// Text returns a tool result of one text block.
func Text(text string) string { return `{"content":[{"type":"text","text":` + Quote(text) + `}]}` }

// The files through which a test and its server's processes talk.
const (
	scriptFile   = "script.json"
	receivedFile = "received"
	releaseFile  = "released"
	announceFile = "announced"
	aliveSuffix  = ".alive" // after a process's id; it holds the file's lock
)

// A Server is a scripted stdio MCP server: the test binary, started again.
type Server struct {
	upstream.Server // how to start it
	t               testing.TB
	dir             string
	announcements   int
}

// NewServer writes a script down. It starts nothing.
func NewServer(t testing.TB, name string, script Script) *Server {
	t.Helper()
	program, err := os.Executable()
	check(t, err)
	dir, err := os.MkdirTemp(scratch, "server-") // which outlasts the test, as its processes briefly may
	check(t, err)
	s := &Server{Server: upstream.Server{Name: name, Command: program, Args: []string{serverArgument, dir}}, t: t, dir: dir}
	s.Rewrite(script)
	return s
}

// Argv returns the server's command line, for `wicket server add NAME --`.
func (s *Server) Argv() []string { return append([]string{s.Command}, s.Args...) }

// Rewrite replaces the script, also for running processes. They tell nobody until [Server.Announce].
func (s *Server) Rewrite(script Script) {
	s.t.Helper()
	data, err := json.Marshal(script)
	check(s.t, err)
	s.write(scriptFile, string(data))
}

// Announce has each running process say that its tools have changed.
func (s *Server) Announce() {
	s.t.Helper()
	s.announcements++
	s.write(announceFile, strconv.Itoa(s.announcements))
}

// Release lets every call that blocks go on, now and from now on.
func (s *Server) Release() {
	s.t.Helper()
	s.write(releaseFile, "yes")
}

func (s *Server) write(name, text string) {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	check(s.t, os.WriteFile(path+".new", []byte(text), 0o600))
	check(s.t, os.Rename(path+".new", path))
}

// Received returns each line with that method that the server's processes have read, as it came.
func (s *Server) Received(method string) (lines []string) {
	log, _ := os.ReadFile(filepath.Join(s.dir, receivedFile))
	for line := range strings.Lines(string(log)) {
		if rest, ok := strings.CutPrefix(line, method+" "); ok && strings.HasSuffix(rest, "\n") {
			lines = append(lines, strings.TrimSuffix(rest, "\n"))
		}
	}
	return lines
}

// Calls returns each tools/call that has reached the server.
func (s *Server) Calls() []string { return s.Received("tools/call") }

// WantCalls requires that exactly n calls have reached the server, and returns them.
func (s *Server) WantCalls(n int) []string {
	s.t.Helper()
	calls := s.Calls()
	if len(calls) != n {
		s.t.Fatalf("server %s got %d calls, want %d: %.300q", s.Name, len(calls), n, calls)
	}
	return calls
}

// AwaitCalls waits until n calls have reached the server.
func (s *Server) AwaitCalls(n int) {
	s.t.Helper()
	Await(s.t, "a call to reach server "+s.Name, func() bool { return len(s.Calls()) >= n })
}

// Processes returns how many of the server's processes are alive.
func (s *Server) Processes() (alive int) {
	files, _ := filepath.Glob(filepath.Join(s.dir, "*"+aliveSuffix))
	for _, file := range files {
		probe := flock.New(file)
		if free, _ := probe.TryRLock(); !free {
			alive++
		}
		probe.Close()
	}
	return alive
}

// AwaitProcesses waits until exactly n of the server's processes are alive.
func (s *Server) AwaitProcesses(n int) {
	s.t.Helper()
	Await(s.t, strconv.Itoa(n)+" processes of server "+s.Name, func() bool { return s.Processes() == n })
}
