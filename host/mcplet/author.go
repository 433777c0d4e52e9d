package mcplet

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// SchemaPrefix starts the URI of every result schema (§9.3).
const SchemaPrefix = "mcplet://tool-result-schema/"

// A Tool describes a MCPlet to register.
type Tool struct {
	Name        string
	Description string
	Type        Type
	Pool        string
	Auth        *Auth
	View        *View
	// ResultVersion is the major version of the result's schema. Raise it from 1,
	// the default, with every change that could break a reader (§9.5).
	ResultVersion int
}

// A Handler does a MCPlet's work. It may run concurrently, and keeps no state between
// calls. Return an [*Error] to choose the code; any other error is an UNKNOWN_ERROR.
type Handler[In, Out any] func(context.Context, In) (Out, error)

// AddModelTool registers a tool that only a model can call. Like the other two, it
// derives both schemas from the handler's types, and panics for a tool that no host would admit.
func AddModelTool[In, Out any](server *mcp.Server, tool Tool, handler Handler[In, Out]) {
	add(server, tool, handler, Model)
}

// AddAppTool registers a tool that a model never sees.
func AddAppTool[In, Out any](server *mcp.Server, tool Tool, handler Handler[In, Out]) {
	add(server, tool, handler, App)
}

// AddDualTool registers a tool that both a model and an app can call.
func AddDualTool[In, Out any](server *mcp.Server, tool Tool, handler Handler[In, Out]) {
	add(server, tool, handler, Model, App)
}

func add[In, Out any](server *mcp.Server, tool Tool, handler Handler[In, Out], visibility ...Audience) {
	policy := Policy{tool.Type, visibility, tool.Pool, tool.Auth}
	schema, err := jsonschema.For[Out](nil)
	if err := errors.Join(err, policy.Admit(), tool.View.check()); err != nil {
		panic(fmt.Sprintf("mcplet: tool %q: %v", tool.Name, err))
	}
	ui := map[string]any{"visibility": visibility} // for hosts that know only MCP Apps
	if tool.View != nil {
		ui["resourceUri"] = PublishView(server, tool.Name, *tool.View)
		if tool.View.DisplayMode != "" {
			ui["displayMode"] = tool.View.DisplayMode
		}
	}
	meta := mcp.Meta{
		"mcpletType":                tool.Type,
		"visibility":                visibility,
		"ui":                        ui,
		"mcpletToolResultSchemaUri": PublishSchema(server, tool.Name, tool.ResultVersion, schema),
	}
	if tool.Pool != "" {
		meta["pool"] = tool.Pool
	}
	if tool.Auth != nil {
		meta["auth"] = tool.Auth
	}
	definition := &mcp.Tool{
		Name: tool.Name, Description: tool.Description, Meta: meta,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.Type == Read},
	}
	mcp.AddTool(server, definition, func(ctx context.Context, req *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		var out Out
		var err error
		if policy.Strict() {
			err = Verify(ctx, req)
		}
		if err == nil {
			out, err = handler(ctx, in)
		}
		result, err := NewEnvelope(tool.Name, policy).Wrap(out, err)
		return result, nil, err
	})
}

// Wrap returns the tool result that carries out, or else failure, in the envelope.
func (e Envelope) Wrap(out any, failure error) (*mcp.CallToolResult, error) {
	if failure == nil {
		e.Result = out
	} else if !errors.As(failure, &e.Error) {
		e.Error = &Error{Code: UnknownError, Message: failure.Error()}
	}
	text, err := json.Marshal(e, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}, IsError: failure != nil}
	if failure == nil {
		result.StructuredContent = jsontext.Value(text)
	}
	return result, nil
}

// PublishSchema adds the resource that holds a tool's result schema, and returns its URI (§9.4).
// The Add functions call it; call it yourself to keep an older version readable.
func PublishSchema(server *mcp.Server, tool string, version int, schema *jsonschema.Schema) string {
	uri := SchemaPrefix + tool
	if version = max(version, 1); version > 1 {
		uri += "/v" + strconv.Itoa(version)
	}
	payload := map[string]any{
		"version": version,
		"schema":  schema,
		"_meta":   map[string]any{"createdAt": timestamp(), "deprecated": false, "deprecatedAt": nil, "sunsetDate": nil},
	}
	resource := &mcp.Resource{URI: uri, Name: tool + " result schema", MIMEType: "application/json"}
	server.AddResource(resource, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		text, err := json.Marshal(payload, json.Deterministic(true))
		contents := &mcp.ResourceContents{URI: uri, MIMEType: resource.MIMEType, Text: string(text)}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, err
	})
	return uri
}
