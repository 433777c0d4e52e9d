package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/store"
)

func TestOnlyTheSetupCodeCreatesTheVaultAndOnlyOnce(t *testing.T) {
	w := newWicket(t)
	for _, code := range []string{"", "guess", w.API.HomeToken} {
		w.expect(invalid, "", noFactor, "setup", api.Credentials{Code: code, Passphrase: passphrase})
		w.expect(invalid, "", noFactor, "demo.start", api.Credentials{Code: code, PIN: pin})
	}
	w.expect(invalid, "", noFactor, "setup", api.Credentials{Code: w.API.SetupCode, Passphrase: "short"})
	if w.Host.Status().Initialized || !strings.HasSuffix(w.Page(), w.API.SetupCode) {
		t.Fatalf("a refused setup made a vault, or %s lacks the code", w.Page())
	}

	w.open("setup")
	w.expect(invalid, "", noFactor, "setup", api.Credentials{Code: w.API.SetupCode, Passphrase: "another long passphrase"})
	w.expect(invalid, "", noFactor, "demo.start", api.Credentials{Code: w.API.SetupCode, PIN: pin})
	w.expect(signedOut, w.API.SetupCode, noFactor, "entry.list", nil)
	w.expect(ok, "", noFactor, "unlock", api.Credentials{Passphrase: passphrase})
}

func TestASessionDiesAtTheLockAndStaysDead(t *testing.T) {
	w := newWicket(t).open("setup")
	listening, ended := make(chan host.Topic, 16), make(chan error)
	watcher := api.Client{URL: w.Host.URL(), Token: w.session, Transport: &http.Transport{}, OnEvent: func(topic host.Topic) { listening <- topic }}
	go func() { ended <- watcher.Call(t.Context(), "events", nil, nil) }()
	<-listening

	w.expect(ok, w.session, noFactor, "lock", nil)
	if err := <-ended; err != nil {
		t.Errorf("the events did not end in good order: %v", err)
	}
	w.expect(signedOut, w.session, noFactor, "entry.list", nil)
	w.expect(factorRefused, w.session, noFactor, "unlock", api.Credentials{Passphrase: "not the passphrase"})
	w.expect(invalid, w.API.HomeToken, noFactor, "unlock.key", store.Key{1})
	if !w.Host.Status().Locked {
		t.Fatal("a wrong secret unlocked the host")
	}

	fresh := get[api.Opened](w, noFactor, "unlock", api.Credentials{Passphrase: passphrase})
	w.expect(signedOut, w.session, noFactor, "entry.list", nil)
	w.expect(ok, fresh.Token, noFactor, "entry.list", nil)
}

func TestThePINNeverSignsInAndFiveMissesDisableItUntilThePassphrase(t *testing.T) {
	w := newWicket(t).open("setup")
	w.expect(ok, w.session, w.byPassphrase, "pin.set", host.NewPIN{PIN: pin})
	w.expect(factorRefused, "", byPIN, "unlock", api.Credentials{PIN: pin, Passphrase: pin})

	const operation, input = "pool.add", `{"name":"files"}`
	wrong := host.Proof{Factor: confirm.PIN, Secret: "000000"}
	for range 5 {
		w.expect(signedOut, "", wrong, operation, input)
	}
	w.expect(ok, w.session, byPIN, operation, input) // a stranger's guesses were not even counted
	for range 5 {
		w.expect(factorRefused, w.session, wrong, operation, input)
	}
	w.expect(factorRefused, w.session, host.Proof{Factor: confirm.Passphrase, Secret: pin}, operation, input)
	w.expect(factorRefused, w.session, byPIN, operation, input)
	if state := get[host.Factors](w, noFactor, "factor.list", nil).PIN; state != confirm.PINDisabled {
		t.Errorf("the PIN is shown as %s", state)
	}
	w.expect(ok, w.session, w.byPassphrase, operation, input)
	w.expect(ok, w.session, byPIN, operation, input)
}

func TestAFloodOfGuessesIsTurnedAwayRatherThanQueued(t *testing.T) {
	w := newWicket(t).open("setup")
	var turnedAway atomic.Int32
	var guesses sync.WaitGroup
	for range 40 {
		guesses.Go(func() {
			err := w.call(t.Context(), "", noFactor, "unlock", api.Credentials{Passphrase: "a guess"}, nil)
			if strings.Contains(fmt.Sprint(err), "too many") {
				turnedAway.Add(1)
			}
		})
	}
	if guesses.Wait(); turnedAway.Load() == 0 {
		t.Error("every guess waited for its turn")
	}
	w.expect(ok, "", noFactor, "unlock", api.Credentials{Passphrase: passphrase})
}

func TestTheRecoveryKeySetsANewPassphraseOnce(t *testing.T) {
	const next = "a passphrase to remember"
	w := newWicket(t).open("setup")
	w.expect(ok, w.session, w.byPassphrase, "entry.set", `{"name":"key","value":"hunter2"}`)
	w.expect(ok, w.session, noFactor, "lock", nil)
	w.expect(factorRefused, "", noFactor, "recover", api.Credentials{RecoveryKey: store.NewRecoveryKey(), Passphrase: next})
	w.expect(invalid, "", noFactor, "recover", api.Credentials{RecoveryKey: w.recoveryKey, Passphrase: "short"})
	if !w.Host.Status().Locked {
		t.Fatal("a refused recovery unlocked the host")
	}

	opened := get[api.Opened](w, noFactor, "recover", api.Credentials{RecoveryKey: strings.ToLower(w.recoveryKey), Passphrase: next})
	w.session = opened.Token
	if value := get[string](w, host.Proof{Factor: confirm.Passphrase, Secret: next}, "entry.reveal", `{"name":"key"}`); value != "hunter2" {
		t.Errorf("the entry now holds %q", value)
	}
	w.expect(factorRefused, "", noFactor, "unlock", api.Credentials{Passphrase: passphrase})
	w.expect(factorRefused, "", noFactor, "recover", api.Credentials{RecoveryKey: w.recoveryKey, Passphrase: next})
	w.expect(ok, "", noFactor, "recover", api.Credentials{RecoveryKey: opened.RecoveryKey, Passphrase: next})
}

func TestReplacingThePassphraseSignsOutWhoeverHadTheOldOne(t *testing.T) {
	w := newWicket(t).open("setup")
	other := get[api.Opened](w, noFactor, "unlock", api.Credentials{Passphrase: passphrase})
	w.expect(ok, w.session, w.byPassphrase, "passphrase.set", `{"passphrase":"a passphrase to remember"}`)
	w.expect(signedOut, other.Token, noFactor, "entry.list", nil)
	w.expect(ok, w.session, noFactor, "entry.list", nil)

	w.expect(ok, "", noFactor, "recover", api.Credentials{RecoveryKey: w.recoveryKey, Passphrase: passphrase})
	w.expect(signedOut, w.session, noFactor, "entry.list", nil)
}
