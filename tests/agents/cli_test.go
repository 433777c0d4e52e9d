package agents

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/agent"
	"wicket/host/catalog"
	"wicket/tests/harness"
)

func TestTheManualsFileLoadsAndItsExportLoadsAgain(t *testing.T) {
	t.Parallel()
	s, _, _ := withBilling(t)
	example := manualsExample(t)
	for _, each := range [][3]string{
		{"max_steps", "max_step", `"/agents/1/max_step" is not known`},
		{"max_steps: 8", `max_steps: "8"`, "with no quotes"},
		{"agents:", "```yaml\nagents:", "take out the Markdown fence on line 1"},
		{"max_time: 5m", "max_time: 1 day", "not a time such as"},
		{"pools: [bank]", "pools: [banks]", `no pool "banks"`},
		{"pools: [bank]", "pools: []", "not the alias of a prepare tool"},
		{"call: billing__pay_invoice", "call: billing__list_invoices", "not the alias of a tool for apps"},
		{"${result.payee}", "${secret:key}", "neither ${result.KEY}"},
		{"name: reader", "name: Director", "is taken"},
		{"name: payer", "name: reader", "given twice"},
		{"agents: [reader, payer]", "agents: [reader, absent]", `schedule invoices: there is no agent "absent"`},
	} {
		wantFailure(t, s.Try("agent.load", host.File{Text: strings.Replace(example, each[0], each[1], 1)}, nil), each[2])
	}
	wantSame(t, "agents after files that failed", len(harness.Ask[host.Fleet](s.Owner, "agent.list", nil).Agents), 0)

	harness.WantIn(t, s.CLI("agent", "load", s.File("agents.yaml", example)).Stdout, "2 agents and 1 schedule")
	loaded, exported := harness.Ask[host.Fleet](s.Owner, "agent.list", nil), s.CLI("agent", "export").Stdout
	s.Do("schedule.remove", host.Named{Name: "invoices"}, nil)
	s.Do("agent.remove", host.Named{Name: "reader"}, nil)
	wantSame(t, "delegates after a removal", harness.Ask[host.Fleet](s.Owner, "agent.list", nil).Agents[0].Delegates, "[]")
	s.Do("agent.load", host.File{Text: exported}, nil)
	if again := harness.Ask[host.Fleet](s.Owner, "agent.list", nil); !reflect.DeepEqual(again, loaded) {
		t.Errorf("%+v came back as %+v from:\n%s", loaded, again, exported)
	}
}

// cli runs an owner command whose arguments hold no spaces.
func (s scene) cli(line string, more ...string) harness.Result {
	s.t.Helper()
	return s.Command(append(strings.Fields(line), more...)...).AsOwner().Run()
}

func TestAnAgentIsAddedAndRunFromTheTerminal(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	model := s.AddModel("local")
	s.cli("agent add reader --model local").WantFailure("--prompt")
	s.cli("agent add reader --model local --prompt x --max-time soon").WantFailure("not a time such as")
	s.cli("agent add reader --model local --pool red --delegate reader --description Reads. --max-steps 3 --max-time 90s --prompt-file", s.File("prompt", "Read.")).WantOK()
	s.cli("agent add reader --model local --prompt Other.").WantFailure("exists", "--replace")
	var agents []agent.Definition
	s.cli("agent list --json").WantOK().Decode(&agents)
	a := agents[0]
	wantSame(t, "the agent", []any{a.Prompt, a.Pools, a.Delegates, a.Card.Description, a.MaxSteps, a.MaxTime}, "[Read. [red] [reader] Reads. 3 1m30s]")

	const hostile = `\u001b[2J\nStatus: forged\r\u202e`
	model.Script(harness.Answer{Text: "\x1b[2J\nStatus: forged\r\u202e", Calls: []harness.ModelCall{
		{Name: "s__look", Arguments: `{"a":"` + hostile + `"}`}, {Name: "x\nStatus: forged", Arguments: "\x1b"},
	}}, calls("s__send", `{}`), says("Done."))
	run := s.Command("agent", "run", "reader", "Look.", "--wait").AsOwner().Start()
	harness.Await(t, "word that it is parked", func() bool { return run.Exited() || strings.Contains(run.Stderr(), "waits for you") })
	s.Decline(s.Held())
	shown := run.Wait().WantFailure("ended as partial").Stdout
	harness.WantIn(t, shown, "│ Look.", "│ s__look", "│ Status: forged", "X_DECLINED", "\nStatus: partial X_INCOMPLETE")
	harness.WantNotIn(t, shown, "\x1b", "\r", "\u202e", "\nStatus: forged")

	model.Script(delegates("reader"), calls("s__send", `{}`))
	id := s.reaches(s.ask("reader"), agent.Parked, "").ID
	harness.WantIn(t, s.cli("agent show", id).WantOK().Stdout, "    That waits for you, as "+s.Held().ID, "\nStatus: parked")
	s.cli("agent cancel", id).WantOK()
	harness.WantIn(t, s.cli("agent runs").WantOK().Stdout, id, "cancelled X_CANCELLED", "partial X_INCOMPLETE")

	s.Stop()
	s.cli("agent run reader Look.").WantFailure("wicket serve")
	s.cli("agent remove reader").WantOK()
}

