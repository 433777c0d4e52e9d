package host

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"wicket/host/catalog"
	"wicket/host/clientfile"
	"wicket/host/confirm"
	"wicket/host/importer"
	"wicket/host/mcplet"
	"wicket/host/redact"
)

// An installPlan is an install, worked out and not yet made.
type installPlan struct {
	installer
	installation
	change
	result Installed

	batch          *importer.Batch
	failed         map[string]string // why servers did not connect
	servers        []string          // those that move
	edits          []*clientfile.Edit
	needsTokenFile bool
}

func (i installer) plan(failed map[string]string) (*installPlan, error) {
	p := &installPlan{installer: i, batch: i.batch(nil), failed: failed}
	p.change = change{name: "client install", summary: titled("Point " + i.app.Title + " at Wicket")}
	p.installation, _ = i.installations.Get(i.app.ID)
	p.Moved = slices.Clone(p.Moved)
	newClient := !i.ownsClient(p.installation)
	if newClient {
		p.Token = catalog.NewToken()
	}
	files, err := p.readable()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(files, func(file *clientfile.File) bool { return len(file.Entries) > 0 }) {
		for _, file := range files {
			p.planFile(file)
		}
	} else if err := p.planOnlyEntry(files); err != nil {
		return nil, err
	}
	i.include(&p.change, p.batch)
	if len(p.edits) == 0 {
		return p, nil
	}
	if newClient {
		if _, taken := i.catalog.Clients.Get(i.app.ID); taken {
			return nil, fmt.Errorf("there is already a client %[1]q, added by hand; revoke it with `wicket client remove %[1]s`, and install again", i.app.ID)
		}
		client := catalog.Client{Name: i.app.ID, TokenHash: catalog.HashToken(p.Token), Created: time.Now().UTC()}
		p.writes, p.summary.Rows = append(p.writes, i.catalog.Clients.Put(client.Name, client)), append(p.summary.Rows, confirm.Text("New client", client.Name))
	}
	p.writes = append(p.writes, i.installations.Put(i.app.ID, p.installation))
	return p, nil
}

// readable returns the app's files. One project's broken file does not hold up the rest.
func (p *installPlan) readable() (files []*clientfile.File, _ error) {
	for _, found := range p.files(p.app) {
		switch {
		case found.Err == nil:
			files = append(files, found.File)
		case found.Project == "":
			return nil, found.Err
		default:
			p.note("Left alone: %v.", found.Err)
		}
	}
	return files, nil
}

func (p *installPlan) planFile(file *clientfile.File) {
	edit, result := file.Edit(), InstalledFile{Path: file.Path}
	for _, entry := range file.Entries {
		name := entry.Name
		if entry.Project != file.Project {
			name += " (" + entry.Project + ")"
		}
		if server, reason := p.planEntry(file, edit, entry); reason != "" {
			result.Stays = append(result.Stays, Stay{entry.Name, server, reason})
		} else {
			result.Moves = append(result.Moves, Move{entry.Name, server})
			p.summary.Rows = append(p.summary.Rows, confirm.Text(name+" in "+file.Path, strings.TrimSpace("wicket connect "+server)))
		}
	}
	if len(result.Moves) > 0 {
		p.edits = append(p.edits, edit)
	}
	p.result.Files = append(p.result.Files, result)
}

// planEntry moves an entry, or else says why it stays.
func (p *installPlan) planEntry(file *clientfile.File, edit *clientfile.Edit, entry clientfile.Entry) (server, reason string) {
	earlier := slices.IndexFunc(p.Moved, func(m moved) bool { return m.Path == file.Path && slices.Equal(m.At, entry.At) })
	if earlier >= 0 && entry.IsWicket() {
		// The program may have moved since, the token been revoked, or the file come under git.
		server = p.Moved[earlier].Server
		if _, exists := p.catalog.Servers.Get(server); !exists && server != "" {
			return "", fmt.Sprintf("its server %s has been removed, so it has no tools; put it back with `wicket client uninstall %s`", server, p.app.ID)
		}
		launch := p.launch(file, server)
		if launch.Command == entry.Command && slices.Equal(launch.Args, entry.Args) && maps.Equal(launch.Env, entry.Env) &&
			p.ownsClient(p.installation) && (file.Private() || p.hasTokenFile()) {
			return server, entry.Skip
		}
		edit.Point(entry, launch)
		return server, ""
	}
	outcome := p.batch.Add(file, entry, false)
	server = outcome.Server.Name
	if reason = cmp.Or(obstacle(outcome), p.failed[server]); reason != "" {
		return server, reason
	}
	if !p.catalog.IsReviewed(server) {
		return server, p.whyUnreviewed(outcome)
	}
	if earlier >= 0 {
		p.Moved = slices.Delete(p.Moved, earlier, earlier+1)
	}
	p.Moved = append(p.Moved, moved{file.Path, file.Project, entry.At, server, edit.Point(entry, p.launch(file, server)), outcome.Templates})
	if !slices.Contains(p.servers, server) {
		p.servers = append(p.servers, server)
		p.notePools(server)
		if _, withheld := outcome.Server.Folder(file.Path); withheld { // from any folder that it has not been allowed
			p.note("Servers that hold secrets run in your home folder. To let one run in the app's, use `wicket server set NAME --allow FOLDER`.")
		}
	}
	return server, ""
}

