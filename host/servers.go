package host

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/host/mcplet"
	"wicket/host/upstream"
)

// ServerState is a server with its counts of tools and processes.
type ServerState struct {
	upstream.Server
	Reviewed   bool `json:"reviewed"`
	Routed     int  `json:"routed"`
	Unreviewed int  `json:"unreviewed"`
	Running    int  `json:"running"`
}

// Servers lists the servers.
func (o Owner) Servers() []ServerState {
	var states []ServerState
	for _, server := range o.catalog.Servers.All() {
		state := ServerState{Server: server, Running: o.gate.Servers.Running(server.Name)}
		_, _, state.Reviewed = o.catalog.Instructions(server.Name)
		for _, tool := range o.catalog.Tools(server.Name, mcplet.Defaults{}) {
			if tool.Routed {
				state.Routed++
			} else if tool.Unreviewed() {
				state.Unreviewed++
			}
		}
		states = append(states, state)
	}
	return states
}

// NewServer is a server to add, with any entries to store for it under the same factor.
type NewServer struct {
	upstream.Server
	NewEntries map[string]string `json:"entries"` // name to value
}

// AddServer adds a server. It starts nothing, and nothing of it reaches a caller before review.
func (o Owner) AddServer(in NewServer) error {
	if err := checkServer(in.Server); err != nil {
		return err
	}
	return o.apply(func() (change, error) {
		if _, taken := o.catalog.Servers.Get(in.Name); taken {
			return change{}, fmt.Errorf("there is already a server %q; remove it first, or choose another name", in.Name)
		}
		c := change{name: "server add", server: in.Name, summary: describeServer(in.Server), factors: confirm.AnyFactor}
		for name, value := range in.NewEntries {
			if _, taken := o.entries.Get(name); taken {
				return change{}, fmt.Errorf("the vault already has an entry %q; use that one, or choose another name", name)
			}
			if err := checkEntry(name, value); err != nil {
				return change{}, err
			}
			if !slices.Contains(in.Entries(), name) {
				return change{}, fmt.Errorf("the server does not use the new entry %q", name)
			}
			c.writes = append(c.writes, o.entries.Put(name, entries.New(name, value)))
		}
		for _, name := range in.Entries() {
			if _, err := o.entries.Usable(name); err != nil && in.NewEntries[name] == "" {
				return change{}, err
			}
		}
		c.writes = append(c.writes, o.catalog.Servers.Put(in.Name, in.Server))
		return c, nil
	})
}

var (
	// With no __ within it and no _ at its end, SERVER__TOOL reads only one way.
	serverName   = regexp.MustCompile(`^[A-Za-z](_?[A-Za-z0-9-])*$`)
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

func checkServer(s upstream.Server) error {
	if len(s.Name) > 32 || !serverName.MatchString(s.Name) {
		return fmt.Errorf("%.80q cannot name a server: use up to 32 letters, digits, hyphens and single underscores, starting with a letter", s.Name)
	}
	variables := slices.Concat(slices.Collect(maps.Keys(s.Env)), slices.Collect(maps.Keys(s.Secrets)), s.PassEnv)
	slices.Sort(variables)
	for i, name := range variables {
		if !variableName.MatchString(name) {
			return fmt.Errorf("%.40q cannot name a variable: use letters, digits and underscores", name)
		}
		if i > 0 && name == variables[i-1] {
			return fmt.Errorf("variable %s is given twice; keep one", name)
		}
	}
	if s.Cwd != "" && !filepath.IsAbs(s.Cwd) {
		return fmt.Errorf("the folder %q is relative; give its full path", s.Cwd)
	}
	return s.Find()
}

func describeServer(s upstream.Server) confirm.Summary {
	summary := titled("Add server "+s.Name,
		"Command", shellquote.Join(append([]string{s.Command}, s.Args...)...), "Folder", s.Cwd, "Looks for commands in", s.Path,
		"From your login environment", strings.Join(s.PassEnv, ", "))
	summary.Notes = serverNotes(s)
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		summary.Rows = append(summary.Rows, confirm.Text("$"+name, s.Env[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Secrets)) {
		summary.Rows = append(summary.Rows, confirm.Text("$"+name, "vault entry "+s.Secrets[name]))
	}
	if s.Shared {
		summary.Rows = append(summary.Rows, confirm.Text("Processes", "one for all sessions"))
	}
	return summary
}

func serverNotes(s upstream.Server) []string {
	if s.SecretInArgs() {
		return []string{"This server takes a secret in its arguments, where `ps` shows it to every program on this machine."}
	}
	return nil
}

// RemoveServer removes a server and its review. Its entries stay.
func (o Owner) RemoveServer(in Named) error {
	return o.apply(func() (change, error) {
		_, err := find(o.catalog.Servers, "server", in.Name)
		return change{
			name: "server remove", server: in.Name, summary: titled("Remove server " + in.Name), writes: o.catalog.Forget(in.Name),
			then: func() {
				o.gate.Servers.Restart(in.Name)
				o.declineAll(func(s confirm.Summary) bool { return s.Server == in.Name })
			},
		}, err
	})
}

// ServerLog returns the last lines that a server printed, redacted.
func (o Owner) ServerLog(in Named) ([]string, error) {
	_, err := find(o.catalog.Servers, "server", in.Name)
	lines := o.gate.Servers.Log(in.Name)
	for i, line := range lines {
		lines[i] = confirm.Visible(line)
	}
	return lines, err
}
