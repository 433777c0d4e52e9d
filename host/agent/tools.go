package agent

import (
	"cmp"
	"context"
	stdjson "encoding/json"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	openai "github.com/sashabaranov/go-openai"

	"wicket/host/catalog"
	"wicket/host/mcplet"
	"wicket/host/wire"
)

// A Tool is one that the host itself gives a model.
type Tool struct {
	Name, Description string
	Schema            jsontext.Value
	// Run is given the conversation so far, and the call with arguments that are a JSON object.
	Run func(ctx context.Context, messages []Message, call Call) wire.Reply
}

// displayKey is the argument by which a model suggests how to show a view. The tool never gets it.
const displayKey = "_displayMode"

var displaySchema = []byte(`{"type":"string","enum":["inline","fullscreen","pip"],"description":"How best to show the result."}`)

func modelDecides(route *catalog.Route) bool {
	return route != nil && route.View != "" && strings.HasPrefix(route.DisplayMode(), "llm-")
}

// maxTools is the most that endpoints take.
const maxTools = 128

// offer returns the tools to show the model, and their size. Where they would
// take over half of its context, it gets a search tool and a call tool instead.
func (l *loop) offer(client catalog.Client, own []Tool) (tools []openai.Tool, size int) {
	add := func(name, description string, schema jsontext.Value) {
		size += len(name) + len(description) + len(schema)
		tools = append(tools, openai.Tool{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{
			Name: name, Description: description, Parameters: stdjson.RawMessage(schema),
		}})
	}
	for _, tool := range own {
		add(tool.Name, tool.Description, tool.Schema)
	}
	var list struct {
		Tools []struct {
			Name        string         `json:"name"`
			Description any            `json:"description"`
			Schema      jsontext.Value `json:"inputSchema"`
		} `json:"tools"`
	}
	_ = json.Unmarshal(l.gate.Catalog.Directory().Tools(catalog.View{Client: client}, nil).Result, &list) // each has been admitted
	for _, tool := range list.Tools {
		if l.display != nil && modelDecides(l.gate.Catalog.Route("", tool.Name)) {
			schema, _ := wire.Split(tool.Schema, 2)
			tool.Schema = schema.With("properties", schema.Find("properties").Members.With(displayKey, displaySchema).AppendTo(nil)).AppendTo(nil)
		}
		description, _ := tool.Description.(string)
		add(tool.Name, description, tool.Schema)
	}
	if (size > l.model.budget()/2 || len(tools) > maxTools) && !client.Compact && len(list.Tools) > 2 {
		client.Compact = true
		return l.offer(client, own)
	}
	return tools, size
}

// resolve notes which tool a call names, if the model may see it. Whether it runs is the gate's decision.
func (l *loop) resolve(client catalog.Client, call *Call) (allowed bool) {
	name, input := call.Name, cmp.Or(strings.TrimSpace(call.Arguments), "{}")
	arguments, malformed := wire.Split([]byte(input), 2)
	if inner := arguments.Find("arguments"); name == catalog.CallTool {
		if len(arguments.Without("name", "arguments")) > 0 {
			return true // and the gate says what is wrong with it
		}
		name, input, arguments = arguments.Text("name"), cmp.Or(string(inner.Value), "{}"), inner.Members
	}
	route := l.gate.Catalog.Route("", name)
	if route == nil || !client.Reaches(route.Policy.Pool) || !route.Policy.VisibleTo(mcplet.Model) {
		return slices.Contains([]string{catalog.SearchTool, catalog.AskAlias}, name)
	}
	suggested := ""
	if malformed == nil && l.display != nil && modelDecides(route) {
		suggested, input = arguments.Text(displayKey), string(arguments.Without(displayKey).AppendTo(nil))
	}
	call.Server, call.Tool, call.Type, call.Input = route.Server.Name, route.Name, route.Policy.Type, input
	if l.display != nil && route.View != "" {
		call.Display = l.display(route.DisplayMode(), suggested)
	}
	return true
}

// params returns a call as the gate takes it.
func (c Call) params() (wire.Object, error) {
	name, arguments := c.Name, []byte(cmp.Or(strings.TrimSpace(c.Arguments), "{}"))
	if _, err := wire.Split(arguments, 1); err != nil {
		return nil, err
	}
	if c.Tool != "" && (c.Name != catalog.CallTool || c.Display != "") {
		name, arguments = catalog.Alias(c.Server, c.Tool), []byte(c.Input)
	}
	wire.Flatten(arguments)
	return wire.Object{{Name: "name", Value: wire.Quote(name)}, {Name: "arguments", Value: arguments}}, nil
}
