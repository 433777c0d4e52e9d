package e2e

import (
	"context"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/tests/harness"
)

var pidTool = harness.Tool{Name: "pid", Meta: harness.Read, Result: harness.Text("${pid}")}

func TestEachSessionHasItsOwnProcessFromFirstUseUntilItEnds(t *testing.T) {
	t.Parallel()
	s := newScene(t, pidTool)
	other := s.Dial(s.token)
	other.WantTools("s__pid")
	s.server.AwaitProcesses(0)

	mine := s.client.Call("s__pid", `{}`).WantOK().Text()
	wantSame(t, "one process for both", other.Call("s__pid", `{}`).WantOK().Text() == mine, false)
	other.Close()
	s.server.AwaitProcesses(1)
	wantSame(t, "the process", s.client.Call("s__pid", `{}`).Text(), mine)
}

func TestASharedServerHasOneProcessThatOutlastsSessions(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	server := harness.NewServer(t, "s", harness.Tools(pidTool))
	w.CLI(append([]string{"server", "add", "s", "--shared", "--"}, server.Argv()...)...)
	w.Review("s", "")
	first, second := w.Dial(w.AddClient("first")), w.Dial(w.AddClient("second"))

	pid := first.Call("s__pid", `{}`).WantOK().Text()
	first.Close()
	wantSame(t, "the process", second.Call("s__pid", `{}`).Text(), pid)
	wantSame(t, "the server's processes", server.Processes(), 1)
}

func TestAServersOwnEndpointHasOnlyItsToolsUnderTheirOwnNames(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, harness.Tool{Name: "a.b", Meta: harness.Read})
	s.Route("other", harness.Tools(pidTool))
	client := s.Dial(s.token, "s")

	client.WantTools("look", "a.b")
	client.Call("a.b", `{}`).WantOK()
	for _, name := range []string{"pid", "other__pid", "s__look"} {
		client.Call(name, `{}`).WantCode("NOT_FOUND")
	}
}

func TestCancellingAReadTellsItsServer(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tool{Name: "slow", Meta: harness.Read, Progress: "working", Blocks: true})
	for i, client := range s.bothTransports() {
		client.Go("s__slow", `{}`).AwaitProgress("working").Cancel()
		harness.Await(t, "the cancellation", func() bool { return len(s.server.Received("notifications/cancelled")) == i+1 })
	}
}

func TestNoiseOnStdoutGoesToTheLog(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Route("s", harness.Script{Banner: "ready!", Tools: []harness.Tool{
		{Name: "look", Meta: harness.Read, Stdout: "still ready!\n\n[1,2]\n{\"level\":\"info\",\"id\":1}\n{\"cut"},
	}})
	client := w.Dial(w.AddClient("editor"))
	for range 2 {
		client.Call("s__look", `{}`).WantOK()
	}
	harness.WantIn(t, awaitServerLog(t, w, "still ready!"), "ready!\nstill ready!", `"level":"info"`)
}

func TestTheSDKsOwnClientWorks(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	progress := make(chan string, 16)
	client := mcp.NewClient(&mcp.Implementation{Name: "sdk", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.Message },
	})
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	defer cancel()
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: s.URL + "/mcp", HTTPClient: &http.Client{Transport: bearerTransport(s.token)},
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if listed, err := session.ListTools(ctx, nil); err != nil || len(listed.Tools) != 2 {
		t.Fatalf("listed %v: %v", listed, err)
	}

	answered := make(chan string, 1)
	go func() {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Meta: mcp.Meta{"progressToken": 1}, Name: "s__send", Arguments: map[string]int{"n": 1}})
		if err != nil {
			answered <- err.Error()
		} else {
			answered <- result.Content[0].(*mcp.TextContent).Text
		}
	}()
	s.Approve(s.Held())
	wantSame(t, "the result", <-answered, `{"n":1}`)
	harness.Await(t, "progress", func() bool { return len(progress) > 0 })
}

type bearerTransport string

func (token bearerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}
