package e2e

import (
	"testing"

	"wicket/host"
	"wicket/store"
	"wicket/tests/harness"
)

func TestAnActionWhoseServerDiesIsUnknownAndNeverRetried(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, harness.Tool{Name: "send", Meta: harness.Action, Dies: true})
	call := s.client.Go("s__send", `{}`)
	s.Approve(s.Held())
	call.Wait().WantCode("X_OUTCOME_UNKNOWN", "may or may not")

	s.client.Call("s__look", `{}`).WantOK() // on a new process
	s.client.Go("s__send", `{}`)
	s.Held()
	s.server.WantCalls(2)
	s.WantOutcomes(store.Unknown, store.OK)
}

func TestAnActionInFlightWhenTheHostIsKilledReadsUnknown(t *testing.T) {
	t.Parallel()
	s := newScene(t, slowSendTool)
	s.client.Go("s__send", `{"to":"ann"}`)
	s.Approve(s.Held())
	s.server.AwaitCalls(1)
	s.Host.Kill()
	s.server.AwaitProcesses(0)

	s.Serve()
	s.Unlock()
	s.WantOutcomes(store.Unknown)
	s.Do("record.verify", nil, nil)
	s.Dial(s.token).Go("s__send", `{"to":"ann"}`)
	s.Held()
	s.server.WantCalls(1)
}

func TestAServerThatCannotStartFailsTheCallAsNotRun(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.SetSecret("key", randomSecret)
	w.Route("s", harness.Tools(lookTool), givenKey)
	client := w.Dial(w.AddClient("editor"))

	w.Do("entry.delete", host.Named{Name: "key"}, nil)
	client.Call("s__look", `{}`).WantCode("SERVICE_UNAVAILABLE", "Not run", "wicket secret restore")
	w.Do("entry.restore", host.Named{Name: "key"}, nil)
	client.Call("s__look", `{}`).WantOK()
}
