package trust

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/wire"
	"wicket/tests/harness"
)

// A gateAction is a call and its repeats.
type gateAction struct{ client, tool, to string }

func actionOf(c host.Confirmation) gateAction {
	arguments, _ := wire.Split(c.Arguments, 1)
	return gateAction{c.Caller, c.Tool, arguments.Text("to")}
}

// A gateGrant with an empty to covers any.
type gateGrant struct {
	gateAction
	left int64
}

// A gateLedger is what the owner has allowed, kept apart from the host's own books.
type gateLedger struct {
	asked    map[*harness.Call]gateAction
	approved map[string]gateAction // by the confirmation's id, until it is spent or ends
	grants   map[string]*gateGrant // by client
	barred   map[string][]string   // the clients that policy keeps from each tool

	byApproval, byGrant int
}

// account spends an approval or a grant for each call that is new to the server, and fails where there is none.
func (l *gateLedger) account(received []string, live []host.Confirmation) error {
	for _, line := range received[l.byApproval+l.byGrant:] {
		message, _ := wire.Split([]byte(line), 3)
		params := message.Find("params").Members
		a := gateAction{params.Find("_meta").Members.Text("x/from"), params.Text("name"), params.Find("arguments").Members.Text("to")}
		approvals := len(l.approved)
		maps.DeleteFunc(l.approved, func(_ string, other gateAction) bool { return other == a })
		switch g := l.grants[a.client]; {
		case slices.Contains(l.barred[a.tool], a.client):
			return fmt.Errorf("%v ran against policy", a)
		case len(l.approved) < approvals:
			l.byApproval++
		case g != nil && g.left > 0 && g.tool == a.tool && (g.to == "" || g.to == a.to):
			g.left--
			l.byGrant++
		default:
			return fmt.Errorf("%v ran with no approval or grant left", a)
		}
	}
	maps.DeleteFunc(l.approved, func(id string, _ gateAction) bool {
		return !slices.ContainsFunc(live, func(c host.Confirmation) bool { return c.ID == id })
	})
	return nil
}

// isHeld reports whether a call has joined a confirmation that the owner has yet to answer.
func (l *gateLedger) isHeld(call *harness.Call, live []host.Confirmation) bool {
	progress := call.Progress()
	return len(progress) > 0 && strings.Contains(progress[len(progress)-1], "owner to confirm") &&
		slices.ContainsFunc(live, func(c host.Confirmation) bool { return c.State == confirm.Open && actionOf(c) == l.asked[call] })
}
