package trust

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/passkey"
	"wicket/host/upstream"
	"wicket/store"
	"wicket/tests/harness"
)

// A routeProbe is a request to one of the listeners, and its status for each bearer that is not the owner.
type routeProbe struct {
	listener, request      string
	stranger, client, home int
}

// routeProbes has a row for each of [declaredRoutes]. app/api's tests say who may use each operation under /api.
var routeProbes = map[string][]routeProbe{
	"host/loopback: net.ListenTCP":     {{"host", "GET /none", 404, 404, 404}},
	"app/cli: loopback.Listen":         {{"host", "POST /none", 404, 404, 404}},
	"host/loopback: GET  + path + {$}": {{"host", "GET /", 200, 200, 200}, {"passkey", "GET ./", 200, 200, 200}, {"passkey", "GET /", 404, 404, 404}},
	"host/loopback: GET /assets/{name}": {
		{"host", "GET /assets/none", 404, 404, 404}, {"passkey", "GET /assets/none", 404, 404, 404},
	},
	"app/serve: POST /api/{name}": {
		{"host", "POST /api/status", 200, 200, 200}, {"host", "POST /api/confirmation.approve", 401, 401, 401}, {"host", "POST /api/entry.reveal", 401, 401, 401},
		{"host", "POST /api/server.review", 401, 401, 401}, {"host", "POST /api/tool.set", 401, 401, 401},
	},
	"host: /mcp":                       {{"host", "POST /mcp", 401, 400, 401}},
	"host: /mcp/{$}":                   {{"host", "POST /mcp/", 401, 400, 401}},
	"host: /mcp/{server}":              {{"host", "POST /mcp/s", 401, 400, 401}},
	"host: GET  + loopback.FramesPath": {{"host", "GET /views/none", 404, 404, 404}},
	"host: POST  + RunPath":            {{"host", "POST /run", 401, 400, 401}},
	"host: POST  + verifyPath":         {{"host", "POST /auth/verify-assertion", 401, 401, 401}},
	"host/lsfa: POST /lsfa":            {{"host", "POST /lsfa", 401, 200, 401}}, // with a result that refuses it
	"host/lsfa: GET /lsfa":             {{"host", "GET /lsfa", 401, 200, 401}},
	"host/lsfa: GET /lsfa/{id}":        {{"host", "GET /lsfa/none", 401, 404, 401}},
	"host/lsfa: DELETE /lsfa/{id}":     {{"host", "DELETE /lsfa/none", 401, 404, 401}},
	"host/agent: POST /a2a":            {{"host", "POST /a2a", 401, 403, 401}},
	"host/agent: GET /a2a":             {{"host", "GET /a2a", 401, 403, 401}},
	"host/agent: GET /a2a/{agent}":     {{"host", "GET /a2a/none", 401, 403, 401}},

	// These are sent with the vault key, without which there is no connection.
	"app/control: net.Listen":       {{"control", "GET /none", 404, 404, 404}},
	"app/control: POST /api/{name}": {{"control", "POST /api/status", 200, 200, 200}},

	"host/passkey: loopback.Listen": {{"passkey", "POST /none/state", 404, 404, 404}},
	"host/passkey: POST  + path + {step}": {
		{"passkey", "POST state", 200, 200, 200}, {"passkey", "POST finish", 400, 400, 400},
	},
	"host/views: loopback.Listen":     {{"view", "GET /none", 404, 404, 404}},
	"host/oauth: loopback.Listen":     {{"redirect", "GET /none", 404, 404, 404}},
	"host/oauth: GET  + callbackPath": {{"redirect", "GET /callback?code=forged&state=guessed", 400, 400, 400}},
}

func TestEveryRouteHasAProbe(t *testing.T) {
	t.Parallel()
	if declared, probed := declaredRoutes(t), slices.Sorted(maps.Keys(routeProbes)); !slices.Equal(declared, probed) {
		t.Errorf("the source declares\n%q\nand routeProbes has\n%q", declared, probed)
	}
}

