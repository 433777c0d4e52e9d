package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/store"
	"wicket/tests/harness"
)

var slowSendTool = harness.Tool{Name: "send", Meta: harness.Action, Progress: "sending", Blocks: true}

func TestAnActionWaitsForTheOwnerAndReportsProgress(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, slowSendTool)
	call := s.client.Go("s__send", `{"to":"ann"}`).AwaitProgress("confirm in Wicket")
	held := s.Held()
	wantSame(t, "what the owner sees", fmt.Sprint(held.Caller, " ", held.Server, " ", held.Tool, " ", held.Arguments), `editor s send {"to":"ann"}`)
	s.client.Call("s__look", `{}`).WantOK()
	s.server.WantCalls(1)

	s.Approve(held)
	call.AwaitProgress("sending")
	s.server.Release()
	wantSame(t, "the result", call.Wait().WantOK().Text(), `{"to":"ann"}`)
	s.server.WantCalls(2)
}

func TestAReadWithAuthIsHeldToo(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tool{Name: "payslip", Meta: strings.Replace(harness.Action, "action", "read", 1)})
	call := s.client.Go("s__payslip", `{}`)
	held := s.Held()
	s.server.WantCalls(0)
	s.Approve(held)
	call.Wait().WantOK()
}

func TestAnUnansweredCallIsPendingAfter50SecondsAndARepeatJoinsIt(t *testing.T) {
	s := newScene(t, sendTool)
	start := time.Now()
	call := s.client.Go("s__send", `{"to":"ann","body":{"b":1,"a":2}}`)
	held := s.Held()
	t.Parallel() // only now, so that the wait overlaps every other test

	reply := call.Wait().WantCode("X_PENDING", "Not run", "repeat this call")
	if waited := reply.Time.Sub(start); waited < 50*time.Second || waited >= 60*time.Second {
		t.Errorf("the call waited %v", waited)
	}
	if progress := call.Progress(); len(slices.Compact(progress)) < 5 {
		t.Errorf("the caller heard too little: %q", progress)
	}

	repeat := s.Dial(s.token).Go("s__send", `{"body":{"a":2,"b":1},"to":"ann"}`)
	wantSame(t, "the confirmation", s.Held().ID, held.ID)
	s.server.WantCalls(0)
	s.Approve(held)
	wantSame(t, "what was sent", repeat.Wait().WantOK().Text(), `{"to":"ann","body":{"b":1,"a":2}}`)
	s.server.WantCalls(1)
	s.WantOutcomes(store.Pending, store.OK)
}

func TestADeclinedCallNeverRunsAndItsRepeatAsksAgain(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	call := s.client.Go("s__send", `{}`)
	held := s.Held()
	s.Decline(held)
	call.Wait().WantCode("X_DECLINED")
	if s.Try("confirmation.approve", host.Identified{ID: held.ID}, nil) == nil {
		t.Error("a declined call was approved")
	}

	s.client.Go("s__send", `{}`)
	wantSame(t, "the same confirmation", s.Held().ID == held.ID, false)
	s.server.WantCalls(0)
}

func TestAnApprovedCallRunsOnlyOnceItsCallerIsBackAndThenOnce(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, slowSendTool)
	s.approvedUnattended(t, `{"to":"ann"}`)
	s.client.Call("s__look", `{}`).WantOK() // which the server would hear after the action
	s.server.WantCalls(1)
	wantSame(t, "the confirmation", s.Confirmations()[0].State, confirm.Approved)

	first := s.client.Go("s__send", `{"to":"ann"}`).AwaitProgress("sending")
	second := s.client.Go("s__send", `{"to":"ann"}`).AwaitProgress("Waiting")
	s.server.Release()
	first.Wait().WantOK()
	second.Wait().WantOK()
	s.server.WantCalls(2)
}

func TestACallerThatVanishesIsNotWaiting(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	for _, leave := range []func(*harness.HTTPClient, *harness.Call){
		func(_ *harness.HTTPClient, call *harness.Call) { call.Drop() },
		func(client *harness.HTTPClient, _ *harness.Call) { client.Close() },
	} {
		client := s.Dial(s.token)
		call := client.Go("s__send", `{}`)
		held := s.Held()
		leave(client, call)
		s.awaitUnattended(t)
		s.Approve(held)
		s.client.Call("s__look", `{}`).WantOK()
		s.Decline(held)
		s.client.Call("s__send", `{}`).WantCode("X_DECLINED")
	}
	s.server.WantCalls(2)
}

func TestAnApprovalCoversOnlyThatCallerAndThoseArguments(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	s.approvedUnattended(t, `{"account":9007199254740993}`)

	for client, arguments := range map[*harness.HTTPClient]string{
		s.client:                     `{"account":9007199254740992}`,
		s.Dial(s.AddClient("other")): `{"account":9007199254740993}`,
	} {
		call := client.Go("s__send", arguments)
		s.Decline(s.Held())
		call.Wait().WantCode("X_DECLINED")
	}
	s.server.WantCalls(0)
}

func TestAClientThatLeavesMidRunCollectsTheResultLater(t *testing.T) {
	t.Parallel()
	s := newScene(t, slowSendTool)
	call := s.client.Go("s__send", `{"to":"ann"}`)
	s.Approve(s.Held())
	call.AwaitProgress("sending").Cancel()
	s.client.Close()
	call.Wait()
	s.server.Release()
	harness.Await(t, "the outcome", func() bool { return s.Records()[0].Outcome == store.OK })

	wantSame(t, "the result", s.Dial(s.token).Call("s__send", `{"to":"ann"}`).WantOK().Text(), `{"to":"ann"}`)
	s.server.WantCalls(1)
	wantSame(t, "cancellations at the server", len(s.server.Received("notifications/cancelled")), 0)
	s.WantOutcomes(store.OK, store.Repeated)
}

func TestEqualCallsAtOnceShareOneRunAndALaterOneIsNew(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	other := s.Dial(s.token, "s")
	var calls []*harness.Call
	for range 4 {
		calls = append(calls, s.client.Go("s__send", `{"a":1,"b":2}`), other.Go("send", `{"b":2,"a":1}`))
	}
	for _, call := range calls {
		call.AwaitProgress("Waiting")
	}
	wantSame(t, "confirmations", len(s.Confirmations()), 1)
	s.Approve(s.Held())
	for _, call := range calls {
		call.Wait().WantOK()
	}

	later := s.client.Go("s__send", `{"a":1,"b":2}`)
	held := s.Held()
	s.server.WantCalls(1)
	s.Approve(held)
	later.Wait().WantOK()
	s.server.WantCalls(2)
}
