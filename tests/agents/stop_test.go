package agents

import (
	"testing"

	"wicket/host"
	"wicket/host/agent"
	"wicket/tests/harness"
)

func TestARestoredBackupDoesNotRunAnActionAgain(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	model := s.agent(agent.Definition{Name: "sender"}, harness.Answer{Stalls: true, Calls: calls("s__send", `{}`).Calls}, says("Done."))
	s.grant("sender", "send")
	id := s.ask("sender")
	harness.Await(t, "the agent to be at work", func() bool { return len(model.Prompts()) == 1 })
	file := harness.Ask[string](s.Owner, "backup", host.Backup{Path: s.File("backup", ""), Replace: true})
	model.Release()
	s.reaches(id, agent.Success, "")

	model.Respond(sendsOnce)
	next := scene{harness.New(t), t, s.server}
	next.CLI("restore", file)
	next.CLI("agent", "start")
	next.Serve()
	next.Unlock()
	next.reaches(id, agent.Cancelled, "SERVICE_UNAVAILABLE")
	s.server.WantCalls(1)
}

func TestRunsAreListedAndCancelledWithNoHost(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	s.agent(agent.Definition{Name: "sender"}).Respond(sendsOnce)
	id, other := s.ask("sender"), s.ask("sender")
	s.Stop()
	s.CLI("agent", "cancel", id)
	harness.WantIn(t, s.CLI("agent", "runs").Stdout, "cancelled X_CANCELLED", other, "running")
	s.CLI("agent", "stop")
	harness.WantIn(t, s.CLI("agent", "show", other).Stdout, "cancelled SERVICE_UNAVAILABLE")
}