func TestSchedulesAndTheSwitchWorkFromTheTerminal(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	s.agent(agent.Definition{Name: "reader"}, says(`{"task":"Read.","agents":["reader"]}`), says("Read."))
	state := func() string {
		d := harness.Ask[host.Dashboard](s.Owner, "agent.list", nil)
		return fmt.Sprint(d.Halted, d.Schedules[0].Paused, *d.Schedules[0].Retries)
	}
	s.cli("schedule add leap --model reader --prompt Go. --agent reader").WantFailure("--cron or --every")
	s.cli("schedule add leap --model reader --prompt Go. --agent reader --zone Asia/Tokyo --retries 0 --cron", "0 9 29 2 *").WantOK()
	harness.WantIn(t, s.cli("schedule list --json").WantOK().Stdout, `"cron":"0 9 29 2 *"`, `-02-29T00:00:00Z"`)
	harness.WantIn(t, s.cli("schedule run leap --wait").WantOK().Stdout, "from schedule leap", "of reader, from director", "\nStatus: success")
	s.cli("schedule pause leap").WantOK()
	s.cli("agent stop").WantOK()
	wantSame(t, "stopped, paused and retries", state(), "true true 0")
	listed := s.cli("schedule list").WantOK()
	harness.WantIn(t, listed.Stdout+listed.Stderr, "0 9 29 2 * Asia/Tokyo  paused", "wicket agent start")
	s.cli("schedule resume leap").WantOK()
	s.cli("agent start").WantOK()
	wantSame(t, "stopped, paused and retries", state(), "false false 0")
	s.cli("schedule remove leap").WantOK()
	wantFailure(t, s.Try("schedule.run", host.Named{Name: "leap"}, nil), "there is no schedule")
}

func TestPoolPolicyAndExternalAgentsAreSetFromTheTerminal(t *testing.T) {
	t.Parallel()
	s := scene{Wicket: harness.Start(t), t: t}
	for _, each := range [][2]string{
		{"--rate 5/s --domain a.example,*.b.example", "[{bank 5 [a.example *.b.example]}]"},
		{"--rate=", "[{bank 0 [a.example *.b.example]}]"},
		{"--rate 2/s", "[{bank 2 [a.example *.b.example]}]"},
		{"--domain=", "[{bank 2 []}]"},
	} {
		s.cli("pool add bank " + each[0]).WantOK()
		wantSame(t, each[0], harness.Ask[[]catalog.Pool](s.Owner, "pool.list", nil), each[1])
	}
	var peer host.Token
	s.cli("client add peer --a2a --json").WantOK().Decode(&peer)
	wantSame(t, "the cards", fmt.Sprint(s.exchange(peer.Token, "/a2a", "")), "200[]")
}
