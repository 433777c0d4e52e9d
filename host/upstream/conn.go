package upstream

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/entries"
	"wicket/host/redact"
	"wicket/host/wire"
)

const (
	// firstID keeps the ids of raw requests clear of the SDK's, which count from 1.
	firstID = 1 << 20
	// stall is how long a server may leave its input unread before it is stopped.
	stall = 30 * time.Second
)

// A Conn is a connection to one process of a server. Its methods may be called concurrently.
type Conn struct {
	stream io.ReadWriteCloser
	vault  *entries.Entries
	given  *redact.Matcher // the secrets that this process holds
	log    *logbook
	sdk    *sdkSide
	tools  listing

	// life ends with the process, and its cause says why.
	life context.Context
	end  context.CancelCauseFunc

	writing sync.Mutex
	lastID  atomic.Int64
	waiting sync.Map // request id, as text, to *exchange
}

// exchange is a request that waits for its response.
type exchange struct {
	response chan response
	progress chan wire.Object
}

type response struct {
	wire.Message
	err error
}

// Redact returns a JSON value without the secrets that this process holds, or any unguessable one.
func (c *Conn) Redact(value []byte) []byte { return redact.JSON(value, c.given, c.vault.Everywhere()) }

func (c *Conn) redactText(text []byte) []byte {
	return redact.Text(text, c.given, c.vault.Everywhere())
}

func (c *Conn) logLine(line []byte) { c.log.add(c.redactText(line[:min(len(line), logRedacts)])) }

// Request sends a request and waits for its response, which is not yet redacted. After
// an error the server may or may not have acted. If progress is not nil, the server is
// asked for progress, and progress gets the params of each notification, redacted.
func (c *Conn) Request(ctx context.Context, method string, params, meta wire.Object, progress func(wire.Object)) (wire.Message, error) {
	id := jsontext.Value(strconv.AppendInt(nil, firstID+c.lastID.Add(1), 10))
	mine := &exchange{response: make(chan response, 1)}
	if progress != nil {
		mine.progress = make(chan wire.Object, 64)
		meta = meta.With("progressToken", id)
	}
	if len(meta) > 0 {
		params = params.With("_meta", meta.AppendTo(nil))
	}
	c.waiting.Store(string(id), mine)
	defer c.waiting.Delete(string(id))
	if err := c.write(wire.Request(id, method, params)); err != nil {
		return wire.Message{}, err
	}
	for {
		select {
		case params := <-mine.progress:
			progress(params)
		case r := <-mine.response:
			for len(mine.progress) > 0 {
				progress(<-mine.progress)
			}
			return r.Message, r.err
		case <-c.life.Done():
			if len(mine.response) == 0 { // it may have answered just before it ended
				return wire.Message{}, context.Cause(c.life)
			}
		case <-ctx.Done():
			go c.write(wire.Request(nil, "notifications/cancelled", wire.Object{{Name: "requestId", Value: id}})) //nolint:errcheck // a courtesy
			return wire.Message{}, context.Cause(ctx)
		}
	}
}

func (c *Conn) write(message []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	defer time.AfterFunc(stall, func() { c.stop(errors.New("the server stopped reading its input")) }).Stop()
	if _, err := c.stream.Write(append(message, '\n')); err != nil {
		c.stream.Close() // so that the reader finds out why
		<-c.life.Done()
		return context.Cause(c.life)
	}
	return nil
}

func (c *Conn) stop(cause error) {
	c.end(cause)
	c.stream.Close()
}

// read routes what the server says until its output ends.
func (c *Conn) read() {
	for lines := bufio.NewReaderSize(c.stream, 64<<10); ; {
		line, err := wire.ReadLine(lines)
		if err != nil && !errors.Is(err, wire.ErrTooLarge) {
			return
		}
		c.receive(line, err)
	}
}

func (c *Conn) receive(line []byte, tooLarge error) {
	message, err := wire.Parse(line)
	if tooLarge != nil {
		line, err = []byte(tooLarge.Error()), tooLarge
	}
	isResponse := message.Method == "" && (err != nil || message.Result.Value != nil || message.Error != nil)
	if isResponse {
		if waiter, ok := c.waiting.LoadAndDelete(string(message.ID)); ok {
			if err != nil {
				// The parser's error may quote a key of the message.
				err = fmt.Errorf("the server's reply was refused: %s", c.redactText([]byte(err.Error())))
			}
			waiter.(*exchange).response <- response{message, err}
			return
		}
	}
	switch {
	case err != nil || message.Method == "" && !isResponse:
		if len(line) > 0 {
			c.logLine(line) // many servers print banners and debugging to stdout
		}
	case message.ID != nil:
		c.sdk.deliver(line)
	case message.Method == "notifications/progress":
		c.relayProgress(message.Params)
	case message.Method == "notifications/tools/list_changed":
		c.tools.invalidate()
	case message.Method == "notifications/message":
		c.logLine(message.Params.Members.Find("data").Value)
	}
}

func (c *Conn) relayProgress(params wire.Member) {
	waiter, ok := c.waiting.Load(string(params.Members.Find("progressToken").Value))
	if !ok {
		return
	}
	if redacted, err := wire.Split(c.Redact(params.Value), 1); err == nil {
		select {
		case waiter.(*exchange).progress <- redacted.Without("progressToken"):
		default: // a caller that does not keep up misses some
		}
	}
}
