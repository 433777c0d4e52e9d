package agent

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/wire"
	"wicket/store"
)

// A Role says whose a message is.
type Role string

// The roles. A notice is the host's word to the owner, which no model is sent.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Notice    Role = "notice"
)

// A Message is one step of a conversation. A model's holds its tool calls, with their results.
type Message struct {
	Role  Role      `json:"role"`
	Text  string    `json:"text"`
	Calls []Call    `json:"calls,omitempty"`
	Cut   bool      `json:"cut,omitzero"` // the model ran out of room
	Time  time.Time `json:"time"`

	History string `json:"history,omitzero"` // what was said before a task, as JSON
	Stopped bool   `json:"stopped,omitzero"` // it is the notice of the owner's own stop, and of no failure
}

// A CallState is how far a tool call has come.
type CallState string

// The states.
const (
	Streaming CallState = "streaming" // the model is still writing it
	Ready     CallState = "ready"     // it has not been sent, or it has no side effect
	Sent      CallState = "sent"      // its intent is on record, so it is never made again
	Done      CallState = "done"
)

// A Call is a tool call. JSON is kept as text, since a model's may be malformed, and a page would round big integers.
type Call struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`      // as the model gave it
	Arguments string    `json:"arguments"` // likewise
	State     CallState `json:"state"`
	Held      string    `json:"held,omitzero"` // the confirmation or form that it waits for
	Result    string    `json:"result,omitzero"`
	Failed    bool      `json:"failed,omitzero"`
	Step      bool      `json:"step,omitzero"` // it is the owner's, and no model is told of it

	// These are set where it names a routed tool.
	Server  string      `json:"server,omitzero"`
	Tool    string      `json:"tool,omitzero"`
	Type    mcplet.Type `json:"type,omitzero"`
	Input   string      `json:"input,omitzero"`   // what the tool gets of the arguments
	Display string      `json:"display,omitzero"` // how to show its view, if it has one
}

func (c *Call) finish(reply wire.Reply) {
	text, failed := reply.Text()
	if reply.Error != nil {
		reply.Result = wire.TextResult(true, text)
	}
	c.State, c.Held, c.Result, c.Failed = Done, "", strings.ToValidUTF8(string(reply.Result), "\uFFFD"), failed
}

func (c Call) text() string {
	text, _ := wire.Reply{Result: []byte(c.Result)}.Text()
	return text
}

func refusal(format string, args ...any) wire.Reply {
	return wire.Reply{Result: wire.TextResult(true, fmt.Sprintf(format, args...))}
}

// abandon ends a call that will not be taken up again, as the turn or the run that made it has ended.
func (c *Call) abandon(ended string) {
	switch {
	case c.State == Done:
	case c.State == Sent:
		c.finish(gate.Lost(c.Name))
	case c.Type == mcplet.Action:
		c.finish(gate.Cancelled(c.Name, "Not run: the "+ended+" ended first."))
	default: // only an action is sure to be marked before it is sent
		c.finish(gate.Cancelled(c.Name, "No result: the "+ended+" ended first."))
	}
}

// settled returns messages with a result for each call that a stop or a crash left open.
func settled(messages []Message, ended string) []Message {
	if messages = slices.Clone(messages); len(messages) > 0 {
		last := &messages[len(messages)-1]
		last.Calls = slices.Clone(last.Calls)
		for i := range last.Calls {
			last.Calls[i].abandon(ended)
		}
	}
	return messages
}

// A transcript is a conversation that one loop writes, and that screens read meanwhile.
type transcript struct {
	vault   *store.Vault
	changes func(at int, messages []Message) []store.Change // that store it, given which message is new
	changed func()

	mu       sync.Mutex
	messages []Message // replaced, and never modified
}

func (t *transcript) all() []Message {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.messages
}

// with returns the messages with m at that place, as their last.
func (t *transcript) with(at int, m Message) []Message {
	if m.Calls = slices.Clone(m.Calls); m.Time.IsZero() {
		m.Time = time.Now().UTC()
	}
	return append(slices.Clone(t.all()[:at]), m)
}

func (t *transcript) replace(messages []Message) {
	t.mu.Lock()
	t.messages = messages
	t.mu.Unlock()
	t.changed()
}

// show makes m the last message, without storing it.
func (t *transcript) show(at int, m Message) { t.replace(t.with(at, m)) }

// keep stores m as the last message.
func (t *transcript) keep(at int, m Message) error {
	messages := t.with(at, m)
	if err := t.vault.Commit(nil, t.changes(at, messages)...); err != nil {
		return err
	}
	t.replace(messages)
	return nil
}

func (t *transcript) add(role Role, text string) error {
	return t.keep(len(t.all()), Message{Role: role, Text: strings.ToValidUTF8(text, "\uFFFD")})
}
