package e2e

import (
	"testing"

	"wicket/host"
	"wicket/host/mcplet"
	"wicket/store"
	"wicket/tests/harness"
)

var redefinedSendTool = harness.Tool{Name: "send", Meta: harness.Action, Schema: `{"type":"object","title":"new"}`}

func TestPolicyIsCheckedAgainAtDispatch(t *testing.T) {
	t.Parallel()
	policy := func(edit func(*mcplet.Policy)) func(scene) {
		return func(s scene) {
			next := s.Tool("s", "send").Policy
			edit(&next)
			s.Do("tool.set", host.ToolPolicy{Server: "s", Name: "send", Policy: next}, nil)
		}
	}
	for name, test := range map[string]struct {
		change func(scene)
		code   string
	}{
		"withdrawn":   {func(s scene) { s.Do("tool.withdraw", host.ToolPolicy{Server: "s", Name: "send"}, nil) }, "NOT_FOUND"},
		"pooled":      {policy(func(p *mcplet.Policy) { p.Pool = "files" }), "NOT_FOUND"},
		"made strict": {policy(func(p *mcplet.Policy) { p.Auth = mcplet.StrictAuth("") }), "X_NEEDS_REVIEW"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, lookTool, sendTool)
			s.AddPool("files", 0)
			s.server.Rewrite(harness.Script{Tools: []harness.Tool{lookTool, sendTool}, ListBlocks: true})
			call := s.client.Go("s__send", `{}`)
			s.Approve(s.Held())
			harness.Await(t, "the slow start", func() bool { return len(s.server.Received("tools/list")) == 2 })
			test.change(s)
			s.server.Release()
			call.Wait().WantCode(test.code)
			s.server.WantCalls(0)
		})
	}
}

func TestAnApprovalDoesNotCoverALaterReviewedDefinition(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	s.approvedUnattended(t, `{}`)
	s.server.Rewrite(harness.Tools(redefinedSendTool))
	s.Review("s", "")

	client := s.Dial(s.token)
	client.Call("s__send", `{}`).WantCode("X_NEEDS_REVIEW", "Repeat the call")
	client.Go("s__send", `{}`)
	s.Held()
	s.server.WantCalls(0)
}

func TestAnApprovalDoesNotCoverAProcessThatDefinesTheToolDifferently(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	s.approvedUnattended(t, `{}`)
	s.server.Rewrite(harness.Tools(redefinedSendTool))

	s.Dial(s.token).Call("s__send", `{}`).WantCode("X_NEEDS_REVIEW")
	s.server.WantCalls(0)
}

func TestTheOwnerIsNotLeftToConfirmACallThatCannotRun(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	s.server.Rewrite(harness.Tools(redefinedSendTool))

	s.client.Call("s__send", `{}`).WantCode("X_NEEDS_REVIEW") // which shows only as its process starts
	wantSame(t, "confirmations", len(s.Confirmations()), 0)
	s.WantOutcomes(store.Refused)
}

func TestAnApprovedCallDoesNotRunIfItsCallerLeavesWhileTheServerIsSlow(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	s.client.Call("s__look", `{}`).WantOK()
	call := s.client.Go("s__send", `{}`)
	held := s.Held()
	listings := len(s.server.Received("tools/list"))
	s.server.Rewrite(harness.Script{Tools: []harness.Tool{lookTool, sendTool}, ListBlocks: true})
	s.server.Announce()
	harness.Await(t, "the slow listing", func() bool { return len(s.server.Received("tools/list")) > listings })

	s.Approve(held)
	call.Cancel()
	call.Wait()
	s.server.Release()
	s.client.Call("s__look", `{}`).WantOK()
	s.WantOutcomes(store.OK, store.Cancelled, store.OK)

	s.client.Call("s__send", `{}`).WantOK() // the approval is still good
	s.server.WantCalls(3)
}
