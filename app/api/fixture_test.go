package api_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/app/api"
	"wicket/app/demo"
	"wicket/app/serve"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/home"
	"wicket/host/loopback"
	"wicket/host/passkey"
	"wicket/tests/authenticator"
	"wicket/tests/harness"
)

// The demo starts its own program as `demo server NAME FOLDER`, which here is the test binary.
func TestMain(m *testing.M) {
	if len(os.Args) == 5 && os.Args[1] == "demo" {
		if err := demo.RunServer(context.Background(), os.Args[3], os.Args[4]); err != nil {
			log.Fatal(err)
		}
		return
	}
	m.Run()
}

const (
	pin        = "271828"
	passphrase = "correct horse battery"
)

// The codes of failures.
const (
	ok            = ""
	invalid       = "invalid"
	signedOut     = "signed_out"
	factorRefused = "factor_refused"
)

var (
	noFactor  = host.Proof{}
	byPIN     = host.Proof{Factor: confirm.PIN, Secret: pin}
	byPasskey = host.Proof{Factor: confirm.Passkey}
)

// A wicket is a host on its port, and an owner at its page.
type wicket struct {
	*serve.Server
	t            *testing.T
	key          *authenticator.Authenticator
	session      string
	recoveryKey  string
	byPassphrase host.Proof
}

func newWicket(t *testing.T) *wicket {
	server, err := serve.Open(home.Home(t.TempDir()), "test", io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	port, err := loopback.Listen(0)
	if err == nil {
		server.API.Demo = &demo.Demo{Host: server.Host, Out: io.Discard}
		err = server.Serve(port, func() {})
	}
	if err != nil {
		t.Fatal(err)
	}
	return &wicket{Server: server, t: t, key: authenticator.New()}
}

// open signs in by one of the operations that make a vault, and keeps passkey pages out of the developer's browser.
func (w *wicket) open(operation string) *wicket {
	w.t.Helper()
	opened := get[api.Opened](w, noFactor, operation, api.Credentials{Code: w.API.SetupCode, Passphrase: passphrase, PIN: pin})
	w.session, w.recoveryKey = opened.Token, opened.RecoveryKey
	w.byPassphrase = host.Proof{Factor: confirm.Passphrase, Secret: passphrase}
	if opened.Passphrase != "" {
		w.byPassphrase.Secret = opened.Passphrase
	}
	w.expect(ok, w.session, w.byPassphrase, "settings.set", host.Settings{Browser: []string{"true"}})
	return w
}

// call runs an operation, and uses the passkey on any page that it opens. An input that is a string is JSON.
func (w *wicket) call(ctx context.Context, token string, factor host.Proof, name string, input, result any) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if text, isJSON := input.(string); isJSON {
		input = jsontext.Value(text)
	}
	client := api.Client{URL: w.Host.URL(), Token: token, Transport: &http.Transport{DisableKeepAlives: true}}
	client.OnPage = func(page passkey.Page) {
		use := w.key.Confirm
		if page.Code != "" {
			use = func(at authenticator.Page) error { return w.key.Enrol(at, page.Code) }
		}
		if page.Port != 0 {
			use = func(authenticator.Page) error { return harness.Visit(page.URL) }
		}
		if err := use(authenticator.Page(page.URL)); err != nil {
			w.t.Errorf("%s: %v", name, err)
			cancel()
		}
	}
	heard := false
	client.OnEvent = func(host.Topic) { heard = true; cancel() }
	if err := client.CallWith(ctx, factor, name, input, result); !heard {
		return err
	}
	return nil
}

// expect runs an operation, and checks the code of its failure.
func (w *wicket) expect(want, token string, factor host.Proof, name string, input any) {
	w.t.Helper()
	err := w.call(w.t.Context(), token, factor, name, input, nil)
	if failure, failed := errors.AsType[*api.Failure](err); failed && failure.Code == want || err == nil && want == ok {
		return
	}
	w.t.Fatalf("%s with the token %q and the factor %q: got %#v, want the code %q", name, token, factor.Factor, err, want)
}

// get returns the result of an operation of the owner's session.
func get[Result any](w *wicket, factor host.Proof, name string, input any) (result Result) {
	w.t.Helper()
	if err := w.call(w.t.Context(), w.session, factor, name, input, &result); err != nil {
		w.t.Fatalf("%s: %v", name, err)
	}
	return result
}
