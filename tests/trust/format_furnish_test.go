package trust

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pquerna/otp/totp"

	"wicket/host"
	"wicket/host/agent"
	"wicket/host/confirm"
	"wicket/host/lsfa"
	"wicket/host/passkey"
	"wicket/store"
	"wicket/tests/authenticator"
	"wicket/tests/harness"
)

func furnishFactors(t *testing.T, w *harness.Wicket) {
	strongly := func(operation string, input any) {
		succeed(t, w.API.CallWith(t.Context(), host.Proof{Factor: confirm.Passphrase, Secret: harness.Passphrase}, operation, input, nil))
	}
	strongly("settings.set", host.Settings{Browser: []string{"true"}})
	strongly("pin.set", host.NewPIN{PIN: harness.PIN})
	seed := harness.Ask[confirm.TOTPOffer](w.Owner, "totp.offer", nil).Secret
	code, err := totp.GenerateCode(seed, time.Now())
	succeed(t, err)
	strongly("totp.set", host.NewTOTP{Secret: seed, Code: code})
	w.API.OnPage = func(page passkey.Page) {
		succeed(t, authenticator.New().Enrol(authenticator.Page(page.URL), page.Code))
	}
	strongly("passkey.add", host.Named{Name: "Laptop"})
}

func furnishSignIn(t *testing.T, w *harness.Wicket) {
	w.API.OnPage = func(page passkey.Page) { succeed(t, harness.Visit(page.URL)) }
	w.Do("server.add", map[string]string{"name": "web", "url": harness.Authorizer(t)}, nil)
	w.Do("server.signin", host.Named{Name: "web"}, nil)
}

func furnishPolicy(t *testing.T, w *harness.Wicket) *harness.Server {
	w.SetSecret("key", "a sample secret, é")
	w.AddPool("money", 5)
	furnishSignIn(t, w)
	script := harness.Tools(
		harness.Tool{Name: "look", Meta: harness.Read}, harness.Tool{Name: "send", Meta: harness.Action},
		harness.Tool{Name: "post", Meta: harness.Action}, harness.Tool{Name: "slow", Meta: harness.Action, Blocks: true, Progress: "sending"},
		harness.Tool{Name: "fail", Meta: harness.Read, Error: `{"code":1,"message":"no"}`}, harness.Tool{Name: "die", Meta: harness.Read, Dies: true},
		harness.Tool{Name: "show", Meta: `{"mcpletType":"read","visibility":["model","app"],"ui":{"resourceUri":"ui://notes/view.html"}}`})
	script.Views = map[string]harness.View{"ui://notes/view.html": {HTML: "<p>Notes"}}
	server := w.Route("notes", script, func(s *harness.Server) {
		succeed(t, errors.Join(os.Symlink(s.Command, neutral+"/server"), os.Symlink(s.Args[1], neutral+"/script")))
		s.Command, s.Args[1], s.Secrets = neutral+"/server", neutral+"/script", map[string]string{"KEY": "key"}
	})
	for _, step := range [][2]string{
		{"import.apply", `{"sources":[{"text":"\"pasted\": {\"command\": \"true\"}"}]}`},
		{"client.install", `{"app":"cursor"}`},
		{"entry.edit", `{"name":"key","fields":[{"name":"code","kind":"totp","value":"JBSWY3DPEHPK3PXP"}]}`},
		{"chat.settings.set", `{"max_steps":4}`},
		{"retention.set", `{"days":3650}`},
	} {
		w.Do(step[0], jsontext.Value(step[1]), nil)
	}
	w.Do("form.install", host.File{Text: `
operations: [{name: rotate, risk: high, preflight: {name: none}, replace: key, fields: [{name: value, type: secret, sensitivity: secret, required: true}]}]
profiles: [{name: plain, sections: [{id: all, title: All, fields: [value]}]}]`}, nil)
	w.Do("form.decline", harness.Ask[host.Identified](w.Owner, "form.start", host.OperationName{Name: "rotate"}), nil)
	return server
}

// furnishCalls makes a record of each outcome, and enough of them to fill a block.
func furnishCalls(t *testing.T, w *harness.Wicket, server *harness.Server) {
	token := w.AddClient("editor", "money")
	w.Do("grant.add", jsontext.Value(`{"client":"editor","server":"notes","tools":["post"],"count":9}`), nil)
	w.Do("form.authorize", lsfa.Authorization{
		Caller: "editor", Operation: "soft_delete", Values: lsfa.Values{"resource_ref": "key"}, Expires: time.Now().Add(time.Hour),
	}, nil)
	client := w.Dial(token)
	for range 220 {
		client.Call("notes__look", `{"n":9007199254740993}`).WantOK()
	}
	for _, tool := range []string{"post", "fail", "nothing", "show"} {
		client.Call("notes__"+tool, `{"text":"a sample secret, é"}`)
	}
	records := w.Records()
	w.Do("view.open", host.ViewSource{Record: records[len(records)-1].Seq, Page: w.URL}, nil)

	call := client.Go("notes__send", `{"to":"declined"}`)
	w.Decline(w.Held())
	call.Wait()
	call = client.Go("notes__slow", `{}`)
	w.Approve(w.Held())
	call.AwaitProgress("sending").Cancel()
	client.Close()
	call.Wait()
	server.Release()
	harness.Await(t, "the outcome", func() bool {
		return slices.ContainsFunc(w.Records(), func(r store.Record) bool { return r.Tool == "slow" && r.Outcome == store.OK })
	})
	client = w.Dial(token)
	client.Call("notes__slow", `{}`).WantOK() // repeated
	call = client.Go("notes__send", `{"to":"cancelled"}`)
	w.Held()
	call.Cancel()
	call.Wait()
	client.Request("tools/call", `{"name":"notes__send","arguments":{"to":"pending, and then expired"}}`)
	client.Call("notes__die", `{}`)
	var flood []*harness.Call
	for range 130 {
		flood = append(flood, client.Go("notes__nothing", `{}`))
	}
	for _, call := range flood {
		call.Wait()
	}
}

// furnishAgents leaves a chat, a run that has ended and one that has not.
func furnishAgents(t *testing.T, w *harness.Wicket) {
	model := w.AddModel("local")
	model.Script(harness.Calls("notes__fail", `{}`), harness.Says("It failed."), harness.Says("Done."), harness.Answer{Stalls: true})
	chat := harness.Ask[host.Identified](w.Owner, "chat.send", host.ChatMessage{Text: "Try it"})
	harness.Await(t, "the chat", func() bool {
		return len(model.Prompts()) == 2 && !harness.Ask[agent.Page](w.Owner, "chat.show", chat).Running
	})
	w.Do("agent.load", host.File{Text: `
agents: [{name: worker, model: local, prompt: Work., pools: [money]}]
schedules: [{name: rare, every: 100h, model: local, prompt: Go., agents: [worker]}]`}, nil)
	w.Do("agent.halt", host.Pause{}, nil)
	run := harness.Ask[host.Identified](w.Owner, "agent.run", host.Task{Agent: "worker", Task: "Finish."})
	harness.Await(t, "the run", func() bool { return !harness.Ask[agent.Timeline](w.Owner, "run.show", run).Ended.IsZero() })
	w.Do("agent.run", host.Task{Agent: "worker", Task: "Linger."}, nil)
	harness.Await(t, "the next run", func() bool { return len(model.Prompts()) == 4 })
}
