//go:build unix

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"

	"wicket/host"
	"wicket/tests/harness"
)

const (
	movedKey      = "ghp_Zq8vK2mXw4Lr7Tb9Nc1Hd6Fy3Gs5Jp0AeUoI"
	movedPassword = "r7Tb9Nc1-Hd6Fy3Gs5Jp0A"
)

// A mover is an owner with AI clients in a temporary home folder.
type mover struct {
	*harness.Wicket
	t *testing.T
}

func newMover(t *testing.T) mover {
	t.Parallel()
	return mover{harness.Start(t), t}
}

// command is an owner command that no variable of the developer's can lead to a real config.
func (m mover) command(args ...string) *harness.Command {
	return m.Command(args...).AsOwner().With("XDG_CONFIG_HOME=", "CLAUDE_CONFIG_DIR=", "CODEX_HOME=", "COPILOT_HOME=")
}

func (m mover) run(args ...string) harness.Result {
	m.t.Helper()
	return m.command(args...).Run().WantOK()
}

func (m mover) write(name, text string) string {
	m.t.Helper()
	if err := os.MkdirAll(filepath.Dir(filepath.Join(m.Dir, name)), 0o700); err != nil {
		m.t.Fatal(err)
	}
	return m.File(name, text)
}

func (m mover) read(path string) string {
	m.t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		m.t.Fatal(err)
	}
	return string(data)
}

// echoing returns the command and args of a server whose tool get_issue replies with a text.
func (m mover) echoing(reply string) (members string, _ *harness.Server) {
	server := harness.NewServer(m.t, "", harness.Tools(harness.Tool{Name: "get_issue", Meta: harness.Read, Result: harness.Text(reply)}))
	args, _ := json.Marshal(server.Args)
	return `"command": ` + harness.Quote(server.Command) + `, "args": ` + string(args), server
}

type configEntry struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

// entry reads the entry at a JSON pointer, as a client would.
func (m mover) entry(path, pointer string) (entry configEntry) {
	m.t.Helper()
	config, err := hujson.Parse([]byte(m.read(path)))
	if err != nil || config.Find(pointer) == nil {
		m.t.Fatalf("no %s (%v) in %s", pointer, err, m.read(path))
	}
	config.Standardize()
	if err := json.Unmarshal(config.Find(pointer).Pack(), &entry); err != nil {
		m.t.Fatal(err)
	}
	return entry
}

// start runs an installed entry in a folder, with nothing of Wicket's but what the entry says.
func (m mover) start(entry configEntry, folder string) *harness.StdioClient {
	m.t.Helper()
	if got, _ := filepath.EvalSymlinks(m.Binary); entry.Command != got && entry.Command != m.Binary {
		m.t.Fatalf("the entry runs %q", entry.Command)
	}
	command := m.Command(entry.Args...).With("WICKET_HOME=")
	for name, value := range entry.Env {
		command.With(name + "=" + value)
	}
	command.Dir = folder
	client := command.Speak()
	client.Greet()
	return client
}

// wantNowhere requires that no file in the home folder, which has Wicket's own in it, holds any of the secrets.
func (m mover) wantNowhere(secrets ...string) {
	m.t.Helper()
	_ = filepath.WalkDir(m.Dir, func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		for _, secret := range secrets {
			if strings.Contains(string(data), secret) {
				m.t.Errorf("%s holds %s", path, secret)
			}
		}
		return nil
	})
}

func (m mover) servers() map[string]host.ServerState {
	servers := map[string]host.ServerState{}
	for _, server := range harness.Ask[[]host.ServerState](m.Owner, "server.list", nil) {
		servers[server.Name] = server
	}
	return servers
}

func (m mover) secret(name string) string {
	m.t.Helper()
	return harness.Ask[string](m.Owner, "entry.reveal", host.Named{Name: name})
}

func (m mover) recordCount() int {
	return len(harness.Ask[[]any](m.Owner, "record.list", nil))
}
