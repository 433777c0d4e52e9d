//go:build unix

package forms

import (
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/tests/authenticator"
	"wicket/tests/harness"
)

func TestAFormEndsInEveryWayAtTheTerminal(t *testing.T) {
	s := newScene(t)
	p, tm := s.provider(), s.Watch()
	a := s.ask(storeSecret)
	tm.Answer(firstPrompt, "s")
	tm.Answer("Skipped.", "")
	tm.Answer(firstPrompt, "d")
	a.want(lsfa.Declined, "")

	a = s.ask(storeSecret.with("expires_in_seconds", "1"))
	a.want(lsfa.Expired, "")

	a, form := s.open(connectIMAP)
	values := p.imap()
	values["password"] = "not the password"
	tm.Expect("Connect an email account")
	tm.Answer(firstPrompt, "f")
	typeValues(tm, form, values)
	tm.Expect("The secret is sent to", "│ 127.0.0.1:"+p.imapPort)
	tm.Answer(stepPrompt, "y")
	tm.Expect("type one of those letters")
	wantSame(t, "connections", p.connections.Load(), 0)
	for _, left := range []string{"2", "1", "0"} {
		tm.Answer(stepPrompt, "t")
		tm.Expect("Tries left: " + left)
	}
	a.want(lsfa.Failed, "preflight_failed")

	a = s.ask(storeSecret)
	tm.Answer(firstPrompt, "f")
	tm.Answer("Name: ", "key")
	tm.Expect("Value: ")
	tm.Press("the first half, ")
	a.Interrupt()
	tm.Answer("no longer waits", "the second half")
	tm.Expect("cancelled elsewhere")

	a = s.ask(storeSecret)
	tm.Answer(firstPrompt, "f")
	tm.Answer("Name: ", "key\x03")
	a.want(lsfa.Cancelled, "")
	tm.Wait().WantOK()
	wantSame(t, "the vault", s.entries(), "")
	harness.WantNotIn(t, tm.Text(), "not the password", "half")
}

func TestTheCallersTextStaysText(t *testing.T) {
	s := newScene(t)
	const hostile = `<script>{title}</script>\u001b[2J\u202e\nRisk: none`
	const tamed = "<script>{title}</script>⟨U+001B⟩[2J⟨U+202E⟩"
	presentation := strings.Replace(layout("manual", `"value"`, `"name"`), "Part 1", hostile, 1)
	a, form := s.open(storeSecret.edit(`"text",`, `"text","default":"<b>\u202e",`).with("purpose", `"`+hostile+`"`, "presentation", presentation))
	wantSame(t, "what the window is given", []string{form.Purpose, form.Sections[1].Title}, []string{tamed + "\nRisk: none", tamed + "\nRisk: none"})

	tm := s.Command("form", "open", form.ID).AsOwner().OnTerminal()
	tm.Expect("│ "+tamed, "│ Risk: none", "Risk: medium")
	tm.Answer(stepPrompt, "f")
	tm.Answer("Value: ", newSecret())
	tm.Expect("│ "+tamed, "│ Risk: none")
	tm.Answer("Name [<b>⟨U+202E⟩]: ", "")
	tm.Expect("! Use up to 64 letters")
	tm.Answer("]: ", "key")
	tm.Answer(stepPrompt, "c")
	tm.Wait().WantOK()
	a.want(lsfa.Cancelled, "")
	harness.WantNotIn(t, tm.Text()+s.CLI("audit", "export").Stdout, "\x1b[2J", "\u202e", "\nRisk: none")
}

func TestTheOwnerStartsAFormWithNoHostRunning(t *testing.T) {
	t.Parallel()
	w := harness.Prepared(t)
	key := "-----BEGIN KEY-----\n" + strings.Repeat("QUJD", 3000) + "\n\tlast\n-----END KEY-----\n"
	tm := w.Command("form", "start", "store_secret").AsOwner().With("LANG=fr_FR.UTF-8").OnTerminal()
	tm.Answer("Nom: ", "")
	tm.Expect("  ! Ce champ est obligatoire")
	tm.Answer("Nom: ", "draft")
	tm.Expect("Valeur: ")
	tm.Press("x\x7f" + strings.ReplaceAll(key, "\n", "\r")) // a paste
	tm.Answer("[c] annuler > ", "modifier")
	tm.Answer("Nom [draft]: ", "deploy")
	tm.Answer("Valeur [••••••••]: ", "")
	tm.Answer("[c] annuler > ", "y")
	tm.Wait().WantOK()
	harness.WantNotIn(t, tm.Text(), "QUJD", "KEY")
	wantSame(t, "the key is whole", w.CLI("secret", "show", "deploy").Stdout == key, true)
	w.Command("form", "start", "store_secret").AsOwner().Run().WantFailure("needs a terminal")
}

