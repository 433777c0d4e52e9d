package upstream

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/wire"
)

// maxQuestions bounds the questions that a server may have open.
const maxQuestions = 16

// relay is what a Conn needs to send a server's own messages to the right caller, and to nobody else.
type relay struct {
	mu          sync.Mutex
	sessions    map[*Session]bool
	callers     []*Caller                     // those with a call in flight, oldest first
	questions   map[string]context.CancelFunc // those that a legacy server has open, by id
	rooting     chan struct{}                 // closes when its first question for roots is answered
	asksAgain   chan struct{}                 // if set, closes when that question comes
	missedRoots atomic.Bool                   // it asked when a modern client could not answer
	earned      atomic.Int64                  // callers' requests, less the questions that were [Question.Earned]
	logLevel    string                        // as set on a legacy server
	listens     map[string]*listening         // by URI, on a modern server
}

// audience returns whom the server's next message is for, or nil. A shared server's
// messages name no caller, so they go out only while just one session could be meant.
func (c *Conn) audience() *Caller {
	c.relay.mu.Lock()
	defer c.relay.mu.Unlock()
	if callers := c.relay.callers; len(callers) > 0 {
		last := callers[len(callers)-1]
		if slices.ContainsFunc(callers, func(other *Caller) bool { return other.Session != last.Session }) {
			return nil
		}
		return last
	}
	if !c.server.Shared {
		for session := range c.relay.sessions {
			return &Caller{Session: session} // which has no call to answer within
		}
	}
	return nil
}

// back returns the way to a caller, or nil.
func (c *Conn) back(caller *Caller) Peer {
	if caller == nil {
		return nil
	}
	if caller.Back != nil {
		return caller.Back
	}
	return caller.peer(c.server.Name)
}

func (c *Conn) sessions() (sessions []*Session) {
	c.relay.mu.Lock()
	defer c.relay.mu.Unlock()
	for session := range c.relay.sessions {
		sessions = append(sessions, session)
	}
	return sessions
}

// broadcast tells every session of the connection that a list has changed.
func (c *Conn) broadcast(method string) {
	for _, session := range c.sessions() {
		if peer := session.peer(c.server.Name); peer != nil {
			peer.Notify(method, nil)
		}
	}
}

// notified passes on a server's notification. It runs on the reader, and does not block.
func (c *Conn) notified(message wire.Message) {
	params := func() wire.Object {
		redacted, _ := wire.Split(c.Redact(message.Params.Value), 1)
		return redacted.Without("_meta") // which names the server's own subscription
	}
	switch message.Method {
	case wire.Progress:
		waiter, ok := c.waiting.Load(string(message.Params.Members.Find("progressToken").Value))
		if ok && waiter.(*exchange).progress != nil {
			waiter.(*exchange).progress.Notify(message.Method, params())
		}
	case wire.Acknowledged:
		params, _ := wire.Split(message.Params.Value, 2)
		waiter, ok := c.waiting.Load(string(params.Find("_meta").Members.Find(mcp.MetaKeySubscriptionID).Value))
		if ok && waiter.(*exchange).acknowledged != nil {
			waiter.(*exchange).acknowledged(params.Find("notifications").Members)
		}
	case wire.ToolsChanged:
		c.tools.invalidate()
	case wire.PromptsChanged, wire.ResourcesChanged:
		c.broadcast(message.Method)
	case wire.ResourceUpdated:
		c.updated(message.Params.Members.Text("uri"), params())
	case wire.LogMessage:
		c.logLine(message.Params.Members.Find("data").Value)
		fallthrough
	case "notifications/elicitation/complete":
		if peer := c.back(c.audience()); peer != nil {
			peer.Notify(message.Method, params())
		}
	case wire.Cancelled:
		c.relay.mu.Lock()
		defer c.relay.mu.Unlock()
		if cancel := c.relay.questions[string(message.Params.Members.Find("requestId").Value)]; cancel != nil {
			cancel()
		}
	}
}

