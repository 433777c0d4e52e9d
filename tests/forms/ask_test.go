//go:build unix

package forms

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"wicket/host/lsfa"
	"wicket/tests/harness"
)

func TestAskAlwaysPrintsAResult(t *testing.T) {
	s := newScene(t)
	s.askWith("missing.json").want(lsfa.Invalid, "unreadable_request")
	s.askWith(s.File("latin.json", "{\"purpose\": \"caf\xe9\"}")).want(lsfa.Invalid, "unreadable_request")
	s.askWith("--result", "never-sent").want(lsfa.Invalid, "unknown_request_id")
	for _, token := range []string{"", "nobody's"} {
		wantSame(t, "the operation", (&scene{s.Wicket, t, token}).ask(restore).want(lsfa.Failed, "unknown_token").Operation, "restore")
	}
	(&scene{harness.New(t), t, s.token}).ask(restore).want(lsfa.Failed, "host_unavailable")
	wantSame(t, "the exit code", s.askWith("--list", "file").Wait().Code, 2)
}

func TestARequestFileWorksHoweverItWasSaved(t *testing.T) {
	s := newScene(t)
	text := strings.ReplaceAll(restore.with("purpose", `"Für später"`).String(), "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + text, little, big} {
		_, form := s.opened(s.askWith(s.File("request.json", saved)))
		wantSame(t, "the purpose", form.Purpose, "Für später")
	}
}

func TestEveryListedRequestIsReadyToSend(t *testing.T) {
	s := newScene(t)
	var listing struct {
		Operations []jsontext.Value `json:"operations"`
	}
	s.askWith("--list").Wait().WantOK().Decode(&listing)
	for _, r := range listing.Operations {
		s.opened(s.askWith(s.File("request.json", string(r))))
	}
	wantSame(t, "the forms", len(s.forms()), 7)
}

func TestAnInterruptCancelsAndAKillLeavesTheResultToCollect(t *testing.T) {
	s := newScene(t)
	a, _ := s.open(storeSecret)
	a.Interrupt()
	a.want(lsfa.Cancelled, "")
	wantSame(t, "the forms", len(s.forms()), 0)

	a, form := s.open(storeSecret.with("request_id", `"mine"`))
	a.Kill()
	(&scene{s.Wicket, t, s.AddClient("other")}).askWith("--result", "mine").want(lsfa.Invalid, "unknown_request_id")
	a = s.askWith("--result", "mine")
	s.accept(form, lsfa.Values{"name": "key", "value": newSecret()})
	wantSame(t, "the result, asked for again", a.want(lsfa.Accepted, ""), s.askWith("--result", "mine").want(lsfa.Accepted, ""))
}

func TestAskStartsAHostAndWaitsForItsUnlock(t *testing.T) {
	s := newScene(t)
	s.Stop()
	waiting := func() asking {
		a := s.ask(storeSecret)
		harness.Await(t, "word of the lock", func() bool { return strings.Contains(a.Stderr(), "Wicket is locked") })
		return a
	}
	patient, impatient := waiting(), waiting()
	impatient.Interrupt()
	impatient.want(lsfa.Cancelled, "host_locked")
	s.ask(storeSecret.with("expires_in_seconds", "1")).want(lsfa.Expired, "host_locked")
	s.Unlock()
	s.opened(patient)
	wantSame(t, "the forms", len(s.forms()), 1)
	s.Stop()
	patient.want(lsfa.Cancelled, "host_locked")
}

func TestOneCallersFormsHoldUpNobodyElse(t *testing.T) {
	s := newScene(t)
	s.Route("notes", harness.Tools(harness.Tool{Name: "look", Meta: harness.Read}))
	client := s.Dial(s.token, "wicket")
	for range 16 {
		client.Go("ask", `{"request":`+restore.String()+`}`)
	}
	harness.Await(t, "the forms", func() bool { return len(s.forms()) == 16 })
	s.ask(restore).want(lsfa.Failed, "too_many_requests")
	s.Dial(s.token).Call("notes__look", `{}`).WantOK()
	atWindow(&scene{s.Wicket, t, s.AddClient("other")})(storeSecret, lsfa.Values{"name": "key", "value": newSecret()}).want(lsfa.Accepted, "")
}
