package api_test

import (
	"wicket/host"
	"wicket/tests/harness"
)

// tryAgents gives the standing of each operation on agents. Whatever stops them takes no factor.
func (w *wicket) tryAgents(try func(least standing, name string, input any)) {
	model := harness.NewModel(w.t, "stalling")
	model.Respond(func(harness.Prompt) harness.Answer { return harness.Answer{Stalls: true} })
	w.expect(ok, w.session, byPIN, "model.set", host.NewModel{Model: model.Model})

	try(withPIN, "agent.set", `{"agents":[{"name":"worker","model":"stalling","prompt":"Work."}]}`)
	try(withPIN, "agent.load", host.File{Text: "schedules: [{name: rare, every: 100h, model: stalling, prompt: Go., agents: [worker]}]"})
	try(session, "agent.list", nil)
	try(session, "agent.show", `{"name":"worker"}`)
	try(withPIN, "agent.save", get[host.File](w, noFactor, "agent.show", `{"name":"worker"}`))
	try(session, "schedule.pause", `{"name":"rare","paused":true}`)
	try(withPIN, "schedule.pause", `{"name":"rare"}`)
	try(session, "agent.halt", `{"paused":true}`)
	try(withPIN, "agent.halt", `{}`)
	for _, start := range [][2]string{{"agent.run", `{"agent":"worker","task":"Work."}`}, {"schedule.run", `{"name":"rare"}`}} {
		try(session, start[0], start[1])
		try(session, "run.list", nil)
		run := get[[]host.Identified](w, noFactor, "run.list", nil)[0]
		try(session, "run.show", run)
		try(session, "run.cancel", run)
	}
	try(session, "schedule.remove", `{"name":"rare"}`)
	try(session, "agent.remove", `{"name":"worker"}`)
}
