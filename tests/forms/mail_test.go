//go:build unix

package forms

import (
	"fmt"
	"testing"

	"wicket/host/lsfa"
	"wicket/tests/harness"
)

func TestAPasswordGoesNowhereBeforeTheOwnerHasSeenWhere(t *testing.T) {
	s := newScene(t)
	p := s.provider()
	suggested := connectIMAP.edit(`"hostname",`, `"hostname","default":"127.0.0.1",`).edit(`"integer",`, `"integer","default":`+p.imapPort+`,`)
	a, form := s.open(suggested.with("presentation", layout("form", `"email","password"`, `"imap_host","imap_port"`)))
	step, review := s.review(form, lsfa.Values{"email": address, "password": p.password, "imap_host": form.Inputs[2].Value, "imap_port": form.Inputs[3].Value})
	wantSame(t, "the destinations", review.SendsTo, []string{"127.0.0.1:" + p.imapPort})
	harness.WantIn(t, fmt.Sprint(review.Summary.Rows), "The secret is sent to 127.0.0.1:"+p.imapPort, "Password ••••••••")
	wantError(t, s.Try("form.confirm", step, nil), "preflight has not passed")
	wantSame(t, "connections", p.connections.Load(), 0)

	wantSame(t, "the preflight passed", s.check(step).Passed, true)
	wantSame(t, "the vault after the preflight", s.entries(), "")
	s.Do("form.confirm", step, nil)
	a.want(lsfa.Accepted, "")
	wantSame(t, "the password", s.reveal("email"), p.password)
}

func TestAWrongPasswordStoresNothing(t *testing.T) {
	s := newScene(t)
	p, other := s.provider(), newProvider(t)
	values := p.both()
	values["smtp_port"] = other.smtpPort // which repeats the password that it refuses
	a, form := s.open(connectBoth)
	step, _ := s.review(form, values)
	check := s.check(step)
	wantSame(t, "where it failed", check.At, "127.0.0.1:"+other.smtpPort)
	harness.WantIn(t, check.Detail, "we do not know [wicket:")
	harness.WantNotIn(t, check.Detail, p.password)
	wantError(t, s.Try("form.confirm", step, nil), "preflight has not passed")

	values["password"] = "not the password"
	step, _ = s.review(form, values)
	wantSame(t, "the tries left", []int{s.check(step).Tries, s.check(step).Tries}, []int{1, 0})
	wantSame(t, "the checks", a.want(lsfa.Failed, "preflight_failed").Checks, map[string]bool{"imap_auth_and_smtp_auth": false, "imap_authentication": false})
	harness.WantNotIn(t, a.Stderr(), "we do not know", "127.0.0.1")
	wantSame(t, "the vault", s.entries(), "")
}

func (s *scene) wantNoLogin(p *provider, r request, values lsfa.Values, why string) {
	s.t.Helper()
	_, form := s.open(r)
	step, _ := s.review(form, values)
	harness.WantIn(s.t, s.check(step).Detail, why)
	if logins, _ := p.seen(); len(logins) > 0 || p.connections.Load() == 0 {
		s.t.Errorf("the provider saw %d connections, and the logins %q", p.connections.Load(), logins)
	}
}

func TestAnUnverifiedServerGetsNoPassword(t *testing.T) {
	s := newScene(t)
	p := newProvider(t)
	s.wantNoLogin(p, connectIMAP, p.imap(), "certificate")
	s.trust(p.web)
	for r, host := range map[*request]string{&connectIMAP: "imap_host", &connectBoth: "smtp_host"} {
		good, misnamed := newProvider(t), newProvider(t)
		values := good.both()
		values[host] = "localhost" // which the certificate does not name
		if values["smtp_port"] = misnamed.smtpPort; host == "imap_host" {
			values["imap_port"] = misnamed.imapPort
		}
		s.wantNoLogin(misnamed, *r, values, "not localhost")
	}
}

func TestSTARTTLSIsUsedAndNeverSkipped(t *testing.T) {
	s := newScene(t)
	t.Run("offered", func(t *testing.T) {
		s, p := &scene{s.Within(t), t, s.token}, providerAt(t, "1143", "2525", false)
		s.wantNoLogin(p, connectIMAP, p.imap(), "certificate") // it is not trusted yet
		s.trust(p.web)
		atWindow(s)(connectBoth, p.both()).want(lsfa.Accepted, "")
		logins, _ := p.seen()
		wantSame(t, "the logins", logins, []string{"imap", "smtp"})
	})
	t.Run("stripped", func(t *testing.T) {
		s, p := &scene{s.Within(t), t, s.token}, providerAt(t, "1143", "2525", true)
		s.wantNoLogin(p, connectIMAP, p.imap(), "STARTTLS")
		values := s.provider().both()
		values["smtp_port"] = p.smtpPort
		s.wantNoLogin(p, connectBoth, values, "STARTTLS")
	})
}
