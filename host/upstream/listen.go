package upstream

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/wire"
)

// listening is a subscription to one resource of a modern server.
type listening struct {
	cancel   context.CancelFunc
	once     sync.Once
	settled  chan struct{} // closes once the server has agreed, or response says why not
	response wire.Message
}

func (l *listening) settle(response wire.Message) {
	l.once.Do(func() {
		l.response = response
		close(l.settled)
	})
}

var notHonoured = wire.Message{Error: wire.Failure(jsonrpc.CodeInvalidParams, "the server sends no updates of that resource").Error}

// listenFor returns once the server has acknowledged the subscription, so that no later update is missed.
func (c *Conn) listenFor(ctx context.Context, uri string) (wire.Message, error) {
	c.relay.mu.Lock()
	l := c.relay.listens[uri]
	if l == nil {
		life, cancel := context.WithCancel(c.life)
		l = &listening{cancel: cancel, settled: make(chan struct{})}
		c.relay.listens = with(c.relay.listens, uri, l)
		go func() {
			refusal := c.listen(life, map[string]any{"resourceSubscriptions": []string{uri}}, func(agreed wire.Object) {
				var uris []string
				if json.Unmarshal(agreed.Find("resourceSubscriptions").Value, &uris) == nil && len(uris) > 0 {
					l.settle(done)
				}
				l.settle(notHonoured)
			})
			if refusal.Error != nil {
				l.settle(refusal)
			}
			l.settle(notHonoured)
		}()
	}
	c.relay.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	select {
	case <-l.settled:
		if l.response.Error != nil {
			c.stopListening(uri)
		}
		return l.response, nil
	case <-ctx.Done():
		return wire.Message{}, context.Cause(ctx)
	}
}

func (c *Conn) stopListening(uri string) {
	c.relay.mu.Lock()
	defer c.relay.mu.Unlock()
	if l := c.relay.listens[uri]; l != nil {
		l.cancel()
		delete(c.relay.listens, uri)
	}
}

// listen keeps a modern server's notifications coming until ctx ends, or the server answers without having agreed to any.
// One that has agreed answers as it shuts down, and another may take its place.
func (c *Conn) listen(ctx context.Context, wanted map[string]any, acknowledged func(agreed wire.Object)) wire.Message {
	filter, _ := json.Marshal(wanted)
	var served atomic.Bool
	request := Request{Method: wire.Listen, Params: wire.Object{{Name: "notifications", Value: filter}}, acknowledged: func(agreed wire.Object) {
		if slices.ContainsFunc(agreed, func(m wire.Member) bool { return m.Value.Kind() == 't' || m.Value.Kind() == '[' }) {
			served.Store(true)
		}
		acknowledged(agreed)
	}}
	for pause := time.Second; ; pause = min(2*pause, time.Minute) {
		began := time.Now()
		if response, err := c.Request(ctx, nil, request); err == nil && !served.Load() {
			return response
		}
		if time.Since(began) > time.Minute {
			pause = time.Second
		}
		select {
		case <-time.After(pause):
			c.tools.invalidate() // in case the news was lost with the stream
		case <-ctx.Done():
			return wire.Message{}
		}
	}
}
