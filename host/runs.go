package host

import (
	"cmp"
	"errors"
	"strings"

	"wicket/host/agent"
	"wicket/host/confirm"
	"wicket/host/wire"
)

// A Pause stops something, or lets it go on.
type Pause struct {
	Name   string `json:"name"` // of a schedule
	Paused bool   `json:"paused"`
}

// PauseSchedule keeps a schedule from starting cycles. Letting it go on takes a factor, and makes up for none.
func (o Owner) PauseSchedule(in Pause) error {
	return o.apply(func() (change, error) {
		s, err := find(o.fleet.Schedules, "schedule", in.Name)
		if s.Paused = in.Paused; in.Paused {
			return change{name: "schedule pause", summary: titled("Pause schedule " + in.Name), writes: o.fleet.Plan(s)}, err
		}
		return change{name: "schedule resume", summary: titled("Resume schedule " + in.Name), writes: o.fleet.Plan(s), factors: confirm.AnyFactor}, err
	})
}

// HaltAgents cancels every run and starts no more, also after a restart. Letting them start again takes a factor.
func (o Owner) HaltAgents(in Pause) error {
	return o.apply(func() (change, error) {
		if in.Paused {
			return change{name: "agent stop", summary: titled("Stop all agents"), writes: one(o.fleet.Halt(true))}, nil
		}
		c := change{name: "agent start", summary: titled("Let agents run again"), writes: one(o.fleet.Halt(false)), factors: confirm.AnyFactor}
		for _, s := range o.fleet.Schedules.All() {
			c.writes = append(c.writes, o.fleet.Plan(s)...)
		}
		return c, nil
	})
}

// RunSchedule starts a cycle now.
func (o Owner) RunSchedule(in Named) (started Identified, err error) {
	s, err := find(o.fleet.Schedules, "schedule", in.Name)
	if err == nil {
		started.ID, err = o.fleet.Cycle(s)
	}
	return started, err
}

// A Task is the owner's own, for an agent.
type Task struct {
	Agent      string `json:"agent"`
	Task       string `json:"task"`
	Parameters string `json:"parameters"` // JSON
}

// RunAgent starts an agent on a task.
func (o Owner) RunAgent(in Task) (started Identified, err error) {
	parameters := []byte(cmp.Or(strings.TrimSpace(in.Parameters), "{}"))
	if _, err := wire.Split(parameters, 1); err != nil || strings.TrimSpace(in.Task+in.Parameters) == "" {
		return started, errors.New("give the agent a task, or parameters that are a JSON object")
	}
	started.ID, err = o.fleet.Ask(in.Agent, in.Task, parameters)
	return started, err
}

// A Limit is how many to list.
type Limit struct {
	Limit int `json:"limit"`
}

// ListRuns lists the runs that are under way, and the latest that have ended.
func (o Owner) ListRuns(in Limit) ([]agent.Summary, error) {
	return o.fleet.Runs(min(max(cmp.Or(in.Limit, 100), 1), 5000))
}

// ShowRun returns a run's steps.
func (o Owner) ShowRun(in Identified) (*agent.Timeline, error) { return o.fleet.Timeline(in.ID) }

// CancelRun ends a run.
func (o Owner) CancelRun(in Identified) error { return o.fleet.Cancel(in.ID) }
