package upstream

import (
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/mcplet"
	"wicket/host/wire"
	"wicket/store"
)

const (
	// MaxTools is the most tools that one server may offer.
	MaxTools = 5000
	// patience bounds a server's start and each listing. npx may have to download it first.
	patience = 2 * time.Minute
)

// An Offer is what a server lists, already redacted.
type Offer struct {
	Instructions string `json:"instructions"`
	Tools        []Tool `json:"tools"`
}

// A Tool is one definition, as the server wrote it.
type Tool struct {
	Name         string         `json:"name"`
	Definition   jsontext.Value `json:"definition"`
	ResultSchema jsontext.Value `json:"result_schema,omitzero"` // from its mcplet:// resource
	Fault        string         `json:"fault,omitempty"`        // why it cannot be used at all
	// Pin is a hash of the definition, the result schema and the server's instructions.
	// It does not depend on the order of keys.
	Pin string `json:"pin"`
}

// listing is a connection's latest offer.
type listing struct {
	instructions string
	hasTools     bool
	report       func(Offer)
	changed      chan struct{} // wakes the goroutine that lists again
	stale        atomic.Bool

	mu   sync.Mutex                        // held while listing
	pins atomic.Pointer[map[string]string] // by tool
}

// invalidate runs on the reader, so no call that follows the notification can use the old pins.
func (l *listing) invalidate() {
	l.stale.Store(true)
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

// Pin returns the pin of a tool as this process defines it now, or "" if it has no such tool.
func (c *Conn) Pin(tool string) (string, error) {
	c.tools.mu.Lock()
	defer c.tools.mu.Unlock()
	if c.tools.stale.Swap(false) {
		// Not a caller's context: one that gives up must not spoil the listing for the others.
		ctx, cancel := context.WithTimeout(c.life, patience)
		defer cancel()
		offer, err := c.list(ctx)
		if err != nil {
			c.tools.stale.Store(true)
			return "", fmt.Errorf("listing its tools failed: %s", c.redactText([]byte(err.Error())))
		}
		pins := make(map[string]string, len(offer.Tools))
		for _, tool := range offer.Tools {
			pins[tool.Name] = tool.Pin
		}
		c.tools.pins.Store(&pins)
		c.tools.report(offer)
	}
	return (*c.tools.pins.Load())[tool], nil
}

// List has the server list its tools again.
func (c *Conn) List() error {
	c.tools.stale.Store(true)
	_, err := c.Pin("")
	return err
}

// defines reports whether the process, when it last listed, had each of these tools with that pin.
func (c *Conn) defines(pins map[string]string) bool {
	if listed := c.tools.pins.Load(); listed != nil {
		for tool, pin := range pins {
			if (*listed)[tool] != pin {
				return false
			}
		}
	}
	return true
}

// follow lists the tools again whenever the server says that they changed, at a bounded rate.
func (c *Conn) follow() {
	for {
		select {
		case <-c.tools.changed:
			if _, err := c.Pin(""); err != nil && c.life.Err() == nil {
				c.logLine([]byte("wicket: " + err.Error()))
			}
			time.Sleep(200 * time.Millisecond)
		case <-c.life.Done():
			return
		}
	}
}

func (c *Conn) list(ctx context.Context) (Offer, error) {
	offer := Offer{Instructions: c.tools.instructions}
	places, cursors, size := map[string]int{}, map[string]bool{}, 0
	var params wire.Object
	for more := c.tools.hasTools; more; {
		var page struct {
			Tools      []jsontext.Value `json:"tools"`
			NextCursor string           `json:"nextCursor"`
		}
		if err := c.fetch(ctx, "tools/list", params, &page); err != nil {
			return Offer{}, err
		}
		for _, definition := range page.Tools {
			tool := c.describe(ctx, c.Redact(definition))
			size += len(tool.Definition) + len(tool.ResultSchema)
			if place, seen := places[tool.Name]; !seen {
				places[tool.Name], offer.Tools = len(offer.Tools), append(offer.Tools, tool)
			} else if first := &offer.Tools[place]; first.Pin != tool.Pin {
				first.Fault, first.Pin = "the server lists two different tools by this name", ""
			}
			if len(offer.Tools) > MaxTools || size > wire.MaxSize {
				return Offer{}, fmt.Errorf("it lists over %d tools or %d MiB", MaxTools, wire.MaxSize>>20)
			}
		}
		more = page.NextCursor != "" && !cursors[page.NextCursor] && len(cursors) < MaxTools
		cursors[page.NextCursor], params = true, wire.Object{{Name: "cursor", Value: wire.Quote(page.NextCursor)}}
	}
	return offer, ctx.Err()
}

func (c *Conn) describe(ctx context.Context, definition jsontext.Value) Tool {
	members, _ := wire.Split(definition, 2) // one that is no object has no name, and admission refuses it
	tool := Tool{Name: members.Text("name")}
	// This also mends invalid Unicode, so that what is reviewed, stored and listed is the same text.
	tool.Definition, _ = jsontext.AppendFormat(nil, definition, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	canonical, err := wire.Canonical(tool.Definition)
	if err != nil {
		return Tool{Name: tool.Name, Definition: jsontext.Value("{}"), Fault: "its definition has a duplicate key"}
	}
	if uri := members.Find("_meta").Members.Text("mcpletToolResultSchemaUri"); uri != "" {
		if tool.ResultSchema, err = c.resultSchema(ctx, uri); err != nil {
			tool.Fault = fmt.Sprintf("its result schema cannot be read: %s", c.redactText([]byte(err.Error())))
		}
	}
	pin := store.Digest(canonical, tool.ResultSchema, []byte(c.tools.instructions))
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
	if err := c.fetch(ctx, "resources/read", wire.Object{{Name: "uri", Value: wire.Quote(uri)}}, &resource); err != nil {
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

// fetch makes a request of the host's own and decodes its result.
func (c *Conn) fetch(ctx context.Context, method string, params wire.Object, result any) error {
	message, err := c.Request(ctx, method, params, nil, nil)
	if err != nil {
		return err
	}
	if message.Error != nil {
		return fmt.Errorf("the server answered %.500s", c.Redact(message.Error))
	}
	if json.Unmarshal(message.Result.Value, result, jsontext.AllowInvalidUTF8(true)) != nil {
		return fmt.Errorf("its answer to %s has the wrong shape", method)
	}
	return nil
}
