package agent

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/store"
)

// FleetOptions are what agents need from the host.
type FleetOptions struct {
	Gate    *gate.Gate
	Reach   func(model string) (*Endpoint, error)
	Changed func()                   // must not block
	Notify  func(title, body string) // likewise
}

// A Fleet is the agents, their schedules and their runs, in one unlocked spell of the host.
// Its methods may be called concurrently. Its host commits changes to the tables, and then calls [Fleet.Refresh].
type Fleet struct {
	FleetOptions
	Agents    *store.Table[Definition]
	Schedules *store.Table[Schedule]
	due       *store.Table[time.Time] // by schedule
	switches  *store.Table[bool]
	// Runs under way are in a table, which the head covers: putting an older state back would repeat an action.
	underWay  *store.Table[Run]
	finished  store.Archive[Run]
	summaries store.Archive[Summary]

	life  context.Context
	vault *store.Vault
	busy  sync.WaitGroup
	wake  chan struct{}

	starting sync.Mutex // held from the checks on a new run until it is live
	resumed  bool

	mu   sync.Mutex
	live map[string]*live
}

// LoadFleet reads the agents of a vault. Nothing runs before [Fleet.Resume], or after life ends.
func LoadFleet(life context.Context, vault *store.Vault, options FleetOptions) (*Fleet, error) {
	f := &Fleet{
		FleetOptions: options, life: life, vault: vault, wake: make(chan struct{}, 1), live: map[string]*live{},
		finished:  store.NewArchive[Run](vault, "run").Called("the ended runs"),
		summaries: store.NewArchive[Summary](vault, "run summary").Called("the list of ended runs"),
	}
	var errs [5]error
	f.Agents, errs[0] = loadAgents(vault)
	f.Schedules, errs[1] = store.Load[Schedule](vault, "schedule")
	f.due, errs[2] = store.Load[time.Time](vault, "schedule due")
	f.switches, errs[3] = loadSwitches(vault)
	f.underWay, errs[4] = store.Load[Run](vault, "live run")
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	f.Refresh() // for the runs of a restored backup
	return f, nil
}

// Resume takes up the runs that a lock or a crash cut short, and starts the Director. Each takes up its own delegates.
func (f *Fleet) Resume() {
	f.starting.Lock()
	defer f.starting.Unlock()
	if f.resumed || f.life.Err() != nil {
		return
	}
	f.resumed = true
	for _, run := range f.underWay.All() {
		if run.Parent == "" {
			f.launch(f.life, run)
		}
	}
	f.busy.Go(f.direct)
}

// Wait returns once every run has stopped where it can go on from. Call it after life has ended.
func (f *Fleet) Wait() {
	f.starting.Lock()
	f.resumed = false
	f.starting.Unlock()
	f.busy.Wait()
}

const haltSwitch = "agents stopped"

// Halted reports whether the owner has stopped everything.
func (f *Fleet) Halted() bool {
	halted, _ := f.switches.Get(haltSwitch)
	return halted
}

// Halt returns the change that stops everything, or lets it start again.
func (f *Fleet) Halt(halted bool) store.Change { return f.switches.Put(haltSwitch, halted) }

// Refresh cancels the runs that policy no longer allows, and has the Director look again.
func (f *Fleet) Refresh() {
	for _, l := range f.running() {
		if why := f.barred(l.summary); why != nil {
			l.cancel(why)
		}
	}
	_, _ = f.endDormant(f.barred) // or else each is cancelled as it resumes
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

// barred returns why a run may not start or go on, or nil.
func (f *Fleet) barred(s Summary) *ending {
	_, agent := f.Agents.Get(s.Agent)
	_, schedule := f.Schedules.Get(s.Schedule)
	_, sender := f.Gate.Catalog.Clients.Get(s.Senders[0])
	switch {
	case f.Halted():
		return &ending{Cancelled, mcplet.ServiceUnavailable, "the owner has stopped all agents"}
	case !agent && s.Agent != DirectorName || !schedule && s.Schedule != "" || !sender && s.External:
		return &ending{Cancelled, mcplet.NotFound, "its agent, its schedule or its sender has been removed"}
	}
	return nil
}

func (f *Fleet) running() []*live {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Collect(maps.Values(f.live))
}
