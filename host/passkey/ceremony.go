package passkey

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json" // which go-webauthn's types are written for
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/big"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"wicket/host/confirm"
	"wicket/host/loopback"
)

const (
	pageLifetime = 5 * time.Minute
	codeTries    = 3
)

// A Page is where the owner finds a ceremony, or signs in to a server.
type Page struct {
	URL  string `json:"url"`
	Code string `json:"code,omitempty"` // to type into an enrolment page
	Port int    `json:"port,omitzero"`  // for a server's sign-in page, the loopback port that it returns to
}

// A ceremony is one visit to the passkey page. An attempt is a begin and a finish, and may be repeated.
type ceremony struct {
	kind    string
	summary confirm.Summary
	code    string
	begin   func(*webauthn.WebAuthn) (options any, _ *webauthn.SessionData, _ error)
	finish  func(_ *webauthn.WebAuthn, _ webauthn.SessionData, body []byte) error

	party *webauthn.WebAuthn
	life  context.Context
	end   context.CancelCauseFunc

	mu      sync.Mutex
	attempt *webauthn.SessionData
	misses  int
}

var errFinished = errors.New("finished")

func newCode() string {
	n, _ := rand.Int(rand.Reader, big.NewInt(1e6))
	return fmt.Sprintf("%06d", n)
}

// run serves the page until the ceremony succeeds, is cancelled or expires.
func (c *ceremony) run(ctx context.Context, pages fs.FS, show func(Page)) error {
	port, err := loopback.Listen(0)
	if err != nil {
		return err
	}
	defer port.Close()
	c.party, err = webauthn.New(&webauthn.Config{
		RPID: "localhost", RPDisplayName: "Wicket", RPOrigins: []string{port.PageURL()},
		AuthenticatorSelection: protocol.AuthenticatorSelection{
			UserVerification: protocol.VerificationRequired,
			ResidentKey:      protocol.ResidentKeyRequirementPreferred,
		},
		// Safari reports on an extension unasked, which the library would refuse. Nothing signs that, and nothing here reads it.
		ExtensionsUnsolicitedOutputPolicy: protocol.UnsolicitedOutputPolicyIgnore,

		Timeouts: webauthn.TimeoutsConfig{Login: webauthn.TimeoutConfig{Timeout: confirm.StrictLifetime}},
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, pageLifetime, errors.New("the passkey page expired; try again"))
	defer cancel()
	c.life, c.end = context.WithCancelCause(ctx)

	// The path keeps the summary from other users of the machine. It gives no authority.
	path := "/" + strings.ToLower(rand.Text()) + "/"
	mux := http.NewServeMux()
	loopback.Pages(mux, pages, path, "passkey.html", false)
	mux.HandleFunc("POST "+path+"{step}", c.serve)
	port.Serve(mux)
	show(Page{URL: port.PageURL() + path, Code: c.code})

	<-c.life.Done()
	if err := context.Cause(c.life); !errors.Is(err, errFinished) {
		return err
	}
	return nil
}

func (c *ceremony) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
	var result any
	if err == nil {
		result, err = c.step(r.PathValue("step"), body)
	}
	reply := map[string]any{"result": result}
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		if refusal, ok := errors.AsType[*protocol.Error](err); ok {
			err = fmt.Errorf("the passkey was refused: %s (%s)", refusal.Details, refusal.DevInfo)
		}
		reply = map[string]any{"error": map[string]string{"message": err.Error()}}
		w.WriteHeader(http.StatusBadRequest)
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func (c *ceremony) step(name string, body []byte) (result any, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.life.Err() != nil {
		return nil, errors.New("this page has ended")
	}
	switch name {
	case "state":
		return map[string]any{"kind": c.kind, "summary": c.summary}, nil
	case "begin":
		if err := c.checkCode(body); err != nil {
			return nil, err
		}
		result, c.attempt, err = c.begin(c.party)
		return result, err
	case "finish":
		attempt := c.attempt
		if c.attempt = nil; attempt == nil { // a challenge gets one answer
			return nil, errors.New("no challenge is open; try again")
		}
		if err = c.finish(c.party, *attempt, body); err == nil {
			c.end(errFinished)
		}
		return nil, err
	case "cancel":
		c.end(errors.New("the passkey page was cancelled"))
		return nil, nil
	}
	return nil, errors.New("no such step")
}

func (c *ceremony) checkCode(body []byte) error {
	var given struct{ Code string }
	_ = json.Unmarshal(body, &given) // anything unreadable is a wrong code
	code := strings.Join(strings.Fields(given.Code), "")
	if c.code == "" || subtle.ConstantTimeCompare([]byte(code), []byte(c.code)) == 1 {
		return nil
	}
	if c.misses++; c.misses < codeTries {
		return errors.New("that is not the code that Wicket shows")
	}
	err := errors.New("too many wrong codes were typed into the passkey page; start again")
	c.end(err)
	return err
}
