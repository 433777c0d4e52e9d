package e2e

import (
	"net/http"
	"testing"

	"wicket/host"
	"wicket/store"
	"wicket/tests/harness"
)

func TestOnlyAClientsTokenOpensASession(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	for _, token := range []string{"", s.token + "x", s.API.Token} {
		wantSame(t, "the status", s.Undialled(token).Request("initialize", harness.Hello).Status, http.StatusUnauthorized)
	}
	s.client.Header.Del("Authorization") // a session's id is no authority
	wantSame(t, "the status", s.client.Call("s__look", `{}`).Status, http.StatusUnauthorized)
	s.server.WantCalls(0)
	s.WantOutcomes(store.Refused, store.Refused, store.Refused, store.Refused)
}

func TestRequestsForAnotherHostOrFromAnotherOriginAreRefused(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	for _, header := range [][2]string{{"Host", "rebound.example"}, {"Origin", "https://site.example"}, {"Origin", "http://localhost:1"}, {"Origin", "null"}} {
		s.client.Header.Set(header[0], header[1])
		wantSame(t, "the status for "+header[1], s.client.Call("s__look", `{}`).Status, http.StatusForbidden)
		s.client.Header.Del(header[0])
	}
	s.client.Call("s__look", `{}`).WantOK()
	s.server.WantCalls(1)
}

func TestAClientCannotUseOrEndAnothersSession(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	other := s.Dial(s.AddClient("other"))
	other.Header.Set("Mcp-Session-Id", s.client.Header.Get("Mcp-Session-Id"))

	wantSame(t, "the status", other.Call("s__look", `{}`).Status, http.StatusNotFound)
	other.Close()
	s.client.Call("s__look", `{}`).WantOK()
	s.server.WantCalls(1)
}

func TestRemovingAClientEndsItsCallsAndProcesses(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	s.client.Call("s__look", `{}`).WantOK()
	s.client.Go("s__send", `{}`)
	s.Held()

	s.Do("client.remove", host.Named{Name: "editor"}, nil)
	wantSame(t, "confirmations", len(s.Confirmations()), 0)
	wantSame(t, "the status", s.client.Call("s__look", `{}`).Status, http.StatusUnauthorized)
	s.server.AwaitProcesses(0)
}
