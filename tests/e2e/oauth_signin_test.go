package e2e

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/oauth"
	"wicket/host/passkey"
	"wicket/host/upstream"
	"wicket/tests/harness"
)

// signedIn returns a host whose server "web" is signed in to and reviewed, and a client's token.
func signedIn(t *testing.T, a *authority) (*harness.Wicket, string) {
	w := harness.Start(t)
	addWeb(w, upstream.Server{URL: a.web.URL + "/mcp"})
	signIn(t, w)
	w.Review("web", "")
	return w, w.AddClient("editor")
}

func TestSigningInAndOut(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{statefulHTTP, modernHTTP, legacySSE} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w, a := harness.Start(t), newAuthority(t, kind)
			addWeb(w, upstream.Server{URL: a.resource})
			wantSignIn(t, w, "")
			harness.WantIn(t, failedReview(t, w), "wicket server signin web")
			wantSignIn(t, w, oauth.Needed)
			signIn(t, w)
			w.Review("web", "")
			c := w.Dial(w.AddClient("editor"))
			c.Call("web__look", `{}`).WantOK()

			w.Do("server.signout", host.Named{Name: "web"}, nil)
			harness.WantIn(t, c.Call("web__look", `{}`).Raw, "wicket server signin web")
			harness.Await(t, "the owner to be told", func() bool { return strings.Contains(w.Host.Stderr(), "Sign in to web") })
			signIn(t, w)
			c.Call("web__look", `{}`).WantOK()

			w.Do("server.remove", host.Named{Name: "web"}, nil)
			addWeb(w, upstream.Server{URL: a.resource})
			harness.WantIn(t, failedReview(t, w), "wicket server signin web")
		})
	}
}

func TestSigningInOverSSHWithNoHost(t *testing.T) {
	t.Parallel()
	w, a := harness.Prepared(t), newAuthority(t, statefulHTTP)
	w.CLI("server", "add", "web", "--url", a.resource)
	w.Command("server", "review", "web").AsOwner().Run().WantFailure("wicket server signin web")
	p := w.Command("server", "signin", "web").AsOwner().With("SSH_CONNECTION=127.0.0.1 50000 127.0.0.1 22").Start()
	harness.Await(t, "the page", func() bool { return strings.Contains(p.Stderr(), "ssh -N") || p.Exited() })
	page := regexp.MustCompile(`http://\S+`).FindString(p.Stderr())
	address, _ := url.Parse(page)
	back, _ := url.Parse(address.Query().Get("redirect_uri"))
	harness.WantIn(t, p.Stderr(), "-L "+back.Port()+":localhost:"+back.Port())

	if status := browse(t, back.String()+"?code=forged&state=guess"); status != http.StatusBadRequest {
		t.Errorf("a visit with the wrong state got %d", status)
	}
	browse(t, page)
	p.Wait().WantOK()
	w.CLI("server", "review", "web", "--accept")
	w.CLI("server", "signout", "web")
	w.Command("server", "review", "web").AsOwner().Run().WantFailure("wicket server signin web")
}

func TestARefusedSignInSaysWhy(t *testing.T) {
	t.Parallel()
	w, a := harness.Start(t), newAuthority(t, statefulHTTP)
	addWeb(w, upstream.Server{URL: a.resource})
	w.API.OnPage = func(page passkey.Page) {
		address, _ := url.Parse(page.URL)
		browse(t, "http://localhost:"+strconv.Itoa(page.Port)+"/callback?error=access_denied&state="+address.Query().Get("state"))
	}
	if err := w.Try("server.signin", host.Named{Name: "web"}, nil); err == nil || !strings.Contains(err.Error(), "access_denied") {
		t.Errorf("got %v", err)
	}
}

func TestAStepUpKeepsTheScopesThatWereGranted(t *testing.T) {
	t.Parallel()
	a := newAuthority(t, statefulHTTP)
	w, token := signedIn(t, a)
	c := w.Dial(token)
	send := func() harness.Reply {
		call := c.Go("web__send", `{}`)
		w.Approve(w.Held())
		return call.Wait()
	}
	harness.WantIn(t, send().Raw, "wicket server signin web")
	wantSignIn(t, w, oauth.Needed)
	c.Call("web__look", `{}`).WantOK()
	signIn(t, w)
	send().WantOK()
	a.with(func() {
		// Scopes have no order, and the SDK takes them from a map.
		if len(a.asked) != 2 || !slices.Contains([]string{"read write", "write read"}, a.asked[1].Get("scope")) {
			t.Errorf("the browser asked for %v", a.asked)
		}
	})
}

func TestAPreregisteredClientsSecretStaysWithItsAuthorizationServer(t *testing.T) {
	t.Parallel()
	w, a, other := harness.Start(t), newAuthority(t, statefulHTTP), newAuthority(t, statefulHTTP)
	a.with(func() { a.clients["mine"] = webKey })
	w.SetSecret("client", webKey)
	addWeb(w, upstream.Server{URL: a.resource, OAuth: upstream.OAuthClient{ID: "mine", Secret: "client", Scopes: []string{"write"}}})
	signIn(t, w)
	a.with(func() {
		if clear(a.access); len(a.clients) != 1 || a.asked[0].Get("scope") != "write" {
			t.Errorf("there are %d clients, and the browser asked for %v", len(a.clients), a.asked)
		}
	})
	w.Review("web", "")
	a.wantRefreshes(t, 1)

	other.with(func() { other.clients["mine"], other.resource = webKey, a.resource })
	a.web.intercept(other.guard)
	other.web.intercept(other.guard)
	if err := trySignIn(t, w); err == nil || !strings.Contains(err.Error(), "wicket server signout web") {
		t.Errorf("a sign-in elsewhere got %v", err)
	}
}

func TestTheResourceThatAServerClaims(t *testing.T) {
	t.Parallel()
	w, a := harness.Start(t), newAuthority(t, statefulHTTP)
	w.SetSecret("key", webKey)
	addWeb(w, upstream.Server{URL: a.web.URL + "/mcp?key=${secret:key}"})
	a.with(func() { a.resource = a.URL + "/mcp" })
	if err := trySignIn(t, w); err == nil || !strings.Contains(err.Error(), "meant for") {
		t.Errorf("a token for another origin got %v", err)
	}
	a.with(func() { a.resource = a.web.URL + "/" })
	signIn(t, w)
	a.with(func() { harness.WantNotIn(t, a.asked[0].Encode(), webKey) })
}
