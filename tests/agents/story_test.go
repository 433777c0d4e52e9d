package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/agent"
	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/passkey"
	"wicket/store"
	"wicket/tests/authenticator"
	"wicket/tests/harness"
)

func manualsExample(t *testing.T) string {
	t.Helper()
	manual, err := os.ReadFile("../../docs/agents.md")
	succeed(t, err)
	return regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindStringSubmatch(string(manual))[1]
}

// withBilling starts a host that has all that the manual's example names.
func withBilling(t *testing.T) (s scene, model *harness.Model, books string) {
	t.Helper()
	s, books = scene{Wicket: harness.Start(t), t: t}, t.TempDir()
	s.AddPool("books", 0)
	s.AddPool("bank", 0)
	s.Do("server.add", map[string]any{"name": "billing", "command": s.Binary, "args": []string{"demo", "server", "billing", books}}, nil)
	s.Review("billing", "")
	for tool, pool := range map[string]string{"list_invoices": "books", "prepare_payment": "bank", "pay_invoice": "bank"} {
		policy := s.Tool("billing", tool).Policy
		if policy.Pool = pool; policy.Type == mcplet.Action {
			policy.Visibility = []mcplet.Audience{mcplet.App}
		}
		s.Do("tool.set", host.ToolPolicy{Server: "billing", Name: tool, Policy: policy}, nil)
	}
	return s, s.AddModel("local"), books
}

func (s scene) enrol() *authenticator.Authenticator {
	key, proof := authenticator.New(), host.Proof{Factor: confirm.Passphrase, Secret: harness.Passphrase}
	succeed(s.t, s.API.CallWith(s.t.Context(), proof, "settings.set", host.Settings{Browser: []string{"true"}}, nil))
	s.API.OnPage = func(page passkey.Page) { succeed(s.t, key.Enrol(authenticator.Page(page.URL), page.Code)) }
	succeed(s.t, s.API.CallWith(s.t.Context(), proof, "passkey.add", host.Named{Name: "Laptop"}, nil))
	return key
}

func playAllThree(p harness.Prompt) harness.Answer {
	switch system, first := p.Messages[0].Content, p.Last().Role == "user"; {
	case strings.HasPrefix(system, "You direct"):
		return says("```json\n" + `{"task":"Settle what is overdue.","agents":["reader","payer"]}` + "\n```")
	case strings.HasPrefix(system, "Find") && first:
		return calls("billing__list_invoices", `{}`)
	case strings.HasPrefix(system, "Find"):
		return says(`{"overdue":["INV-1042"]}`)
	case first:
		return calls("billing__prepare_payment", `{"invoice":"`+regexp.MustCompile(`INV-\d+`).FindString(p.Last().Content)+`"}`)
	}
	return says("Paid.")
}

func TestAScheduledPaymentParksOutlastsACrashAndRunsOnce(t *testing.T) {
	t.Parallel()
	s, model, books := withBilling(t)
	key := s.enrol()
	model.Respond(playAllThree)
	s.Do("agent.load", host.File{Text: strings.Replace(manualsExample(t), "cron: 0 9 * * 1-5", "every: 1s", 1)}, nil)

	cycle := s.awaitRun("director", 1)
	s.reaches(cycle, agent.Parked, "")
	before := s.Held()
	s.Do("schedule.pause", host.Pause{Name: "invoices", Paused: true}, nil)
	harness.Await(t, "the notification", func() bool { return strings.Contains(s.Host.Stderr(), "Confirm in Wicket: payer asks to use billing") })
	asked := len(model.Prompts())

	s.crash()
	held := s.Held()
	wantSame(t, "the call after the crash", string(held.Arguments), string(before.Arguments))
	wantSame(t, "who asks for what", []any{held.Caller, held.Tool, held.Strict, held.Summary.Notes},
		"[payer pay_invoice true [This is an agent. Its task came from schedule invoices.]]")
	wantSame(t, "hours to confirm it", held.Expires.Sub(held.Opened).Hours() > 22, true)
	wantSame(t, "questions to the model", len(model.Prompts()), asked)
	wantSame(t, "the PIN is not enough", api.NeedsPasskey(s.Try("confirmation.approve", host.Identified{ID: held.ID}, nil)), true)
	receipts, _ := filepath.Glob(filepath.Join(books, "*.paid"))
	wantSame(t, "receipts before the passkey", len(receipts), 0)

	s.API.OnPage = func(page passkey.Page) { succeed(t, key.Confirm(authenticator.Page(page.URL))) }
	succeed(t, s.API.CallWith(t.Context(), host.Proof{Factor: confirm.Passkey}, "confirmation.approve", host.Identified{ID: held.ID}, nil))
	run := s.reaches(cycle, agent.Success, "")
	receipts, _ = filepath.Glob(filepath.Join(books, "*.paid"))
	wantSame(t, "the receipts", receipts, []string{filepath.Join(books, "INV-1042.paid")})

	wantSame(t, "the timeline", outline(run), "director success(reader success(list_invoices) payer success(prepare_payment step:pay_invoice))")
	payer := run.Delegates["1.1"]
	wantSame(t, "the context", []string{run.Delegates["1.0"].Context, payer.Context}, []string{run.Context, run.Context})
	wantSame(t, "the payer's own task", payer.Messages[0].Text, "Settle what is overdue.")
	harness.WantIn(t, payer.Messages[0].History, "INV-1042")
	harness.WantIn(t, payer.Messages[1].Calls[1].Result, "PAID-INV-1042")
	for _, prompt := range model.Prompts() {
		harness.WantNotIn(t, fmt.Sprint(prompt.ToolNames(), prompt.Messages), "pay_invoice", "PAID-INV-1042")
	}

	var story []string
	records := slices.DeleteFunc(harness.Ask[[]store.Record](s.Owner, "record.list", store.Filter{Limit: store.MaxRecords}), func(r store.Record) bool {
		return r.Outcome == store.Changed && r.Profile != "agent" || r.Tool == "director" && r.Outcome == store.Refused // policy, and skipped cycles
	})
	for _, r := range slices.Backward(records) {
		story = append(story, strings.TrimSpace(fmt.Sprintln(r.Profile, r.Caller, r.Server, r.Tool, r.Outcome, r.Factor)))
	}
	wantSame(t, "the audit log", strings.Join(story, "\n"), `agent director agents director changed
agent director agents reader changed
agent reader billing list_invoices ok
agent director agents reader ok
agent director agents payer changed
agent payer billing prepare_payment ok
agent payer billing pay_invoice ok passkey
agent director agents payer ok
agent director agents director ok`)
	s.Do("record.verify", nil, nil)
}

// outline gives a run's status and its calls, with the code of each that failed.
func outline(run *agent.Timeline) string {
	var parts []string
	for at, m := range run.Messages {
		for i, call := range m.Calls {
			part := call.Tool
			if child := run.Delegates[fmt.Sprint(at, ".", i)]; child != nil {
				part = outline(child)
			} else if call.Failed {
				part = call.Name + "=" + regexp.MustCompile(`[A-Z]+_[A-Z_]+`).FindString(call.Result)
			}
			if call.Step {
				part = "step:" + part
			}
			parts = append(parts, part)
		}
	}
	return fmt.Sprintf("%s %s(%s)", run.Agent, run.Status, strings.Join(parts, " "))
}
