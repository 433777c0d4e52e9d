package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/upstream"
)

// An Inspection asks what a server offers.
type Inspection struct {
	Name     string `json:"name"`
	Defaults string `json:"defaults"` // the text of a mcplet.yaml
}

// A Review is what a server offers, set against what the owner has accepted.
type Review struct {
	Server               string       `json:"server"`
	Digest               string       `json:"digest"`
	First                bool         `json:"first"` // it has never been reviewed, so it needs that even with no tools
	Instructions         string       `json:"instructions"`
	PreviousInstructions *string      `json:"previous_instructions,omitzero"` // where they differ
	Tools                []ReviewTool `json:"tools"`
	Notes                []string     `json:"notes"`
}

// A ReviewTool is a tool with its definition, as indented JSON.
type ReviewTool struct {
	catalog.Tool
	Definition string `json:"definition"`
	Previous   string `json:"previous,omitempty"` // where it differs
}

// Inspect starts a server and returns its offer.
func (o Owner) Inspect(in Inspection) (Review, error) {
	server, err := find(o.catalog.Servers, "server", in.Name)
	if err != nil {
		return Review{}, err
	}
	defaults, err := mcplet.ParseDefaults(in.Defaults)
	if err != nil {
		return Review{}, err
	}
	if err := o.survey(server); err != nil {
		return Review{}, o.explainFailure(in.Name, err)
	}
	o.changing.Lock() // so that the digest names exactly these tools
	defer o.changing.Unlock()
	offered, previous, wasReviewed := o.catalog.Instructions(in.Name)
	review := Review{Server: in.Name, Digest: o.catalog.Digest(in.Name), First: !wasReviewed, Instructions: confirm.Visible(offered), Notes: serverNotes(server)}
	if wasReviewed && previous != offered {
		review.PreviousInstructions = new(confirm.Visible(previous))
	}
	for _, tool := range o.tools(in.Name, defaults) {
		shown := ReviewTool{Tool: tool, Definition: showDefinition(tool.Offered)}
		if tool.Previous.Pin != "" && tool.Previous.Pin != tool.Offered.Pin {
			shown.Previous = showDefinition(tool.Previous)
		}
		review.Tools = append(review.Tools, shown)
	}
	if has := o.catalog.Offer(in.Name).Features; review.First && (has.Prompts || has.Resources) {
		review.Notes = append(review.Notes, "Accepting it also opens its prompts and resources, to clients that have all of its pools.")
	}
	review.Notes = append(review.Notes, unheeded(defaults, review.Tools)...)
	return review, nil
}

// explainFailure adds the next step, and the end of the server's log, to why it did not connect.
func (o Owner) explainFailure(server string, err error) error {
	if errors.Is(err, upstream.ErrSignIn) {
		return fmt.Errorf("server %[1]s wants you to sign in; run `wicket server signin %[1]s`, and review it again", server)
	}
	log, _ := o.ServerLog(Named{server})
	log = slices.DeleteFunc(log, func(line string) bool { return strings.HasPrefix(line, "wicket: ") })
	return fmt.Errorf("%w. Check its settings and secrets, and review it again%s",
		err, strings.Join(append([]string{""}, log[max(0, len(log)-10):]...), "\n  "))
}

// unheeded says where a mcplet.yaml has less effect than its author would think.
func unheeded(defaults mcplet.Defaults, tools []ReviewTool) (notes []string) {
	unused := maps.Clone(defaults.Tools)
	delete(unused, "*")
	for _, tool := range tools {
		if asked, named := unused[tool.Name]; named && tool.Policy.Loosens(asked) {
			notes = append(notes, fmt.Sprintf("%q is looser than mcplet.yaml asks, as its server's metadata and earlier reviews win over that file. "+
				"Tighten it once it is accepted, for example with `wicket tool set`.", tool.Name))
		}
		delete(unused, tool.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		notes = append(notes, fmt.Sprintf("mcplet.yaml names %q, which this server does not offer.", name))
	}
	return notes
}

// survey connects to a server as a client that can do everything would, and notes all that it offers.
func (o Owner) survey(server upstream.Server) error {
	ctx, end := context.WithCancel(o.ctx)
	defer end()
	o.gate.Servers.Forgive(server.Name)
	conn, release, err := o.gate.Servers.Use(ctx, server, &upstream.Caller{Session: &upstream.Session{Life: ctx}})
	if lacking := o.entries.Lacks(server.Entries()); err != nil && lacking != nil {
		return fmt.Errorf("%w; it may need entry %[2]s, so add that with `wicket secret set %[2]s`", err, lacking[0])
	} else if err != nil {
		return err
	}
	defer release()
	offer, err := conn.Survey(ctx)
	if err != nil {
		return err
	}
	return o.offered(server.Name, catalog.Listing{Offer: offer, Survey: true})
}

// showDefinition sorts keys, so that two versions differ only where their meaning does.
func showDefinition(tool upstream.Tool) string {
	text, _ := jsontext.AppendFormat(nil, tool.Definition, jsontext.WithIndent("  "), jsontext.ReorderRawObjects(true))
	if tool.ResultSchema != nil {
		text, _ = jsontext.AppendFormat(append(text, "\n\nResult schema:\n"...), tool.ResultSchema, jsontext.WithIndent("  "))
	}
	if len(tool.Domains) > 0 {
		text = fmt.Appendf(text, "\n\n%s", DescribeDomains(tool.Domains))
	}
	return confirm.Visible(string(text))
}

// DescribeDomains lists what a tool's view asks to reach, in its server's own words.
func DescribeDomains(domains upstream.Domains) string {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(domains)) {
		lines = append(lines, fmt.Sprintf("Its view's %s:\n  %s", key, strings.Join(domains[key], "\n  ")))
		if key == upstream.FrameDomains {
			lines = append(lines, "A view that may frame a site can reach any host.")
		}
	}
	return strings.Join(lines, "\n")
}

// An Acceptance is the owner's answer to a [Review].
type Acceptance struct {
	Name   string                   `json:"name"`
	Digest string                   `json:"digest"`
	Tools  map[string]mcplet.Policy `json:"tools"`
	Grant  *Granting                `json:"grant,omitzero"` // to make under the same factor
}

// AsSuggested accepts every new or changed tool that is admissible, with the policy suggested for it.
func (r Review) AsSuggested() Acceptance {
	acceptance := Acceptance{Name: r.Server, Digest: r.Digest, Tools: map[string]mcplet.Policy{}}
	for _, tool := range r.Tools {
		if tool.Unreviewed() {
			acceptance.Tools[tool.Name] = tool.Policy
		}
	}
	return acceptance
}

// Accept routes the named tools, as they were when the owner saw them.
func (o Owner) Accept(in Acceptance) error {
	return o.apply(func() (change, error) {
		c, err := o.planAcceptance(in)
		if err != nil {
			return change{}, err
		}
		return o.withGrant(c, in)
	})
}

// Defaults returns a server's reviewed policies as the text of a mcplet.yaml.
func (o Owner) Defaults(in Named) (string, error) {
	if _, err := find(o.catalog.Servers, "server", in.Name); err != nil {
		return "", err
	}
	return o.catalog.Defaults(in.Name).YAML()
}
