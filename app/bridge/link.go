package bridge

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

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
func (b *bridge) send(ctx context.Context, message wire.Message, line []byte) (*http.Response, error) {
	header := modernHeader(message)
	for tries := 1; ; tries++ {
		l, err := b.connect(message, line)
		if err != nil {
			return nil, notRun{err}
		}
		response, err := b.request(ctx, l, http.MethodPost, header, line)
		if errors.Is(err, errStale) && tries == 1 {
			b.drop(l)
			continue
		}
		if err == nil && message.Method == "initialize" && response.StatusCode == http.StatusOK {
			b.linking.Lock()
			l.session = response.Header.Get(wire.SessionHeader)
			_ = b.adopt(l) // if not, the next message connects again
			b.linking.Unlock()
		}
		return response, err
	}
}

// modernHeader returns what HTTP wants repeated of a message in the generation with no handshake.
func modernHeader(message wire.Message) http.Header {
	meta, _ := wire.Split(message.Params.Members.Find("_meta").Value, 1)
	version := meta.Text(mcp.MetaKeyProtocolVersion)
	if version == "" {
		return nil
	}
	header := http.Header{wire.VersionHeader: {wire.ToHeader(version)}, wire.MethodHeader: {wire.ToHeader(message.Method)}}
	if target, named := message.Target(); named {
		header.Set(wire.NameHeader, wire.ToHeader(target))
	}
	return header
}

func (b *bridge) request(ctx context.Context, l *link, method string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, l.url, bytes.NewReader(body))
	if err != nil {
		return nil, notRun{err}
	}
	request.Header = http.Header{
		"Authorization":      {"Bearer " + b.Token},
		"Accept":             {"application/json, text/event-stream"},
		"Content-Type":       {"application/json"},
		gateway.BridgeHeader: {b.id},
		gateway.FolderHeader: {url.PathEscape(b.Folder)},
	}
	maps.Copy(request.Header, header)
	if l.session != "" {
		request.Header.Set(wire.SessionHeader, l.session)
	}
	response, err := b.transport.RoundTrip(request)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return nil, notRun{errStale}
	} else if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusUnauthorized {
		err = notRun{errToken}
	} else if response.StatusCode == http.StatusNotFound && response.Header.Get("Content-Type") != "application/json" {
		err = notRun{errStale}
	}
	if err != nil {
		response.Body.Close()
		return nil, err
	}
	return response, nil
}

// connect returns the link to send on. Where the session is gone, it starts another in the client's own words.
func (b *bridge) connect(message wire.Message, line []byte) (*link, error) {
	b.linking.Lock()
	defer b.linking.Unlock()
	defer b.note(message, line)
	if message.Method != "initialize" && b.link != nil {
		return b.link, nil
	}
	endpoint, err := b.Endpoint(b.life)
	l := &link{url: endpoint}
	if err != nil || message.Method == "initialize" {
		return l, err
	}
	if b.hello == nil {
		return l, b.adopt(l)
	}
	if l.session, err = b.repeat(l, b.hello); err != nil {
		return nil, err
	}
	if err := b.adopt(l); err != nil {
		return nil, err
	}
	for _, request := range b.standing {
		go b.repeat(l, request) //nolint:errcheck // it may wait for the unlock, and the client has had its answer
	}
	for _, method := range []string{wire.ToolsChanged, wire.PromptsChanged, wire.ResourcesChanged} {
		b.write(wire.Request(nil, method, nil))
	}
	return l, nil
}

// note keeps what a new session would have to be told again. The caller holds b.linking.
func (b *bridge) note(message wire.Message, line []byte) {
	switch uri := message.Params.Members.Text("uri"); message.Method {
	case "initialize":
		b.hello = line
		clear(b.standing)
	case "logging/setLevel", "resources/subscribe":
		b.standing[uri] = line
	case "resources/unsubscribe":
		delete(b.standing, uri)
	}
}

// repeat sends a request whose answer the client already has, and returns the session that it starts, if any.
func (b *bridge) repeat(l *link, line []byte) (session string, err error) {
	response, err := b.request(b.life, l, http.MethodPost, nil, line)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return response.Header.Get(wire.SessionHeader), err
}

// adopt makes a link the current one, and listens to it. The caller holds b.linking.
func (b *bridge) adopt(l *link) error {
	stream, err := b.request(b.life, l, http.MethodGet, nil, nil) //nolint:bodyclose // below
	if err != nil {
		return err
	}
	b.link = l
	go func() {
		defer stream.Body.Close()
		b.pass(stream.Body, false)
		b.drop(l) // the port may soon be someone else's
		b.rejoin()
	}()
	return nil
}

// rejoin connects to the next host for a client that waits for updates, and so may never send a message.
func (b *bridge) rejoin() {
	for b.subscribes() && b.awaitHost(b.life) {
		if _, err := b.connect(wire.Message{}, nil); err == nil || errors.Is(err, errToken) {
			return
		}
	}
}

func (b *bridge) subscribes() bool {
	b.linking.Lock()
	defer b.linking.Unlock()
	for uri := range b.standing {
		if uri != "" {
			return true
		}
	}
	return false
}

// awaitHost waits for someone else to start the host: one that the owner has stopped stays so.
func (b *bridge) awaitHost(ctx context.Context) bool {
	for {
		select {
		case <-time.After(time.Second):
			if b.Running() {
				return true
			}
		case <-ctx.Done():
			return false
		case <-b.input.Done():
			return false
		}
	}
}

func (b *bridge) drop(l *link) {
	b.linking.Lock()
	defer b.linking.Unlock()
	if b.link == l {
		b.link = nil
	}
}
