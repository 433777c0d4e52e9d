package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"wicket/host/confirm"
	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/wire"
)

// A ToolCall is the owner's own call of a tool. JSON travels as text, since a page would round big integers.
type ToolCall struct {
	Server    string `json:"server"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// A ToolForm is what a form for a tool is made from.
type ToolForm struct {
	InputSchema string `json:"input_schema"`
}

// A ToolResult is a tool's result, or its JSON-RPC error.
type ToolResult struct {
	Result string `json:"result"`
	Failed bool   `json:"failed"`
}

// ShowTool returns the schema of a tool that the owner can call.
func (o Owner) ShowTool(in ToolCall) (ToolForm, error) {
	route := o.catalog.Route(in.Server, in.Name)
	if route == nil || in.Server == "" {
		return ToolForm{}, fmt.Errorf("server %.80q has no routed tool %.80q; see `wicket tool list`", in.Server, in.Name)
	}
	if !route.Policy.VisibleTo(mcplet.App) {
		return ToolForm{}, fmt.Errorf("%s is visible only to a model, so only a client can call it", in.Name)
	}
	definition, err := wire.Split(route.Definition, 1)
	return ToolForm{string(definition.Find("inputSchema").Value)}, err
}

// CallTool takes the owner's call through the gate. An action is held like any other.
func (o Owner) CallTool(in ToolCall) (ToolResult, error) {
	if _, err := o.ShowTool(in); err != nil {
		return ToolResult{}, err
	}
	arguments := []byte(cmp.Or(strings.TrimSpace(in.Arguments), "{}"))
	if _, err := wire.Split(arguments, 1); err != nil {
		return ToolResult{}, fmt.Errorf(`the arguments must be a JSON object, such as {"path": "notes.txt"}: %w`, err)
	}
	wire.Flatten(arguments)
	session, done := o.console.Use(o.life, ownerName)
	defer done()
	reply := o.gate.Call(o.ctx, gate.Call{
		Method: "tools/call", Inside: &gate.Inside{Owner: true}, Server: in.Server, Patience: time.Now().Add(confirm.Lifetime),
		Params: wire.Object{{Name: "name", Value: wire.Quote(in.Name)}, {Name: "arguments", Value: arguments}},
		Caller: session.Plain(),
	})
	if reply.Error != nil {
		return ToolResult{string(reply.Error), true}, nil
	}
	result, err := wire.Split(reply.Result, 1)
	return ToolResult{string(reply.Result), result.Find("isError").Value.Kind() == 't'}, errors.Join(err, context.Cause(o.ctx))
}
