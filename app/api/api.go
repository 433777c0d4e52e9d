// Package api is the owner's operations over HTTP, for the screens and for owner commands.
//
// An operation is POST /api/NAME with the body {input, factor}. The reply is JSON
// lines: any number of pages, events or pieces of text, then one result or error.
// frontend/src/api/types gives the shape of each.
package api

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/loopback"
	"wicket/host/passkey"
	"wicket/host/wire"
	"wicket/store"
)

// An API serves one host. Set its fields before it serves.
type API struct {
	Host *host.Host
	// HomeToken is in the home's address file. It allows what any of the owner's programs may do.
	HomeToken string
	// SetupCode lets a page create the vault, so that another user of the machine cannot get there first.
	SetupCode string
	Show      func() Shown // brings the window back
	Quit      func()
	Demo      Demo // nil outside the demo

	guesses atomic.Int32 // being checked, or waiting to be

	mu       sync.Mutex
	sessions []session // oldest first
}

type session struct {
	tokenHash [32]byte
	host.Session
}

const maxSessions = 32

// A Request is the body of every operation.
type Request struct {
	Input  jsontext.Value `json:"input"`
	Factor host.Proof     `json:"factor,omitzero"`
	// Kept says that a key holder unwrapped its key for an earlier request. It then has only
	// a session's standing: its key is no factor, and does not forgive wrong PINs.
	Kept bool `json:"kept,omitzero"`
}

// A Line is one line of a reply.
type Line[Result any] struct {
	Page   *passkey.Page `json:"page,omitzero"`
	Event  host.Topic    `json:"event,omitzero"`
	Text   string        `json:"text,omitzero"` // the next piece of an export
	Result Result        `json:"result,omitzero"`
	Error  *Failure      `json:"error,omitzero"`
}

// A Failure is an operation's error.
type Failure struct {
	Code    string           `json:"code"`
	Message string           `json:"message"`
	Summary *confirm.Summary `json:"summary,omitzero"`
	Factors []confirm.Factor `json:"factors"`
}

func (f *Failure) Error() string { return f.Message }

// FactorNeeded is the code of a Failure that asks for the request again, with a factor.
const FactorNeeded = "factor_needed"

var errSignedOut = errors.New("sign in first")

// ServeHTTP serves the screens, whose requests carry a session's token.
func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) { a.serve(w, r, nil) }

// ServeKeyHolder serves a request whose sender has proved that it holds the session's vault key.
func (a *API) ServeKeyHolder(w http.ResponseWriter, r *http.Request, session host.Session) {
	a.serve(w, r, &session)
}

// call is one request on its way to an operation.
type call struct {
	*API
	ctx   context.Context
	token string // the bearer's
	input jsontext.Value
	owner host.Owner // where the operation needs one
	send  func(Line[any])
}

func (a *API) serve(w http.ResponseWriter, r *http.Request, keyHolder *host.Session) {
	w.Header().Set("Content-Type", "application/jsonl")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	started := false
	send := func(line Line[any]) {
		started = true
		_ = json.MarshalWrite(w, line, jsontext.AllowInvalidUTF8(true)) // a failed write ends r's context
		_, _ = w.Write([]byte("\n"))
		_ = http.NewResponseController(w).Flush()
	}
	result, err := a.run(r, keyHolder, send)
	if err != nil {
		failure, status := explain(err)
		if !started {
			w.WriteHeader(status)
		}
		send(Line[any]{Error: failure})
	} else if result != nil {
		send(Line[any]{Result: result})
	} else {
		send(Line[any]{Result: jsontext.Value("null")})
	}
}

func (a *API) run(r *http.Request, keyHolder *host.Session, send func(Line[any])) (any, error) {
	op, ok := operations[r.PathValue("name")]
	if !ok {
		return nil, fmt.Errorf("there is no operation %.40q", r.PathValue("name"))
	}
	session, token := keyHolder, loopback.Bearer(r)
	if session == nil {
		session = a.find(token)
	}
	if session == nil && (op.access == owner || op.access == local && !equal(token, a.HomeToken)) {
		return nil, errSignedOut
	}
	limit := int64(64 << 10)
	if session != nil {
		limit = wire.MaxSize
	}
	var request Request
	if json.UnmarshalRead(http.MaxBytesReader(nil, r.Body, limit), &request) != nil {
		return nil, fmt.Errorf("the request is not JSON of at most %d KiB", limit>>10)
	}
	c := call{API: a, ctx: r.Context(), token: token, input: request.Input, send: send}
	if op.access == owner {
		request.Factor.HasKey = keyHolder != nil && !request.Kept
		request.Factor.ShowPage = func(page passkey.Page) { send(Line[any]{Page: &page}) }
		var done func()
		c.owner, done = session.Request(c.ctx, request.Factor)
		defer done()
	}
	return op.run(c)
}

func explain(err error) (*Failure, int) {
	failure := &Failure{Code: "invalid", Message: err.Error()}
	if needed, ok := errors.AsType[*host.FactorNeeded](err); ok {
		failure.Code, failure.Summary, failure.Factors = FactorNeeded, &needed.Summary, needed.Factors
		return failure, http.StatusForbidden
	}
	if errors.Is(err, errSignedOut) || errors.Is(err, host.ErrLocked) {
		failure.Code = "signed_out"
		return failure, http.StatusUnauthorized
	}
	if _, ok := errors.AsType[host.FactorRefused](err); ok || errors.Is(err, store.ErrWrongSecret) {
		failure.Code = "factor_refused"
		return failure, http.StatusForbidden
	}
	return failure, http.StatusBadRequest
}

func equal(given, want string) bool {
	return want != "" && subtle.ConstantTimeCompare([]byte(given), []byte(want)) == 1
}

// signIn starts a session for someone who has just given the passphrase.
func (a *API) signIn() (token string, err error) {
	s, err := a.Host.Session()
	if err != nil {
		return "", err
	}
	token = rand.Text()
	hash := sha256.Sum256([]byte(token))
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sessions = append(a.sessions[max(0, len(a.sessions)+1-maxSessions):], session{hash, s})
	context.AfterFunc(s.Life(), func() { // a session holds the keys, which locking must drop
		a.signOut(func(s session) bool { return s.tokenHash == hash })
	})
	return token, nil
}

func (a *API) signOut(match func(session) bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sessions = slices.DeleteFunc(slices.Clone(a.sessions), match)
}

// signOutOthers ends the sessions that came from a passphrase which has just been replaced, except the request's own.
func (c call) signOutOthers() {
	own := sha256.Sum256([]byte(c.token))
	c.signOut(func(s session) bool { return s.tokenHash != own })
}

func (a *API) find(token string) *host.Session {
	hash := sha256.Sum256([]byte(token))
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, s := range a.sessions {
		if s.tokenHash == hash && s.Life().Err() == nil {
			return &s.Session
		}
	}
	return nil
}
