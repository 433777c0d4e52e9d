package agent

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"wicket/host/gate"
	"wicket/host/redact"
)

// Ask gives an agent a task of the owner's, and returns the run's id.
func (f *Fleet) Ask(agent, task string, parameters jsontext.Value) (string, error) {
	s := Summary{ID: uuid.NewString(), Agent: agent, Senders: []string{gate.OwnerName}}
	l := f.send(f.life, s, f.written(task), redact.JSON(parameters, f.Gate.Entries.Every()...), nil)
	if l.summary.Started.IsZero() {
		return "", errors.New(l.summary.Problem)
	}
	return s.ID, nil
}

// written returns the owner's own words less every secret. Nobody can test guesses with those.
func (f *Fleet) written(text string) string {
	return string(redact.Text([]byte(text), f.Gate.Entries.Every()...))
}

var errNoRun = errors.New("there is no such run; see `wicket agent runs`")

// Cancel ends a run, with those that it gave tasks to.
func (f *Fleet) Cancel(id string) error {
	for _, l := range f.running() {
		if l.summary.ID == id {
			l.cancel(errCancelled)
			<-l.done
			return nil
		}
	}
	ended, err := f.endDormant(func(s Summary) *ending {
		if s.ID == id {
			return errCancelled
		}
		return nil
	})
	if !ended {
		return errors.New("that run is not under way")
	}
	return err
}

// underWayNow returns the runs that have not ended, newest first, as they stand.
func (f *Fleet) underWayNow() (runs []Run) {
	all, parked := f.running(), map[string]bool{}
	slices.SortFunc(all, func(a, b *live) int {
		return cmp.Or(len(b.summary.Senders)-len(a.summary.Senders), b.summary.Started.Compare(a.summary.Started))
	})
	for _, l := range all { // delegates first
		run := l.snapshot(l.all())
		if call, _ := l.waits(); call.Held != "" || parked[run.ID] {
			run.Status, parked[run.Parent] = Parked, true
		}
		runs = append(runs, run)
	}
	for _, run := range f.underWay.All() { // the dormant ones
		if !slices.ContainsFunc(runs, func(r Run) bool { return r.ID == run.ID }) {
			runs = append(runs, run)
		}
	}
	return runs
}

// Runs returns the runs that are under way, and then up to so many that have ended, newest first.
func (f *Fleet) Runs(limit int) (list []Summary, err error) {
	for _, run := range f.underWayNow() {
		list = append(list, run.Summary)
	}
	slices.SortFunc(list, func(a, b Summary) int { return b.Started.Compare(a.Started) })
	past, err := f.summaries.Latest(limit)
	list = slices.DeleteFunc(list, func(s Summary) bool { return slices.ContainsFunc(past, func(p Summary) bool { return p.ID == s.ID }) })
	return append(list, past...), err
}

// A Timeline is a run with those that it gave tasks to.
type Timeline struct {
	Summary
	Messages  []Message            `json:"messages"`
	Result    string               `json:"result"`    // JSON
	Delegates map[string]*Timeline `json:"delegates"` // by the place of a message, a dot, and that of its call
}

// Timeline returns all the steps of a run.
func (f *Fleet) Timeline(id string) (*Timeline, error) { return f.timeline(id, f.underWayNow()) }

func (f *Fleet) timeline(id string, underWay []Run) (*Timeline, error) {
	run, found, err := f.finished.Get(id)
	if i := slices.IndexFunc(underWay, func(r Run) bool { return r.ID == id }); i >= 0 && !found {
		run = underWay[i]
	} else if err != nil || !found {
		return nil, cmp.Or(err, errNoRun)
	}
	t := &Timeline{run.Summary, run.Messages, string(run.Result), map[string]*Timeline{}}
	for at, m := range run.Messages {
		for i, call := range m.Calls {
			if call.Name != delegateTool {
				continue
			}
			if child, err := f.timeline(childID(id, at, call), underWay); err == nil {
				t.Delegates[fmt.Sprint(at, ".", i)] = child
			} else if !errors.Is(err, errNoRun) {
				return nil, err
			}
		}
	}
	return t, nil
}
