package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	openai "github.com/sashabaranov/go-openai"

	"wicket/host/confirm"
	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/redact"
	"wicket/host/wire"
	"wicket/store"
)

// DirectorName is the sender of every scheduled task. No client can have it.
const DirectorName = "director"

// Timers stop while the machine sleeps, so the Director looks at the clock this often. A cycle that is later than twice that was missed.
const lookEvery = time.Minute

var errOverlap = errors.New("the schedule's last cycle has not ended")

// Plan returns the changes that store a schedule, and start its count of time from now.
func (f *Fleet) Plan(s Schedule) []store.Change {
	return []store.Change{f.Schedules.Put(s.Name, s), f.due.Put(s.Name, s.Next(time.Now()))}
}

// Unplan returns the changes that remove a schedule.
func (f *Fleet) Unplan(name string) []store.Change {
	return []store.Change{f.Schedules.Delete(name), f.due.Delete(name)}
}

// Due returns when a schedule next runs, or the zero time while it does not.
func (f *Fleet) Due(s Schedule) (due time.Time) {
	if !s.Paused && !f.Halted() {
		due, _ = f.due.Get(s.Name)
	}
	return due
}

// direct starts each cycle when it is due. With nothing planned, it sleeps until something is.
func (f *Fleet) direct() {
	skipping := map[string]bool{}
	for {
		var timer <-chan time.Time
		sleep, planned := lookEvery, false
		for _, s := range f.Schedules.All() {
			due := f.Due(s)
			if now := time.Now(); !due.IsZero() && !now.Before(due) {
				skipping[s.Name], due = f.fire(s, due, now, skipping[s.Name]), s.Next(now)
			} else if s.tooFar(due, now) {
				due = s.Next(now)
				_ = f.vault.Commit(nil, f.due.Put(s.Name, due)) // or else at the next look
				f.Changed()
			}
			if !due.IsZero() {
				sleep, planned = min(sleep, time.Until(due)), true
			}
		}
		if planned {
			timer = time.After(sleep)
		}
		select {
		case <-timer:
		case <-f.wake:
		case <-f.life.Done():
			return
		}
	}
}

// fire starts or skips a cycle. Of those that are skipped in a row, only the first is recorded.
func (f *Fleet) fire(s Schedule, due, now time.Time, skipping bool) (skipped bool) {
	next, err := f.due.Put(s.Name, s.Next(now)), errors.New("it came while Wicket slept or was locked")
	if s.Missed == runMissed || now.Sub(due) < 2*lookEvery {
		f.makeWay(s)
		_, err = f.start(f.life, cycleOf(s, DirectorName), Message{Text: f.written(s.prompt(now))}, next)
	}
	switch {
	case err == nil || f.life.Err() != nil:
		return false
	case skipping:
		_ = f.vault.Commit(nil, next) // if this fails, the cycle is tried again
	default:
		detail := fmt.Sprintf("Skipped a cycle of schedule %s: %v", s.Name, err)
		_ = f.Gate.Write(&store.Record{Profile: gate.Agents, Caller: DirectorName, Server: recordServer, Tool: DirectorName, Outcome: store.Refused, Detail: detail}, true, next)
	}
	f.Changed()
	return true
}

var errStale = &ending{Cancelled, gate.CodeExpired, "it was still waiting for the owner when the next cycle came"}

// makeWay ends a schedule's last cycle if it is stale: past its max_wait, or parked for as long as any other call may be.
func (f *Fleet) makeWay(s Schedule) {
	runs := slices.DeleteFunc(f.running(), func(l *live) bool { return l.summary.Schedule != s.Name })
	stale := slices.ContainsFunc(runs, func(l *live) bool {
		asked := l.asked.Load()
		return asked != nil && asked.id != "" && confirm.Age(asked.since) >= confirm.Lifetime
	})
	for _, l := range runs {
		if l.summary.Parent == "" && (l.expire() || stale) {
			l.cancel(errStale) // unless it has expired
			<-l.done
		}
	}
}

func cycleOf(s Schedule, sender string) Summary {
	return Summary{ID: uuid.NewString(), Agent: DirectorName, Schedule: s.Name, Senders: []string{sender}}
}

// Cycle starts a cycle of a schedule now, and returns its id.
func (f *Fleet) Cycle(s Schedule) (string, error) {
	cycle := cycleOf(s, gate.OwnerName)
	_, err := f.start(f.life, cycle, Message{Text: f.written(s.prompt(time.Now()))})
	return cycle.ID, err
}

