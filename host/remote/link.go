// Package remote carries raw MCP messages to a server over Streamable HTTP or legacy SSE.
//
// The SDK's client transports frame the requests, parse the event streams and resume them. They
// are used as bare connections, so params and results are never decoded. Every HTTP request that
// they make passes through one function (request.go), which alone adds the server's secrets.
package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/redact"
	"wicket/host/upstream"
	"wicket/host/wire"
)

const (
	discover    = "server/discover"
	initialize  = "initialize"
	initialized = "notifications/initialized"
)

// Tokens are a server's OAuth tokens.
type Tokens interface {
	// Token returns the access token to send, or "" for none. Rejected is one that the server has just refused, if any.
	Token(ctx context.Context, rejected string) (string, error)
	// Challenged takes the WWW-Authenticate fields of a refusal that only signing in can mend, and returns the request's error.
	Challenged(challenge []string) error
	// Given matches the tokens, past and present.
	Given() *redact.Matcher
}

type link struct {
	target  upstream.Target
	url     *url.URL
	network http.RoundTripper
	tokens  Tokens

	life  context.Context
	end   context.CancelCauseFunc
	inbox chan received
	leave sync.Once

	legacy atomic.Pointer[legacy] // nil for Streamable HTTP

	mu      sync.Mutex
	session string // the server's id for it
	version string // of the protocol, where initialize settled it
	token   string // the last one sent
}

type received struct {
	message []byte
	err     error
}

// Dial returns a link to a server. Only one that is known to speak legacy SSE is contacted before the first message.
func Dial(ctx context.Context, target upstream.Target, network http.RoundTripper, tokens Tokens) (upstream.Link, error) {
	l, err := newLink(target, network, tokens)
	if err == nil && target.Server.Transport == "sse" {
		err = l.openLegacy(ctx)
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

func newLink(target upstream.Target, network http.RoundTripper, tokens Tokens) (*link, error) {
	address, err := url.Parse(target.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the server's URL is not an http or https address; check it, and any entry that it uses")
	}
	l := &link{target: target, url: address, network: network, tokens: tokens, inbox: make(chan received)}
	l.life, l.end = context.WithCancelCause(context.Background())
	return l, nil
}

// An outgoing message is sent as its bytes. The rest is read from them.
type outgoing struct {
	wire.Message
	bytes  []byte
	header http.Header
}

func (m outgoing) isRequest() bool { return m.ID != nil && m.Method != "" }

func (l *link) Send(ctx context.Context, message []byte, header http.Header) error {
	parsed, err := wire.Parse(message)
	if err == nil {
		err = context.Cause(l.life)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", upstream.ErrNotSent, err)
	}
	m := outgoing{parsed, message, header}
	err = l.send(ctx, m)
	refused, ok := errors.AsType[*refusal](err)
	if ok && m.Method == initialize && l.target.Server.Transport == "" && l.legacy.Load() == nil && refused.suggestsLegacy() {
		// Where that fails too, the first refusal is the one that says more.
		if second := l.openLegacy(ctx); second == nil {
			err = l.send(ctx, m)
		} else if errors.Is(second, upstream.ErrSignIn) || errors.Is(second, errElsewhere) {
			err = second
		}
	}
	if refused, ok := errors.AsType[*refusal](err); ok && m.isRequest() && !errors.Is(err, upstream.ErrStale) {
		if refused.answer != nil {
			go l.answer(m.ID, wire.Reply{Error: refused.answer})
			return nil
		}
		if m.Method == discover {
			go l.fail(m, err)
			return nil
		}
	}
	return err
}

func (l *link) send(ctx context.Context, m outgoing) error {
	if legacy := l.legacy.Load(); legacy != nil {
		return legacy.send(ctx, m)
	}
	err := l.post(ctx, m)
	if err == nil && m.Method == initialized {
		l.listen()
	}
	return err
}

func (l *link) Receive() ([]byte, error) {
	select {
	case r := <-l.inbox:
		return r.message, r.err
	case <-l.life.Done():
		return nil, context.Cause(l.life)
	}
}

func (l *link) deliver(message []byte, err error) {
	select {
	case l.inbox <- received{message, err}:
	case <-l.life.Done():
	}
}

func (l *link) answer(id jsontext.Value, reply wire.Reply) { l.deliver(response(id, reply), nil) }

// fail ends a request that was sent and will get no answer. However an older
// server chokes on server/discover, it means that it has no such method.
func (l *link) fail(m outgoing, why error) {
	if m.Method == discover {
		l.answer(m.ID, wire.Failure(jsonrpc.CodeMethodNotFound, why.Error()))
		return
	}
	// The cause is not wrapped: a refusal to resume the stream must not pass for a refusal of the request.
	l.deliver(response(m.ID, wire.Failure(jsonrpc.CodeInternalError, "no answer")), errors.New("the server's answer was lost: "+why.Error()))
}

func (l *link) Given() *redact.Matcher { return l.tokens.Given() }

func (l *link) Close() error {
	l.end(errors.New("the connection to the server was closed"))
	l.leave.Do(l.endSession)
	return nil
}
