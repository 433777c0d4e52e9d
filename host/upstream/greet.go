package upstream

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/wire"
)

// greeting is what a server said of itself.
type greeting struct {
	instructions string
	Features
}

// Features are what a server has.
type Features struct {
	Tools       bool `json:"tools,omitzero"`
	Prompts     bool `json:"prompts,omitzero"`
	Resources   bool `json:"resources,omitzero"`
	Subscribe   bool `json:"subscribe,omitzero"`
	Completions bool `json:"completions,omitzero"`
	Logging     bool `json:"logging,omitzero"`
}

// everything is what a review declares, since some servers offer a tool only to a client that can serve it.
var everything = jsontext.Value(`{"roots":{"listChanged":true},"sampling":{},"elicitation":{"form":{},"url":{}}}`)

// capabilities returns those of a client's that Wicket passes on to this server.
func (c *Conn) capabilities(clients jsontext.Value) jsontext.Value {
	declared, _ := wire.Split(clients, 1)
	// A server may hide its tools with views from a host that does not declare MCP Apps.
	passed := wire.Object{{Name: "extensions", Value: []byte(`{"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}`)}}
	for _, name := range []string{"roots", "elicitation", "sampling"} {
		if member := declared.Find(name); member.Value.Kind() == '{' && (name != "sampling" || c.server.Sampling) {
			passed = append(passed, member)
		}
	}
	return passed.AppendTo(nil)
}

// greet has the SDK negotiate. Many legacy servers do not survive a modern request, so
// that generation comes first only where it is wanted and known to work.
func (c *Conn) greet(modern bool, clients jsontext.Value) error {
	hello, err := c.negotiate(modern, clients)
	if _, refused := errors.AsType[*jsonrpc.Error](err); refused && !modern {
		if second, secondErr := c.negotiate(true, clients); secondErr == nil {
			hello, err = second, nil
		}
	}
	if err != nil {
		return err
	}
	c.modern.Store(hello.ProtocolVersion >= wire.Modern)
	c.hello.instructions = c.cleanInstructions(hello.Instructions)
	if has := hello.Capabilities; has != nil {
		c.hello.Features = Features{
			Tools: has.Tools != nil, Prompts: has.Prompts != nil, Resources: has.Resources != nil,
			Subscribe: has.Resources != nil && has.Resources.Subscribe, Completions: has.Completions != nil,
			Logging: has.Logging != nil, //nolint:staticcheck // deprecated, and still in use
		}
	}
	return nil
}

func (c *Conn) cleanInstructions(text string) string {
	return strings.ToValidUTF8(string(c.redactText([]byte(text))), "\uFFFD")
}

func (c *Conn) negotiate(modern bool, clients jsontext.Value) (*mcp.InitializeResult, error) {
	var declared struct {
		*mcp.ClientCapabilities
		Roots *mcp.RootCapabilities `json:"roots"` //nolint:staticcheck // deprecated, and still in use
	}
	if err := json.Unmarshal(c.capabilities(clients), &declared); err != nil {
		return nil, errors.New("the client's capabilities have the wrong shape")
	}
	declared.RootsV2 = declared.Roots //nolint:staticcheck // likewise
	options := &mcp.ClientSessionOptions{ProtocolVersion: wire.Legacy}
	if modern {
		options.ProtocolVersion = wire.Modern
	}
	side := &sdkSide{conn: c, inbox: make(chan jsonrpc.Message, 1), closed: make(chan struct{})}
	client := mcp.NewClient(&mcp.Implementation{Name: "wicket", Version: c.options.Version}, &mcp.ClientOptions{Capabilities: declared.ClientCapabilities})
	session, err := client.Connect(c.life, side, options)
	if own, ok := errors.AsType[redacted](err); ok { // which step failed, and that it was not sent, are no help to the owner
		return nil, redacted{strings.TrimPrefix(own.text, ErrNotSent.Error()+": "), own.cause}
	} else if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.InitializeResult(), nil
}

// sdkSide lends a Conn to the SDK for the greeting.
type sdkSide struct {
	conn    *Conn
	inbox   chan jsonrpc.Message
	closed  chan struct{}
	closing sync.Once
}

func (s *sdkSide) Connect(context.Context) (mcp.Connection, error) { return s, nil }

func (s *sdkSide) Write(ctx context.Context, message jsonrpc.Message) error {
	request, ok := message.(*jsonrpc.Request)
	if !ok {
		return errors.New("the greeting sends only requests")
	}
	params, _ := wire.Split(request.Params, 1)
	if !request.IsCall() {
		return s.conn.send(ctx, wire.Request(nil, request.Method, params), nil)
	}
	answer, err := s.conn.exchange(ctx, Request{Method: request.Method, Params: params})
	if err != nil {
		return err
	}
	response := &jsonrpc.Response{ID: request.ID, Result: []byte(answer.Result.Value)}
	if answer.Error != nil {
		var refusal struct {
			Code    int64          `json:"code"`
			Message string         `json:"message"`
			Data    jsontext.Value `json:"data"`
		}
		_ = json.Unmarshal(answer.Error, &refusal) // one of any shape is a refusal
		response.Error = &jsonrpc.Error{Code: refusal.Code, Message: refusal.Message, Data: []byte(refusal.Data)}
	}
	s.inbox <- response
	return nil
}

func (s *sdkSide) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-s.inbox:
		return message, nil
	case <-s.closed:
		return nil, mcp.ErrConnectionClosed
	}
}

func (s *sdkSide) Close() error {
	s.closing.Do(func() { close(s.closed) })
	return nil
}

func (s *sdkSide) SessionID() string { return "" }