// An instruction is what the Director's model answers: one task, and the agents that take it up in turn.
type instruction struct {
	Task       string         `json:"task"`
	Agents     []string       `json:"agents"`
	Parameters jsontext.Value `json:"parameters,omitzero"`
}

const directorPrompt = `You direct agents. Turn the request into one task, and choose the agents that are to work on it, in order; each gets the results of those before it. ` +
	`Answer with one JSON object and nothing else: {"task": "…", "agents": ["agentId", …]}. Add "parameters" if an agent has an inputSchema. ` +
	`If there is nothing to do, give no agents. The agents: `

// cycle is the Director's work: one instruction from the model, and then the task to each agent until one does not succeed.
func (f *Fleet) cycle(ctx context.Context, l *live) ([]byte, error) {
	if !slices.ContainsFunc(l.all(), func(m Message) bool { return m.Role == Assistant }) {
		if err := f.instruct(ctx, l); err != nil {
			return nil, err
		}
	}
	relay := Tool{Name: delegateTool, Run: func(ctx context.Context, messages []Message, call Call) wire.Reply {
		var history []Line
		for _, before := range messages[len(messages)-1].Calls {
			if before.Failed {
				return refusal("Not run: the agent before it did not succeed.")
			} else if before.State == Done {
				history = append(history, Line{string(Assistant), before.text()})
			}
		}
		return f.handOver(ctx, l, messages, call, history)
	}}
	if err := (&loop{transcript: &l.transcript, own: func() []Tool { return []Tool{relay} }}).finishCalls(ctx); err != nil {
		return nil, err
	}
	var last answer
	messages := l.all()
	for _, call := range messages[len(messages)-1].Calls {
		if _ = json.Unmarshal([]byte(call.text()), &last); call.Failed {
			problem := cmp.Or(last.Error, &mcplet.Error{})
			return last.Result, &ending{cmp.Or(last.Status, Failure), problem.Code, "an agent did not succeed: " + problem.Message}
		}
	}
	return last.Result, nil
}

// instruct asks the model until it answers, and stores its instruction as calls. Only asking is ever retried.
func (f *Fleet) instruct(ctx context.Context, l *live) error {
	s, _ := f.Schedules.Get(l.summary.Schedule)
	cards, _ := json.Marshal(f.delegates(l.summary)) // they were stored as JSON
	request := openai.ChatCompletionRequest{Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: string(redact.Text(append([]byte(directorPrompt), cards...), f.Gate.Entries.Everywhere()))},
		{Role: openai.ChatMessageRoleUser, Content: l.all()[0].Text},
	}}
	for {
		var reply Message
		model, err := f.Reach(s.Model)
		if err == nil {
			reply, err = model.ask(ctx, request, func(Message) {})
		}
		failures := len(l.all()) - 1
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == nil:
			return l.instructed(string(redact.Text([]byte(reply.Text), model.secrets)))
		case s.Retries == nil || failures >= *s.Retries: // it has none once it is removed
			return err
		}
		wait := s.Backoff << failures
		if err := l.add(Notice, fmt.Sprintf("%v. Trying again in %v.", err, wait)); err != nil {
			return err
		}
		select {
		case <-time.After(time.Duration(wait)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// maxRelay is how many agents one instruction may name.
const maxRelay = 8

func (l *live) instructed(text string) error {
	var in instruction
	m := Message{Role: Assistant, Text: strings.ToValidUTF8(text, "\uFFFD")}
	if json.Unmarshal(unfence(text), &in) != nil || in.Agents == nil || len(in.Agents) > maxRelay || len(in.Agents) > 0 && in.Task == "" {
		l.show(len(l.all()), m) // it is stored with the ending, so that no restart takes it for an instruction to do nothing
		return &ending{Failure, "X_UNPARSED", "the model's answer is not an instruction, so the cycle was skipped"}
	}
	for i, agent := range in.Agents {
		arguments, _ := json.Marshal(handover{agent, in.Task, in.Parameters}) // it was just read from JSON
		m.Calls = append(m.Calls, Call{ID: fmt.Sprint(i), Name: delegateTool, Arguments: string(arguments), State: Ready})
	}
	return l.keep(len(l.all()), m)
}
