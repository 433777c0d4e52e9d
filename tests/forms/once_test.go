//go:build unix

package forms

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/store"
	"wicket/tests/harness"
)

var (
	letter     = lsfa.Values{"account_ref": "email", "to": "bo@example.com", "subject": "Hello", "body": "Once."}
	unattended = sendEmail.with("presentation", `"headless"`)
)

func (s *scene) authorizeLetter() {
	s.Do("form.authorize", lsfa.Authorization{Caller: "agent", Operation: "send_email", Values: letter, Expires: time.Now().Add(time.Hour)}, nil)
}

func (p *provider) sent() int {
	_, messages := p.seen()
	return len(messages)
}

// confirmAtOnce returns how many of the confirmations were taken.
func (s *scene) confirmAtOnce(step host.FormStep, confirmations int) int {
	var group sync.WaitGroup
	var taken atomic.Int64
	for range confirmations {
		group.Go(func() {
			if s.Try("form.confirm", step, nil) == nil {
				taken.Add(1)
			}
		})
	}
	group.Wait()
	return int(taken.Load())
}

func TestTwentyConfirmationsExecuteOnce(t *testing.T) {
	s := newScene(t)
	p := s.connected()
	a, form := s.open(sendEmail)
	step, _ := s.review(form, letter)
	wantSame(t, "confirmations taken", s.confirmAtOnce(step, 20), 1)
	a.want(lsfa.Accepted, "")
	wantSame(t, "messages sent", p.sent(), 1)

	// One of the twenty is the terminal's.
	tm := s.Watch()
	a, form = s.fillAt(tm, sendEmail, letter)
	step, _ = s.review(form, letter)
	tm.Press("p\r")
	tm.Answer("Your PIN: ", harness.PIN)
	if s.confirmAtOnce(step, 19) == 0 {
		tm.Expect("Done.")
	}
	a.want(lsfa.Accepted, "")
	wantSame(t, "messages sent", p.sent(), 2)
	s.WantOutcomes(store.OK, store.OK, store.OK)
}

func TestTwentyHeadlessRequestsSpendOneAuthorization(t *testing.T) {
	s := newScene(t)
	p := s.connected()
	s.authorizeLetter()
	client := s.Dial(s.token, "wicket")
	var calls []*harness.Call
	for range 20 {
		calls = append(calls, client.Go("ask", `{"request":`+unattended.String()+`}`))
	}
	results := ""
	for _, call := range calls {
		results += call.Wait().Text()
	}
	refused := strings.Count(results, "headless_not_authorized") + strings.Count(results, "too_many_requests")
	wantSame(t, "requests accepted and refused, and messages sent", []int{strings.Count(results, `"accepted"`), refused, p.sent()}, []int{1, 19, 1})
}

func TestAKillDuringExecutionLeavesTheOutcomeUnknown(t *testing.T) {
	t.Parallel()
	r := sendEmail.with("request_id", `"letter"`)
	for name, execute := range map[string]func(*scene) asking{
		"window": func(s *scene) asking {
			a, form := s.open(r)
			step, _ := s.review(form, letter)
			go s.Try("form.confirm", step, nil) //nolint:errcheck // the host dies first
			return a
		},
		"terminal": func(s *scene) asking {
			tm := s.Watch()
			a, _ := s.fillAt(tm, r, letter)
			tm.Press("p\r")
			tm.Answer("Your PIN: ", harness.PIN)
			return a
		},
		"headless": func(s *scene) asking {
			s.authorizeLetter()
			return s.ask(r.with("presentation", `"headless"`)).sent()
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			p := s.connected()
			p.stalls.Store(true)
			a := execute(s)
			harness.Await(t, "the message", func() bool { return p.sent() > 0 })
			connections := p.connections.Load()
			s.Host.Kill()
			wantSame(t, "the id", a.want(lsfa.Failed, "execution_outcome_unknown").RequestID, "letter")
			harness.WantIn(t, a.Stderr(), "wicket ask --result letter")

			s.Serve()
			s.askWith("--result", "letter").want(lsfa.Failed, "execution_outcome_unknown") // from a host that is locked
			s.Unlock()
			s.askWith("--result", "letter").want(lsfa.Failed, "execution_outcome_unknown")
			s.ask(r).want(lsfa.Invalid, "request_id_reused")
			s.ask(unattended).want(lsfa.Failed, "headless_not_authorized")
			wantSame(t, "the forms", len(s.forms()), 0)
			wantSame(t, "connections to the provider", p.connections.Load(), connections)
			s.WantOutcomes(store.OK, store.Unknown, store.Refused, store.Refused)
		})
	}
}

func TestARestoredBackupDoesNotExecuteARequestAgain(t *testing.T) {
	s := newScene(t)
	p := s.connected()
	s.authorizeLetter()
	file := harness.Ask[string](s.Owner, "backup", host.Backup{Path: s.File("backup", ""), Replace: true})
	r := unattended.with("request_id", `"letter"`)
	s.ask(r).want(lsfa.Accepted, "")

	next := &scene{harness.New(t), t, s.token}
	next.CLI("restore", file)
	next.Serve()
	next.Unlock()
	next.ask(r).want(lsfa.Failed, "headless_not_authorized")
	wantSame(t, "messages sent", p.sent(), 1)
}
