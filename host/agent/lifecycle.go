package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/redact"
	"wicket/host/wire"
	"wicket/store"
)

// maxLive is how many workflows one first caller may have under way.
const maxLive = 16

// start begins a run, with other changes in the same transaction. One with the id of an earlier run is that run.
func (f *Fleet) start(ctx context.Context, s Summary, task Message, changes ...store.Change) (*live, error) {
	f.starting.Lock()
	defer f.starting.Unlock()
	if !f.resumed || f.life.Err() != nil {
		return nil, &ending{Failure, gate.CodeLocked, "agents run only in an unlocked Wicket that stays up; start `wicket` or `wicket serve`"}
	}
	others := 0
	for _, l := range f.running() {
		switch {
		case l.summary.ID == s.ID:
			return l, nil
		case s.Parent != "" || l.summary.Parent != "":
		case s.Schedule != "" && l.summary.Schedule == s.Schedule:
			return nil, errOverlap
		case s.Schedule == "" && l.summary.Senders[0] == s.Senders[0]:
			others++
		}
	}
	if run, cutShort := f.underWay.Get(s.ID); cutShort {
		return f.launch(ctx, run), nil
	}
	if summary, ended, err := f.summaries.Get(s.ID); err != nil { // which are far less to check than the runs
		return nil, err
	} else if ended {
		run, found, err := f.finished.Get(s.ID)
		if !found {
			run.Summary = summary
			run.end(&ending{Failure, gate.CodeUnknown, "it has ended, but its result was damaged and is lost"})
		}
		return over(run), err
	}
	switch why := f.barred(s); {
	case why != nil:
		return nil, &ending{Failure, why.code, why.problem}
	case others >= maxLive:
		return nil, &ending{Failure, mcplet.RateLimited, fmt.Sprintf("%s already has %d tasks under way", s.Senders[0], maxLive)}
	case len(task.Text)+len(task.History) > maxPrompt:
		return nil, &ending{Failure, mcplet.ValidationError, fmt.Sprintf("a task is at most %d KiB", maxPrompt>>10)}
	}
	s.Context, s.Status, s.Started = cmp.Or(s.Context, uuid.NewString()), Running, time.Now().UTC()
	clean := func(text string) string { return string(redact.Text([]byte(text), f.Gate.Entries.Everywhere())) }
	task = Message{Role: User, Text: clean(task.Text), History: clean(task.History), Time: s.Started}
	run, record := Run{Summary: s, Messages: []Message{task}, Lost: f.vault.Clock.Lost()}, s.record()
	given := wire.Object{{Name: "task", Value: wire.Quote(task.Text)}, {Name: "context", Value: wire.Quote(s.Context)}}
	if task.History != "" {
		given = given.With("history", wire.Quote(task.History))
	}
	record.Arguments = given.AppendTo(nil)
	if err := f.Gate.Write(record, true, append(changes, f.underWay.Put(s.ID, run))...); err != nil {
		return nil, err
	}
	return f.launch(ctx, run), nil
}

