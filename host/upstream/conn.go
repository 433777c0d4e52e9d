package upstream

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/redact"
	"wicket/host/wire"
)

// A Conn is a connection to one process or remote session of a server. Its methods may be called concurrently.
type Conn struct {
	server  Server
	options *Options
	log     *logbook
	given   *redact.Matcher // the secrets that it was started with
	link    atomic.Pointer[Link]
	modern  atomic.Bool
	probed  atomic.Bool // by a survey, so that its end is no failure
	hello   greeting
	tools   listing
	relay   relay
	lost    func(*Session) // told of each session that it had when it ended

	// life ends with the link, and its cause says why.
	life context.Context
	end  context.CancelCauseFunc

	lastID  atomic.Int64
	waiting sync.Map // request id, as text, to *exchange
}

// exchange is a request that waits for its response.
type exchange struct {
	response     chan response
	progress     Peer                     // nil where none was asked for
	acknowledged func(agreed wire.Object) // nil but for a listen
}

type response struct {
	wire.Message
	err error
}

func (c *Conn) secrets() [3]*redact.Matcher {
	matchers := [3]*redact.Matcher{c.given, c.options.Entries.Everywhere()}
	if link := c.link.Load(); link != nil {
		matchers[2] = (*link).Given()
	}
	return matchers
}

// Redact returns a JSON value without the secrets that this server holds, or any unguessable one.
func (c *Conn) Redact(value []byte) []byte {
	secrets := c.secrets()
	return redact.JSON(value, secrets[:]...)
}

func (c *Conn) redactText(text []byte) []byte {
	secrets := c.secrets()
	return redact.Text(text, secrets[:]...)
}

// redacted is an error that may have quoted a secret. It still matches what it wraps.
type redacted struct {
	text  string
	cause error
}

func (e redacted) Error() string { return e.text }
func (e redacted) Unwrap() error { return e.cause }

func (c *Conn) redactError(err error) error {
	if err == nil {
		return nil
	}
	return redacted{string(c.redactText([]byte(err.Error()))), err}
}

func (c *Conn) logLine(line []byte) { c.log.add(c.redactText(line[:min(len(line), logRedacts)])) }

func (c *Conn) send(ctx context.Context, message []byte, header http.Header) error {
	return (*c.link.Load()).Send(ctx, message, header)
}

// tell sends a message that has no answer, without waiting.
func (c *Conn) tell(message []byte) {
	go func() {
		ctx, cancel := context.WithTimeout(c.life, time.Minute)
		defer cancel()
		_ = c.send(ctx, message, nil) // a link that has failed is noticed by its reader
	}()
}

// exchange sends one request and waits for its response.
func (c *Conn) exchange(ctx context.Context, r Request) (wire.Message, error) {
	id := jsontext.Value(strconv.AppendInt(nil, c.lastID.Add(1), 10))
	if r.Progress != nil {
		r.Meta = r.Meta.With("progressToken", id)
	}
	if len(r.Meta) > 0 {
		r.Params = r.Params.With("_meta", r.Meta.AppendTo(nil))
	}
	mine := &exchange{make(chan response, 1), r.Progress, r.acknowledged}
	c.waiting.Store(string(id), mine)
	defer c.waiting.Delete(string(id))
	if err := c.send(ctx, wire.Request(id, r.Method, r.Params), r.Header); err != nil && ctx.Err() == nil {
		return wire.Message{}, c.redactError(err)
	}
	var got response
	select {
	case got = <-mine.response:
	case <-c.life.Done():
		if got.err = c.cutOff(); len(mine.response) > 0 { // it answered just before it ended
			got = <-mine.response
		}
	case <-ctx.Done():
		c.tell(wire.Request(nil, wire.Cancelled, wire.Object{{Name: "requestId", Value: id}}))
		got.err = context.Cause(ctx)
	}
	return got.Message, c.redactError(got.err)
}

// cutOff is the error of a request that the server had when the connection ended. The cause
// is not wrapped: another request's [ErrStale] must not make this one pass for unsent.
func (c *Conn) cutOff() error { return errors.New(context.Cause(c.life).Error()) }

// read routes what the server says until the link ends.
func (c *Conn) read(link Link) {
	for {
		line, err := link.Receive()
		if line == nil && err != nil {
			c.end(c.redactError(err))
			return
		}
		c.receive(line, err)
	}
}

func (c *Conn) receive(line []byte, lost error) {
	message, err := wire.Parse(line)
	if lost != nil {
		line, err = []byte(lost.Error()), lost
	} else if err != nil {
		err = fmt.Errorf("the server's reply was refused: %w", err)
	}
	if message.Method == "" && (err != nil || message.Result.Value != nil || message.Error != nil) {
		if waiter, ok := c.waiting.LoadAndDelete(string(message.ID)); ok {
			waiter.(*exchange).response <- response{message, err}
			return
		}
		if err == nil {
			return // the answer to a request that was given up
		}
	}
	switch {
	case err != nil || message.Method == "":
		if len(line) > 0 {
			c.logLine(line) // many servers print banners and debugging to stdout
		}
	case message.ID != nil:
		c.answer(message)
	default:
		c.notified(message)
	}
}
