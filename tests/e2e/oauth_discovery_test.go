package e2e

import (
	"maps"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/oauth"
	"wicket/host/upstream"
	"wicket/tests/harness"
)

func TestSigningInToServersAsTheyAre(t *testing.T) {
	t.Parallel()
	shared, alias := harness.Start(t), newAuthority(t, statefulHTTP)
	for name, c := range map[string]struct {
		quirk   func(*authority)
		refusal string
	}{
		"metadata for /mcp at the root, and no pointer to it": {quirk: func(a *authority) { a.place = "/.well-known/oauth-protected-resource" }},
		"a slash after the address, and no pointer": {quirk: func(a *authority) {
			a.place, a.resource = "/.well-known/oauth-protected-resource/mcp", a.resource+"/"
		}},
		"a client with no secret, and no word on how it authenticates": {quirk: func(a *authority) { a.public = true }},
		"a scope for refresh tokens":                                   {quirk: func(a *authority) { a.metadata["scopes_supported"] = []string{"offline_access"} }},
		"an issuer with a path of its own":                             {quirk: func(a *authority) { a.metadata["issuer"] = a.URL + "/oauth" }},
		"an alias, whose own word is taken": {quirk: func(a *authority) {
			alias.with(func() {
				maps.Copy(alias.metadata, a.metadata)
				alias.metadata["issuer"] = alias.URL
			})
			a.metadata["issuer"], a.metadata["token_endpoint"] = alias.URL, a.URL+"/elsewhere"
		}},
		"an alias that publishes nothing": {func(a *authority) { a.metadata["issuer"] = alias.URL + "/none" }, "does not match"},
		"an issuer on another site": {func(a *authority) {
			a.metadata["issuer"] = strings.Replace(alias.URL, "127.0.0.1", "localhost", 1)
			alias.with(func() { alias.metadata["issuer"] = a.metadata["issuer"] })
		}, "does not match"},
		"a name that climbs out of the well-known place": {func(a *authority) { a.tenant = "/../../uploads/forged" }, "does not match"},
		"a name that climbs out in escapes":              {func(a *authority) { a.tenant = "/%2e%2e/%2e%2e/uploads/forged" }, "does not match"},
		"no PKCE":                                        {func(a *authority) { delete(a.metadata, "code_challenge_methods_supported") }, "PKCE"},
	} {
		t.Run(name, func(t *testing.T) {
			w, a := shared.Within(t), newAuthority(t, statefulHTTP)
			a.with(func() { c.quirk(a) })
			addWeb(w, upstream.Server{URL: a.web.URL + "/mcp"})
			defer w.Do("server.remove", host.Named{Name: "web"}, nil)
			if c.refusal != "" {
				if err := trySignIn(t, w); err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Errorf("got %v", err)
				}
				return
			}
			signIn(t, w)
			a.with(func() {
				clear(a.access)
				wantSame(t, "offline access", strings.Contains(a.asked[0].Get("scope"), "offline_access"), a.metadata["scopes_supported"] != nil)
			})
			w.Review("web", "")
			a.wantRefreshes(t, 1)
		})
	}
}

func TestAnOutageCostsNoSignInWhereTheWayToAuthenticateIsGuessed(t *testing.T) {
	t.Parallel()
	w, a := harness.Start(t), newAuthority(t, statefulHTTP)
	a.with(func() { a.clients["mine"] = webKey; delete(a.metadata, "token_endpoint_auth_methods_supported") })
	w.SetSecret("client", webKey)
	addWeb(w, upstream.Server{URL: a.resource, OAuth: upstream.OAuthClient{ID: "mine", Secret: "client"}})
	signIn(t, w)
	a.with(func() { clear(a.access); a.outages = 1 })
	harness.WantIn(t, failedReview(t, w), "could not be renewed")
	wantSignIn(t, w, oauth.Done)
}
