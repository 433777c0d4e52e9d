//go:build unix

package forms

import (
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/tests/harness"
)

// A front has the owner accept a request with these values.
type front func(request, lsfa.Values) asking

func atWindow(s *scene) front {
	return func(r request, values lsfa.Values) asking {
		a, form := s.open(r.with("presentation", `"form"`))
		s.accept(form, values)
		return a
	}
}

const (
	firstPrompt = "[s] skip > "
	stepPrompt  = "[c] cancel > "
)

func typeValues(tm *harness.Terminal, form lsfa.Form, values lsfa.Values) {
	for _, in := range form.Inputs {
		tm.Expect("  " + in.Label)
		if in.Type == "multiline" {
			tm.Answer("  > ", strings.ReplaceAll(values[in.Name], "\n", "\r")+"\r.")
		} else {
			tm.Answer(": ", values[in.Name])
		}
	}
}

func atTerminal(s *scene) front { return s.through(s.Watch()) }

// fillAt takes a request as far as the terminal's question whether to confirm it.
func (s *scene) fillAt(tm *harness.Terminal, r request, values lsfa.Values) (asking, lsfa.Form) {
	a, form := s.open(r.with("presentation", `"terminal"`))
	tm.Expect("\a", "Form from agent: "+form.Title, "│ For the weekly digest")
	tm.Answer(firstPrompt, "f")
	typeValues(tm, form, values)
	if strings.Contains(tm.Expect(stepPrompt), "[t] test the login") {
		tm.Press("t\r")
		tm.Expect("The login works.", stepPrompt)
	}
	return a, form
}

func (s *scene) through(tm *harness.Terminal) front {
	return func(r request, values lsfa.Values) asking {
		a, form := s.fillAt(tm, r, values)
		if form.Method == lsfa.UserAccept {
			tm.Press("y\r")
		} else {
			if tm.Press("p\r"); form.Method == lsfa.PINAndTOTP {
				tm.Answer("authenticator app: ", s.freshCode())
			}
			tm.Answer("Your PIN: ", harness.PIN)
		}
		tm.Expect("Done.")
		return a
	}
}

// headless authorizes from the command line, with each secret in an entry that lasts as long as the request.
func headless(s *scene) front {
	return func(r request, values lsfa.Values) asking {
		command := s.Command("form", "authorize", "agent", strings.Trim(r["operation"], `"`), "--preflight", strings.Split(r["validation"], `"`)[3])
		for name, value := range values {
			if name != "value" && name != "password" {
				command.Args = append(command.Args, "--set", name+"="+value)
				continue
			}
			s.SetSecret("source:first", newSecret())
			s.SetSecret("source:second", value)
			command.Args = append(command.Args, "--secret", name+"=source:second")
			defer s.Do("entry.purge", host.Named{Name: "source"}, nil)
			defer s.Do("entry.delete", host.Named{Name: "source"}, nil)
		}
		if r["operation"] == purge["operation"] {
			command.Input(s.freshCode())
		}
		command.AsOwner().Run().WantOK()
		a := s.ask(r.with("presentation", `"headless"`))
		a.Wait()
		return a
	}
}

func TestEveryBuiltInOperationAtEveryFront(t *testing.T) {
	t.Parallel()
	for name, at := range map[string]func(*scene) front{"window": atWindow, "terminal": atTerminal, "headless": headless} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			p, accept, key := s.provider(), at(s), newSecret()
			run := func(r request, values lsfa.Values, risk lsfa.Risk, entries string) lsfa.Result {
				t.Helper()
				result := accept(r, values).want(lsfa.Accepted, "")
				wantSame(t, "the risk", result.Risk, risk)
				wantSame(t, "the vault", s.entries(), entries)
				return result
			}
			result := run(storeSecret.with("request_id", `"first"`), lsfa.Values{"name": "key", "value": key}, lsfa.Medium, "key")
			wantSame(t, "the result", result, lsfa.Result{Status: lsfa.Accepted, Operation: "store_secret", RequestID: "first", Risk: lsfa.Medium,
				Checks: map[string]bool{"name_is_free": true}, Stored: map[string]string{"value": "present"}})

			ref := lsfa.Values{"resource_ref": "key"}
			wantSame(t, "the presence", run(softDelete, ref, lsfa.Medium, "key(trash)").Stored, map[string]string{"resource_ref": "absent"})
			run(restore, ref, lsfa.Low, "key")
			wantSame(t, "the value", s.reveal("key"), key)
			s.Do("entry.delete", host.Named{Name: "key"}, nil)
			run(purge, ref, lsfa.Irreversible, "")

			wantSame(t, "the presence", run(connectIMAP, p.imap(), lsfa.Medium, "email").Stored, map[string]string{"password": "present"})
			wantSame(t, "the checks", run(connectBoth, p.both(), lsfa.Medium, "email").Checks,
				map[string]bool{"imap_auth_and_smtp_auth": true, "imap_authentication": true, "smtp_authentication": true})
			run(sendEmail, lsfa.Values{"account_ref": "email", "to": "bo@example.com; cy@example.org", "subject": "Menú", "body": "Soup\n\nBcc: bread"}, lsfa.High, "email")
			logins, messages := p.seen()
			wantSame(t, "the logins", logins, []string{"imap", "imap", "smtp", "smtp"})
			wantSame(t, "the messages", len(messages), 1)
			harness.WantIn(t, strings.Join(messages, ""), address+" bo@example.com cy@example.org\n", "Subject: =?utf-8?q?Men=C3=BA?=", "\r\n\r\nSoup\r\n\r\nBcc: bread")
		})
	}
}
