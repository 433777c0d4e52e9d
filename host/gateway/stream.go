package gateway

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/wire"
)

// A client that takes longer than slowReader over one message, or falls maxBacklog behind, is dropped.
const (
	slowReader = 30 * time.Second
	maxBacklog = 8 << 20
)

// heartbeat is how often an open response says that it is alive. HTTP clients give up on one that is silent for 1 to 5 minutes.
const heartbeat = 30 * time.Second

// A stream is the response to one HTTP request: plain JSON, or events once there is something to
// say ahead of the reply. Sending never blocks, so a client that does not read holds up no server.
type stream struct {
	w http.ResponseWriter

	mu      sync.Mutex
	queue   [][]byte
	backlog int
	started bool
	closed  bool
	writing bool
	written sync.WaitGroup
	pulse   *time.Timer
}

// stream returns a response that is kept alive until it is closed. A bridge needs no
// heartbeat, and one could keep the [WaitsHeader] from it.
func (q *request) stream() *stream {
	s := &stream{w: q.w}
	if q.r.Header[BridgeHeader] == nil {
		s.beatLater()
	}
	return s
}

func (s *stream) beatLater() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pulse = time.AfterFunc(heartbeat, func() {
		if s.send(nil) {
			s.beatLater()
		}
	})
}

// send queues a message as an event, or for nil a comment that only keeps the client waiting.
// It reports whether the stream is still open.
func (s *stream) send(message []byte) bool {
	event := []byte(": ok\n\n")
	if message != nil {
		event = frame([][]byte{message})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return false
	}
	if s.backlog > maxBacklog {
		s.closed = true
		_ = http.NewResponseController(s.w).SetWriteDeadline(time.Now()) // which fails the write that is stuck
		return false
	}
	s.start()
	s.queue, s.backlog = append(s.queue, event), s.backlog+len(event)
	if !s.writing {
		s.writing = true
		s.written.Go(s.drain)
	}
	return true
}

func frame(parts [][]byte) []byte {
	return bytes.Join(append(append([][]byte{[]byte("event: message\ndata: ")}, parts...), []byte("\n\n")), nil)
}

// start is called with s.mu held.
func (s *stream) start() {
	if !s.started {
		s.started = true
		s.w.Header().Set("Content-Type", "text/event-stream")
		s.w.Header().Set("Cache-Control", "no-cache")
	}
}

func (s *stream) drain() {
	for {
		s.mu.Lock()
		events := s.queue
		s.queue, s.backlog, s.writing = nil, 0, len(events) > 0
		s.mu.Unlock()
		if len(events) == 0 {
			return
		}
		write(s.w, events)
	}
}

// waits marks the response as that of a call which waits for the owner, unless it has begun.
func (s *stream) waits() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.started && !s.closed {
		s.w.Header().Set(WaitsHeader, "1")
	}
}

// close takes no more events, and waits until those that it has are written.
func (s *stream) close() (started bool) {
	s.mu.Lock()
	if s.closed, started = true, s.started; s.pulse != nil {
		s.pulse.Stop()
	}
	s.mu.Unlock()
	s.written.Wait()
	return started
}

// abandon ends the response with no reply, as MCP wants for a request that was cancelled.
func (s *stream) abandon() {
	s.send(nil)
	s.close()
}

// reply ends the response. The status counts only where no event has gone ahead.
func (s *stream) reply(status int, parts [][]byte) {
	if s.close() {
		write(s.w, [][]byte{frame(parts)})
	} else {
		writeJSON(s.w, status, parts)
	}
}

// hold keeps the stream open until the client or its session goes.
func (s *stream) hold(request, session context.Context) {
	select {
	case <-request.Done():
	case <-session.Done():
	}
	s.close()
}

// tell sends what a server says during a request: progress if the client gave a token for it,
// and log messages from its level up. A level of "" takes none.
func (s *stream) tell(method string, params wire.Object, token jsontext.Value, level string) bool {
	switch {
	case method == wire.Progress && token == nil:
		return s.send(nil) // an early first byte keeps some clients waiting
	case method == wire.Progress:
		params = params.With("progressToken", token)
	case method == wire.LogMessage && (level == "" || !wire.Passes(params.Text("level"), level)):
		return true
	}
	return s.send(wire.Request(nil, method, params))
}

func writeReply(w http.ResponseWriter, status int, id jsontext.Value, reply wire.Reply) {
	writeJSON(w, status, reply.To(id))
}

func writeJSON(w http.ResponseWriter, status int, parts [][]byte) {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(size))
	w.WriteHeader(status)
	write(w, parts)
}

// write reports no error: one ends the connection, and with it the request's context.
func write(w http.ResponseWriter, parts [][]byte) {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(slowReader))
	for _, part := range parts {
		_, _ = w.Write(part)
	}
	_ = control.Flush()
	_ = control.SetWriteDeadline(time.Time{})
}