// whyUnreviewed starts nothing. A failure is known only to the host that saw it.
func (p *installPlan) whyUnreviewed(outcome importer.Outcome) string {
	server := outcome.Server.Name
	switch err := p.gate.Servers.Trouble(server); {
	case outcome.State == importer.New:
		return "it is new, and moves once it has been imported and reviewed"
	case err != nil:
		return fmt.Sprintf("it did not connect: %v", p.explainFailure(server, err))
	case len(p.catalog.Offer(server).Tools) == 0:
		return fmt.Sprintf("it has listed no tools yet; to start it, and see them or why it fails, run `wicket server review %s`", server)
	}
	return fmt.Sprintf("its tools have not been reviewed; use `wicket server review %s`", server)
}

// planOnlyEntry gives an app with no servers one entry, which offers all of Wicket's.
func (p *installPlan) planOnlyEntry(files []*clientfile.File) (err error) {
	var file *clientfile.File
	if len(files) > 0 && files[0].Project == "" {
		file = files[0]
	} else if file, err = clientfile.Empty(p.finder.Default(p.app)); err != nil {
		return err
	}
	edit := file.Edit()
	p.Moved = append(p.Moved, moved{Path: file.Path, At: edit.Add(hostName, p.launch(file, ""))})
	p.edits, p.result.Files = append(p.edits, edit), []InstalledFile{{Path: file.Path, Moves: []Move{{Entry: hostName}}}}
	p.summary.Rows = append(p.summary.Rows, confirm.Text(hostName+" in "+file.Path, "wicket connect"))
	return nil
}

func (p *installPlan) launch(file *clientfile.File, server string) clientfile.Launch {
	launch := clientfile.Launch{Command: p.program, Args: []string{"connect"}, Env: map[string]string{"WICKET_HOME": string(p.host.Home)}}
	if server != "" {
		launch.Args = append(launch.Args, server)
	}
	if file.Private() {
		launch.Env["WICKET_TOKEN"] = p.Token
	} else {
		launch.Args, p.needsTokenFile = append(launch.Args, "--token-file", p.tokenFile()), true
	}
	return launch
}

func (p *installPlan) hasTokenFile() bool {
	token, _ := os.ReadFile(p.tokenFile())
	return strings.TrimSpace(string(token)) == p.Token
}

func (p *installPlan) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.result.Notes, note) {
		p.result.Notes = append(p.result.Notes, note)
	}
}

// notePools warns of tools that the app will stop seeing. A pool may hold other servers' tools, so an install gives none.
func (p *installPlan) notePools(server string) {
	client, _ := p.catalog.Clients.Get(p.app.ID)
	for _, tool := range p.catalog.Tools(server, mcplet.Defaults{}) {
		if pool := tool.Policy.Pool; tool.Routed && !client.Reaches(pool) {
			p.note("Some tools of %s are in pool %s. Give the app that pool with `wicket client set %s --pool %[2]s`.", server, pool, p.app.ID)
		}
	}
}

// edit returns the files as they are to be, and notes any moved secret that one of them would still hold.
func (p *installPlan) edit() (files []*clientfile.File, _ error) {
	for _, edit := range p.edits {
		file, err := edit.Apply()
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		if file.Project != "" {
			p.note("%s will name paths of this machine. It holds no token, but others who share it cannot run those entries.", file.Path)
		}
		for _, name := range p.servers {
			server, _ := p.catalog.Servers.Get(name)
			for _, name := range server.Entries() {
				entry, err := p.entries.Usable(name)
				if err == nil && slices.ContainsFunc(strings.Fields(entry.Value()), func(word string) bool { return redact.Unguessable(word) && file.Holds(word) }) {
					p.note("%s also has the value of %s elsewhere, such as in a comment or an entry that stays. Remove it by hand.", file.Path, name)
				}
			}
		}
	}
	return files, nil
}
