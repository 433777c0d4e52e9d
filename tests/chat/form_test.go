package chat

import (
	"fmt"
	"testing"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/tests/harness"
)

func TestACallWaitsForTheSecretThatItsServerLacks(t *testing.T) {
	t.Parallel()
	const value = "tok_Bv5Nq9Xc3Jm7Wd1Zr8Kf2Ts6Gh"
	w := harness.Start(t)
	tool := withView("show", "")
	tool.Result = harness.Text("I hold ${KEY}")
	server := w.Route("s", viewScript(harness.View{HTML: "<p>Hello"}, tool), func(s *harness.Server) { s.Secrets = map[string]string{"KEY": "key"} })
	s := scene{w, t, server, w.AddModel("m")}
	supply := func(caller string) {
		t.Helper()
		forms := func() []lsfa.Form { return harness.Ask[[]lsfa.Form](s.Owner, "form.list", nil) }
		harness.Await(t, "a form", func() bool { return len(forms()) > 0 })
		s.AddPool("for-"+caller, 0) // a change of policy ends the forms of callers that are not known
		open := forms()
		if len(open) != 1 || open[0].Caller != caller {
			t.Fatalf("the open forms are %+v, want one of %s", open, caller)
		}
		review := harness.Ask[lsfa.Review](s.Owner, "form.review", host.FormStep{ID: open[0].ID, Values: lsfa.Values{"name": "key", "value": value}})
		s.Do("form.confirm", host.FormStep{ID: open[0].ID, Ticket: review.Ticket}, nil)
	}

	c := s.chat("").send("Show", calls("s__show", `{}`), says("There"))
	supply("chat")
	c.want("user: Show", "assistant: [s__show]", "assistant: There")
	wantSame(t, "what the model got", s.model.Latest().Last().Content, "I hold [wicket:key]")

	v := c.open("show")
	s.Do("entry.delete", host.Named{Name: "key"}, nil)
	s.Do("entry.purge", host.Named{Name: "key"}, nil)
	s.Do("view.request", host.ViewMessage{ID: v.id, Call: "1", Method: "tools/call", Params: `{"name":"show"}`}, nil)
	supply("view")
	var answer string
	harness.Await(t, "the view's answer", func() bool {
		for _, news := range v.collect() {
			answer = news.Result
		}
		return answer != ""
	})
	harness.WantIn(t, answer, "I hold [wicket:key]")
	harness.WantNotIn(t, fmt.Sprint(c.page(), s.model.Prompts()), value)
}
