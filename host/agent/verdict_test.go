package agent

import (
	"testing"

	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/wire"
)

func TestOnlyTheSameOrACorrectedCallMakesUpForAFailedOne(t *testing.T) {
	pay := func(arguments, code string) Call {
		call := Call{Server: "bank", Tool: "pay", Type: mcplet.Action, Arguments: arguments}
		call.finish(wire.Reply{Result: wire.TextResult(code != "", `{"error":{"code":"`+code+`"}}`)})
		return call
	}
	for i, each := range []struct {
		calls []Call
		want  Status
	}{
		{[]Call{pay("1", mcplet.RateLimited), pay("1", "")}, Success},
		{[]Call{pay("one", mcplet.ValidationError), pay("1", "")}, Success},
		{[]Call{pay("1", gate.CodeDeclined), pay("2", "")}, Partial},
		{[]Call{pay("1", ""), pay("1", gate.CodeDeclined)}, Partial},
		{[]Call{pay("1", gate.CodeUnknown), pay("1", "")}, Partial},
	} {
		var s Summary
		if s.end(undone([]Message{{Calls: each.calls}})); s.Status != each.want {
			t.Errorf("case %d ends as %s, want %s", i, s.Status, each.want)
		}
	}
}