func TestNoRouteGivesTheOwnersPowersOrAnswersAnotherSite(t *testing.T) {
	t.Parallel()
	s := newGuardedScene(t)
	address, _, keyHolder := holdKey(t, s.Wicket)
	listeners := s.openListeners(t)
	listeners["host"], listeners["control"] = s.URL, keyHolder.URL
	body := fmt.Sprintf(`{"input":{"id":%q,"name":"bank"},"factor":{"factor":"pin","secret":%q}}`, s.held.ID, harness.PIN)
	wantUntouched := s.watch(t)

	for _, probe := range slices.Concat(slices.Collect(maps.Values(routeProbes))...) {
		method, path, _ := strings.Cut(probe.request, " ")
		base, _ := url.Parse(listeners[probe.listener])
		at, _ := base.Parse(path)
		try := func(want int, token, header, value string) string {
			request, _ := http.NewRequestWithContext(t.Context(), method, at.String(), strings.NewReader(body))
			request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
			if request.Header.Set(header, value); header == "Host" {
				request.Host = value
			}
			status, text := exchange(t, keyHolder.Transport, request)
			if status != want {
				t.Errorf("%s of the %s listener, with the token %q and %s %s: got %d, want %d: %.200s", probe.request, probe.listener, token, header, value, status, want, text)
			}
			harness.WantNotIn(t, text, guardedSecret)
			return text
		}
		for token, want := range map[string]int{"": probe.stranger, s.token: probe.client, address.Token: probe.home} {
			try(want, token, "Accept", "application/json, text/event-stream")
		}
		for _, foreign := range []string{"rebound.example:" + at.Port(), "localhost.rebound.example:" + at.Port(), "localhost:1"} {
			harness.WantIn(t, try(http.StatusForbidden, s.API.Token, "Host", foreign), "answers only at")
			harness.WantIn(t, try(http.StatusForbidden, s.API.Token, "Origin", "http://"+foreign), "other sites")
		}
		harness.WantIn(t, try(http.StatusForbidden, s.API.Token, "Origin", "null"), "other sites")
	}
	wantUntouched()
}

func exchange(t *testing.T, transport http.RoundTripper, request *http.Request) (status int, body string) {
	t.Helper()
	response, err := transport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

// openListeners starts a passkey ceremony, a sign-in and a view, and returns an address on each one's port.
func (s guardedScene) openListeners(t *testing.T) map[string]string {
	byPassphrase := host.Proof{Factor: confirm.Passphrase, Secret: harness.Passphrase}
	if err := s.API.CallWith(t.Context(), byPassphrase, "settings.set", host.Settings{Browser: []string{"true"}}, nil); err != nil {
		t.Fatal(err)
	}
	pageOf := func(factor host.Proof, operation, name string) passkey.Page {
		pages, ended, client := make(chan passkey.Page, 1), make(chan error, 1), *s.API
		client.OnPage = func(page passkey.Page) { pages <- page }
		ctx, cancel := context.WithCancel(t.Context())
		t.Cleanup(cancel)
		go func() { ended <- client.CallWith(ctx, factor, operation, host.Named{Name: name}, nil) }()
		select {
		case page := <-pages:
			return page
		case err := <-ended:
			t.Fatalf("%s opened no page: %v", operation, err)
			return passkey.Page{}
		}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/register", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"client_id":"id"}`)
	})
	remote := httptest.NewServer(mux)
	t.Cleanup(remote.Close)
	s.Do("server.add", host.NewServer{Server: upstream.Server{Name: "web", URL: remote.URL}}, nil)

	s.client.Call("s__show", `{}`).WantOK()
	source := host.ViewSource{Record: harness.Ask[[]store.Record](s.Owner, "record.list", store.Filter{Limit: 1})[0].Seq, Page: s.URL}
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, harness.Ask[host.OpenView](s.Owner, "view.open", source).URL, nil)
	_, relay := exchange(t, s.API.Transport, request)
	return map[string]string{
		"view":     regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(relay),
		"redirect": fmt.Sprint("http://localhost:", pageOf(host.Proof{Factor: confirm.PIN, Secret: harness.PIN}, "server.signin", "web").Port),
		"passkey":  pageOf(byPassphrase, "passkey.add", "Laptop").URL,
	}
}
