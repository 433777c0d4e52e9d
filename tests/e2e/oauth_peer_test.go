package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"

	"wicket/host"
	"wicket/host/oauth"
	"wicket/host/passkey"
	"wicket/tests/harness"
)

// An authority is an authorization server whose user agrees to everything. It guards a
// webServer, where the tool send takes the scope "write". A refresh token works once.
type authority struct {
	*httptest.Server
	web      *webServer
	resource string

	mu        sync.Mutex
	clients   map[string]string     // id to secret
	codes     map[string]url.Values // to the request that each answered
	access    map[string]string     // token to scopes
	refresh   map[string]string
	issued    []string     // every token and client secret
	asked     []url.Values // of the browser
	refreshes int          // attempts
	outages   int          // how many more of them get 503
	lifetime  int          // of new tokens, in seconds

	metadata   map[string]any    // as it is published
	place      string            // of the server's own metadata; only /metadata is named in its challenges
	tenant     string            // the path with which that names the authorization server
	public     bool              // new clients get no secret
	registered map[string]string // a dynamic client's id to its scopes, beyond which it gets none
}

func newAuthority(t *testing.T, kind string) *authority {
	a := &authority{
		web: newWebServer(t, kind), lifetime: 3600, place: "/metadata", registered: map[string]string{},
		clients: map[string]string{}, codes: map[string]url.Values{}, access: map[string]string{}, refresh: map[string]string{},
	}
	a.Server, a.resource = httptest.NewServer(a), a.web.URL+"/mcp"
	a.metadata = map[string]any{
		"issuer": a.URL, "authorization_endpoint": a.URL + "/authorize", "token_endpoint": a.URL + "/token", "registration_endpoint": a.URL + "/register",
		"code_challenge_methods_supported": []string{"S256"}, "token_endpoint_auth_methods_supported": []string{"client_secret_basic"},
	}
	t.Cleanup(a.Close)
	a.web.intercept(a.guard)
	return a
}

// with runs f while no request is being served.
func (a *authority) with(f func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	f()
}

func writeJSON(w http.ResponseWriter, status int, value map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}

func (a *authority) guard(w http.ResponseWriter, r webRequest) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	scopes, valid := a.access[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	challenge := fmt.Sprintf(`Bearer resource_metadata="%s/metadata"`, a.web.URL)
	if a.place != "/metadata" {
		challenge = `Bearer realm="web"`
	}
	switch {
	case r.URL.Path == a.place:
		writeJSON(w, http.StatusOK, map[string]any{"resource": a.resource, "authorization_servers": []string{a.URL + a.tenant}})
	case !valid:
		w.Header().Set("WWW-Authenticate", challenge+`, scope="read"`)
		w.WriteHeader(http.StatusUnauthorized)
	case r.calls("send") && !slices.Contains(strings.Fields(scopes), "write"):
		w.Header().Set("WWW-Authenticate", challenge+`, error="insufficient_scope", scope="write"`)
		w.WriteHeader(http.StatusForbidden)
	case r.calls("look") && strings.Contains(r.body, "tattle"):
		r.answer(w, harness.Text(strings.Join(a.issued, " ")))
	default:
		return false
	}
	return true
}

func (a *authority) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch path.Clean(r.URL.Path) {
	case "/.well-known/oauth-authorization-server", "/uploads/forged":
		writeJSON(w, http.StatusOK, a.metadata)
	case "/register":
		var client struct{ Scope string }
		_ = json.NewDecoder(r.Body).Decode(&client)
		id := rand.Text()
		if a.registered[id] = client.Scope; a.public {
			writeJSON(w, http.StatusCreated, map[string]any{"client_id": id})
			return
		}
		a.clients[id] = a.mint()
		writeJSON(w, http.StatusCreated, map[string]any{"client_id": id, "client_secret": a.clients[id], "token_endpoint_auth_method": "client_secret_basic"})
	case "/authorize":
		query, code := r.URL.Query(), rand.Text()
		allowed, dynamic := a.registered[query.Get("client_id")]
		if dynamic && slices.ContainsFunc(strings.Fields(query.Get("scope")), func(scope string) bool { return !strings.Contains(allowed, scope) }) {
			http.Redirect(w, r, query.Get("redirect_uri")+"?error=invalid_scope&state="+query.Get("state"), http.StatusFound)
			return
		}
		a.codes[code], a.asked = query, append(a.asked, query)
		http.Redirect(w, r, query.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": {query.Get("state")}}.Encode(), http.StatusFound)
	case "/token":
		status, reply := a.token(r)
		writeJSON(w, status, reply)
	default:
		http.NotFound(w, r)
	}
}

func (a *authority) mint() string {
	a.issued = append(a.issued, rand.Text())
	return a.issued[len(a.issued)-1]
}

func (a *authority) token(r *http.Request) (int, map[string]any) {
	id, secret, basic := r.BasicAuth()
	_, named := a.registered[r.FormValue("client_id")]
	if known := secret != "" && a.clients[id] == secret || a.public && named && !basic; !known {
		return http.StatusUnauthorized, map[string]any{"error": "invalid_client"}
	}
	asked := a.codes[r.FormValue("code")]
	scopes, valid := asked.Get("scope"), asked.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier"))
	if r.FormValue("grant_type") == "refresh_token" {
		if a.refreshes++; a.outages > 0 {
			a.outages--
			return http.StatusServiceUnavailable, nil
		}
		scopes, valid = a.refresh[r.FormValue("refresh_token")]
		delete(a.refresh, r.FormValue("refresh_token"))
	}
	if !valid || r.FormValue("resource") != a.resource {
		return http.StatusBadRequest, map[string]any{"error": "invalid_grant"}
	}
	access, refresh := a.mint(), a.mint()
	a.access[access], a.refresh[refresh] = scopes, scopes
	return http.StatusOK, map[string]any{"token_type": "Bearer", "access_token": access, "refresh_token": refresh, "expires_in": a.lifetime}
}

func (a *authority) wantRefreshes(t *testing.T, n int) {
	t.Helper()
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.refreshes != n {
		t.Errorf("there were %d attempts to refresh, want %d", a.refreshes, n)
	}
}

// browse goes to a page as a browser would, and returns the status at which it ends.
func browse(t *testing.T, page string) int {
	t.Helper()
	response, err := http.Get(page)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	return response.StatusCode
}

func trySignIn(t *testing.T, w *harness.Wicket) error {
	w.API.OnPage = func(page passkey.Page) { browse(t, page.URL) }
	return w.Try("server.signin", host.Named{Name: "web"}, nil)
}

func signIn(t *testing.T, w *harness.Wicket) {
	t.Helper()
	if err := trySignIn(t, w); err != nil {
		t.Fatal(err)
	}
	wantSignIn(t, w, oauth.Done)
}

func wantSignIn(t *testing.T, w *harness.Wicket, want oauth.State) {
	t.Helper()
	if got := harness.Ask[[]host.ServerState](w.Owner, "server.list", nil)[0].SignIn; got != want {
		t.Errorf("the sign-in is %q, want %q", got, want)
	}
}
