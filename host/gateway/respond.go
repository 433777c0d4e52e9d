package gateway

import (
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/wire"
)

// slowReader is how long a client may take over one message before it is dropped.
const slowReader = 30 * time.Second

// A responder answers one request: as plain JSON, or as events once it has something to say ahead of the reply.
type responder struct {
	w         http.ResponseWriter
	id        jsontext.Value
	meta      jsontext.Value // the request's
	streaming bool
}

// stream starts the events. Even with no progress to send, an early first byte keeps some clients waiting.
func (r *responder) stream() {
	if !r.streaming {
		r.streaming = true
		r.w.Header().Set("Content-Type", "text/event-stream")
		r.w.Header().Set("Cache-Control", "no-cache")
		r.w.WriteHeader(http.StatusOK)
	}
}

func (r *responder) progress(params wire.Object) {
	meta, _ := wire.Split(r.meta, 1)
	if token := meta.Find("progressToken").Value; token != nil {
		r.event(wire.Request(nil, "notifications/progress", params.With("progressToken", token)))
	} else {
		r.send([]byte(": waiting\n\n"))
	}
}

func (r *responder) reply(reply wire.Reply) {
	if r.streaming {
		r.event(reply.To(r.id)...)
	} else {
		writeReply(r.w, http.StatusOK, r.id, reply)
	}
}

func (r *responder) event(parts ...[]byte) {
	r.send(append(append([][]byte{[]byte("event: message\ndata: ")}, parts...), []byte("\n\n"))...)
}

func (r *responder) send(parts ...[]byte) {
	r.stream()
	write(r.w, parts)
}

func writeReply(w http.ResponseWriter, status int, id jsontext.Value, reply wire.Reply) {
	parts, size := reply.To(id), 0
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
