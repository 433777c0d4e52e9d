//go:build unix

package forms

import (
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/tests/harness"
)

func (s *scene) awaitForm() (form lsfa.Form) {
	s.t.Helper()
	harness.Await(s.t, "a form", func() bool { return len(s.forms()) > 0 })
	return s.forms()[0]
}

func TestAnMCPClientAsksThroughATool(t *testing.T) {
	s := newScene(t)
	plain := s.Dial(s.token)
	plain.WantTools()
	harness.WantNotIn(t, plain.Call("wicket__ask", `{}`).Raw, "store_secret")
	var added host.Token
	s.CLI("client", "add", "assistant", "--forms", "--json").Decode(&added)

	for tool, client := range map[string]*harness.HTTPClient{"ask": s.Dial(s.token, "wicket"), "wicket__ask": s.Dial(added.Token)} {
		client.WantTools(tool)
		harness.WantIn(t, client.Call(tool, `{}`).WantOK().Text(), `"operation":"store_secret"`, "account_v1")
		harness.WantIn(t, client.Call(tool, `{"request":`+storeSecret.with("extra", "1").String()+`}`).Result, `"isError":true`, "unknown_key", "/extra")

		secret := newSecret()
		call := client.Go(tool, `{"request":`+storeSecret.with("request_id", `"`+tool+`"`).String()+`}`).AwaitProgress("fill in a form")
		s.accept(s.awaitForm(), lsfa.Values{"name": tool, "value": secret})
		reply := call.Wait().WantOK()
		harness.WantIn(t, reply.Text(), `"status":"accepted"`, `"value":"present"`)
		harness.WantNotIn(t, reply.Raw, secret)
		wantSame(t, "the result, asked for again", client.Call(tool, `{"request_id":"`+tool+`"}`).Text(), reply.Text())
	}
}

// lacking routes a server that needs entry key, which the vault does not have. Its tool says its process id and the key.
func (s *scene) lacking() *harness.Server {
	tool := harness.Tool{Name: "look", Meta: harness.Read, Stderr: "using ${KEY}", Result: harness.Text("${pid} ${KEY}")}
	return s.Route("notes", harness.Tools(tool), func(server *harness.Server) { server.Secrets = map[string]string{"KEY": "key"} })
}

func TestAServerThatLacksASecretAsksForItAndCarriesOn(t *testing.T) {
	s := newScene(t)
	// The client cannot open a link, and could be asked for the key in its chat.
	server, client := s.lacking(), s.Undialled(s.token)
	client.Request("initialize", strings.Replace(harness.Hello, `{}`, `{"elicitation":{"form":{}}}`, 1)).WantOK()
	call := client.Go("notes__look", `{}`)
	s.Do("form.decline", host.Identified{ID: s.awaitForm().ID}, nil)
	call.Wait().WantCode("AUTH_REQUIRED", "declined")
	wantSame(t, "questions to the client", client.Notified("elicitation/create"), 0)

	calls := []*harness.Call{client.Go("notes__look", `{}`), s.Dial(s.AddClient("other")).Go("notes__look", `{}`)}
	for _, call := range calls {
		call.AwaitProgress("fill in a form")
	}
	wantSame(t, "the forms", len(s.forms()), 1)
	form := s.awaitForm()
	wantSame(t, "the servers", form.Servers, []string{"notes"})
	server.WantCalls(0)
	s.accept(form, lsfa.Values{"name": "elsewhere", "value": newSecret()})
	for _, call := range calls {
		harness.WantIn(t, call.Wait().WantOK().Text(), " [wicket:key]")
	}
	wantSame(t, "the vault", s.entries(), "key")
}

func TestAServerThatLacksALoginAsksForEachOfItsFields(t *testing.T) {
	s := newScene(t)
	s.SetSecret("db:name", newSecret())
	s.Route("pg", harness.Tools(harness.Tool{Name: "look", Meta: harness.Read, Result: harness.Text("${WHO} ${KEY}")}),
		func(server *harness.Server) { server.Secrets = map[string]string{"WHO": "db:name", "KEY": "db"} })
	s.Do("entry.delete", host.Named{Name: "db"}, nil)
	s.Do("entry.purge", host.Named{Name: "db"}, nil)
	call := s.Dial(s.token).Go("pg__look", `{}`)
	form, values := s.awaitForm(), lsfa.Values{}
	for _, in := range form.Inputs {
		values[in.Name] = "typed for " + in.Label
	}
	s.accept(form, values)
	wantSame(t, "the result", call.Wait().WantOK().Text(), "[wicket:db] [wicket:db]")
	wantSame(t, "the values", []string{s.reveal("db"), s.reveal("db:name")}, []string{"typed for Value", "typed for name"})
}
