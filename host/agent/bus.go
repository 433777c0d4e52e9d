package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/wire"
	"wicket/store"
)

// The bus between agents is a function call, so nothing on it can leave the process. The sender
// of a task is the run that makes the call, and never what a model says.

const delegateTool = "delegate"

// maxDepth is how many agents a task may pass through.
const maxDepth = 4

// A handover is a model's arguments for the delegate tool.
type handover struct {
	Agent      string         `json:"agent"`
	Task       string         `json:"task"`
	Parameters jsontext.Value `json:"parameters,omitzero"`
}

// A Line is something that was said before a task, which its agent is given as data.
type Line struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// delegates returns the agents that a run may give tasks to now.
func (f *Fleet) delegates(s Summary) (cards []Card) {
	d, _ := f.Agents.Get(s.Agent)
	if schedule, _ := f.Schedules.Get(s.Schedule); s.Agent == DirectorName {
		d.Delegates = schedule.Agents
	}
	for _, name := range d.Delegates {
		if other, ok := f.Agents.Get(name); ok {
			cards = append(cards, other.Card)
		}
	}
	return cards
}

// delegation returns the tool by which a run hands a task on, if it may.
func (f *Fleet) delegation(from *live) []Tool {
	cards := f.delegates(from.summary)
	if len(cards) == 0 {
		return nil
	}
	described, _ := json.Marshal(cards) // they were stored as JSON
	return []Tool{{
		Name: delegateTool, Description: "Gives a task to one of these agents, and returns its result: " + string(described),
		Schema: []byte(`{"type":"object","properties":{"agent":{"type":"string","description":"Its agentId."},"task":{"type":"string"},` +
			`"parameters":{"type":"object","description":"As its inputSchema asks, if it has one."}},"required":["agent","task"]}`),
		Run: func(ctx context.Context, messages []Message, call Call) wire.Reply {
			return f.handOver(ctx, from, messages, call, nil)
		},
	}}
}

// childID is the same when a run takes a call up again, so that the task is not started twice.
func childID(parent string, at int, call Call) string {
	return uuid.NewSHA1(uuid.Nil, fmt.Append(nil, parent, " ", at, " ", call.ID)).String()
}

// handOver gives a task to another agent, and waits for its answer.
func (f *Fleet) handOver(ctx context.Context, from *live, messages []Message, call Call, history []Line) wire.Reply {
	var in handover
	s := from.summary
	malformed := json.Unmarshal([]byte(call.Input), &in)
	child := Summary{
		ID: childID(s.ID, len(messages)-1, call), Context: s.Context, Parent: s.ID, Agent: in.Agent,
		Schedule: s.Schedule, External: s.External, Unsure: s.Unsure || unsure(messages), Senders: append(slices.Clone(s.Senders), s.Agent),
	}
	agents := slices.DeleteFunc(slices.Clone(child.Senders[1:]), func(name string) bool { return name == DirectorName })
	var run Run
	switch {
	case malformed != nil || in.Task == "":
		run = f.refuse(child, &ending{Failure, mcplet.ValidationError, "give the agent's id and its task, as text"})
	case !slices.ContainsFunc(f.delegates(s), func(c Card) bool { return c.AgentID == in.Agent }):
		run = f.refuse(child, &ending{Failure, mcplet.NotFound, fmt.Sprintf("there is no agent %.64q for this sender", in.Agent)})
	case len(agents) >= maxDepth:
		run = f.refuse(child, &ending{Failure, "X_TOO_DEEP", fmt.Sprintf("a task may pass through at most %d agents", maxDepth)})
	default:
		l := f.send(ctx, child, in.Task, in.Parameters, history)
		<-l.done
		run = l.last
	}
	return run.reply()
}

// An answer is the result of the delegate tool.
type answer struct {
	Status Status `json:"status"`
	payload
}

func (r Run) reply() wire.Reply {
	text, _ := json.Marshal(answer{r.Status, payloadOf(r)}, jsontext.AllowInvalidUTF8(true)) // its result was read as JSON
	return wire.Reply{Result: wire.TextResult(r.Status != Success, string(text))}
}

// send starts an agent on a task whose sender has been checked. What it returns may have ended already.
func (f *Fleet) send(ctx context.Context, s Summary, task string, parameters jsontext.Value, history []Line) *live {
	d, known := f.Agents.Get(s.Agent)
	if parameters == nil || parameters.Kind() == 'n' {
		parameters = []byte("{}")
	}
	if string(parameters) != "{}" || task == "" {
		task += "\n\nParameters: " + string(parameters)
	}
	first := Message{Text: strings.TrimSpace(task)}
	if len(history) > 0 {
		said, _ := json.Marshal(history, jsontext.AllowInvalidUTF8(true))
		first.History = string(said)
	}
	var l *live
	err := conforms(d.Card.InputSchema, parameters)
	if !known {
		err = &ending{Failure, mcplet.NotFound, fmt.Sprintf("there is no agent %.64q", s.Agent)}
	} else if err != nil {
		err = &ending{Failure, mcplet.ValidationError, "the parameters do not fit the agent's inputSchema: " + err.Error()}
	} else {
		l, err = f.start(ctx, s, first)
	}
	if err != nil {
		return over(f.refuse(s, err))
	}
	return l
}

// refuse records a task that never started.
func (f *Fleet) refuse(s Summary, why error) Run {
	s.end(why)
	r := s.record()
	r.Tool, r.Outcome, r.Detail, r.Micros = "", store.Refused, s.Problem, 0 // a name that matches nothing is the sender's own text
	if err := f.Gate.WriteRefusal(r); err != nil {
		s.end(&ending{Failure, gate.CodeNotRecorded, err.Error()})
	}
	return Run{Summary: s}
}

func over(run Run) *live {
	l := &live{summary: run.Summary, last: run, done: make(chan struct{})}
	close(l.done)
	return l
}
