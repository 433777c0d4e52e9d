package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/wire"
)

// legacy is the HTTP+SSE transport of 2024-11-05: one stream brings everything
// that the server says, and its first event names the address for messages.
type legacy struct {
	link *link
	conn mcp.Connection
}

// bodyKey holds a message's bytes in the context of its POST.
type bodyKey struct{}

func (l *link) openLegacy(ctx context.Context) error {
	t := &legacy{link: l}
	transport := mcp.SSEClientTransport{Endpoint: l.url.String(), HTTPClient: &http.Client{Transport: t}, MaxEventSize: wire.MaxSize}
	var err error
	if t.conn, err = transport.Connect(ctx); err != nil {
		if cause := bare(err); cause != err { //nolint:errorlint // this asks whether anything was unwrapped
			return cause
		}
		// The SDK's own words may quote the address.
		return errors.New("the server named no address for messages, as legacy SSE must; check its URL and transport")
	}
	context.AfterFunc(l.life, func() { t.conn.Close() })
	l.legacy.Store(t)
	go t.relay()
	return nil
}

func (t *legacy) relay() {
	for t.link.life.Err() == nil {
		// Any other error, even one that wraps EOF, is an event that is not JSON-RPC. That is skipped.
		switch message, err := t.conn.Read(t.link.life); err {
		case nil:
			t.link.deliver(encode(message))
		case io.EOF: //nolint:errorlint // see above
			t.link.end(fmt.Errorf("the server ended its event stream, or sent a message past %d MiB", wire.MaxSize>>20))
		}
	}
}

func (t *legacy) send(ctx context.Context, m outgoing) error {
	if m.Method == discover {
		// This transport is older than the method, and some of its servers end the session at one that they do not know.
		go t.link.fail(m, errors.New("legacy SSE has no "+discover))
		return nil
	}
	outline, err := m.outline()
	if err != nil {
		return err
	}
	return bare(t.conn.Write(context.WithValue(ctx, bodyKey{}, m.bytes), outline))
}

// RoundTrip takes the SDK's GET of the stream, and its POST of each message.
func (t *legacy) RoundTrip(r *http.Request) (*http.Response, error) {
	body, _ := r.Context().Value(bodyKey{}).([]byte)
	response, err := t.link.request(r.Context(), r.Method, r.URL, r.Header, body)
	if refused, ok := errors.AsType[*refusal](err); ok {
		refused.inSession = r.Method == http.MethodPost // the address is the session's own
	}
	return response, err
}
