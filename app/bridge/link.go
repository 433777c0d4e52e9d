package bridge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"wicket/host/gateway"
	"wicket/host/wire"
)

// A link is one session with one run of the host.
type link struct {
	url, session string
}

// notRun is an error after which the host certainly did nothing.
type notRun struct{ error }

func (e notRun) Unwrap() error { return e.error }

var (
	errToken = errors.New("this home has no client with the token in WICKET_TOKEN; make one with `wicket client add NAME`")
	errStale = errors.New("the host has stopped, or has ended the session")
)

// send posts a message. It tries again, with a new session, only where the host cannot have heard it.
func (b *bridge) send(ctx context.Context, method string, line []byte) (*http.Response, error) {
	for tries := 1; ; tries++ {
		l, err := b.connect(method, line)
		if err != nil {
			return nil, notRun{err}
		}
		response, err := b.request(ctx, l, http.MethodPost, line)
		if errors.Is(err, errStale) && tries == 1 {
			b.drop(l)
			continue
		}
		if err == nil && method == "initialize" {
			b.linking.Lock()
			b.adopt(l, response)
			b.linking.Unlock()
		}
		return response, err
	}
}

func (b *bridge) request(ctx context.Context, l *link, method string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, l.url, bytes.NewReader(body))
	if err != nil {
		return nil, notRun{err}
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + b.Token},
		"Accept":        {"application/json, text/event-stream"},
		"Content-Type":  {"application/json"},
	}
	if l.session != "" {
		request.Header.Set(gateway.SessionHeader, l.session)
	}
	if method == http.MethodGet {
		request.Header.Set(gateway.LifelineHeader, "1")
	}
	response, err := b.transport.RoundTrip(request)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return nil, notRun{errStale}
	} else if err != nil {
		return nil, err
	}
	if err := map[int]error{http.StatusUnauthorized: errToken, http.StatusNotFound: errStale}[response.StatusCode]; err != nil {
		response.Body.Close()
		return nil, notRun{err}
	}
	return response, nil
}

// connect returns the link to send on. Where the session is gone, it greets the host again in the client's words.
func (b *bridge) connect(method string, line []byte) (*link, error) {
	b.linking.Lock()
	defer b.linking.Unlock()
	if method == "initialize" {
		b.hello = line
	} else if b.link != nil {
		return b.link, nil
	}
	url, err := b.Endpoint(b.life)
	if err != nil || b.hello == nil || method == "initialize" {
		return &link{url: url}, err
	}
	l := &link{url: url}
	for _, greeting := range [][]byte{b.hello, wire.Request(nil, "notifications/initialized", nil)} {
		response, err := b.request(b.life, l, http.MethodPost, greeting)
		if err != nil {
			return nil, err
		}
		_, _ = io.Copy(io.Discard, response.Body)
		response.Body.Close()
		if l.session == "" && !b.adopt(l, response) {
			return nil, fmt.Errorf("the host did not start a session: %s", response.Status)
		}
	}
	b.write(wire.Request(nil, "notifications/tools/list_changed", nil))
	return l, nil
}

// adopt takes the session that answered an initialize, and listens to it. The caller holds b.linking.
func (b *bridge) adopt(l *link, response *http.Response) bool {
	if l.session = response.Header.Get(gateway.SessionHeader); l.session == "" {
		return false
	}
	stream, err := b.request(b.life, l, http.MethodGet, nil) //nolint:bodyclose // below
	if err != nil {
		return false
	}
	b.link = l
	go func() {
		defer stream.Body.Close()
		b.pass(stream.Body)
		b.drop(l) // the port may soon be someone else's
	}()
	return true
}

func (b *bridge) drop(l *link) {
	b.linking.Lock()
	defer b.linking.Unlock()
	if b.link == l {
		b.link = nil
	}
}
