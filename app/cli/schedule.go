package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/agent"
)

type listedSchedule struct {
	agent.Schedule
	Due time.Time `json:"due,omitzero"`
}

func (s listedSchedule) row() []string {
	next := cmp.Or(when(s.Paused, "paused"), when(s.Due.IsZero(), "stopped"), localTime(s.Due))
	return []string{s.Name, cmp.Or(when(s.Cron != "", strings.TrimSpace(s.Cron+" "+s.Zone)), "every "+s.Every.String()), next, strings.Join(s.Agents, ", ")}
}

func (c *cli) scheduleCommands() *cobra.Command {
	list := command("list", "List the schedules, and when each next runs", 0, func([]string) error {
		d, err := c.dashboard()
		if err != nil {
			return err
		}
		var schedules []listedSchedule
		for _, s := range d.Schedules {
			schedules = append(schedules, listedSchedule{s, d.Due[s.Name]})
		}
		return printTable(c, schedules, "No schedules. Add one with `wicket schedule add NAME`.", "NAME\tWHEN\tNEXT\tAGENTS", listedSchedule.row)
	})
	var wait bool
	run := command("run NAME", "Start a cycle now", 1, func(args []string) error { return c.startRun("schedule.run", host.Named{Name: args[0]}, wait) })
	run.Flags().BoolVar(&wait, "wait", false, waitUsage)
	pause := command("pause NAME", "Start no more cycles; one that is under way goes on", 1, func(args []string) error {
		return c.change("schedule.pause", host.Pause{Name: args[0], Paused: true}, "Paused %s.", args[0])
	})
	resume := command("resume NAME", "Start cycles again, from now", 1, func(args []string) error {
		return c.change("schedule.pause", host.Pause{Name: args[0]}, "Resumed %s.", args[0])
	})
	return group("schedule", "Have the Director give agents tasks at set times", c.scheduleAddCommand(), list, run, pause, resume,
		c.byName("remove", "Remove a schedule, and cancel its cycle", "schedule.remove", "Removed %s."))
}

func (c *cli) scheduleAddCommand() *cobra.Command {
	s := agent.Schedule{Retries: new(int)}
	var common fleetFlags
	var cmd *cobra.Command
	cmd = command("add NAME", "Add a schedule", 1, func(args []string) (err error) {
		if s.Prompt, err = common.readPrompt(); err != nil {
			return err
		}
		if len(s.Agents) == 0 || (s.Cron == "") == (s.Every == 0) {
			return usagef("give --agent, and either --cron or --every")
		}
		s.Name, s.Model, s.Pools, s.MaxWait, s.Retries = args[0], common.model, common.pools, common.maxWait, ifGiven(cmd, "retries", s.Retries)
		return c.addToFleet(s.Name, host.Fleet{Schedules: []agent.Schedule{s}}, common.replace, func(now host.Fleet) bool {
			return slices.ContainsFunc(now.Schedules, func(other agent.Schedule) bool { return other.Name == s.Name })
		})
	})
	cmd.Long = "Adds a schedule. Its prompt may hold {{date}}, {{time}} and {{weekday}}. Its agents reach only those of their pools that it has too."
	common.addTo(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&s.Agents, "agent", nil, "an `agent` that the Director may give the task to")
	flags.StringVar(&s.Cron, "cron", "", "a minute, an hour, a day, a month and a weekday, or a word such as @daily")
	flags.Var(durationFlag{&s.Every}, "every", "the time between cycles, such as 30m")
	flags.StringVar(&s.Zone, "zone", "", "a time `zone` such as Europe/Lisbon (default this machine's)")
	flags.StringVar(&s.Missed, "missed", "", "for cycles missed while asleep or locked: run, once for all, or skip (default run)")
	flags.IntVar(s.Retries, "retries", 0, "how often to ask the model again when it fails (default 2)")
	flags.Var(durationFlag{&s.Backoff}, "backoff", "the wait before the first retry, which then doubles (default 30s)")
	return cmd
}
