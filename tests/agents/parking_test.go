package agents

import (
	"slices"
	"strings"
	"testing"
	"time"

	"wicket/host"
	"wicket/host/agent"
	"wicket/store"
	"wicket/tests/harness"
)

func sendsOnce(p harness.Prompt) harness.Answer {
	if p.Last().Role == "user" {
		return calls("s__send", `{}`)
	}
	return says("Done.")
}

func TestAGrantLetsAScheduleRunUnattended(t *testing.T) {
	t.Parallel()
	s := newScene(t, draftTool, publishTool)
	s.agent(agent.Definition{Name: "writer", Steps: []agent.Step{{After: "s__draft", Call: "s__publish", Arguments: []byte(`"${arguments}"`)}}},
		calls("s__draft", `{"n":9007199254740993}`), says("Done."))
	s.grant("writer", "publish")
	s.schedule(agent.Schedule{Name: "often", Every: agent.Duration(time.Second), Agents: []string{"writer"}})

	wantSame(t, "the cycle", outline(s.reaches(s.awaitRun("director", 1), agent.Success, "")), "director success(writer success(draft step:publish))")
	harness.WantIn(t, s.server.WantCalls(2)[1], `"publish"`, `{"n":9007199254740993}`)
	wantSame(t, "it is recorded under the grant", slices.ContainsFunc(s.Records(), func(r store.Record) bool {
		return r.Profile == "agent" && r.Caller == "writer" && r.Tool == "publish" && r.Factor == "grant" && r.Outcome == store.OK
	}), true)
}

func TestAnActionThatACrashCutsOffIsUnknownAndNotRepeated(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tool{Name: "send", Meta: harness.Action, Blocks: true})
	send := calls("s__send", `{}`)
	model := s.agent(agent.Definition{Name: "sender"}, send, send, says("Sent."), send, says("Sent."))
	s.agent(agent.Definition{Name: "lead", Delegates: []string{"sender"}}, delegates("sender"), delegates("sender"), says("All is well."))
	s.grant("sender", "send")
	id := s.ask("lead")
	s.server.AwaitCalls(1)
	s.crash()
	s.server.Release()

	// Both models try again, and the grant covers neither.
	held := s.Held()
	harness.WantIn(t, model.Latest().Last().Content, "X_OUTCOME_UNKNOWN")
	s.Decline(held)
	s.Decline(s.Held())
	wantSame(t, "the run", outline(s.reaches(id, agent.Partial, "X_OUTCOME_UNKNOWN")),
		"lead partial(sender partial(s__send=X_OUTCOME_UNKNOWN s__send=X_DECLINED) sender partial(s__send=X_DECLINED))")
	s.server.WantCalls(1)
	records := s.Records()
	wantSame(t, "its record", records[slices.IndexFunc(records, func(r store.Record) bool { return r.Tool == "send" })].Outcome, store.Unknown)
}

func TestAStaleRunNeverBlocksTheNext(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	model := s.agent(agent.Definition{Name: "sender"}, harness.Answer{Stalls: true})
	s.schedule(agent.Schedule{Name: "often", Every: agent.Duration(time.Second), Agents: []string{"sender"}})
	harness.Await(t, "the agent to be at work", func() bool { return len(model.Prompts()) == 1 })
	model.Script(says("Done."), says("Done."))
	s.crash()
	s.reaches(s.awaitRun("director", 1), agent.Success, "")
	s.reaches(s.awaitRun("director", 2), agent.Success, "")
	s.Do("schedule.remove", host.Named{Name: "often"}, nil)

	s.agent(agent.Definition{Name: "ignored"}).Respond(sendsOnce)
	s.schedule(agent.Schedule{Name: "brief", Agents: []string{"ignored"}, MaxWait: agent.Duration(2 * time.Second)})
	s.reaches(s.cycle("brief"), agent.Timeout, "X_EXPIRED")
	wantSame(t, "confirmations left behind", len(s.Confirmations()), 0)
	harness.Await(t, "the notification", func() bool { return strings.Contains(s.Host.Stderr(), "Schedule brief failed") })
	s.cycle("brief")
	s.server.WantCalls(0)
}

func TestALockPutsRunsOffAndLosesNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	s.agent(agent.Definition{Name: "sender"}).Respond(sendsOnce)
	s.agent(agent.Definition{Name: "lead", Delegates: []string{"sender"}}, delegates("sender"), says("Done."))
	s.agent(agent.Definition{Name: "talker"}, harness.Answer{Text: "Half of", Stalls: true}, says("The whole."))
	parked, talking := s.ask("lead"), s.ask("talker")
	s.Held()
	harness.Await(t, "half an answer", func() bool { return len(s.timeline(talking).Messages) == 2 })
	s.Lock()
	s.Unlock()

	wantSame(t, "the result", s.reaches(talking, agent.Success, "").Result, `{"text":"The whole."}`)
	s.Approve(s.Held())
	wantSame(t, "the parked run", outline(s.reaches(parked, agent.Success, "")), "lead success(sender success(send))")
	s.server.WantCalls(1)
}

func TestTheOwnerControlsParkedRuns(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	s.agent(agent.Definition{Name: "sender"}).Respond(sendsOnce)
	s.schedule(agent.Schedule{Name: "rare", Agents: []string{"sender"}})
	due := func() int { return len(harness.Ask[host.Dashboard](s.Owner, "agent.list", nil).Due) }
	parked := func() string { return s.reaches(s.cycle("rare"), agent.Parked, "").ID }
	cycle := parked()

	s.run("its confirmation lasts as long as the cycle", func(t *testing.T, s scene) {
		wantSame(t, "from the start to the expiry", s.Held().Expires.Sub(s.timeline(cycle).Started), 23*time.Hour+time.Second)
	})
	s.run("others carry on, but not its own schedule", func(t *testing.T, s scene) {
		s.agent(agent.Definition{Name: "reader"}, calls("s__look", `{}`), says("Seen."))
		s.reaches(s.ask("reader"), agent.Success, "")
		wantFailure(t, s.Try("schedule.run", host.Named{Name: "rare"}, nil), "has not ended")
	})
	s.run("a pause leaves it parked", func(t *testing.T, s scene) {
		s.Do("schedule.pause", host.Pause{Name: "rare", Paused: true}, nil)
		wantSame(t, "the schedules that are due, and the cycle", []any{due(), s.timeline(cycle).Status}, "[0 parked]")
		s.Do("schedule.pause", host.Pause{Name: "rare"}, nil)
		wantSame(t, "the schedules that are due", due(), 1)
	})
	s.run("a cancel ends its delegates and withdraws the confirmation", func(t *testing.T, s scene) {
		s.Do("run.cancel", host.Identified{ID: cycle}, nil)
		run := s.reaches(cycle, agent.Cancelled, "X_CANCELLED")
		wantSame(t, "the delegate and the confirmations", []any{run.Delegates["1.0"].Status, len(s.Confirmations())}, "[cancelled 0]")
		harness.WantIn(t, run.Messages[1].Calls[0].Result, "the owner cancelled it")
		harness.WantIn(t, run.Delegates["1.0"].Messages[1].Calls[0].Result, "Not run: the run ended first.", "X_CANCELLED")
		wantFailure(t, s.Try("run.cancel", host.Identified{ID: cycle}, nil), "not under way")
	})

	token, runs := s.addPeer(), []string{parked(), s.reaches(s.ask("sender"), agent.Parked, "").ID}
	s.Do("agent.halt", host.Pause{Paused: true}, nil)
	for _, id := range runs {
		s.reaches(id, agent.Cancelled, "SERVICE_UNAVAILABLE")
	}
	wantSame(t, "confirmations after the switch", len(s.Confirmations()), 0)
	s.crash()
	wantSame(t, "the schedules that are due", due(), 0)
	wantFailure(t, s.Try("agent.run", host.Task{Agent: "sender", Task: "Work."}, nil), "stopped all agents")
	wantFailure(t, s.Try("schedule.run", host.Named{Name: "rare"}, nil), "stopped all agents")
	s.post(token, task("sender", `{}`))("error", "SERVICE_UNAVAILABLE")
	s.Do("agent.halt", host.Pause{}, nil)
	cycle = parked()

	wantFailure(t, s.Try("agent.remove", host.Named{Name: "sender"}, nil), "schedule rare gives it tasks")
	s.Do("schedule.remove", host.Named{Name: "rare"}, nil)
	s.reaches(cycle, agent.Cancelled, "NOT_FOUND")
	s.server.WantCalls(1) // the reader's
}
