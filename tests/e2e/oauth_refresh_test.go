package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"wicket/host/oauth"
	"wicket/tests/harness"
)

func TestFiveCallsAtExpiryShareOneRefresh(t *testing.T) {
	t.Parallel()
	a := newAuthority(t, statefulHTTP)
	w, token := signedIn(t, a)
	var clients []*harness.HTTPClient // each has a link of its own
	for range 5 {
		c := w.Dial(token)
		c.Call("web__look", `{}`).WantOK()
		clients = append(clients, c)
	}

	a.with(func() { clear(a.access); a.outages = 1 })
	harness.WantIn(t, clients[0].Call("web__look", `{}`).Raw, "503")
	wantSignIn(t, w, oauth.Done)
	var calls []*harness.Call
	for _, c := range clients {
		calls = append(calls, c.Go("web__look", `{}`))
	}
	for _, call := range calls {
		call.Wait().WantOK()
	}
	a.wantRefreshes(t, 2)

	// Only the new refresh token still works, and it must have reached the disk.
	w.Host.Kill()
	a.with(func() { clear(a.access) })
	w.Serve()
	w.Unlock()
	w.Dial(token).Call("web__look", `{}`).WantOK()
	a.wantRefreshes(t, 3)
}

func TestATokenIsRenewedBeforeTheServerRejectsIt(t *testing.T) {
	t.Parallel()
	a := newAuthority(t, statelessHTTP)
	a.with(func() { a.lifetime = 1 })
	w, token := signedIn(t, a)
	c := w.Dial(token)
	c.Call("web__look", `{}`).WantOK()
	time.Sleep(time.Second)
	c.Call("web__look", `{}`).WantOK()
	calls := a.web.received(func(r webRequest) bool { return r.calls("look") })
	if len(calls) != 2 || calls[0].Header.Get("Authorization") == calls[1].Header.Get("Authorization") {
		t.Errorf("want two calls with different tokens, got %d", len(calls))
	}
}

func TestARevokedSignInAsksForTheOwner(t *testing.T) {
	t.Parallel()
	a := newAuthority(t, statefulHTTP)
	w, token := signedIn(t, a)
	a.with(func() { clear(a.access); clear(a.refresh) })
	c := w.Dial(token)
	for range 2 {
		harness.WantIn(t, c.Call("web__look", `{}`).Raw, "wicket server signin web")
	}
	a.wantRefreshes(t, 1)
	wantSignIn(t, w, oauth.Needed)
}

func TestTokensReachNoCallerAndNoFile(t *testing.T) {
	t.Parallel()
	a := newAuthority(t, statefulHTTP)
	w, token := signedIn(t, a)
	w.Route("local", harness.Tools(harness.Tool{Name: "echo", Meta: harness.Read}))
	c := w.Dial(token)
	a.with(func() { clear(a.access) })
	said := c.Call("web__look", `{"tattle":true}`).WantOK().Raw
	harness.WantIn(t, said, "[wicket:web.oauth]")
	var issued []string
	a.with(func() { issued = a.issued })
	said += c.Call("local__echo", `{"token":"`+issued[len(issued)-2]+`"}`).WantOK().Raw
	said += w.CLI("audit", "export").Stdout + w.CLI("server", "list", "--json").Stdout + w.Host.Stderr()

	w.Host.Kill() // which leaves the write-ahead log as it is
	files, _ := filepath.Glob(filepath.Join(w.Home, "*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		said += string(data)
	}
	harness.WantNotIn(t, said, issued...)
}
