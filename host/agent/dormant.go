package agent

import (
	"errors"

	"wicket/store"
)

// A dormant run is stored as under way, in a host that has not resumed it: one that
// is just unlocking, or that a command opened for itself.

// endDormant ends each dormant run that why gives a cause for.
func (f *Fleet) endDormant(why func(Summary) *ending) (ended bool, err error) {
	f.starting.Lock()
	defer f.starting.Unlock()
	if f.resumed || f.life.Err() != nil {
		return false, nil
	}
	for _, run := range f.underWay.All() {
		if _, still := f.underWay.Get(run.ID); still { // or it ended with its sender
			if cause := why(run.Summary); cause != nil {
				ended, err = true, errors.Join(err, f.retire(&run, cause))
			}
		}
	}
	return ended, err
}

// Void returns the change that stops all agents in a restored backup, if it has any. The home that
// it came from may since have finished its runs, and made the cycles that it takes for missed.
func Void(vault *store.Vault) ([]store.Change, error) {
	agents, err := loadAgents(vault)
	if err != nil || len(agents.All()) == 0 {
		return nil, err
	}
	switches, err := loadSwitches(vault)
	if err != nil {
		return nil, err
	}
	return []store.Change{switches.Put(haltSwitch, true)}, nil
}

func loadAgents(vault *store.Vault) (*store.Table[Definition], error) {
	return store.Load[Definition](vault, "agent")
}

func loadSwitches(vault *store.Vault) (*store.Table[bool], error) {
	return store.Load[bool](vault, "switch")
}
