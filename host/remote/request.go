package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"

	"wicket/host/upstream"
	"wicket/host/wire"
)

const maxRedirects = 5

var errElsewhere = errors.New("the server points to another origin, where Wicket sends nothing meant for it")

// request makes a request with the server's headers and token. Any status but 2xx is an error.
// It is repeated only where the server has said that it did not act: at a new address, or with a new token.
func (l *link) request(ctx context.Context, method string, address *url.URL, header http.Header, body []byte) (*http.Response, error) {
	token, err := l.nextToken(ctx, "")
	if err != nil {
		return nil, err
	}
	response, err := l.follow(ctx, method, address, l.sign(header, token), body)
	if err == nil && response.StatusCode == http.StatusUnauthorized && token != "" {
		response.Body.Close()
		var renewed string
		if renewed, err = l.nextToken(ctx, token); renewed != "" && renewed != token {
			response, err = l.follow(ctx, method, address, l.sign(header, renewed), body)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case response.StatusCode/100 != 2:
		return nil, l.refusal(response)
	case mediaType(response) != eventStream: // whose events the SDK bounds
		response.Body = bounded{http.MaxBytesReader(nil, response.Body, wire.MaxSize)}
	}
	return response, nil
}

func (l *link) nextToken(ctx context.Context, rejected string) (string, error) {
	if l.hasOwnAuthorization() {
		return "", nil
	}
	token, err := l.tokens.Token(ctx, rejected)
	if err != nil {
		return "", fmt.Errorf("%w: %w", upstream.ErrNotSent, err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.token = token
	return token, nil
}

// hasOwnAuthorization reports whether the owner has filled the header that OAuth would use.
func (l *link) hasOwnAuthorization() bool {
	return l.url.User != nil || l.target.Header.Get("Authorization") != ""
}

// sign returns the protocol's headers with the server's own and its token.
func (l *link) sign(header http.Header, token string) http.Header {
	signed := http.Request{Header: http.Header{"User-Agent": {"Wicket"}}}
	if user := l.url.User; user != nil {
		password, _ := user.Password()
		signed.SetBasicAuth(user.Username(), password)
	}
	for _, from := range []http.Header{l.target.Header, header} {
		for name, values := range from {
			signed.Header[http.CanonicalHeaderKey(name)] = values
		}
	}
	if token != "" {
		signed.Header.Set("Authorization", "Bearer "+token)
	}
	return signed.Header
}

// follow makes a request, and follows its redirects within the server's origin.
// An [http.Client] would quote the addresses in its errors, and they may hold a secret.
func (l *link) follow(ctx context.Context, method string, address *url.URL, header http.Header, body []byte) (*http.Response, error) {
	for redirects := 0; ; redirects++ {
		if Origin(address) != Origin(l.url) {
			return nil, fmt.Errorf("%w: %w; if you trust %.200q, add the server by its address there", upstream.ErrNotSent, errElsewhere, Origin(address))
		}
		response, err := l.roundTrip(ctx, method, address, header, body)
		if err != nil {
			return nil, err
		}
		next, err := response.Location()
		if err != nil || redirects == maxRedirects || !asksAgain(method, response.StatusCode) {
			return response, nil
		}
		response.Body.Close()
		address = next
	}
}

// asksAgain reports whether a status asks for the same request at another address.
func asksAgain(method string, status int) bool {
	return status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect || method == http.MethodGet && status/100 == 3
}

func (l *link) roundTrip(ctx context.Context, method string, address *url.URL, header http.Header, body []byte) (*http.Response, error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request := &http.Request{Method: method, URL: address, Header: header}
	if body != nil {
		// With no GetBody, net/http cannot send it again when a connection fails.
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	}
	response, err := l.network.RoundTrip(request.WithContext(ctx))
	switch {
	case err == nil:
		return response, nil
	case connected.Load():
		return nil, fmt.Errorf("the connection to %s was lost: %w", Origin(address), err)
	}
	return nil, fmt.Errorf("%w: cannot reach %s: %w; %s", upstream.ErrNotSent, Origin(address), err, advice(err))
}

type bounded struct{ io.ReadCloser }

func (b bounded) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if _, past := errors.AsType[*http.MaxBytesError](err); past {
		err = wire.ErrTooLarge
	}
	return n, err
}

// bare returns the error of a RoundTrip without the address that [http.Client] has added to it.
func bare(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// Challenge returns the WWW-Authenticate fields, if any, with which a server meets a request that has no token.
func Challenge(ctx context.Context, target upstream.Target, network http.RoundTripper) ([]string, error) {
	l, err := newLink(target, network, nil)
	if err != nil {
		return nil, err
	}
	if l.hasOwnAuthorization() {
		return nil, errors.New("this server is given an Authorization header of your own; to sign in instead, add it again without that")
	}
	method, body := http.MethodPost, wire.Request([]byte("0"), "ping", nil)
	if target.Server.Transport == "sse" {
		method, body = http.MethodGet, nil
	}
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, " + eventStream}}
	response, err := l.follow(ctx, method, l.url, l.sign(header, ""), body)
	if err != nil {
		return nil, err
	}
	response.Body.Close()
	return response.Header.Values(challengeHeader), nil
}