// answer starts on a legacy server's own request. It runs on the reader, and does not block.
func (c *Conn) answer(request wire.Message) {
	caller, id := c.audience(), string(request.ID)
	c.relay.mu.Lock()
	defer c.relay.mu.Unlock()
	if len(c.relay.questions) >= 4*maxQuestions || c.relay.questions[id] != nil {
		c.end(errors.New("the server sent requests faster than it read the answers"))
		return
	}
	ctx, cancel := context.WithCancel(c.life)
	c.relay.questions = with(c.relay.questions, id, cancel)
	crowded, answered := len(c.relay.questions) > maxQuestions, make(chan struct{})
	if request.Method == "roots/list" && c.relay.rooting == nil {
		if c.relay.rooting = answered; c.relay.asksAgain != nil {
			close(c.relay.asksAgain)
			c.relay.asksAgain = nil
		}
	}
	go func() {
		defer close(answered)
		defer cancel()
		reply := wire.Reply{Result: []byte("{}")}
		if crowded {
			reply = wire.Failure(jsonrpc.CodeInternalError, "too many requests are open")
		} else if request.Method != "ping" {
			reply = c.ask(ctx, caller, []Question{{Key: "1", Method: request.Method, Params: request.Params.Value}})[0]
		}
		if reply.Result == nil && reply.Error == nil {
			reply = wire.Failure(jsonrpc.CodeInternalError, "the client gave no answer")
		}
		if ctx.Err() == nil {
			_ = c.send(ctx, bytes.Join(reply.To(request.ID), nil), nil) // a link that has failed is noticed by its reader
		}
		c.relay.mu.Lock()
		defer c.relay.mu.Unlock()
		delete(c.relay.questions, id)
	}()
}

// ask puts questions to a caller, records each, and returns their replies.
func (c *Conn) ask(ctx context.Context, caller *Caller, questions []Question) []wire.Reply {
	name := ""
	if caller != nil {
		name = caller.Name
	}
	var endings []func(refusal error) error
	for i, question := range questions {
		if question.Params.Kind() != '{' {
			question.Params = []byte("{}")
		}
		questions[i] = Question{Key: string(c.redactText([]byte(question.Key))), Method: question.Method, Params: c.Redact(question.Params), Sending: func() error { return nil }}
		if survey := caller != nil && name == ""; !survey && wire.Questions[question.Method] != "" {
			if questions[i].Earned = c.relay.earned.Add(-1) >= 0; !questions[i].Earned {
				c.relay.earned.Add(1)
			}
			sending, ended := c.options.Asked(ctx, c.server.Name, name, questions[i])
			questions[i].Sending, endings = sending, append(endings, ended)
		}
	}
	replies, refusal := c.put(ctx, c.back(caller), questions)
	for _, ended := range endings {
		refusal = errors.Join(refusal, ended(refusal))
	}
	if refusal == nil {
		return replies
	}
	replies = make([]wire.Reply, len(questions))
	for i, question := range questions {
		// Not "method not found", which servers pass on, and clients then take to be about their own call.
		replies[i] = wire.Failure(jsonrpc.CodeInternalError, refusal.Error())
		if wire.Questions[question.Method] == "" {
			replies[i] = wire.Failure(jsonrpc.CodeMethodNotFound, refusal.Error())
		} else if question.Method == "roots/list" && len(questions) == 1 {
			replies[i] = wire.Reply{Result: []byte(`{"roots":[]}`)} // some servers do not start after an error
			c.relay.missedRoots.Store(!c.server.Shared && caller != nil && caller.Modern)
		}
	}
	return replies
}

func (c *Conn) put(ctx context.Context, peer Peer, questions []Question) ([]wire.Reply, error) {
	for _, question := range questions {
		switch capability := wire.Questions[question.Method]; {
		case capability == "":
			return nil, errors.New("method not found")
		case capability == "sampling" && !c.server.Sampling:
			return nil, errors.New("sampling is off for this server; the owner can allow it with `wicket server set " + c.server.Name + " --sampling`")
		}
	}
	if peer == nil {
		return nil, errors.New("there is no one caller to ask")
	}
	return peer.Ask(ctx, questions)
}

// WantLogs has a legacy server send its log messages from that level up, if it does not already.
func (c *Conn) WantLogs(ctx context.Context, level string) {
	if level == "" || !c.hello.Logging || c.modern.Load() {
		return
	}
	c.relay.mu.Lock()
	enough := c.relay.logLevel != "" && wire.Passes(level, c.relay.logLevel)
	if !enough {
		c.relay.logLevel = level
	}
	c.relay.mu.Unlock()
	if !enough {
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		_, _ = c.exchange(ctx, Request{Method: "logging/setLevel", Params: wire.Object{{Name: "level", Value: wire.Quote(level)}}})
	}
}
