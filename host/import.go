package host

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"wicket/host/clientfile"
	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/host/importer"
)

// An Import names what to take servers from.
type Import struct {
	Sources  []Source          `json:"sources"`
	Answers  map[string]string `json:"answers"` // by the id of a question
	Terminal Terminal          `json:"terminal"`
}

// Imported is what an import does, or would do. It holds no secret.
type Imported struct {
	Servers   []ImportedServer    `json:"servers"`
	Questions []importer.Question `json:"questions"` // those still without an answer
}

// An ImportedServer is what becomes of one entry in a config.
type ImportedServer struct {
	Name    string         `json:"name"`
	Entry   string         `json:"entry"`
	Path    string         `json:"path"`
	Project string         `json:"project"`
	Command string         `json:"command"` // or the URL
	Secrets []string       `json:"secrets"`
	Missing []string       `json:"missing"` // those of the secrets that have no value
	State   importer.State `json:"state"`
	Reason  string         `json:"reason"` // why it is skipped, or will not start yet
}

// PreviewImport says what [Owner.Import] would do.
func (o Owner) PreviewImport(in Import) (Imported, error) {
	result, _, err := o.mover(in.Terminal).planImport(in)
	return result, err
}

// Import adds the servers of some configs, and stores their secrets, all or nothing.
// It starts nothing, and leaves the files alone.
func (o Owner) Import(in Import) (Imported, error) {
	m := o.mover(in.Terminal)
	result, c, err := m.planImport(in)
	if err != nil || len(c.writes) == 0 {
		return result, err
	}
	err = o.apply(func() (c change, err error) {
		result, c, err = m.planImport(in)
		return c, err
	})
	return result, err
}

func (m mover) planImport(in Import) (result Imported, _ change, _ error) {
	batch := m.batch(in.Answers)
	for _, source := range in.Sources {
		file, err := m.read(source)
		if err != nil {
			return Imported{}, change{}, err
		}
		if source.Path == "" && len(file.Entries) == 0 {
			return Imported{}, change{}, errors.New(`the snippet has no server in it; paste the part that has "command" or "url", with the server's name`)
		}
		for _, entry := range file.Entries {
			result.Servers = append(result.Servers, describeOutcome(file, entry, batch.Add(file, entry, source.Path == "" && !m.proof.HasKey)))
		}
	}
	result.Questions = batch.Questions
	c := change{name: "import", summary: titled("Import servers"), factors: confirm.AnyFactor}
	m.include(&c, batch)
	return result, c, nil
}

// include makes a batch part of a change.
func (m mover) include(c *change, batch *importer.Batch) {
	for _, server := range batch.Servers {
		c.writes = append(c.writes, m.catalog.Servers.Put(server.Name, server))
		described := describeServer(server)
		for _, row := range described.Rows {
			c.summary.Rows = append(c.summary.Rows, confirm.Text(server.Name+": "+row.Label, row.Value))
		}
		for _, note := range described.Notes {
			c.summary.Notes = append(c.summary.Notes, server.Name+": "+note)
		}
	}
	names := slices.Sorted(maps.Keys(batch.Values))
	for _, name := range names {
		c.writes = append(c.writes, m.entries.Put(name, entries.New(name, batch.Values[name])))
	}
	if len(names) > 0 {
		c.summary.Rows = append(c.summary.Rows, confirm.Text("New vault entries", strings.Join(names, ", ")))
	}
	for _, origin := range batch.Origins {
		c.writes = append(c.writes, m.origins.Put(origin.Fingerprint, origin))
	}
}

func describeOutcome(file *clientfile.File, entry clientfile.Entry, outcome importer.Outcome) ImportedServer {
	server := outcome.Server
	described := ImportedServer{
		Name: server.Name, Entry: entry.Name, Path: file.Path, Project: entry.Project, State: outcome.State,
		Secrets: server.Entries(), Missing: outcome.Missing, Reason: obstacle(outcome),
	}
	if outcome.State != importer.Skipped {
		described.Command = strings.ReplaceAll(CommandOrURL(server), "\n", `\n`)
	}
	return described
}

// obstacle says what keeps an entry from running in Wicket, if anything plainly does.
func obstacle(outcome importer.Outcome) string {
	switch {
	case outcome.State == importer.Skipped:
		return outcome.Reason
	case len(outcome.Missing) > 0:
		return fmt.Sprintf("it lacks a value for %s; give that with `wicket secret set %s`",
			strings.Join(outcome.Missing, " and "), strings.Join(outcome.Missing, "` and `wicket secret set "))
	case outcome.Server.URL == "":
		if err := outcome.Server.Find(); err != nil {
			return err.Error()
		}
	}
	return ""
}
