package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/agent"
)

func (c *cli) chatCommand() *cobra.Command {
	var in host.ChatMessage
	var toolOnly bool
	var cmd *cobra.Command
	cmd = command("chat TEXT", "Ask a model, which may use your tools", 1, func(args []string) (err error) {
		if in.Text = args[0]; in.Text == "-" {
			if in.Text, err = readText(os.Stdin, "the message"); err != nil {
				return err
			}
		}
		if cmd.Flags().Changed("tool-only") {
			in.Mode = cmp.Or(when(toolOnly, agent.ToolOnly), agent.Normal)
		}
		return c.asOwner(func(o owner) error { return o.chat(in) })
	})
	cmd.Long = "Runs one turn of a chat. The model's text goes to stdout as it comes, and its tool calls to stderr.\n" +
		"TEXT is one argument, or - to read it from stdin. Ctrl+C stops the turn. This command confirms nothing."
	cmd.Flags().StringVar(&in.Model, "model", "", "the `model` to ask (default the chat's own, or the first)")
	cmd.Flags().BoolVar(&toolOnly, "tool-only", false, "refuse any answer that is not a tool call")
	cmd.Flags().StringVar(&in.ID, "continue", "", "go on with the chat that has this `id`")
	return cmd
}

func (o owner) chat(in host.ChatMessage) error {
	// The turn runs in the host, so Ctrl+C has to reach it as a request.
	interrupt := o.ctx
	o.ctx, o.client.Kept = context.WithoutCancel(o.ctx), true
	var page agent.Page
	if in.ID != "" {
		if err := o.call("chat.show", host.ChatPlace{ID: in.ID, From: math.MaxInt32}, &page); err != nil {
			return err
		}
	}
	if in.ID != "" && in.Model+in.Mode != "" {
		if err := o.call("chat.set", in.Heading, nil); err != nil {
			return err
		}
	}
	var chat host.Identified
	if err := o.call("chat.send", in, &chat); err != nil {
		return err
	}
	page, err := o.follow(interrupt, host.ChatPlace{ID: chat.ID, From: page.From})
	if page.ID == "" {
		return err
	}
	if o.json {
		err = cmp.Or(err, printJSON(page))
	} else {
		fmt.Fprintf(os.Stderr, "Go on with `wicket chat --continue %s TEXT`.\n", page.ID)
	}
	if i := slices.IndexFunc(page.Messages, func(m agent.Message) bool { return m.Role == agent.Notice }); i >= 0 {
		return cmp.Or(err, errors.New(page.Messages[i].Text))
	}
	return err
}

var errNobodyConfirms = errors.New("that call needs you, and no Wicket is running in which to answer it; start one with `wicket` or `wicket serve`, and ask again")

// follow prints a turn until it ends, and returns it. If it had to stop the turn, it also says why.
func (o owner) follow(interrupt context.Context, place host.ChatPlace) (_ agent.Page, stopped error) {
	_, served := o.home.Running()
	out := turnPrinter{quiet: o.json, served: served, told: map[string]bool{}}
	defer out.endLine()
	for ; ; time.Sleep(40 * time.Millisecond) {
		var page agent.Page
		if err := o.call("chat.show", place, &page); err != nil {
			return page, err
		}
		held := out.print(page.Messages)
		if !page.Running {
			return page, stopped
		}
		if stopped = context.Cause(interrupt); held && !served {
			stopped = errNobodyConfirms
		}
		if stopped != nil {
			if err := o.call("chat.stop", host.Identified{ID: place.ID}, nil); err != nil {
				return page, err
			}
		}
	}
}
