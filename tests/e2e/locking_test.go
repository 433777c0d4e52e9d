package e2e

import (
	"testing"

	"wicket/store"
)

func TestLockingStopsServersAndVoidsApprovals(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	s.client.Call("s__look", `{}`).WantOK()
	s.approvedUnattended(t, `{"to":"ann"}`)
	waiting := s.client.Go("s__send", `{"to":"bob"}`)
	s.Held()

	s.Lock()
	waiting.Wait().WantCode("X_LOCKED")
	wantSame(t, "the server's processes", s.server.Processes(), 0)

	s.Unlock()
	s.client.Go("s__send", `{"to":"ann"}`)
	s.Held()
	s.server.WantCalls(1)
}

func TestLockingMidActionSaysThatItsOutcomeIsUnknown(t *testing.T) {
	t.Parallel()
	s := newScene(t, slowSendTool)
	call := s.client.Go("s__send", `{}`)
	s.Approve(s.Held())
	s.server.AwaitCalls(1)
	s.Lock()
	call.Wait().WantCode("X_OUTCOME_UNKNOWN")
	s.Unlock().WantOutcomes(store.Unknown)
}

func TestALockedHostListsFromItsCacheAndHoldsCallsUntilTheUnlock(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool, pooledTool)
	s.AddPool("files", 0)
	s.Stop()
	s.Serve()

	client := s.Dial(s.token)
	client.WantTools("s__look", "s__send")
	look, send := client.Go("s__look", `{}`).AwaitProgress("unlock"), client.Go("s__send", `{}`).AwaitProgress("unlock")
	wantSame(t, "the server's processes", s.server.Processes(), 0)

	s.Unlock()
	look.Wait().WantOK()
	held := s.Held() // unlocking confirms nothing
	s.server.WantCalls(1)
	s.Approve(held)
	send.Wait().WantOK()
}

func TestACallThatWaitsInVainForTheUnlockIsRefusedAndLaterRecorded(t *testing.T) {
	s := newScene(t, lookTool)
	s.Lock()
	call := s.client.Go("s__look", `{}`)
	t.Parallel() // only now, so that the wait overlaps every other test

	call.Wait().WantCode("X_LOCKED", "Not run")
	s.Unlock().WantOutcomes(store.Refused)
	s.server.WantCalls(0)
}
