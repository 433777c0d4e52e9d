package remote

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/wire"
)

const (
	eventStream = "text/event-stream"

	resumptions = 3 // of one stream, with no new event between
	// linger is how long a server may take to end an answered stream, which leaves its connection fit for reuse.
	linger = time.Second
)

// An exchange is one message over Streamable HTTP, and the stream that answers it. Each has an SDK
// connection of its own, which costs no I/O, since the SDK ends a connection when any stream of it fails.
// So the session is the link's to keep.
type exchange struct {
	link *link
	outgoing
	opened func() // is called when the server has replied

	ctx    context.Context
	cancel context.CancelCauseFunc
	conn   mcp.Connection
	id     jsonrpc.ID
	single bool // the reply is one JSON message
}

func (l *link) post(ctx context.Context, m outgoing) error {
	x := &exchange{link: l, outgoing: m, opened: func() {}}
	x.ctx, x.cancel = context.WithCancelCause(l.life)
	detach := context.AfterFunc(ctx, func() { x.cancel(context.Cause(ctx)) })
	if err := x.start(); err != nil || !m.isRequest() {
		detach()
		x.close()
		return err
	}
	go func() {
		answer, err := x.relay()
		detach()
		time.AfterFunc(linger, x.close)
		if err != nil {
			l.fail(m, err)
			return
		}
		if m.Method == initialize {
			l.settle(answer)
		}
		l.deliver(answer, nil)
	}()
	return nil
}

func (x *exchange) start() error {
	// The SDK quotes its endpoint in errors, so it is told only the origin.
	transport := mcp.StreamableClientTransport{
		Endpoint: Origin(x.link.url), HTTPClient: &http.Client{Transport: x}, MaxRetries: resumptions, MaxEventSize: wire.MaxSize,
	}
	x.conn, _ = transport.Connect(x.ctx) // which cannot fail
	outline, err := x.outline()
	if err != nil {
		return err
	}
	if request, ok := outline.(*jsonrpc.Request); ok {
		x.id = request.ID
	}
	return bare(x.conn.Write(x.ctx, outline))
}

func (x *exchange) close() {
	x.cancel(nil)
	x.conn.Close()
}

// relay delivers what the server sends ahead of its answer, and returns that.
func (x *exchange) relay() ([]byte, error) {
	for {
		message, err := x.conn.Read(x.ctx)
		if err != nil {
			return nil, cmp.Or(context.Cause(x.ctx), err)
		}
		data, err := encode(message)
		if answer, ok := message.(*jsonrpc.Response); err != nil || ok && answer.ID == x.id {
			return data, err
		}
		if x.single {
			return nil, errors.New("it answered something else")
		}
		x.link.deliver(data, nil)
	}
}

// RoundTrip takes the SDK's POST, and any GET with which it resumes the stream.
func (x *exchange) RoundTrip(r *http.Request) (*http.Response, error) {
	first := r.Method == http.MethodPost
	method, header, body := http.MethodGet, r.Header.Clone(), []byte(nil)
	if first && x.bytes != nil {
		method, body = http.MethodPost, x.bytes
		for name, values := range x.header {
			header[http.CanonicalHeaderKey(name)] = values
		}
	} else {
		header.Del("Content-Type")
		header.Set("Accept", eventStream)
	}
	x.link.stamp(header)
	response, err := x.link.request(r.Context(), method, x.link.url, header, body)
	x.opened()
	if refused, ok := errors.AsType[*refusal](err); ok {
		refused.inSession = header.Get(wire.SessionHeader) != ""
		if !first && refused.lasting() {
			x.cancel(err)
		}
	}
	if err != nil {
		return nil, err
	}
	if x.Method == initialize && first {
		x.link.mu.Lock()
		x.link.session = response.Header.Get(wire.SessionHeader)
		x.link.mu.Unlock()
	}
	response.Header.Del(wire.SessionHeader) // or the SDK would end the session with this exchange
	switch kind := mediaType(response); {
	case kind == eventStream || !x.isRequest():
	case kind == "application/json" && body != nil:
		x.single = true
	default:
		response.Body.Close()
		return nil, &refusal{status: response.StatusCode}
	}
	return response, nil
}

func mediaType(response *http.Response) string {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return kind
}
