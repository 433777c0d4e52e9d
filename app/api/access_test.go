package api_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/tests/harness"
)

// A standing is what a caller has. Each may do all that those before it may.
type standing int

const (
	nothing        standing = iota // a stranger, or a client with its token
	homeToken                      // any program that can read the home
	session                        // the owner's page, with no fresh factor
	withPIN                        // and the PIN
	withPasskey                    // and a passkey
	withPassphrase                 // and the passphrase
)

func TestEveryOperationIsRefusedBelowItsStandingAndWorksAtIt(t *testing.T) {
	folder := t.TempDir() // stands for the home folder, where client.install writes
	for _, variable := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, folder)
	}
	w := newWicket(t).open("demo.start")
	client := get[host.Token](w, byPIN, "client.add", `{"name":"editor"}`).Token
	w.expect(ok, w.session, w.byPassphrase, "passkey.add", `{"name":"Laptop"}`)

	tried := map[string]bool{}
	try := func(least standing, name string, input any) {
		t.Helper()
		tried[name] = true
		before := get[host.Verified](w, noFactor, "record.verify", nil)
		if least > nothing {
			w.expect(signedOut, "", noFactor, name, input)
			w.expect(signedOut, client, w.byPassphrase, name, input)
		}
		if least > homeToken {
			w.expect(signedOut, w.API.HomeToken, byPIN, name, input)
		}
		if least > session {
			w.expect(api.FactorNeeded, w.session, noFactor, name, input)
			w.expect(api.FactorNeeded, w.session, host.Proof{Factor: "totp"}, name, input)
		}
		if least == withPIN {
			w.expect(factorRefused, w.session, host.Proof{Factor: confirm.PIN, Secret: "000000"}, name, input)
		} else if least > withPIN {
			w.expect(api.FactorNeeded, w.session, byPIN, name, input)
		}
		if least > withPasskey {
			w.expect(api.FactorNeeded, w.session, byPasskey, name, input)
		}
		if after := get[host.Verified](w, noFactor, "record.verify", nil); after != before {
			t.Fatalf("%s was refused, and still made a change", name)
		}
		tokens := map[standing]string{homeToken: w.API.HomeToken}
		if least >= session {
			tokens[least] = w.session
		}
		w.expect(ok, tokens[least], map[standing]host.Proof{withPIN: byPIN, withPasskey: byPasskey, withPassphrase: w.byPassphrase}[least], name, input)
	}

	// These are proofs in themselves. The tests of the lifecycle give them wrong ones.
	tried["setup"], tried["demo.start"], tried["recover"] = true, true, true
	try(nothing, "status", nil)
	try(nothing, "unlock", api.Credentials{Passphrase: w.byPassphrase.Secret})

	for _, name := range []string{
		"events", "about", "confirmation.list", "confirmation.ended", "server.list", "tool.list", "pool.list",
		"client.list", "entry.list", "record.list", "record.export", "record.verify", "factor.list", "settings.get",
	} {
		try(session, name, nil)
	}
	try(session, "doctor", nil)
	try(session, "autostart.get", nil)
	try(session, "autostart.set", `{"on":false}`) // the demo refuses to turn it on
	try(session, "record.show", `{"seq":1}`)
	try(session, "record.next", `{"seq":1}`)
	try(session, "record.count", `{"edges":["2020-01-01T00:00:00Z","2021-01-01T00:00:00Z"]}`)
	try(session, "record.checkpoint", nil)
	try(withPIN, "record.save", `{"path":"~/log.csv","format":"csv"}`)
	try(session, "retention.get", nil)
	try(withPIN, "retention.set", `{"days":30}`)
	try(withPIN, "retention.set", `{"days":0}`)
	try(session, "demo.step", `{"step":"look"}`)

	id, reply := w.hold("send")
	try(session, "confirmation.decline", id)
	if got := <-reply; got.Code != "X_DECLINED" {
		t.Errorf("the declined call got %+v", got)
	}
	id, reply = w.hold("send")
	try(withPIN, "confirmation.approve", id)
	if got := <-reply; !got.OK {
		t.Errorf("the confirmed call got %+v", got)
	}
	w.tryViews(try)
	w.tryChats(try)

	try(session, "tool.show", `{"server":"billing","name":"prepare_payment"}`)
	try(session, "tool.call", `{"server":"billing","name":"prepare_payment","arguments":"{\"invoice\":\"INV-1057\"}"}`)

	try(withPIN, "grant.add", `{"client":"editor","server":"mail","tools":["send_message"],"count":1}`)
	try(session, "grant.list", nil)
	try(session, "grant.revoke", host.Identified{ID: get[[]host.Grant](w, noFactor, "grant.list", nil)[0].ID})

	try(withPIN, "entry.set", `{"name":"key","value":"hunter2"}`)
	try(withPIN, "entry.edit", `{"name":"key","fields":[{"name":"code","kind":"totp","value":"JBSWY3DPEHPK3PXP"}]}`)
	try(withPIN, "entry.codes", nil)
	try(withPIN, "run.open", `{"program":"true","secrets":{"KEY":"key"}}`)
	try(withPIN, "backup", `{"path":"~/backup"}`)
	try(withPIN, "repair", nil)
	keyring.MockInit() // so that the developer's own keychain is left alone
	try(withPassphrase, "keychain.on", nil)
	try(session, "keychain.get", nil)
	try(session, "keychain.off", nil)
	try(withPIN, "entry.reveal", `{"name":"key"}`)
	try(withPIN, "entry.exempt", `{"name":"key","exempt":true}`)
	try(session, "entry.exempt", `{"name":"key","exempt":false}`)
	try(session, "entry.delete", `{"name":"key"}`)
	try(withPIN, "entry.restore", `{"name":"key"}`)
	try(session, "entry.delete", `{"name":"key"}`)
	try(withPIN, "entry.purge", `{"name":"key"}`)

	w.tryForms(try)

	try(withPIN, "pool.add", `{"name":"money"}`)
	try(withPIN, "client.add", `{"name":"agent"}`)
	try(withPIN, "client.set", `{"name":"agent","pools":["money"]}`)
	try(session, "client.set", `{"name":"agent","pools":[]}`)
	try(session, "client.remove", `{"name":"agent"}`)

	w.tryAgents(try)

	policy := func(members string) string {
		return fmt.Sprintf(`{"server":"billing","name":"list_invoices","policy":{"visibility":["model"],%s}}`, members)
	}
	try(session, "tool.set", policy(`"mcpletType":"read","pool":"money"`))
	try(withPIN, "tool.set", policy(`"mcpletType":"read"`))
	try(session, "tool.set", policy(`"mcpletType":"read","auth":{"required":"passkey","enforcement":"host-only"}`))
	try(withPIN, "tool.set", policy(`"mcpletType":"read"`))
	try(session, "tool.withdraw", `{"server":"billing","name":"list_invoices"}`)
	try(session, "pool.remove", `{"name":"money"}`)

	try(session, "server.inspect", `{"name":"billing"}`)
	try(withPIN, "server.review", get[host.Review](w, noFactor, "server.inspect", `{"name":"billing"}`).AsSuggested())
	try(withPIN, "server.review_all", host.Acceptances{Reviews: []host.Acceptance{
		get[host.Review](w, noFactor, "server.inspect", `{"name":"billing"}`).AsSuggested(),
	}})
	try(session, "server.defaults", `{"name":"billing"}`)
	try(session, "server.logs", `{"name":"billing"}`)
	try(withPIN, "server.add", `{"name":"other","command":"true"}`)
	for _, setting := range []string{"sampling", "develop", "shared"} {
		try(withPIN, "server.set", `{"name":"other","`+setting+`":true}`)
		try(session, "server.set", `{"name":"other","`+setting+`":false}`)
	}
	try(withPIN, "server.set", host.ServerSettings{Name: "other", Cwd: &folder})
	try(withPIN, "server.set", host.ServerSettings{Name: "other", Allow: folder})
	try(session, "server.set", host.ServerSettings{Name: "other", Deny: folder})
	try(session, "server.restart", `{"name":"other"}`)
	try(session, "server.remove", `{"name":"other"}`)
	try(withPIN, "server.add", `{"name":"web","url":"`+harness.Authorizer(t)+`"}`)
	try(withPIN, "server.signin", `{"name":"web"}`)
	try(session, "server.signout", `{"name":"web"}`)

	snippet := host.Import{Sources: []host.Source{{Text: `"pasted": {"command": "true"}`}}}
	try(session, "import.find", nil)
	try(session, "import.preview", snippet)
	try(withPIN, "import.apply", snippet)
	try(withPIN, "entry.import", `{"text":"KEY=hunter2"}`)
	try(session, "client.preview", `{"app":"cursor"}`)
	try(withPIN, "client.install", `{"app":"cursor"}`)
	try(withPIN, "client.uninstall", `{"app":"cursor"}`)

	try(withPasskey, "settings.set", `{"browser":["true","--new-window"]}`)
	try(withPasskey, "settings.set", `{"proxy":"http://localhost:1"}`)
	try(withPasskey, "pin.set", host.NewPIN{PIN: pin})
	try(withPasskey, "passkey.add", `{"name":"Phone"}`)
	try(withPassphrase, "passphrase.set", host.NewPassphrase{Passphrase: passphrase})
	try(withPasskey, "pin.remove", nil)
	try(withPasskey, "passkey.remove", host.Identified{ID: get[host.Factors](w, noFactor, "factor.list", nil).Passkeys[0].ID})

	unlocked, err := w.Host.Session()
	if err != nil {
		t.Fatal(err)
	}
	try(homeToken, "unlock.key", unlocked.Key())
	try(homeToken, "show", nil)
	try(homeToken, "quit", nil)
	try(homeToken, "lock", nil)

	for name := range api.Operations {
		if !tried[name] {
			t.Errorf("this test does not say who may use %s", name)
		}
	}
}

// hold has the demo's assistant make a call that waits for the owner.
func (w *wicket) hold(step string) (host.Identified, <-chan api.DemoReply) {
	w.t.Helper()
	replies, token := make(chan api.DemoReply, 1), w.session
	go func() {
		var reply api.DemoReply
		if err := w.call(w.t.Context(), token, noFactor, "demo.step", map[string]string{"step": step}, &reply); err != nil {
			reply.Text = err.Error()
		}
		replies <- reply
	}()
	for len(replies) == 0 {
		if held := get[[]host.Confirmation](w, noFactor, "confirmation.list", nil); len(held) > 0 {
			return host.Identified{ID: held[0].ID}, replies
		}
		time.Sleep(10 * time.Millisecond)
	}
	w.t.Fatalf("the call was not held: %+v", <-replies)
	return host.Identified{}, nil
}
