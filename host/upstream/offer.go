package upstream

import (
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/mcplet"
	"wicket/host/wire"
	"wicket/store"
)

// MaxTools is the most tools that one server may offer.
const MaxTools = 5000

// An Offer is what a server lists, already redacted.
type Offer struct {
	Instructions string   `json:"instructions"`
	Tools        []Tool   `json:"tools"`
	Features     Features `json:"features"`

	// Only a survey finds these.
	Modern bool                        `json:"modern,omitzero"` // it offers the same in the modern generation
	Lists  map[string][]jsontext.Value `json:"lists,omitempty"` // its prompts and resource templates, by method
}

// A Tool is one definition, as the server wrote it.
type Tool struct {
	Name         string         `json:"name"`
	Definition   jsontext.Value `json:"definition"`
	ResultSchema jsontext.Value `json:"result_schema,omitzero"` // from its mcplet:// resource
	Fault        string         `json:"fault,omitempty"`        // why it cannot be used at all
	Domains      Domains        `json:"domains,omitempty"`      // that its view asks for
	// Pin is a hash of the definition, the result schema, the domains and the server's instructions.
	// It does not depend on the order of keys.
	Pin string `json:"pin"`
}

func (o Offer) pins() map[string]string {
	pins := make(map[string]string, len(o.Tools))
	for _, tool := range o.Tools {
		pins[tool.Name] = tool.Pin
	}
	return pins
}

// Survey returns all that the server offers, for a review. It may spoil a connection that is not shared.
func (c *Conn) Survey(ctx context.Context) (Offer, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	offer, err := c.list(ctx)
	if err != nil {
		return Offer{}, err
	}
	for method, has := range map[string]bool{"prompts/list": c.hello.Prompts, "resources/templates/list": c.hello.Resources} {
		if !has {
			continue
		}
		// One that cannot be kept is asked for each time.
		if items, err := c.ListAll(ctx, method); err == nil && !slices.ContainsFunc(items, func(item jsontext.Value) bool { return !item.IsValid() }) {
			offer.Lists = with(offer.Lists, method, append([]jsontext.Value{}, items...))
		}
	}
	offer.Modern = c.modern.Load() || !c.server.Shared && c.offersInModern(ctx, offer)
	return offer, nil
}

// offersInModern comes last, as a legacy server may ignore the question, or die of it.
func (c *Conn) offersInModern(ctx context.Context, legacy Offer) bool {
	c.modern.Store(true)
	c.probed.Store(true)
	brief, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var discovered struct {
		Versions     []string `json:"supportedVersions"`
		Instructions string   `json:"instructions"`
	}
	if c.fetch(brief, "server/discover", nil, &discovered) != nil || !slices.Contains(discovered.Versions, wire.Modern) {
		return false
	}
	modern, err := c.list(ctx)
	return err == nil && c.cleanInstructions(discovered.Instructions) == legacy.Instructions && maps.Equal(modern.pins(), legacy.pins())
}

func (c *Conn) list(ctx context.Context) (Offer, error) {
	offer := Offer{Instructions: c.hello.instructions, Features: c.hello.Features}
	if !c.hello.Tools {
		return offer, nil
	}
	definitions, err := c.ListAll(ctx, "tools/list")
	if err != nil {
		return Offer{}, fmt.Errorf("listing its tools failed: %w", err)
	}
	places, size, views := map[string]int{}, 0, &viewDomains{conn: c}
	for _, definition := range definitions {
		tool := c.describe(ctx, definition, views)
		if place, seen := places[tool.Name]; !seen {
			places[tool.Name], offer.Tools = len(offer.Tools), append(offer.Tools, tool)
		} else if first := &offer.Tools[place]; first.Pin != tool.Pin {
			first.Fault, first.Pin = "the server lists two different tools by this name", ""
		}
		if size += len(tool.ResultSchema); len(offer.Tools) > MaxTools || size > wire.MaxSize {
			return Offer{}, fmt.Errorf("it lists over %d tools, or %d MiB of result schemas", MaxTools, wire.MaxSize>>20)
		}
	}
	return offer, ctx.Err()
}

func (c *Conn) describe(ctx context.Context, definition jsontext.Value, views *viewDomains) Tool {
	members, _ := wire.Split(definition, 2) // one that is no object has no name, and admission refuses it
	tool := Tool{Name: members.Text("name"), Definition: definition}
	canonical, err := wire.Canonical(tool.Definition)
	if err != nil {
		return Tool{Name: tool.Name, Definition: jsontext.Value("{}"), Fault: "its definition has a duplicate key"}
	}
	if uri := members.Find("_meta").Members.Text("mcpletToolResultSchemaUri"); uri != "" {
		if tool.ResultSchema, err = c.resultSchema(ctx, uri); err != nil {
			tool.Fault = "its result schema cannot be read: " + err.Error()
		}
	}
	tool.Domains = views.of(ctx, ViewURI(definition))
	domains, _ := json.Marshal(tool.Domains, json.Deterministic(true)) // they were read from JSON
	pin := store.Digest(canonical, tool.ResultSchema, domains, []byte(c.hello.instructions))
	tool.Pin = hex.EncodeToString(pin[:])
	return tool
}

// resultSchema resolves a mcplet:// URI within the tool's own server (§9.3).
func (c *Conn) resultSchema(ctx context.Context, uri string) (jsontext.Value, error) {
	if !strings.HasPrefix(uri, mcplet.SchemaPrefix) {
		return nil, fmt.Errorf("its URI does not start with %s", mcplet.SchemaPrefix)
	}
	var resource struct {
		Contents []struct {
			Text string `json:"text"`
			Blob string `json:"blob"`
		} `json:"contents"`
	}
	if err := c.fetch(ctx, "resources/read", naming(uri), &resource); err != nil {
		return nil, err
	}
	for _, content := range resource.Contents {
		blob, _ := base64.StdEncoding.DecodeString(content.Blob)
		if payload, err := wire.Split(append(blob, content.Text...), 1); err == nil && payload.Find("schema").Value != nil {
			return wire.Canonical(c.Redact(payload.Find("schema").Value))
		}
	}
	return nil, errors.New(`the resource is not a JSON object with a "schema"`)
}
