package passkey

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/confirm"
	"wicket/host/loopback"
	"wicket/host/mcplet"
	"wicket/host/wire"
)

// A Verifier is /auth/verify-assertion, the FIDO2 server of MCPlet §7.3.2.
//
// The ceremony has already checked the signature, so an assertion is good if it is
// the very one that went out with a call. Only its hash is kept.
type Verifier struct {
	mu       sync.Mutex
	tokens   map[string]string   // by server
	servers  map[[32]byte]string // by the hash of the token
	expected map[[32]byte]sent   // by the hash of the assertion
}

// sent is the call that an assertion went out with.
type sent struct {
	server, tool string
	arguments    [32]byte
	asked        time.Time
}

// NewVerifier returns a Verifier that expects nothing.
func NewVerifier() *Verifier {
	return &Verifier{tokens: map[string]string{}, servers: map[[32]byte]string{}, expected: map[[32]byte]sent{}}
}

// Token returns the bearer token by which the Verifier knows a server.
func (v *Verifier) Token(server string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.tokens[server] == "" {
		v.tokens[server] = rand.Text()
		v.servers[sha256.Sum256([]byte(v.tokens[server]))] = server
	}
	return v.tokens[server]
}

// Expect lets the approval's assertion verify once, for this call.
func (v *Verifier) Expect(approval confirm.Approval, server, tool string, arguments jsontext.Value) {
	key := hashAssertion(*approval.Assertion)
	v.mu.Lock()
	defer v.mu.Unlock()
	v.expected[key] = sent{server, tool, hashArguments(arguments), approval.Asked}
	time.AfterFunc(confirm.AssertionLifetime, func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		delete(v.expected, key)
	})
}

func hashAssertion(assertion mcplet.Assertion) [32]byte {
	text, _ := json.Marshal(assertion) // one that cannot be written matches nothing
	return sha256.Sum256(text)
}

// hashArguments allows for a backend that has parsed the arguments and written them again.
func hashArguments(arguments jsontext.Value) [32]byte {
	arguments = bytes.Clone(arguments)
	if arguments.Canonicalize(jsontext.CanonicalizeRawInts(false)) != nil {
		return [32]byte{}
	}
	return sha256.Sum256(arguments)
}

func (v *Verifier) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	v.mu.Lock()
	server, known := v.servers[sha256.Sum256([]byte(loopback.Bearer(r)))]
	v.mu.Unlock()
	if !known {
		http.Error(w, "send "+mcplet.VerifyTokenVariable+" as the bearer token", http.StatusUnauthorized)
		return
	}
	var question question
	if err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, wire.MaxSize+1<<20), &question); err != nil {
		http.Error(w, "the body is not a mcplet_auth object", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, mcplet.Verdict{Verified: v.spend(server, question)})
}

type question struct {
	mcplet.Assertion
	Tool      *string        `json:"tool"`
	Arguments jsontext.Value `json:"arguments"`
}

func (v *Verifier) spend(server string, q question) bool {
	key, arguments := hashAssertion(q.Assertion), hashArguments(q.Arguments)
	v.mu.Lock()
	defer v.mu.Unlock()
	call, ok := v.expected[key]
	ok = ok && call.server == server && confirm.Age(call.asked) < confirm.AssertionLifetime &&
		(q.Tool == nil || *q.Tool == call.tool) && (q.Arguments == nil || arguments == call.arguments)
	if ok {
		delete(v.expected, key)
	}
	return ok
}
