// Package importer makes servers of the entries in clients' config files, with their secrets
// set apart for the vault. It stores nothing and starts nothing.
package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"wicket/host/clientfile"
	"wicket/host/entries"
	"wicket/host/redact"
	"wicket/host/upstream"
)

// maxEntry bounds the search for secrets. It is about what a system lets a command be given.
const maxEntry = 256 << 10

// Surroundings are where placeholders get their values.
type Surroundings struct {
	Home    string
	Path    string // where commands are looked for, ahead of the login PATH
	Getenv  func(name string) string
	Answers map[string]string // by the ID of a [Question]
}

// Known is what Wicket already has, and its rules for more.
type Known struct {
	Servers     []upstream.Server
	Entries     []entries.Entry
	Origins     []Origin
	Reserved    string // a name that no server may have
	CheckServer func(upstream.Server) error
	CheckEntry  func(name, value string) error
}

// A Batch is one import. Its exported fields are what is to be stored, and what is still to be asked.
type Batch struct {
	Servers   []upstream.Server
	Values    map[string]string // by the name of a new vault entry
	Origins   []Origin
	Questions []Question

	around  Surroundings
	ownName string // the host's
	check   func(upstream.Server) error
	servers map[string]upstream.Server // old and new, by name in lower case
	launch  map[string]string          // to a server's name
	origins map[string]Origin
	shelf
}

// A State says what an import makes of an entry.
type State string

// The states.
const (
	New     State = "new"
	Same    State = "known"
	Skipped State = "skipped"
)

// An Outcome is what becomes of one entry.
type Outcome struct {
	State     State
	Reason    string // why it is skipped
	Server    upstream.Server
	Templates Templates
	Missing   []string // vault entries that the server needs, and that have no value
}

// NewBatch starts an import.
func NewBatch(known Known, around Surroundings) *Batch {
	b := &Batch{
		Values: map[string]string{}, around: around, ownName: known.Reserved, check: known.CheckServer, shelf: newShelf(known),
		servers: map[string]upstream.Server{}, launch: map[string]string{}, origins: map[string]Origin{},
	}
	for _, server := range slices.Backward(known.Servers) {
		b.servers[strings.ToLower(server.Name)], b.launch[launch(server)] = server, server.Name
	}
	for _, origin := range known.Origins {
		b.origins[origin.Fingerprint] = origin
	}
	return b
}

// Add takes one entry of a file. Text is guarded if it comes from someone who has not proved that they may
// see secrets: what comes of it then tells nothing of files, of the environment or of a guessable secret.
func (b *Batch) Add(file *clientfile.File, entry clientfile.Entry, guarded bool) Outcome {
	if entry.Skip != "" {
		return Outcome{State: Skipped, Reason: entry.Skip}
	}
	if text := fmt.Sprint(entry); len(text) > maxEntry {
		return Outcome{State: Skipped, Reason: fmt.Sprintf("it is larger than %d KiB", maxEntry>>10)}
	} else if strings.Contains(text, "\x00") {
		return Outcome{State: Skipped, Reason: "it holds a NUL character, which no command can be given"}
	}
	d := &draft{Surroundings: b.around, file: file, entry: entry, guarded: guarded, templates: Templates{}}
	server, err := d.server()
	guess := guarded && slices.ContainsFunc(d.values, func(v value) bool { return v.question == nil && !redact.Unguessable(v.text) })
	origin, seen := b.origins[fingerprint(entry)]
	if old := b.servers[strings.ToLower(origin.Server)]; seen && !guess && launch(old) == origin.Launch {
		return b.outcome(Same, old, origin, guarded)
	}
	if err != nil {
		return Outcome{State: Skipped, Reason: err.Error()}
	}
	state, server, origin, err := b.admit(d, server)
	if err != nil {
		return Outcome{State: Skipped, Reason: err.Error()}
	}
	if !guess {
		b.Origins, b.origins[origin.Fingerprint] = append(b.Origins, origin), origin
	}
	return b.outcome(state, server, origin, guarded)
}

// admit names a drafted server and its values, and adds them to the batch unless there is an equal server.
func (b *Batch) admit(d *draft, server upstream.Server) (_ State, _ upstream.Server, origin Origin, err error) {
	server.Name = serverName(d.entry.Name, d.entry.Project, func(name string) bool {
		return b.servers[strings.ToLower(name)].Name != "" || strings.EqualFold(name, b.ownName)
	})
	pick := b.pick(server.Name, d.guarded)
	if server, err = d.bind(server, pick.name); err == nil {
		err = cmp.Or(b.check(server), pick.check())
	}
	if err != nil {
		// It may lack only a value that cannot wait for the vault, such as its host.
		for _, entry := range slices.Sorted(maps.Keys(pick.wanted)) {
			b.ask(server.Name, pick.wanted[entry])
			err = fmt.Errorf("%w (no value for: %s)", err, pick.wanted[entry].Prompt)
		}
		return "", server, origin, err
	}
	origin = Origin{Fingerprint: fingerprint(d.entry), Launch: launch(server), Templates: Templates{}, Wanted: pick.wanted}
	for field, template := range d.templates {
		origin.Templates[field] = d.replaceMarks(template, func(v value) string { return marked(pick.name(v)) })
	}
	if equal, ok := b.launch[origin.Launch]; ok {
		origin.Server = equal
		return Same, b.servers[strings.ToLower(equal)], origin, nil
	}
	pick.keep()
	maps.Copy(b.Values, pick.values)
	origin.Server, b.launch[origin.Launch] = server.Name, server.Name
	b.Servers, b.servers[strings.ToLower(server.Name)] = append(b.Servers, server), server
	return New, server, origin, nil
}

// outcome also takes any value that the server has lacked, and that can be had now.
func (b *Batch) outcome(state State, server upstream.Server, origin Origin, guarded bool) Outcome {
	outcome := Outcome{State: state, Server: server, Templates: origin.Templates}
	for _, entry := range slices.Sorted(maps.Keys(origin.Wanted)) {
		if b.stored[entry] {
			continue
		}
		if answer := b.around.answer(origin.Wanted[entry], guarded); b.checkEntry(entry, answer) == nil {
			b.Values[entry], b.stored[entry] = answer, true
		} else {
			outcome.Missing = append(outcome.Missing, entry)
			b.ask(server.Name, origin.Wanted[entry])
		}
	}
	return outcome
}

func (b *Batch) ask(server string, q Question) {
	if q.Server = server; !slices.ContainsFunc(b.Questions, func(asked Question) bool { return asked.ID == q.ID }) {
		b.Questions = append(b.Questions, q)
	}
}
