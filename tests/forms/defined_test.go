//go:build unix

package forms

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/tests/harness"
)

// documented returns the manual's first example in a language.
func documented(t *testing.T, language string) string {
	manual, err := os.ReadFile("../../docs/forms.md")
	must(t, err)
	_, example, _ := strings.Cut(string(manual), "```"+language+"\n")
	example, _, _ = strings.Cut(example, "```")
	return example
}

func TestTheManualsDefinitionsAndRequestWork(t *testing.T) {
	s := newScene(t)
	_, form := s.opened(s.askWith(s.File("request.json", documented(t, "json"))))
	s.cancel(form)

	token := newSecret()
	var strayed atomic.Bool
	web := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch given := r.Header.Get("Authorization"); {
		case r.URL.Path != "/v1/me":
			strayed.Store(true)
		case given == "Bearer moved":
			http.Redirect(w, r, "/elsewhere", http.StatusFound)
		case given != "Bearer "+token || r.Header.Get("X-Team") != "core":
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer web.Close()
	s.trust(web)
	file := s.File("forms.yaml", strings.ReplaceAll(documented(t, "yaml"), "https://tracker.example.com", web.URL))
	harness.WantIn(t, s.CLI("form", "install", file).Stderr, "Sends its values to "+web.URL+"/v1/me")
	harness.WantIn(t, s.CLI("form", "operations").Stdout, "connect_tracker (yours)", "tracker_v1")

	r := newRequest("connect_tracker", "token_is_valid", field("team", "text", "public"), field("token", "secret", "secret"))
	a, form := s.open(r.with("presentation", `{"mode":"form","profile":"tracker_v1"}`))
	wantSame(t, "the look", []string{form.Title, form.Theme, form.Sections[0].Title, form.Inputs[0].Value}, []string{"Connect the tracker", "dark", "Your login", "core"})
	for given, detail := range map[string]string{"wrong": "HTTP 401", "moved": "HTTP 302"} {
		step, review := s.review(form, lsfa.Values{"team": "core", "token": given})
		wantSame(t, "the destination", review.SendsTo, []string{web.URL + "/v1/me"})
		harness.WantIn(t, s.check(step).Detail, detail)
	}
	s.accept(form, lsfa.Values{"team": "core", "token": token})
	wantSame(t, "the checks", a.want(lsfa.Accepted, "").Checks, map[string]bool{"token_is_valid": true})
	wantSame(t, "the token", s.reveal("tracker"), token)
	wantSame(t, "a redirect was followed", strayed.Load(), false)

	s.CLI("form", "uninstall", "connect_tracker")
	s.ask(r).want(lsfa.Invalid, "unknown_operation")
}

func TestBadDefinitionsInstallNothing(t *testing.T) {
	s := newScene(t)
	good := documented(t, "yaml")
	wantError(t, s.API.Call(t.Context(), "form.install", host.File{Text: good}, nil), "needs your pin")
	for _, c := range [][3]string{
		{"theme: dark", "profile: account_v1", "/profiles/0/profile"},
		{"name: tracker_v1", "name: account_v1", "not built in"},
		{"name: connect_tracker", "name: purge", "built in"},
		{"https://", "http://", "fixed https"},
		{"/v1/me", "/${token}", "fixed https"},
		{"${team}", "${password}", "not a field"},
		{"store: tracker", "replace: tracker", "must be high"},
		{"store: tracker", "run: sh", "/operations/0/run"},
		{"risk: medium", "risk: none", "needs a risk"},
		{"type: secret,", "type: secret, default: x,", "cannot have a default"},
	} {
		wantError(t, s.Try("form.install", host.File{Text: strings.Replace(good, c[0], c[1], 1)}, nil), c[2])
	}
	policy := harness.Ask[host.FormPolicy](s.Owner, "form.policy", nil)
	wantSame(t, "the operations and profiles", []int{len(policy.Operations), len(policy.Profiles)}, []int{7, 2})
}
