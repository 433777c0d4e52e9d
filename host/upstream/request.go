package upstream

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/wire"
)

// A Request is what to send to a server.
type Request struct {
	Method   string
	Params   wire.Object // all but _meta
	Meta     wire.Object
	Header   http.Header // the Mcp-Param fields that a modern remote server wants
	Progress Peer        // if set, the server is asked for progress

	acknowledged func(agreed wire.Object) // for a subscriptions/listen; it must not block
}

// maxRounds bounds how often a modern server may answer one request with more questions.
const maxRounds = 32

// Request sends a request for a caller, or for the host where that is nil, and waits for its
// response, which is not yet redacted. Questions that the server has on the way go to the caller.
// After an error for which [NotSent] is false, the server may or may not have acted.
func (c *Conn) Request(ctx context.Context, caller *Caller, r Request) (wire.Message, error) {
	if caller != nil {
		c.relay.earned.Add(1)
	}
	if !c.modern.Load() {
		r.Header = nil
		if caller != nil {
			c.WantLogs(ctx, caller.LogLevel)
			c.offerRoots(ctx, caller)
		}
		return c.settle(c.exchange(ctx, r))
	}
	r.Meta = append(c.introduce(caller), r.Meta...)
	for round := range maxRounds {
		response, err := c.settle(c.exchange(ctx, r))
		if round > 0 && NotSent(err) {
			err = errors.New(err.Error()) // it took the first round
		}
		result := response.Result.Members
		if err != nil || result.Text("resultType") != "input_required" {
			return response, err
		}
		answers, failure := c.answerRound(ctx, caller, result.Find("inputRequests").Value)
		if c.life.Err() != nil {
			return wire.Message{}, c.cutOff()
		}
		if failure != nil || ctx.Err() != nil {
			return wire.Message{Error: failure}, context.Cause(ctx)
		}
		if r.Params = r.Params.Without("inputResponses", "requestState"); len(answers) > 0 {
			r.Params = r.Params.With("inputResponses", answers.AppendTo(nil))
		} else {
			time.Sleep(time.Duration(round) * 50 * time.Millisecond) // it has only asked to be asked again
		}
		if state := result.Find("requestState").Value; state != nil {
			r.Params = r.Params.With("requestState", state)
		}
	}
	return wire.Message{}, fmt.Errorf("the server had not finished after %d rounds of questions", maxRounds)
}

// settle ends a connection whose session the server has forgotten, so that the next use makes a new one.
func (c *Conn) settle(response wire.Message, err error) (wire.Message, error) {
	if errors.Is(err, ErrStale) {
		c.end(ErrStale)
	}
	return response, err
}

// NotSent reports whether an error of [Conn.Request] means that the server certainly did not act.
func NotSent(err error) bool {
	return errors.Is(err, ErrNotSent) || errors.Is(err, ErrStale) || errors.Is(err, ErrSignIn)
}

// introduce returns what a modern request says of its sender in place of a handshake.
func (c *Conn) introduce(caller *Caller) wire.Object {
	if caller == nil {
		caller = &Caller{Capabilities: everything}
	}
	meta := wire.Object{
		{Name: mcp.MetaKeyProtocolVersion, Value: wire.Quote(wire.Modern)},
		{Name: mcp.MetaKeyClientInfo, Value: append(wire.AppendQuote([]byte(`{"name":"wicket","version":`), c.options.Version), '}')},
		{Name: mcp.MetaKeyClientCapabilities, Value: c.capabilities(caller.Capabilities)},
	}
	if caller.LogLevel != "" {
		meta = append(meta, wire.Member{Name: wire.LogLevelKey, Value: wire.Quote(caller.LogLevel)})
	}
	return meta
}

// answerRound gets the answers to a modern server's questions, or the JSON-RPC error that ends the request.
func (c *Conn) answerRound(ctx context.Context, caller *Caller, requests jsontext.Value) (answers wire.Object, failure jsontext.Value) {
	members, _ := wire.Split(requests, 2)
	if len(members) == 0 {
		return nil, nil
	}
	if caller == nil || len(members) > maxQuestions {
		return nil, wire.Failure(jsonrpc.CodeInternalError, "the server asked more than Wicket can pass on").Error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)() // or locking would wait for the caller's answer
	questions := make([]Question, len(members))
	for i, member := range members {
		questions[i] = Question{Key: member.Name, Method: member.Members.Text("method"), Params: member.Members.Find("params").Value}
	}
	for i, reply := range c.ask(ctx, caller, questions) {
		if reply.Error != nil {
			return nil, reply.Error
		}
		if reply.Result != nil {
			answers = append(answers, wire.Member{Name: members[i].Name, Value: reply.Result})
		}
	}
	return answers, nil
}

// Check makes sure that a remote server still has the session, since an action is never sent twice.
func (c *Conn) Check(ctx context.Context) error {
	if c.server.URL == "" || c.modern.Load() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if _, err := c.Request(ctx, nil, Request{Method: "ping"}); NotSent(err) {
		return err
	}
	return context.Cause(c.life)
}

// fetch makes a request of the host's own and decodes its result.
func (c *Conn) fetch(ctx context.Context, method string, params wire.Object, result any) error {
	message, err := c.Request(ctx, nil, Request{Method: method, Params: params})
	if err != nil {
		return err
	}
	if message.Error != nil {
		return fmt.Errorf("the server answered %.500s", c.Redact(message.Error))
	}
	if json.Unmarshal(message.Result.Value, result, jsontext.AllowInvalidUTF8(true)) != nil {
		return fmt.Errorf("its answer to %s has the wrong shape", method)
	}
	return nil
}

// ListAll returns the items of every page of a list, redacted. A cursor that comes round again ends it.
func (c *Conn) ListAll(ctx context.Context, method string) (items []jsontext.Value, err error) {
	var params wire.Object
	for cursors, size := map[string]bool{}, 0; ; {
		var page map[string]jsontext.Value
		var found []jsontext.Value
		if err := c.fetch(ctx, method, params, &page); err != nil {
			return nil, err
		}
		if list := page[wire.ListKeys[method]]; list != nil && json.Unmarshal(list, &found, jsontext.AllowInvalidUTF8(true)) != nil {
			return nil, fmt.Errorf("its answer to %s has the wrong shape", method)
		}
		for _, item := range found {
			// This also mends invalid Unicode, so that what is reviewed, stored and listed is the same text.
			item, _ = jsontext.AppendFormat(nil, c.Redact(item), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
			items, size = append(items, item), size+len(item)
		}
		cursor := page["nextCursor"]
		if size += len(cursor); size > wire.MaxSize {
			return nil, fmt.Errorf("its answer to %s is over %d MiB in all", method, wire.MaxSize>>20)
		}
		if cursor.Kind() != '"' || len(cursor) == 2 || cursors[string(cursor)] || len(cursors) == MaxTools {
			return items, nil
		}
		cursors[string(cursor)], params = true, wire.Object{{Name: "cursor", Value: cursor}}
	}
}
