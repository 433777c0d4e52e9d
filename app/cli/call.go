package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/wire"
)

func (c *cli) callCommand() *cobra.Command {
	var showSchema bool
	cmd := &cobra.Command{
		Use:   "call SERVER TOOL [ARGUMENTS]",
		Short: "Call a tool yourself",
		Long: "Calls a tool as the owner, through the same gate as a client. An action is shown for you to confirm.\n" +
			"ARGUMENTS is a JSON object, or - to read one from stdin.",
		Args: takes(2, 3),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			call := host.ToolCall{Server: args[0], Name: args[1], Arguments: strings.Join(args[2:], "")}
			if showSchema {
				form, err := fetch[host.ToolForm](c, "tool.show", call)
				if err != nil {
					return err
				}
				return c.report(jsontext.Value(form.InputSchema), "%s", indented(form.InputSchema))
			}
			if call.Arguments == "-" {
				if call.Arguments, err = readText(os.Stdin, "the arguments"); err != nil {
					return err
				}
			}
			return c.asOwner(func(o owner) error { return o.callTool(call) })
		},
	}
	cmd.Flags().BoolVar(&showSchema, "schema", false, "print the schema of the tool's arguments, and call nothing")
	return cmd
}

func (o owner) callTool(call host.ToolCall) error {
	var result host.ToolResult
	answered := make(chan error, 1)
	go func() { answered <- o.call("tool.call", call, &result) }()
	for asked := false; ; {
		select {
		case err := <-answered:
			if err != nil {
				return err
			}
			return o.printResult(result)
		case <-time.After(50 * time.Millisecond):
			if asked {
				continue
			}
			id, err := o.confirmationOf(call)
			if asked = id != ""; asked {
				if err = o.approve(id); err != nil {
					_ = o.call("confirmation.decline", host.Identified{ID: id}, nil) // nobody would be left to wait for it
				}
			}
			if err != nil {
				return err
			}
		}
	}
}

// confirmationOf returns the id of the confirmation that holds the owner's call, if one does.
func (o owner) confirmationOf(call host.ToolCall) (string, error) {
	var pending []host.Confirmation
	err := o.call("confirmation.list", nil, &pending)
	want, _ := wire.Canonical([]byte(cmp.Or(strings.TrimSpace(call.Arguments), "{}")))
	for _, each := range pending {
		got, _ := wire.Canonical(each.Arguments)
		if each.State == confirm.Open && each.Caller == gate.OwnerName && each.Server == call.Server && each.Tool == call.Name && bytes.Equal(got, want) {
			return each.ID, nil
		}
	}
	return "", err
}

func (c *cli) printResult(result host.ToolResult) error {
	var parts struct {
		Content []struct {
			Type string `json:"type"`
			Text string `json:"text"`
		} `json:"content"`
	}
	_ = json.Unmarshal([]byte(result.Result), &parts) // one of another shape is printed as JSON
	var blocks []string
	for _, block := range parts.Content {
		if block.Type != "text" {
			block.Text = fmt.Sprintf("[%s content; see it with --json]", block.Type)
		}
		blocks = append(blocks, block.Text)
	}
	text := cmp.Or(strings.TrimSuffix(strings.Join(blocks, "\n"), "\n"), indented(result.Result))
	if !result.Failed {
		return c.report(jsontext.Value(result.Result), "%s", text)
	}
	text = mcplet.ReadError(text).Message
	if c.json {
		return errors.Join(printJSON(jsontext.Value(result.Result)), errors.New(text))
	}
	return errors.New(text)
}

func indented(text string) string {
	formatted, _ := jsontext.AppendFormat(nil, text, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return string(formatted)
}
