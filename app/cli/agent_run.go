package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/agent"
	"wicket/host/wire"
)

const waitUsage = "wait for its end, print its timeline, and fail unless it is a success"

func (c *cli) agentRunCommand() *cobra.Command {
	var parameters string
	var wait bool
	cmd := command("run NAME TASK", "Give an agent a task", 2, func(args []string) error {
		return c.startRun("agent.run", host.Task{Agent: args[0], Task: args[1], Parameters: parameters}, wait)
	})
	cmd.Flags().StringVar(&parameters, "parameters", "", "a `JSON` object, as its card's inputSchema asks")
	cmd.Flags().BoolVar(&wait, "wait", false, waitUsage)
	return cmd
}

func (c *cli) startRun(operation string, input any, wait bool) error {
	return c.asOwner(func(o owner) error {
		var run host.Identified
		if err := o.call(operation, input, &run); err != nil {
			return err
		}
		if wait {
			return o.awaitRun(run)
		}
		return c.report(run, "Started. Follow it with `wicket agent show %s`.", run.ID)
	})
}

// awaitRun leaves the run going if the command is interrupted.
func (o owner) awaitRun(run host.Identified) error {
	stop := progress("Running")
	defer func() { stop() }()
	for before := agent.Running; ; {
		var t agent.Timeline
		if err := o.call("run.show", run, &t); err != nil {
			return err
		}
		if !t.Ended.IsZero() {
			stop()
			if err := o.showRun(&t); err != nil || t.Status == agent.Success {
				return err
			}
			return fmt.Errorf("the run ended as %s: %s", t.Status, t.Problem)
		}
		if t.Status == agent.Parked && before != agent.Parked {
			stop()
			fmt.Fprintf(os.Stderr, "Run %s waits for you. Answer in Wicket, or with `wicket watch`.\n", run.ID)
			stop = progress("Waiting for its end")
		}
		select {
		case <-time.After(250 * time.Millisecond):
			before = t.Status
		case <-o.ctx.Done():
			return context.Cause(o.ctx)
		}
	}
}

func (c *cli) runsCommand() *cobra.Command {
	var in host.Limit
	cmd := command("runs", "List the runs that are under way, and the latest that have ended", 0, func([]string) error {
		runs, err := fetch[[]agent.Summary](c, "run.list", in)
		if err != nil {
			return err
		}
		return printTable(c, runs, "No runs. Start one with `wicket agent run NAME TASK`.", "RUN\tSTARTED\tAGENT\tFROM\tSTATUS", func(s agent.Summary) []string {
			return []string{s.ID, localTime(s.Started), s.Agent, sender(s), strings.TrimSpace(string(s.Status) + " " + s.Code)}
		})
	})
	cmd.Flags().IntVar(&in.Limit, "limit", 20, "how many that have ended")
	return cmd
}

func sender(s agent.Summary) string {
	if s.Agent == agent.DirectorName {
		return "schedule " + s.Schedule
	}
	return s.Senders[len(s.Senders)-1]
}

func (c *cli) cancelRunCommand() *cobra.Command {
	return command("cancel RUN", "End a run, and those that it gave tasks to", 1, func(args []string) error {
		return c.change("run.cancel", host.Identified{ID: args[0]}, "Cancelled %s.", args[0])
	})
}

func (c *cli) showRunCommand() *cobra.Command {
	return command("show RUN", "Show a run's steps", 1, func(args []string) error {
		t, err := fetch[*agent.Timeline](c, "run.show", host.Identified{ID: args[0]})
		if err != nil {
			return err
		}
		return c.showRun(t)
	})
}

func (c *cli) showRun(t *agent.Timeline) error {
	if c.json {
		return printJSON(t)
	}
	printTimeline("", t)
	return nil
}

var speakers = map[agent.Role]string{agent.User: "Task", agent.Assistant: "Model", agent.Notice: "Wicket"}

// printTimeline quotes all that a model, a sender or a server wrote, so that none of it can pass for a step.
func printTimeline(indent string, t *agent.Timeline) {
	say := func(heading string, texts ...string) {
		fmt.Println(indent + oneLine(heading))
		for _, text := range texts {
			if text != "" {
				fmt.Println(quoted(indent+"  ", text))
			}
		}
	}
	say(fmt.Sprintf("Run %s of %s, from %s", t.ID, t.Agent, sender(t.Summary)))
	for at, m := range t.Messages {
		say(localTime(m.Time)+" "+speakers[m.Role], m.Text, m.History)
		for i, call := range m.Calls {
			if child := t.Delegates[fmt.Sprint(at, ".", i)]; child != nil {
				printTimeline(indent+"    ", child)
				continue
			}
			say(cmp.Or(when(call.Step, "Your step calls"), "It calls"), call.Name+" "+call.Arguments)
			result, _ := wire.Reply{Result: []byte(call.Result)}.Text()
			say(callStanding(call), result)
		}
	}
	say(strings.TrimSpace("Status: "+string(t.Status)+" "+t.Code), t.Problem)
}

func callStanding(call agent.Call) string {
	switch {
	case call.Held != "":
		return "That waits for you, as " + call.Held
	case call.State != agent.Done:
		return "That has not ended"
	case call.Failed:
		return "That failed"
	}
	return "That gave"
}
