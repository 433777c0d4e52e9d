// Package bridge is `wicket connect`: it carries a stdio client's messages to the host's
// /mcp endpoint and back, as the bytes that they are. It holds a client's token, and no key.
package bridge

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/gate"
	"wicket/host/gateway"
	"wicket/host/wire"
)

// farewell is how long replies are still awaited once the client has closed its output.
const farewell = 10 * time.Second

// Options say where a bridge leads.
type Options struct {
	Token  string
	Folder string // the session's
	// Endpoint returns the URL of the host's endpoint, starting the host if need be.
	Endpoint func(context.Context) (string, error)
	// Running reports whether a host runs, and starts none.
	Running func() bool
	// NoServer is called, at most once, if the endpoint's server is not there for this client.
	NoServer func()
}

type bridge struct {
	Options
	transport *http.Transport
	life      context.Context
	fail      context.CancelCauseFunc
	input     context.Context // ends when the client closes its output
	calls     sync.Map        // request id to context.CancelFunc
	warning   sync.Once

	writing sync.Mutex
	out     io.Writer

	id      string
	linking sync.Mutex
	link    *link
	// For a host that has restarted: the client's initialize, and its requests whose effect lasts.
	hello    []byte
	standing map[string][]byte
}

// Run bridges in and out until in ends.
func Run(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	b := &bridge{
		Options: options, out: out, id: rand.Text(), standing: map[string][]byte{},
		transport: &http.Transport{MaxIdleConnsPerHost: 32, DisableCompression: true},
	}
	b.life, b.fail = context.WithCancelCause(ctx)
	defer b.fail(nil)
	var closeInput context.CancelFunc
	b.input, closeInput = context.WithCancel(b.life)
	go func() {
		var requests sync.WaitGroup
		b.read(in, &requests)
		closeInput()
		defer time.AfterFunc(farewell, func() { b.fail(nil) }).Stop()
		requests.Wait()
		b.fail(nil)
	}()
	<-b.life.Done()
	if err := context.Cause(b.life); errors.Is(err, errToken) {
		return err
	}
	return nil
}

func (b *bridge) read(in io.Reader, requests *sync.WaitGroup) {
	for lines := bufio.NewReaderSize(in, 64<<10); ; {
		line, tooLarge := wire.ReadLine(lines)
		if tooLarge != nil && !errors.Is(tooLarge, wire.ErrTooLarge) {
			return
		}
		message, err := wire.Parse(line)
		if tooLarge != nil {
			err = tooLarge
		}
		switch {
		case len(bytes.TrimSpace(line)) == 0:
		case tooLarge != nil, err != nil && (message.Method != "tools/call" || message.ID == nil):
			// A malformed call goes on, for the host to refuse and record.
			b.write(wire.Failure(jsonrpc.CodeInvalidRequest, "Wicket refused the message: "+err.Error()).To(message.ID)...)
		case message.Method == wire.Cancelled:
			// Dropping the request cancels it, and unlike a notification cannot overtake it.
			if cancel, ok := b.calls.Load(string(message.Params.Members.Find("requestId").Value)); ok {
				cancel.(context.CancelFunc)()
			}
		case message.ID == nil || message.Method == "" || message.Method == "initialize":
			b.relay(b.life, message, line) // in order
		default:
			ctx, cancel := context.WithCancel(b.life)
			b.calls.Store(string(message.ID), cancel)
			requests.Go(func() {
				defer cancel()
				b.relay(ctx, message, line)
				b.calls.Delete(string(message.ID))
			})
		}
	}
}

// relay sends one message and passes on what comes back. A request gets an answer even if the host gives none.
func (b *bridge) relay(ctx context.Context, message wire.Message, line []byte) {
	err := b.exchange(ctx, message, line, false)
	for message.Method == wire.Listen && errors.Is(err, io.ErrUnexpectedEOF) && b.awaitHost(ctx) {
		if err = b.exchange(ctx, message, line, true); err != nil && !errors.Is(err, errToken) {
			err = io.ErrUnexpectedEOF // as the host may be on its way out
		}
	}
	if err == nil || ctx.Err() != nil || errors.Is(err, errAbandoned) {
		return
	}
	if message.ID != nil && message.Method != "" {
		reply := wire.Failure(jsonrpc.CodeInternalError, err.Error())
		if _, refused := errors.AsType[notRun](err); !refused && message.Method == "tools/call" {
			reply = gate.Lost(message.Params.Members.Text("name"))
		}
		b.write(reply.To(message.ID)...)
	}
	if errors.Is(err, errToken) {
		b.fail(err)
	}
}

// exchange sends a message and passes on what comes back. again says that it is a listen which the client knows to be open.
func (b *bridge) exchange(ctx context.Context, message wire.Message, line []byte, again bool) error {
	response, err := b.send(ctx, message, line)
	if err != nil {
		return err
	}
	return b.receive(response, message, again)
}

var errAbandoned = errors.New("the client has gone")

func (b *bridge) receive(response *http.Response, request wire.Message, again bool) error {
	defer response.Body.Close()
	if response.Header.Get(gateway.NoServerHeader) != "" {
		b.warning.Do(b.NoServer)
	}
	if response.Header.Get("Content-Type") == "text/event-stream" {
		waits := response.Header.Get(gateway.WaitsHeader) != "" || request.Method == wire.Listen
		if waits { // a held call must not run for a client that has gone
			defer context.AfterFunc(b.input, func() { response.Body.Close() })()
		}
		if answered := b.pass(response.Body, again); answered {
			return nil
		}
		if waits && b.input.Err() != nil {
			return errAbandoned
		}
		return io.ErrUnexpectedEOF
	}
	body := bytes.NewBuffer(make([]byte, 0, min(max(response.ContentLength, 0), wire.MaxSize)+bytes.MinRead))
	if _, err := body.ReadFrom(response.Body); err != nil {
		return err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		// Its id is null where the host did not read the request.
		if refusal, _ := wire.Parse(body.Bytes()); refusal.Error.Kind() == '{' && request.ID != nil && request.Method != "" {
			b.write(wire.Reply{Error: refusal.Error}.To(request.ID)...)
			return nil
		}
		return notRun{fmt.Errorf("Wicket answered %s: %.300s", response.Status, body)} //nolint:staticcheck // a name
	}
	if reply := bytes.TrimSpace(body.Bytes()); len(reply) > 0 {
		b.write(reply)
	}
	return nil
}

// pass writes out each message of an event stream, and reports whether one was a response.
// The host writes each on one data line.
func (b *bridge) pass(events io.Reader, again bool) (answered bool) {
	for lines := bufio.NewReader(events); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return answered
		}
		if data, ok := bytes.CutPrefix(bytes.TrimSpace(line), []byte("data: ")); ok {
			message, _ := wire.Parse(data)
			if !again || message.Method != wire.Acknowledged {
				b.write(data)
			}
			answered = answered || message.Method == ""
		}
	}
}

func (b *bridge) write(parts ...[]byte) {
	line := parts[0]
	for _, part := range append(parts[1:], []byte("\n")) {
		line = append(line, part...)
	}
	b.writing.Lock()
	defer b.writing.Unlock()
	if _, err := b.out.Write(line); err != nil {
		b.fail(err)
	}
}
