package gateway

import (
	"bytes"
	"context"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/gate"
	"wicket/host/upstream"
	"wicket/host/wire"
)

const (
	subscribe   = "resources/subscribe"
	unsubscribe = "resources/unsubscribe"

	maxPostponedSize = 16 << 10
)

// subscription returns a call that subscribes or unsubscribes. It holds nothing of the request's body.
func (s *session) subscription(method, uri string, capabilities []byte) gate.Call {
	return gate.Call{
		Method: method, TokenHash: s.tokenHash, Server: s.server, Params: wire.Object{{Name: "uri", Value: wire.Quote(uri)}}, Patience: time.Now(),
		Caller: upstream.Caller{Session: &s.Session, Back: upstream.Nobody{}, Capabilities: bytes.Clone(capabilities)},
	}
}

// call takes a call to the gate. Clients subscribe as they start and never again, so
// while the host is locked that is answered at once, and goes to the gate at the unlock.
func (g *Gateway) call(ctx context.Context, s *session, call gate.Call) wire.Reply {
	if call.Method != subscribe && call.Method != unsubscribe {
		return g.options.Call(ctx, call)
	}
	uri := strings.Clone(call.Params.Text("uri"))
	s.mu.Lock()
	delete(s.postponed, uri)
	if !g.options.Directory().Cached {
		s.mu.Unlock()
		return g.options.Call(ctx, call)
	}
	defer s.mu.Unlock()
	if len(s.postponed) >= maxSubscriptions || len(uri)+len(call.Caller.Capabilities) > maxPostponedSize {
		return wire.Failure(jsonrpc.CodeInternalError, "Wicket is locked, and can keep no more for later")
	}
	s.postponed[uri] = s.subscription(call.Method, uri, call.Caller.Capabilities)
	return wire.Reply{Result: []byte("{}")}
}

// Resume takes up each session's subscriptions after an unlock.
func (g *Gateway) Resume(servers *upstream.Supervisor) {
	for _, s := range g.all() {
		go func() {
			for call, ok := s.nextPostponed(); ok; call, ok = s.nextPostponed() {
				g.options.Call(s.Life, call)
			}
			servers.Resume(&s.Session)
		}()
	}
}

func (s *session) nextPostponed() (gate.Call, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for uri, call := range s.postponed {
		delete(s.postponed, uri)
		return call, true
	}
	return gate.Call{}, false
}
