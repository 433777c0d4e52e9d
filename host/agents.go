package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"wicket/host/agent"
	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/textfile"
	"wicket/store"
)

func (s *spell) loadFleet() (err error) {
	s.fleet, err = agent.LoadFleet(s.life, s.vault, agent.FleetOptions{
		Gate: s.gate, Reach: s.reachModel, Notify: s.host.options.Notify, Changed: func() { s.host.events.send(Runs) },
	})
	return err
}

// resume sets the agents to work, in a host that is unlocked and stays up. One that a command opened for itself runs none.
func (h *Host) resume() {
	if s := h.spell.Load(); s != nil && h.URL() != "" {
		s.fleet.Resume()
	}
}

func (h *Host) a2aEndpoint() agent.A2A {
	return agent.A2A{
		Identify: func(w http.ResponseWriter, r *http.Request) (catalog.Client, bool) {
			return h.gateway.Recognize(w, r, h.directory())
		},
		Unlocked: func(ctx context.Context, until time.Time) *agent.Fleet {
			s := h.unlockedBy(ctx, until)
			if s == nil {
				return nil
			}
			s.fleet.Resume() // which the unlock may not have come to yet
			return s.fleet
		},
		TurnAway: h.db.TurnAway,
	}
}

// A Fleet is agents and schedules, as the owner writes them.
type Fleet struct {
	Agents    []agent.Definition `json:"agents"`
	Schedules []agent.Schedule   `json:"schedules"`
}

// A Dashboard is the fleet as it stands.
type Dashboard struct {
	Fleet
	Due    map[string]time.Time `json:"due"` // by schedule, unless it is paused
	Halted bool                 `json:"halted"`
}

// Dashboard returns it.
func (o Owner) Dashboard() Dashboard {
	d := Dashboard{Fleet{o.fleet.Agents.All(), o.fleet.Schedules.All()}, map[string]time.Time{}, o.fleet.Halted()}
	for i, definition := range d.Agents {
		client, _ := o.catalog.Clients.Get(definition.Name)
		d.Agents[i].Pools = client.Pools
	}
	for _, s := range d.Schedules {
		if due := o.fleet.Due(s); !due.IsZero() {
			d.Due[s.Name] = due
		}
	}
	return d
}

// LoadFleet is SetFleet for the text of a YAML file.
func (o Owner) LoadFleet(in File) (fleet Fleet, err error) {
	if err := textfile.DecodeYAML(in.Text, &fleet); err != nil {
		return fleet, err
	}
	return fleet, o.SetFleet(fleet)
}

// SetFleet adds or replaces agents and schedules, all or none, under one factor. A run that is under way keeps its prompt.
func (o Owner) SetFleet(in Fleet) error {
	if len(in.Agents)+len(in.Schedules) == 0 {
		return errors.New("there are no `agents:` and no `schedules:` to set up")
	}
	return o.apply(func() (change, error) {
		c := change{name: "agent set", summary: titled("Set up agents"), factors: confirm.AnyFactor}
		add := func(label string, lines []string, writes []store.Change, err error) error {
			if slices.ContainsFunc(c.summary.Rows, func(row confirm.Row) bool { return row.Label == label }) {
				err = errors.New("it is given twice; keep one")
			}
			if err != nil {
				return fmt.Errorf("%.80s: %w", strings.ToLower(label[:1])+label[1:], err)
			}
			c.summary.Rows, c.writes = append(c.summary.Rows, confirm.Text(label, strings.Join(lines, "\n"))), append(c.writes, writes...)
			return nil
		}
		for _, d := range in.Agents {
			lines, writes, err := o.planAgent(d, in)
			if err := add("Agent "+d.Name, lines, writes, err); err != nil {
				return c, err
			}
		}
		for _, s := range in.Schedules {
			lines, writes, err := o.planSchedule(s, in)
			if err := add("Schedule "+s.Name, lines, writes, err); err != nil {
				return c, err
			}
		}
		return c, nil
	})
}

// checkUses checks that a model, pools and agents exist, or come with the same change.
func (o Owner) checkUses(model string, pools, agents []string, with Fleet) error {
	_, err := find(o.models, "model", model)
	for _, pool := range pools {
		_, missing := find(o.catalog.Pools, "pool", pool)
		err = cmp.Or(err, missing)
	}
	for _, name := range agents {
		if _, missing := find(o.fleet.Agents, "agent", name); !slices.ContainsFunc(with.Agents, func(d agent.Definition) bool { return d.Name == name }) {
			err = cmp.Or(err, missing)
		}
	}
	return err
}

