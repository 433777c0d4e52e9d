// Package agents tests agents, their schedules and A2A, with the real program and scripted models.
package agents

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"wicket/host"
	"wicket/host/agent"
	"wicket/host/grant"
	"wicket/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var says, calls = harness.Says, harness.Calls

// These answer with their arguments.
var (
	lookTool    = harness.Tool{Name: "look", Meta: harness.Read}
	sendTool    = harness.Tool{Name: "send", Meta: harness.Action}
	draftTool   = harness.Tool{Name: "draft", Meta: `{"mcpletType":"prepare","visibility":["model"]}`}
	publishTool = harness.Tool{Name: "publish", Meta: `{"mcpletType":"action","visibility":["app"]}`}
)

func pooled(pool string) harness.Tool {
	return harness.Tool{Name: pool, Meta: `{"mcpletType":"read","visibility":["model"],"pool":"` + pool + `"}`}
}

// A scene is a host with the pools red and blue, and a reviewed server named s.
type scene struct {
	*harness.Wicket
	t      *testing.T
	server *harness.Server
}

func newScene(t *testing.T, tools ...harness.Tool) scene {
	t.Helper()
	w := harness.Start(t)
	w.AddPool("red", 0)
	w.AddPool("blue", 0)
	return scene{w, t, w.Route("s", harness.Tools(tools...))}
}

// run runs a subtest on the same host.
func (s scene) run(name string, test func(*testing.T, scene)) {
	s.t.Run(name, func(t *testing.T) { test(t, scene{s.Within(t), t, s.server}) })
}

// agent adds an agent with a model of its own, which gives these answers.
func (s scene) agent(d agent.Definition, answers ...harness.Answer) *harness.Model {
	s.t.Helper()
	model := s.AddModel(d.Name)
	model.Script(answers...)
	d.Model, d.Prompt = d.Name, "Do as you are asked."
	s.Do("agent.set", host.Fleet{Agents: []agent.Definition{d}}, nil)
	return model
}

// schedule adds a schedule whose model always gives the task to its agents.
func (s scene) schedule(plan agent.Schedule) {
	s.t.Helper()
	model := s.AddModel(plan.Name)
	model.Respond(func(harness.Prompt) harness.Answer {
		return says(fmt.Sprintf(`{"task":"Work.","agents":%q,"pools":["red","blue"]}`, plan.Agents))
	})
	if plan.Model, plan.Prompt = plan.Name, "Direct."; plan.Every == 0 {
		plan.Every = agent.Duration(500 * time.Hour)
	}
	s.Do("agent.set", host.Fleet{Schedules: []agent.Schedule{plan}}, nil)
}

func (s scene) grant(client, tool string) {
	s.t.Helper()
	s.Do("grant.add", host.NewGrant{Server: "s", Granting: host.Granting{Client: client, Tools: []string{tool}, Terms: grant.Terms{Count: 100}}}, nil)
}

// ask gives an agent a task, and returns the run's id.
func (s scene) ask(name string) string {
	s.t.Helper()
	return harness.Ask[host.Identified](s.Owner, "agent.run", host.Task{Agent: name, Task: "Work."}).ID
}

func (s scene) cycle(name string) string {
	s.t.Helper()
	return harness.Ask[host.Identified](s.Owner, "schedule.run", host.Named{Name: name}).ID
}

func (s scene) timeline(id string) *agent.Timeline {
	s.t.Helper()
	return harness.Ask[*agent.Timeline](s.Owner, "run.show", host.Identified{ID: id})
}

// reaches waits for a run to have a status. It fails at once if the run ends otherwise.
func (s scene) reaches(id string, status agent.Status, code string) (run *agent.Timeline) {
	s.t.Helper()
	harness.Await(s.t, "a run to be "+string(status), func() bool {
		run = s.timeline(id)
		return run.Status == status || !run.Ended.IsZero()
	})
	if run.Status != status || run.Code != code {
		s.t.Fatalf("the run is %s %s, want %s %s: %+v", run.Status, run.Code, status, code, run)
	}
	return run
}

// runsOf returns an agent's runs, oldest first.
func (s scene) runsOf(name string) []agent.Summary {
	s.t.Helper()
	runs := slices.DeleteFunc(harness.Ask[[]agent.Summary](s.Owner, "run.list", nil), func(run agent.Summary) bool { return run.Agent != name })
	slices.SortFunc(runs, func(a, b agent.Summary) int { return a.Started.Compare(b.Started) })
	return runs
}

// awaitRun returns the id of an agent's nth run, once there is one.
func (s scene) awaitRun(name string, nth int) string {
	s.t.Helper()
	harness.Await(s.t, "a run of "+name, func() bool { return len(s.runsOf(name)) >= nth })
	return s.runsOf(name)[nth-1].ID
}

func (s scene) crash() {
	s.t.Helper()
	s.Host.Kill()
	s.Serve()
	s.Unlock()
}

func delegates(to string) harness.Answer {
	return calls("delegate", `{"agent":"`+to+`","task":"Help."}`)
}

// together joins answers into one with all their calls.
func together(answers ...harness.Answer) (joined harness.Answer) {
	for _, answer := range answers {
		joined.Calls = append(joined.Calls, answer.Calls...)
	}
	return joined
}

func wantSame(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s:\n got %.2000s\nwant %.2000s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func wantFailure(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("it worked, and should have failed with %q", phrases)
	}
	harness.WantIn(t, err.Error(), phrases...)
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
