//go:build unix

package forms

import (
	"crypto/rand"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/pquerna/otp/totp"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/lsfa"
	"wicket/tests/harness"
)

// A scene is an unlocked host with one client, whose name is agent.
type scene struct {
	*harness.Wicket
	t     *testing.T
	token string
}

func newScene(t *testing.T) *scene {
	t.Helper()
	t.Parallel()
	w := harness.Start(t)
	return &scene{w, t, w.AddClient("agent")}
}

func wantSame[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v, want an error with %q", err, phrase)
	}
}

func newSecret() string { return "pw-" + rand.Text() }

// An asking is a run of `wicket ask`.
type asking struct {
	*harness.Process
	t *testing.T
}

func (s *scene) ask(r request) asking {
	return asking{s.Command("ask", "-").AsClient(s.token).Input(r.String()).Start(), s.t}
}

func (s *scene) askWith(args ...string) asking {
	return asking{s.Command(append([]string{"ask"}, args...)...).AsClient(s.token).Start(), s.t}
}

// sent waits until the host has taken the request.
func (a asking) sent() asking {
	a.t.Helper()
	harness.Await(a.t, "the request to be sent", func() bool { return strings.Contains(a.Stderr(), "Sent request") || a.Exited() })
	return a
}

// want requires a result with no key beyond LSFA's, and the exit code that goes with it.
func (a asking) want(status lsfa.Status, code string) (result lsfa.Result) {
	a.t.Helper()
	ended := a.Wait()
	err := json.Unmarshal([]byte(ended.Stdout), &result, json.RejectUnknownMembers(true))
	if err != nil || result.Status != status || result.Code != code || result.Operation == "" || (ended.Code == 0) != (status == lsfa.Accepted) {
		a.t.Fatalf("want %s %s, got exit code %d: %s%s", status, code, ended.Code, ended.Stdout, ended.Stderr)
	}
	return result
}

func (s *scene) forms() []lsfa.Form { return harness.Ask[[]lsfa.Form](s.Owner, "form.list", nil) }

// open sends a request, and returns it with its form.
func (s *scene) open(r request) (asking, lsfa.Form) {
	s.t.Helper()
	return s.opened(s.ask(r))
}

func (s *scene) opened(a asking) (asking, lsfa.Form) {
	s.t.Helper()
	a.sent()
	forms := s.forms()
	if len(forms) == 0 || a.Exited() {
		s.t.Fatalf("no form opened: %s", a.Stderr())
	}
	return a, forms[len(forms)-1]
}

// review gives a form values that must be valid, and returns the input of its next steps.
func (s *scene) review(form lsfa.Form, values lsfa.Values) (host.FormStep, lsfa.Review) {
	s.t.Helper()
	review := harness.Ask[lsfa.Review](s.Owner, "form.review", host.FormStep{ID: form.ID, Values: values})
	if review.Ticket == "" {
		s.t.Fatalf("the values have problems: %v", review.Problems)
	}
	return host.FormStep{ID: form.ID, Ticket: review.Ticket}, review
}

func (s *scene) check(step host.FormStep) lsfa.Check {
	s.t.Helper()
	return harness.Ask[lsfa.Check](s.Owner, "form.check", step)
}

// accept takes a form through the cycle, as the window does.
func (s *scene) accept(form lsfa.Form, values lsfa.Values) {
	s.t.Helper()
	step, review := s.review(form, values)
	if len(review.SendsTo) > 0 {
		wantSame(s.t, "why the preflight failed", s.check(step).Detail, "")
	}
	if form.Method == lsfa.PINAndTOTP {
		step.TOTP = s.freshCode()
	}
	s.Do("form.confirm", step, nil)
}

func (s *scene) cancel(form lsfa.Form) { s.Do("form.cancel", host.Identified{ID: form.ID}, nil) }

// entries returns the vault's names, with a mark on those in the trash.
func (s *scene) entries() string {
	var names []string
	for _, entry := range harness.Ask[[]host.Entry](s.Owner, "entry.list", nil) {
		if entry.Trashed {
			entry.Name += "(trash)"
		}
		names = append(names, entry.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func (s *scene) reveal(name string) string {
	s.t.Helper()
	return harness.Ask[string](s.Owner, "entry.reveal", host.Named{Name: name})
}

func (s *scene) trash(names ...string) {
	for _, name := range names {
		s.SetSecret(name, newSecret())
		s.Do("entry.delete", host.Named{Name: name}, nil)
	}
}

var byPassphrase = host.Proof{Factor: confirm.Passphrase, Secret: harness.Passphrase}

// code returns a seed's code for a period, counted from now.
func code(seed string, period int) string {
	code, _ := totp.GenerateCode(seed, time.Now().Add(time.Duration(period)*30*time.Second))
	return code
}

// freshCode enrols a new seed, and returns a code that has not been used.
func (s *scene) freshCode() string {
	s.t.Helper()
	seed := harness.Ask[confirm.TOTPOffer](s.Owner, "totp.offer", nil).Secret
	must(s.t, s.API.CallWith(s.t.Context(), byPassphrase, "totp.set", host.NewTOTP{Secret: seed, Code: code(seed, 0)}, nil))
	return code(seed, 1)
}
