package harness

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
)

const sessionHeader = "Mcp-Session-Id"

// An HTTPClient is a [Client] over Streamable HTTP. A test may change its fields between calls.
type HTTPClient struct {
	Client
	URL    string
	Header http.Header // sent with each request; a Host here replaces the URL's

	transport http.Transport
}

// Dial opens a session at /mcp, or at /mcp/SERVER if a server is named.
func (w *Wicket) Dial(token string, server ...string) *HTTPClient {
	w.t.Helper()
	c := w.Undialled(token, server...)
	c.Greet()
	stream, err := c.do(c.request(w.t.Context(), http.MethodGet, "")) //nolint:bodyclose // read closes it
	check(w.t, err)
	go c.read(stream, nil)
	return c
}

// Undialled is Dial for a client that has sent nothing yet.
func (w *Wicket) Undialled(token string, server ...string) *HTTPClient {
	c := &HTTPClient{URL: strings.Join(append([]string{w.URL + "/mcp"}, server...), "/"), Header: http.Header{
		"Authorization": {"Bearer " + token},
		"Accept":        {"application/json, text/event-stream"},
		"Content-Type":  {"application/json"},
	}}
	c.t, c.send = w.t, c.post
	return c
}

// Close ends the session.
func (c *HTTPClient) Close() {
	c.t.Helper()
	response, err := c.do(c.request(c.t.Context(), http.MethodDelete, ""))
	check(c.t, err)
	response.Body.Close()
}

func (c *HTTPClient) request(ctx context.Context, method, body string) *http.Request {
	request, err := http.NewRequestWithContext(ctx, method, c.URL, strings.NewReader(body))
	check(c.t, err)
	request.Header, request.Host = c.Header.Clone(), cmp.Or(c.Header.Get("Host"), request.Host)
	return request
}

func (c *HTTPClient) do(request *http.Request) (*http.Response, error) {
	return c.transport.RoundTrip(request)
}

func (c *HTTPClient) post(message string, call *Call) {
	ctx, cancel := context.WithCancel(c.t.Context())
	request := c.request(ctx, http.MethodPost, message)
	exchange := func() {
		defer cancel()
		response, err := c.do(request)
		if err != nil {
			call.settle(Reply{Raw: err.Error()})
			return
		}
		if id := response.Header.Get(sessionHeader); id != "" && request.Header.Get(sessionHeader) == "" {
			c.Header.Set(sessionHeader, id)
		}
		c.read(response, call)
	}
	if call == nil {
		exchange()
		return
	}
	call.drop = cancel
	go exchange()
}

func (c *HTTPClient) read(response *http.Response, call *Call) {
	defer response.Body.Close()
	if response.Header.Get("Content-Type") != "text/event-stream" {
		body, _ := io.ReadAll(response.Body)
		c.receive(body, response.StatusCode, call)
		return
	}
	for lines := bufio.NewReader(response.Body); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			call.settle(Reply{Raw: "the stream ended: " + err.Error()})
			return
		}
		if data, ok := bytes.CutPrefix(bytes.TrimSpace(line), []byte("data: ")); ok {
			c.receive(data, response.StatusCode, call)
		}
	}
}
