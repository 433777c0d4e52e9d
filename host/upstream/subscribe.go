package upstream

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/wire"
)

// maxSubscribed bounds the bytes of the URIs that one session subscribes to on one server.
const maxSubscribed = 1 << 20

// Subscribe has the caller's session told of updates to a resource, which it knows as shown.
// The subscription outlasts the connection: the next one takes it up again.
func (c *Conn) Subscribe(ctx context.Context, caller *Caller, uri, shown string) (wire.Message, error) {
	size := len(uri)
	for other := range caller.subscribed(c.server.Name) {
		if other != uri {
			size += len(other)
		}
	}
	if size > maxSubscribed {
		return wire.Message{Error: wire.Failure(jsonrpc.CodeInvalidParams, "Wicket keeps up to 1 MiB of subscribed URIs; unsubscribe from some").Error}, nil
	}
	response, err := c.watch(ctx, caller, uri)
	if err == nil && response.Error == nil {
		s := caller.Session
		s.mu.Lock()
		defer s.mu.Unlock()
		s.capabilities = bytes.Clone(caller.Capabilities)
		s.subscriptions = with(s.subscriptions, c.server.Name, with(s.subscriptions[c.server.Name], uri, shown))
	}
	return response, err
}

// Unsubscribe ends a subscription. The server hears of it once no session of this connection has it.
func (c *Conn) Unsubscribe(ctx context.Context, caller *Caller, uri string) (wire.Message, error) {
	caller.mu.Lock()
	delete(caller.subscriptions[c.server.Name], uri)
	caller.mu.Unlock()
	if slices.ContainsFunc(c.sessions(), func(s *Session) bool { return s.subscribed(c.server.Name)[uri] != "" }) {
		return done, nil
	}
	if !c.modern.Load() {
		return c.Request(ctx, caller, Request{Method: "resources/unsubscribe", Params: naming(uri)})
	}
	c.stopListening(uri)
	return done, nil
}

// done is the response to a request that needed no word with the server.
var done = wire.Message{Result: wire.Member{Value: []byte("{}")}}

func naming(uri string) wire.Object { return wire.Object{{Name: "uri", Value: wire.Quote(uri)}} }

func (c *Conn) watch(ctx context.Context, caller *Caller, uri string) (wire.Message, error) {
	if !c.modern.Load() {
		return c.Request(ctx, caller, Request{Method: "resources/subscribe", Params: naming(uri)})
	}
	return c.listenFor(ctx, uri)
}

// updated tells the sessions that subscribe to a resource, or to one that it is part of.
func (c *Conn) updated(uri string, params wire.Object) {
	for _, session := range c.sessions() {
		for subscribed, shown := range session.subscribed(c.server.Name) {
			peer := session.peer(c.server.Name)
			if peer != nil && (uri == subscribed || strings.HasPrefix(uri, strings.TrimSuffix(subscribed, "/")+"/")) {
				prefix := strings.TrimSuffix(shown, subscribed)
				peer.Notify(wire.ResourceUpdated, params.With("uri", wire.Quote(prefix+params.Text("uri"))))
				break
			}
		}
	}
}

// join makes a started connection the session's, and takes up what the session had of the last one.
func (c *Conn) join(ctx context.Context, session *Session) {
	fresh, behind := session.attach(c)
	if peer := session.peer(c.server.Name); behind && peer != nil {
		peer.Notify(wire.PromptsChanged, nil)
		peer.Notify(wire.ResourcesChanged, nil)
	}
	if !fresh {
		return
	}
	leave := func() {
		session.detach(c)
		c.relay.mu.Lock()
		delete(c.relay.sessions, session)
		c.relay.mu.Unlock()
		c.options.Changed()
	}
	forget := context.AfterFunc(session.Life, leave)
	context.AfterFunc(c.life, func() {
		if forget() {
			leave()
			c.lost(session)
		}
	})
	c.options.Changed()
	for uri := range session.subscribed(c.server.Name) {
		_, _ = c.watch(ctx, nil, uri) // the resource may be gone
	}
}
