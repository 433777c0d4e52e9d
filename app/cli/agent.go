package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/agent"
	"wicket/host/textfile"
)

func (c *cli) agentCommands() *cobra.Command {
	load := command("load FILE", "Add or replace the agents and schedules of a YAML file", 1, func(args []string) error {
		text, err := readFile(args[0])
		if err != nil {
			return err
		}
		fleet, err := fetch[host.Fleet](c, "agent.load", host.File{Text: text})
		if err != nil {
			return err
		}
		return c.report(fleet, "Loaded %s and %s.", plural(len(fleet.Agents), "agent"), plural(len(fleet.Schedules), "schedule"))
	})
	export := command("export", "Print the agents and schedules as YAML that loads again", 0, func([]string) error {
		fleet, err := fetch[host.Fleet](c, "agent.list", nil)
		if err != nil {
			return err
		}
		text, err := textfile.EncodeYAML(fleet)
		if err == nil && c.json {
			return printJSON(fleet)
		} else if err == nil {
			_, err = fmt.Print(text)
		}
		return err
	})
	list := command("list", "List the agents", 0, func([]string) error {
		d, err := c.dashboard()
		if err != nil {
			return err
		}
		return printTable(c, d.Agents, "No agents. Add one with `wicket agent add NAME`.", "NAME\tMODEL\tPOOLS\tDELEGATES TO", func(a agent.Definition) []string {
			return []string{a.Name, a.Model, strings.Join(a.Pools, ", "), strings.Join(a.Delegates, ", ")}
		})
	})
	stop := command("stop", "Cancel every run, and start no more", 0, func([]string) error {
		return c.change("agent.halt", host.Pause{Paused: true}, "All agents are stopped, until `wicket agent start`.")
	})
	start := command("start", "Let agents run again", 0, func([]string) error {
		return c.change("agent.halt", host.Pause{}, "Agents may run again.")
	})
	return group("agent", "Set up agents, and follow their runs", c.agentAddCommand(), load, export, list,
		c.byName("remove", "Remove an agent, and cancel its runs", "agent.remove", "Removed %s."),
		c.agentRunCommand(), c.runsCommand(), c.showRunCommand(), c.cancelRunCommand(), stop, start)
}

func (c *cli) dashboard() (host.Dashboard, error) {
	d, err := fetch[host.Dashboard](c, "agent.list", nil)
	if d.Halted {
		fmt.Fprintln(os.Stderr, "All agents are stopped, until `wicket agent start`.")
	}
	return d, err
}

func (c *cli) agentAddCommand() *cobra.Command {
	var d agent.Definition
	var common fleetFlags
	cmd := command("add NAME", "Add an agent", 1, func(args []string) (err error) {
		if d.Prompt, err = common.readPrompt(); err != nil {
			return err
		}
		d.Name, d.Model, d.Pools, d.MaxWait = args[0], common.model, common.pools, common.maxWait
		return c.addToFleet(d.Name, host.Fleet{Agents: []agent.Definition{d}}, common.replace, func(now host.Fleet) bool {
			return slices.ContainsFunc(now.Agents, func(other agent.Definition) bool { return other.Name == d.Name })
		})
	})
	cmd.Long = "Adds an agent. For steps, and for schemas on its card, use `wicket agent load`."
	common.addTo(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&d.Delegates, "delegate", nil, "an `agent` that it may give tasks to")
	flags.StringVar(&d.Card.Description, "description", "", "what its card tells other agents")
	flags.IntVar(&d.MaxSteps, "max-steps", 0, "the most replies of its model in a run (default 16)")
	flags.Var(durationFlag{&d.MaxTime}, "max-time", "the most time at work in a run, which waiting is not (default 10m)")
	return cmd
}

// fleetFlags are those that an agent and a schedule share.
type fleetFlags struct {
	model, prompt, promptFile string
	pools                     []string
	maxWait                   agent.Duration
	replace                   bool
}

func (f *fleetFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.model, "model", "", "its model, from wicket model list")
	flags.StringVar(&f.prompt, "prompt", "", "what its model is told")
	flags.StringVar(&f.promptFile, "prompt-file", "", "read that from a `file`")
	flags.StringSliceVar(&f.pools, "pool", nil, "a `pool` that its runs may use, beside the tools that have none")
	flags.Var(durationFlag{&f.maxWait}, "max-wait", "the most time from a run's start to its end (default 23h)")
	flags.BoolVar(&f.replace, "replace", false, "replace the whole of one that has this name")
}

func (f *fleetFlags) readPrompt() (string, error) {
	switch {
	case f.model == "" || (f.prompt == "") == (f.promptFile == ""):
		return "", usagef("give --model, and either --prompt or --prompt-file")
	case f.promptFile != "":
		return readFile(f.promptFile)
	}
	return f.prompt, nil
}

func (c *cli) addToFleet(name string, addition host.Fleet, replace bool, has func(host.Fleet) bool) error {
	return c.asOwner(func(o owner) error {
		var now host.Fleet
		if err := o.call("agent.list", nil, &now); err != nil {
			return err
		}
		if has(now) && !replace {
			return fmt.Errorf("%s exists; give --replace, or edit what `wicket agent export` prints and load that", name)
		}
		if err := o.call("agent.set", addition, nil); err != nil {
			return err
		}
		return c.done("%s is ready.", name)
	})
}

type durationFlag struct{ value *agent.Duration }

func (f durationFlag) Set(text string) error { return f.value.UnmarshalText([]byte(text)) }
func (f durationFlag) String() string        { return when(*f.value != 0, f.value.String()) }
func (durationFlag) Type() string            { return "time" }