// launch is called with f.starting held.
func (f *Fleet) launch(ctx context.Context, run Run) *live {
	l := &live{summary: run.Summary, lost: run.Lost, done: make(chan struct{})}
	ctx, l.cancel = context.WithCancelCause(ctx)
	maxTime, maxWait := f.limits(run.Summary)
	started := f.vault.Clock.Adjust(run.Started, run.Lost)
	if now := time.Now(); started.After(now) { // a crash has lost the reading that would show the jump
		started = now
	}
	ctx, release := context.WithDeadlineCause(ctx, started.Add(time.Duration(maxWait)), tooLong(maxWait))
	l.clock.before, l.clock.limit = time.Duration(run.Worked), time.Duration(maxTime)
	l.clock.over = time.AfterFunc(time.Duration(longest), func() {
		l.cancel(&ending{Timeout, gate.CodeExpired, fmt.Sprintf("it was at work for over %v", maxTime)})
	})
	l.vault, l.messages = f.vault, run.Messages
	l.changes = func(_ int, messages []Message) []store.Change {
		return []store.Change{f.underWay.Put(run.ID, l.snapshot(messages))}
	}
	deadline, _ := ctx.Deadline()
	l.expire = func() bool {
		overdue := !time.Now().Before(deadline) || !time.Now().Before(f.vault.Clock.Adjust(run.Started, run.Lost).Add(time.Duration(maxWait)))
		if overdue {
			l.cancel(tooLong(Duration(deadline.Sub(started).Round(time.Second))))
		}
		return overdue
	}
	l.changed = func() {
		l.expire()
		call, waiting := l.waits()
		if asked := l.asked.Load(); asked == nil || asked.id != call.Held {
			l.asked.Store(&question{call.Held, time.Now()})
		}
		l.clock.set(!waiting)
		f.Changed()
	}
	f.mu.Lock()
	f.live[run.ID] = l
	f.mu.Unlock()
	if why := f.barred(run.Summary); why != nil { // which a change may have made so meanwhile
		l.cancel(why)
	}
	l.changed()
	f.busy.Go(func() {
		defer l.cancel(nil)
		defer release()
		work := f.work
		if run.Agent == DirectorName {
			work = f.cycle
		}
		result, err := work(ctx, l)
		f.finish(l, result, err)
	})
	return l
}

func tooLong(maxWait Duration) error {
	return &ending{Timeout, gate.CodeExpired, fmt.Sprintf("it had not ended %v after its start", maxWait)}
}

func (f *Fleet) limits(s Summary) (maxTime, maxWait Duration) {
	if schedule, ok := f.Schedules.Get(s.Schedule); ok && s.Agent == DirectorName {
		return longest, schedule.MaxWait
	}
	d, _ := f.Agents.Get(s.Agent)
	return cmp.Or(d.MaxTime, longest), cmp.Or(d.MaxWait, longest)
}

// finish stores how a run ended, unless it was only the host that did.
func (f *Fleet) finish(l *live, result []byte, cause error) {
	_, own := errors.AsType[*ending](cause)
	if l.last = l.snapshot(l.all()); cause == nil || own || f.life.Err() == nil {
		l.last.Result = result
		if err := f.retire(&l.last, cause); err != nil {
			l.last.Result = nil
			l.last.end(&ending{Failure, gate.CodeNotRecorded, err.Error()})
		}
	}
	l.clock.over.Stop()
	f.mu.Lock()
	delete(f.live, l.summary.ID)
	f.mu.Unlock()
	close(l.done)
	f.Changed()
	if s := l.last.Summary; s.Agent == DirectorName && (s.Status == Failure || s.Status == Timeout || s.Code == gate.CodeUnknown) {
		f.Notify("Schedule "+s.Schedule+" failed", "Open Wicket to see why.")
	}
}

// retire ends a run, and any of its delegates that it never took up again.
func (f *Fleet) retire(run *Run, cause error) error {
	for _, child := range f.underWay.All() {
		if child.Parent == run.ID {
			if err := f.retire(&child, &ending{Cancelled, errCancelled.code, "the run that gave it its task has ended"}); err != nil {
				return err
			}
		}
	}
	run.Messages = settled(f.answered(*run), "run")
	if run.end(cause); run.Status != Success && unsure(run.Messages) {
		run.Code = gate.CodeUnknown // by which its sender knows
	}
	return f.Gate.Write(run.record(), true, f.underWay.Delete(run.ID), f.finished.Put(run.ID, *run), f.summaries.Put(run.ID, run.Summary))
}

// answered returns a run's messages with the answer of a delegate that ended along with it.
func (f *Fleet) answered(run Run) []Message {
	messages, at := slices.Clone(run.Messages), len(run.Messages)-1
	messages[at].Calls = slices.Clone(messages[at].Calls)
	for i, call := range messages[at].Calls {
		if call.State == Ready && call.Name == delegateTool {
			if child, found, _ := f.finished.Get(childID(run.ID, at, call)); found {
				messages[at].Calls[i].finish(child.reply())
			}
		}
	}
	return messages
}