func listed(items []string) string { return cmp.Or(strings.Join(items, ", "), "none") }

func (o Owner) planAgent(d agent.Definition, with Fleet) (lines []string, writes []store.Change, err error) {
	if d, err = d.Complete(); err == nil {
		err = o.checkUses(d.Model, d.Pools, d.Delegates, with)
	}
	client, _ := o.catalog.Clients.Get(d.Name)
	if client.Kind != catalog.Agent {
		client, err = insider(catalog.Agent, d.Name), cmp.Or(err, o.checkFree(d.Name))
	}
	client.Pools, d.Pools = slices.Compact(slices.Sorted(slices.Values(d.Pools))), nil
	lines = []string{
		"Model: " + d.Model, "Pools: " + listed(client.Pools), "May give tasks to: " + listed(d.Delegates),
		fmt.Sprintf("Limits: %d steps, %v at work, %v in all", d.MaxSteps, d.MaxTime, d.MaxWait),
	}
	if card, _ := json.Marshal(d.Card); !reflect.DeepEqual(d.Card, agent.Card{AgentID: d.Name}) { // other agents' models read it
		lines = append(lines, "Card: "+string(card))
	}
	for _, step := range d.Steps {
		switch after, call := o.catalog.Route("", step.After), o.catalog.Route("", step.Call); {
		case after == nil || after.Policy.Type != mcplet.Prepare || !after.Policy.VisibleTo(mcplet.Model) || !client.Reaches(after.Policy.Pool):
			err = cmp.Or(err, fmt.Errorf("%.80q is not the alias of a prepare tool that its model can call; see `wicket tool list`", step.After))
		case call == nil || !call.Policy.VisibleTo(mcplet.App) || !client.Reaches(call.Policy.Pool):
			err = cmp.Or(err, fmt.Errorf("%.80q is not the alias of a tool for apps in its pools; see `wicket tool list`", step.Call))
		}
		lines = append(lines, fmt.Sprintf("After %s, calls %s %s", step.After, step.Call, step.Arguments))
	}
	return append(lines, "Prompt: "+d.Prompt), []store.Change{o.fleet.Agents.Put(d.Name, d), o.catalog.Clients.Put(d.Name, client)}, err
}

func (o Owner) planSchedule(s agent.Schedule, with Fleet) (lines []string, writes []store.Change, err error) {
	if s, err = s.Complete(); err != nil {
		return nil, nil, err
	}
	when := "Every " + s.Every.String()
	if s.Cron != "" {
		when = "At " + s.Cron + ", " + cmp.Or(s.Zone, "local time")
	}
	if s.Paused {
		when += ", paused"
	}
	lines = []string{when, "Model: " + s.Model, "Agents: " + listed(s.Agents), "Pools that they may use for it: " + listed(s.Pools), "Prompt: " + s.Prompt}
	return lines, o.fleet.Plan(s), o.checkUses(s.Model, s.Pools, s.Agents, with)
}

// RemoveAgent removes an agent, with its grants, and cancels its runs. Those that have ended stay.
func (o Owner) RemoveAgent(in Named) error {
	return o.apply(func() (change, error) {
		_, err := find(o.fleet.Agents, "agent", in.Name)
		c := change{name: "agent remove", summary: titled("Remove agent " + in.Name)}
		for _, s := range o.fleet.Schedules.All() {
			if slices.Contains(s.Agents, in.Name) {
				err = fmt.Errorf("schedule %s gives it tasks; change or remove that first", s.Name)
			}
		}
		for _, d := range o.fleet.Agents.All() {
			if slices.Contains(d.Delegates, in.Name) { // or a later agent of that name would inherit the trust
				d.Delegates = slices.DeleteFunc(slices.Clone(d.Delegates), func(name string) bool { return name == in.Name })
				c.writes = append(c.writes, o.fleet.Agents.Put(d.Name, d))
			}
		}
		c.writes = append(c.writes, o.fleet.Agents.Delete(in.Name), o.catalog.Clients.Delete(in.Name))
		return c, err
	})
}

// RemoveSchedule removes a schedule, and cancels its cycle.
func (o Owner) RemoveSchedule(in Named) error {
	return o.apply(func() (change, error) {
		_, err := find(o.fleet.Schedules, "schedule", in.Name)
		return change{name: "schedule remove", summary: titled("Remove schedule " + in.Name), writes: o.fleet.Unplan(in.Name)}, err
	})
}