func TestAPasskeyOrThePassphraseStandsInForThePIN(t *testing.T) {
	s := newScene(t)
	s.trash("first", "second")
	key := authenticator.New()
	page := func(tm *harness.Terminal) authenticator.Page {
		tm.Expect("Use your passkey at ")
		return authenticator.Page(strings.TrimSpace(tm.Expect("\n")))
	}
	tm := s.Command("passkey", "add", "Laptop").AsOwner().OnTerminal()
	enrolment := page(tm)
	tm.Expect("Type this code there: ")
	must(t, key.Enrol(enrolment, strings.TrimSpace(tm.Expect("\n"))))
	tm.Wait().WantOK()

	for _, factor := range []string{"k", "w"} {
		a, form := s.open(purge.with("presentation", `{"mode":"manual","locale":"es-MX"}`))
		tm = s.Command("form", "open", form.ID).AsOwner().With("LANG=fr_FR").OnTerminal()
		tm.Expect("Destruir una entrada", "Riesgo: irreversible")
		tm.Answer("[c] cancelar > ", "f")
		tm.Expect("1) ")
		tm.Answer("Entrada de la bóveda: ", "1")
		tm.Expect("! Esto es permanente.")
		tm.Answer("[c] cancelar > ", factor)
		if tm.Answer("de autenticación: ", s.freshCode()); factor == "k" {
			must(t, key.Confirm(page(tm)))
		} else {
			tm.Answer("Tu frase de contraseña: ", harness.Passphrase)
		}
		a.want(lsfa.Accepted, "")
		tm.Wait().WantOK()
	}
	records := s.Records()
	wantSame(t, "the factors", []string{records[0].Factor, records[1].Factor}, []string{"passkey+totp", "passphrase+totp"})
	wantSame(t, "the entries", len(harness.Ask[[]host.Entry](s.Owner, "entry.list", nil)), 0)
}

func TestAHeldCallIsTranslatedAndItsArgumentsAreNot(t *testing.T) {
	s := newScene(t)
	s.Route("post", harness.Tools(harness.Tool{Name: "send", Meta: harness.Action}))
	tm := s.Command("watch").AsOwner().With("LC_ALL=pt_BR.UTF-8").OnTerminal()
	call := s.Dial(s.token).Go("post__send", `{"Subject":"Oi"}`)
	tm.Expect("agent pede para usar post", "Subject", "│ Oi")
	tm.Answer("[s] pular > ", "p")
	tm.Answer("Seu PIN: ", "000000")
	tm.Expect("PIN incorreto", "4 de 5")
	tm.Answer("[s] pular > ", "recusar")
	call.Wait().WantCode("X_DECLINED")
}

func TestAHeldCallRingsDuringAFormAndTakesNothingFromIt(t *testing.T) {
	s := newScene(t)
	s.Route("post", harness.Tools(harness.Tool{Name: "send", Meta: harness.Action}))
	tm, client := s.Watch(), s.Dial(s.token)
	interrupt := func(arguments, prompt string) {
		client.Go("post__send", arguments)
		tm.Expect("\a", "A call from agent waits: post send.", "wicket approve ", prompt)
	}
	a := s.ask(storeSecret)
	tm.Answer(firstPrompt, "f")
	tm.Expect("Name: ")
	tm.Press("k")
	interrupt(`{"n":1}`, "Name: ")
	tm.Press("ey\r")
	tm.Expect("Value: ")
	tm.Press("the first half, ")
	interrupt(`{"n":2}`, "Value: ")
	tm.Press("the second half\r")
	tm.Answer(stepPrompt, "y")
	a.want(lsfa.Accepted, "")
	tm.Expect("agent asks to use post", "1 more behind it")
	wantSame(t, "the value", s.reveal("key"), "the first half, the second half")
	wantSame(t, "mentions", strings.Count(tm.Text(), "A call from"), 2)
	harness.WantNotIn(t, tm.Text(), "half")
}
