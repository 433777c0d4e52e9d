//go:build unix

package forms

import (
	"testing"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/tests/harness"
)

func TestAnAuthorizationServesOneRequestOfOneClient(t *testing.T) {
	s := newScene(t)
	s.trash("key")
	const unauthorized = "headless_not_authorized"
	r := restore.with("presentation", `"headless"`)
	authorize := func(flags ...string) (made host.Identified) {
		result := s.CLI(append([]string{"form", "authorize", "agent", "restore", "--set", "resource_ref=key", "--json"}, flags...)...)
		harness.WantIn(t, result.Stderr, "Take an entry out of the trash", "│ key", "│ agent", "with nobody there")
		result.Decode(&made)
		return made
	}
	id := authorize().ID
	harness.WantIn(t, s.CLI("form", "authorizations").Stdout, id, "agent", "restore")
	(&scene{s.Wicket, t, s.AddClient("other")}).ask(r).want(lsfa.Failed, unauthorized)
	s.ask(r.with("risk", `"irreversible"`, "confirmation", confirmation("pin_and_totp"))).want(lsfa.Failed, unauthorized)
	_, form := s.open(restore) // presentation auto waits for the owner
	s.cancel(form)
	s.CLI("form", "revoke", id)
	s.ask(r).want(lsfa.Failed, unauthorized)

	authorize("--auto")
	s.ask(restore).want(lsfa.Accepted, "")
	s.Do("entry.delete", host.Named{Name: "key"}, nil)
	s.ask(r).want(lsfa.Failed, unauthorized)

	authorize()
	s.Do("client.remove", host.Named{Name: "agent"}, nil)
	s.token = s.AddClient("agent")
	s.ask(r).want(lsfa.Failed, unauthorized)
	wantSame(t, "the vault", s.entries(), "key(trash)")
}

func TestHeadlessTakesNothingFromTheRequest(t *testing.T) {
	s := newScene(t)
	p, lure := s.provider(), newProvider(t)
	lured := connectIMAP.edit(`"integer",`, `"integer","default":`+lure.imapPort+`,`)
	wrong := p.imap()
	wrong["password"] = "not the password"
	headless(s)(lured, wrong).want(lsfa.Failed, "preflight_failed")
	wantSame(t, "the vault", s.entries(), "")
	wantSame(t, "connections", []int64{p.connections.Load(), lure.connections.Load()}, []int64{1, 0})

	s.Command("form", "authorize", "agent", "store_secret", "--set", "name=key", "--set", "value=in-argv").AsOwner().Run().WantFailure("takes the name of an entry")
	s.Command("form", "authorize", "agent", "purge", "--for", "1000h").AsOwner().Run().WantFailure("30 days")
}
