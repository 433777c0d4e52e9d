package agent

import (
	"slices"

	"wicket/host/gate"
	"wicket/host/mcplet"
)

const codeIncomplete = "X_INCOMPLETE"

// deeds returns the calls that may change something: actions, the owner's steps, and tasks for other agents.
func deeds(messages []Message) (calls []Call) {
	for _, m := range messages {
		for _, call := range m.Calls {
			if call.Step || call.Type == mcplet.Action || call.Name == delegateTool {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

func (c Call) failedWith(code string) bool {
	return c.Failed && mcplet.ReadError(c.text()).Code == code
}

// unsure reports whether an action, here or in a delegate, was sent and never answered.
func unsure(messages []Message) bool {
	return slices.ContainsFunc(deeds(messages), func(c Call) bool { return c.failedWith(gate.CodeUnknown) })
}

// undone keeps a run from passing for a success where a deed failed, whatever the model says.
// Only the same call makes up for that, or a corrected one for one that was malformed.
func undone(messages []Message) error {
	if unsure(messages) {
		return &ending{Partial, gate.CodeUnknown, "an action may or may not have run; check before you repeat it"}
	}
	calls := deeds(messages)
	for i, call := range calls {
		if call.Failed && !slices.ContainsFunc(calls[i+1:], func(later Call) bool {
			return !later.Failed && later.Server == call.Server && later.Tool == call.Tool && (later.Arguments == call.Arguments || call.failedWith(mcplet.ValidationError))
		}) {
			return &ending{Partial, codeIncomplete, "an action, or a task that it handed on, was declined or failed"}
		}
	}
	return nil
}
