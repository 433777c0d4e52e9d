package e2e

import (
	"strings"
	"testing"

	"wicket/tests/harness"
)

func TestConnectStartsAHostThatOutlivesIt(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	s.Stop()

	client := s.Connect(s.token, "s")
	client.WantTools("look")
	call := client.Go("look", `{}`).AwaitProgress("unlock")
	s.Unlock()
	call.Wait().WantOK()

	client.Close().WantOK()
	s.server.AwaitProcesses(0)
	wantSame(t, "the host is running", s.Running(), true)
}

func TestConnectFailsACallInFlightAsUnknownAndCarriesOnAfterARestart(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, slowSendTool)
	client := s.Connect(s.token)
	call := client.Go("s__send", `{}`)
	s.Approve(s.Held())
	s.server.AwaitCalls(1)
	s.Host.Kill()
	call.Wait().WantCode("X_OUTCOME_UNKNOWN")

	s.Serve() // on another port
	s.Unlock()
	client.Call("s__look", `{}`).WantOK()
	s.server.WantCalls(2)
	wantSame(t, "the client was told to list again", client.Notified(listChanged) > 0, true)
}

func TestConnectStartsAHostAgainWhenItsOwnHasStopped(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	client := s.Command("connect").AsClient(s.token).AsOwner().Speak()
	client.Greet()
	client.Call("s__look", `{}`).WantOK()
	s.Stop()
	client.Call("s__look", `{}`).WantOK()
}

func TestConnectTakesItsProcessesAndItsWaitingCallsWithIt(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	for _, end := range []func(*harness.StdioClient){
		func(client *harness.StdioClient) { client.Bridge.Kill() },
		func(client *harness.StdioClient) { client.Close().WantOK() },
	} {
		client := s.Connect(s.token)
		client.Call("s__look", `{}`).WantOK()
		client.Go("s__send", `{}`).AwaitProgress("Waiting")
		end(client)
		s.awaitUnattended(t)
		s.server.AwaitProcesses(0)
	}
}

func TestConnectAnswersWhatWasPipedIntoIt(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tool{Name: "look", Meta: harness.Read, Progress: "looking", Result: harness.Text("seen")})
	input := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` + harness.Hello + `}
{"jsonrpc":"2.0","method":"notifications/initialized"}
not JSON
{"jsonrpc":"2.0","id":"two","method":"tools/call","params":{"name":"s__look","_meta":{"progressToken":2}}}
`
	output := s.Command("connect").AsClient(s.token).Input(input).Run().WantOK().Stdout
	harness.WantIn(t, output, `"id":null,"error"`, `"id":"two","result":`+harness.Text("seen"))
}

func TestConnectWithAWrongTokenEndsWithANextStep(t *testing.T) {
	t.Parallel()
	client := harness.Start(t).Command("connect").AsClient("wkt_wrong").Speak()
	client.Request("initialize", harness.Hello).WantError("wicket client add")
	client.Bridge.Wait().WantFailure("wicket client add")
}

func TestConnectSaysThatAServerIsNotThereAndNotWhy(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	s.AddPool("bank", 0)
	s.Route("hidden", harness.Tools(harness.Tool{Name: "look", Meta: `{"mcpletType":"read","visibility":["model"],"pool":"bank"}`}))
	said := func(server string, tools ...string) string {
		client := s.Connect(s.token, server)
		client.WantTools(tools...)
		return strings.ReplaceAll(client.Close().WantOK().Stderr, server, "NAME")
	}
	typo := said("typo")
	wantSame(t, "warnings", strings.Count(typo, `no server "NAME" for this client`), 1)
	wantSame(t, "what is said of a server in another pool", said("hidden"), typo)
	wantSame(t, "what is said of servers that are there", said("s", "look")+said("wicket", "ask"), "")
}
