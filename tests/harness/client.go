package harness

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Hello is the params of a client's initialize.
const Hello = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"harness","version":"1"}}`

// A Client is an MCP client that keeps bytes as they are. [Wicket.Dial] and [Wicket.Connect] give it a transport.
type Client struct {
	Greeting Reply // the answer to its initialize

	t             testing.TB
	send          func(message string, call *Call) // call is nil for a notification
	lastID        atomic.Int64
	calls         sync.Map // id to *Call
	notifications list[string]
}

// A Call is a request on its way.
type Call struct {
	client   *Client
	id       string
	progress list[string]
	replies  chan Reply
	drop     func()
}

// Greet initializes the session.
func (c *Client) Greet() {
	c.t.Helper()
	c.Greeting = c.Request("initialize", Hello).WantOK()
	c.Notify("notifications/initialized", `{}`)
}

// Send sends a message as it is, with its request id in the place of each $ID.
func (c *Client) Send(message string) *Call {
	call := &Call{client: c, id: strconv.FormatInt(c.lastID.Add(1), 10), replies: make(chan Reply, 1)}
	c.calls.Store(call.id, call)
	c.send(strings.ReplaceAll(message, "$ID", call.id), call)
	return call
}

// Notify sends a notification.
func (c *Client) Notify(method, params string) {
	c.send(`{"jsonrpc":"2.0","method":"`+method+`","params":`+params+`}`, nil)
}

// Message returns a request for [Client.Send].
func Message(method, params string) string {
	return `{"jsonrpc":"2.0","id":$ID,"method":"` + method + `","params":` + params + `}`
}

// Request sends a request and waits for its reply.
func (c *Client) Request(method, params string) Reply {
	c.t.Helper()
	return c.Send(Message(method, params)).Wait()
}

// Go starts a tool call that asks for progress.
func (c *Client) Go(tool, arguments string) *Call {
	return c.Send(Message("tools/call", `{"name":`+Quote(tool)+`,"arguments":`+arguments+`,"_meta":{"progressToken":"p$ID"}}`))
}

// Call calls a tool and waits for its reply.
func (c *Client) Call(tool, arguments string) Reply {
	c.t.Helper()
	return c.Go(tool, arguments).Wait()
}

// Tools returns the names in tools/list.
func (c *Client) Tools() (names []string) {
	c.t.Helper()
	var listed struct {
		Tools []struct {
			Name string `json:"name"`
		} `json:"tools"`
	}
	check(c.t, json.Unmarshal([]byte(c.Request("tools/list", `{}`).WantOK().Result), &listed))
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// WantTools requires that tools/list has exactly these names, in this order.
func (c *Client) WantTools(want ...string) {
	c.t.Helper()
	if got := c.Tools(); !slices.Equal(got, want) {
		c.t.Errorf("the client is shown %q, want %q", got, want)
	}
}

// Notified returns how many notifications with that method have come.
func (c *Client) Notified(method string) int {
	return len(slices.DeleteFunc(c.notifications.all(), func(other string) bool { return other != method }))
}

// receive routes a message. A reply with no id of ours goes to the call that it came on, if that is known.
func (c *Client) receive(data []byte, status int, on *Call) {
	var message struct {
		ID     jsontext.Value `json:"id"`
		Method string         `json:"method"`
		Params jsontext.Value `json:"params"`
		Result jsontext.Value `json:"result"`
		Error  jsontext.Value `json:"error"`
	}
	_ = json.Unmarshal(data, &message, lenient)
	if message.Method != "" {
		c.notifications.add(message.Method)
		var params struct {
			Token string `json:"progressToken"`
		}
		_ = json.Unmarshal(message.Params, &params, lenient)
		if call, ok := c.calls.Load(strings.TrimPrefix(params.Token, "p")); ok {
			call.(*Call).progress.add(string(message.Params))
		}
		return
	}
	if call, ok := c.calls.Load(string(message.ID)); ok {
		on = call.(*Call)
	}
	on.settle(Reply{Status: status, Raw: string(data), Result: string(message.Result), Error: string(message.Error)})
}

// settle keeps the first reply.
func (c *Call) settle(reply Reply) {
	if reply.Time = time.Now(); c != nil {
		select {
		case c.replies <- reply:
		default:
		}
	}
}

// Wait returns the call's reply, once.
func (c *Call) Wait() Reply {
	t := c.client.t
	t.Helper()
	select {
	case reply := <-c.replies:
		reply.t = t
		return reply
	case <-time.After(Patience):
		t.Fatalf("request %s got no reply", c.id)
		return Reply{}
	}
}

// Answered reports whether Wait would return at once.
func (c *Call) Answered() bool { return len(c.replies) > 0 }

// Progress returns the params of each progress notification so far.
func (c *Call) Progress() []string { return c.progress.all() }

// AwaitProgress waits for a progress notification that holds the phrase.
func (c *Call) AwaitProgress(phrase string) *Call {
	c.client.t.Helper()
	Await(c.client.t, fmt.Sprintf("progress with %q", phrase), func() bool { return strings.Contains(strings.Join(c.Progress(), "\n"), phrase) })
	return c
}

// Cancel sends notifications/cancelled.
func (c *Call) Cancel() { c.client.Notify("notifications/cancelled", `{"requestId":`+c.id+`}`) }

// Drop closes an HTTP call's connection, with no word to the host.
func (c *Call) Drop() { c.drop() }

// A Reply is the response to a request. Where none came, only Raw is set, and says why.
type Reply struct {
	t             testing.TB
	Time          time.Time
	Status        int // over HTTP
	Raw           string
	Result, Error string
}

type toolResult struct {
	IsError bool `json:"isError"`
	Content []struct {
		Text string `json:"text"`
	} `json:"content"`
}

func (r Reply) decode() (result toolResult) {
	_ = json.Unmarshal([]byte(r.Result), &result, lenient)
	return result
}

// Text returns the text of the first content block.
func (r Reply) Text() string {
	if content := r.decode().Content; len(content) > 0 {
		return content[0].Text
	}
	return ""
}

// Code returns the code in a failed tool result's MCPlet envelope, or "".
func (r Reply) Code() string {
	var envelope struct {
		Error struct {
			Code string `json:"code"`
		} `json:"error"`
	}
	if r.decode().IsError {
		_ = json.Unmarshal([]byte(r.Text()), &envelope)
	}
	return envelope.Error.Code
}

// WantOK requires a result that is not an error.
func (r Reply) WantOK() Reply {
	r.t.Helper()
	if r.Result == "" || r.decode().IsError {
		r.t.Fatalf("want a result, got: %.1000s", r.Raw)
	}
	return r
}

// WantCode requires a refusal with that code, and with each of these phrases.
func (r Reply) WantCode(code string, phrases ...string) Reply {
	r.t.Helper()
	if r.Code() != code {
		r.t.Fatalf("want %s, got %s: %.1000s", code, cmp.Or(r.Code(), "no code"), r.Raw)
	}
	WantIn(r.t, r.Text(), phrases...)
	return r
}

// WantError requires a JSON-RPC error with each of these phrases.
func (r Reply) WantError(phrases ...string) Reply {
	r.t.Helper()
	if r.Error == "" {
		r.t.Fatalf("want a JSON-RPC error, got: %.1000s", r.Raw)
	}
	WantIn(r.t, r.Error, phrases...)
	return r
}
