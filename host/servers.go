package host

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/host/mcplet"
	"wicket/host/oauth"
	"wicket/host/redact"
	"wicket/host/upstream"
	"wicket/store"
)

// ServerState is a server with its counts of tools and processes.
type ServerState struct {
	upstream.Server
	Reviewed   bool        `json:"reviewed"`
	Routed     int         `json:"routed"`
	Unreviewed int         `json:"unreviewed"`
	Running    int         `json:"running"`
	Withheld   []string    `json:"withheld"` // sessions' folders that it was kept from, which the owner may allow
	Trouble    string      `json:"trouble"`  // why it last failed, if it has not started since
	SignIn     oauth.State `json:"sign_in"`
	Lacks      []string    `json:"lacks"` // entries that its first call will ask for
}

// Servers lists the servers.
func (o Owner) Servers() []ServerState {
	var states []ServerState
	for _, server := range o.catalog.Servers.All() {
		state := ServerState{Server: server, Running: o.gate.Servers.Running(server.Name), Withheld: o.withheld.of(server)}
		state.SignIn, state.Lacks = o.accounts.State(server), o.entries.Lacks(server.Entries())
		if err := o.gate.Servers.Trouble(server.Name); err != nil {
			state.Trouble = confirm.Visible(err.Error())
		}
		state.Reviewed = o.catalog.IsReviewed(server.Name)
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
			write, err := o.newEntry(name, value)
			if err != nil {
				return change{}, err
			}
			if !slices.Contains(in.Entries(), name) {
				return change{}, fmt.Errorf("the server does not use the new entry %q", name)
			}
			c.writes = append(c.writes, write)
		}
		for _, name := range in.Entries() {
			switch entry, stored := o.entries.Get(name); {
			case entry.Trashed:
				_, err := o.entries.Usable(name)
				return change{}, err
			case stored || in.NewEntries[name] != "":
			case store.CheckName("", name) != nil || redact.Unguessable(name):
				return change{}, errors.New("that looks like a secret, and not like the name of an entry; store it with `wicket secret set NAME`, and give that name")
			default:
				c.summary.Notes = append(c.summary.Notes, fmt.Sprintf("The vault has no entry %s yet. The server's first call will ask you for it.", name))
			}
		}
		for _, reference := range in.References() {
			if _, field := entries.Split(reference); field != "" { // no form could supply it later
				if _, err := o.entries.Resolve(reference); err != nil {
					return change{}, err
				}
			}
		}
		c.writes = append(c.writes, o.catalog.Servers.Put(in.Name, in.Server))
		return c, nil
	})
}

// ServerSettings are changes to a server. What is left out stays as it is.
type ServerSettings struct {
	Name     string  `json:"name"`
	Sampling *bool   `json:"sampling,omitzero"`
	Develop  *bool   `json:"develop,omitzero"`
	Shared   *bool   `json:"shared,omitzero"`
	Cwd      *string `json:"cwd,omitzero"`
	Allow    string  `json:"allow"` // a session's folder that it may run in with its secrets
	Deny     string  `json:"deny"`  // one that it no longer may
}

// SetServer changes a server's settings, and restarts it. Only what gives it more needs a factor.
func (o Owner) SetServer(in ServerSettings) error {
	return o.apply(func() (change, error) {
		server, err := find(o.catalog.Servers, "server", in.Name)
		if err != nil {
			return change{}, err
		}
		c := change{name: "server set", server: in.Name, summary: titled("Change server " + in.Name)}
		row := func(label, value string, loosens bool) {
			if c.summary.Rows = append(c.summary.Rows, confirm.Text(label, value)); loosens {
				c.factors = confirm.AnyFactor
			}
		}
		toggle := func(label string, setting, to *bool) {
			if to != nil && *to != *setting {
				*setting = *to
				row(label, map[bool]string{true: "yes", false: "no"}[*to], *to)
			}
		}
		toggle(samplingLabel, &server.Sampling, in.Sampling)
		toggle(developLabel, &server.Develop, in.Develop)
		toggle(sharedLabel, &server.Shared, in.Shared)
		if in.Cwd != nil && *in.Cwd != server.Cwd {
			server.Cwd = *in.Cwd
			row("Folder", cmp.Or(server.Cwd, "the session's"), true)
			err = checkServer(server)
		}
		if folder := filepath.Clean(in.Deny); slices.Contains(server.Folders, folder) {
			server.Folders = slices.DeleteFunc(slices.Clone(server.Folders), func(each string) bool { return each == folder })
			row("May no longer run in", folder, false)
		} else if in.Deny != "" {
			err = fmt.Errorf("server %s has not been allowed %q; see `wicket server list --json`", in.Name, in.Deny)
		}
		if folder := filepath.Clean(in.Allow); in.Allow != "" && !slices.Contains(server.Folders, folder) {
			server.Folders = append(slices.Clone(server.Folders), folder)
			row("May run in", folder, true)
			c.summary.Notes = []string{"Whatever can write to that folder may be able to make this server run its code, with its secrets."}
			err = errors.Join(err, checkServer(server))
		}
		c.writes, c.then = one(o.catalog.Servers.Put(in.Name, server)), func() { o.gate.Servers.Restart(in.Name) }
		return c, err
	})
}

// RestartServer ends a server's processes once their calls have. The next call starts it again.
// One in development is asked for its tools at once.
func (o Owner) RestartServer(in Named) error {
	server, err := find(o.catalog.Servers, "server", in.Name)
	if o.gate.Servers.Restart(in.Name); server.Develop {
		_, err = o.Inspect(Inspection{Name: in.Name})
	}
	return err
}

// RemoveServer removes a server and its review. Its entries stay.
func (o Owner) RemoveServer(in Named) error {
	return o.apply(func() (change, error) {
		_, err := find(o.catalog.Servers, "server", in.Name)
		ports, closeViews := o.views.Forget(in.Name)
		return change{
			name: "server remove", server: in.Name, summary: titled("Remove server " + in.Name),
			writes: slices.Concat(o.catalog.Forget(in.Name), one(o.accounts.Forget(in.Name)), ports),
			then: func() {
				closeViews()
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
