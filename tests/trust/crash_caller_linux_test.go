package trust

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"

	"wicket/tests/harness"
)

// A lightClient is one session of a client under load. Unlike the harness's, it keeps nothing of
// past calls, and a host that has gone is an error for it to return.
type lightClient struct {
	url       string
	header    http.Header
	transport http.Transport
}

func openLight(url, token string) (*lightClient, error) {
	c := &lightClient{url: url + "/mcp", header: http.Header{
		"Authorization": {"Bearer " + token}, "Accept": {"application/json, text/event-stream"}, "Content-Type": {"application/json"},
	}}
	_, err := c.send(http.MethodPost, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":`+harness.Hello+`}`)
	return c, err
}

func (c *lightClient) send(method, message string) ([]byte, error) {
	request, err := http.NewRequest(method, c.url, strings.NewReader(message))
	if err != nil {
		return nil, err
	}
	request.Header = c.header.Clone()
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if id := response.Header.Get("Mcp-Session-Id"); id != "" {
		c.header.Set("Mcp-Session-Id", id)
	}
	return io.ReadAll(response.Body)
}

// call gives a tool some text, and requires a result that has want in it.
func (c *lightClient) call(tool, text, want string) error {
	reply, err := c.send(http.MethodPost, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+tool+`","arguments":{"text":"`+text+`"}}}`)
	if err == nil && (!bytes.Contains(reply, []byte(want)) || bytes.Contains(reply, []byte(`"isError":true`))) {
		err = fmt.Errorf("%s answered %.600q", tool, reply)
	}
	return err
}

func (c *lightClient) close() {
	_, _ = c.send(http.MethodDelete, "") // a host that has gone has no sessions
	c.transport.CloseIdleConnections()
}
