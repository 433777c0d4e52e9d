package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wicket/host"
	"wicket/tests/harness"
)

// Two tools that answer with their arguments.
var (
	lookTool = harness.Tool{Name: "look", Meta: harness.Read}
	sendTool = harness.Tool{Name: "send", Meta: harness.Action}
)

// A scene is the commonest start: a host, a reviewed server named s, and a session of a client named editor.
type scene struct {
	*harness.Wicket
	server *harness.Server
	token  string
	client *harness.HTTPClient
}

func newScene(t *testing.T, tools ...harness.Tool) scene {
	t.Helper()
	w := harness.Start(t)
	server, token := w.Route("s", harness.Tools(tools...)), w.AddClient("editor")
	return scene{w, server, token, w.Dial(token)}
}

// approvedUnattended has the client call the tool named send and give up, and the owner approve the call after that.
func (s scene) approvedUnattended(t *testing.T, arguments string) {
	t.Helper()
	call := s.client.Go("s__send", arguments)
	held := s.Held()
	call.Cancel()
	s.awaitUnattended(t)
	s.Approve(held)
}

func (s scene) awaitUnattended(t *testing.T) {
	t.Helper()
	harness.Await(t, "the caller to leave", func() bool {
		return !slices.ContainsFunc(s.Confirmations(), func(c host.Confirmation) bool { return c.Waiting })
	})
}

func wantSame[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %.1000s\nwant %.1000s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// awaitServerLog returns the log of the server named s once that holds the phrase.
func awaitServerLog(t *testing.T, w *harness.Wicket, phrase string) (log string) {
	t.Helper()
	harness.Await(t, phrase+" in the server's log", func() bool {
		log = strings.Join(harness.Ask[[]string](w.Owner, "server.logs", host.Named{Name: "s"}), "\n")
		return strings.Contains(log, phrase)
	})
	return log
}
