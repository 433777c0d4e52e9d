package remote

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/wire"
)

// settle notes the version that initialize agreed on.
func (l *link) settle(answer []byte) {
	m, _ := wire.Parse(answer)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.version = m.Result.Members.Text("protocolVersion")
}

// stamp marks a request as part of the session that initialize began, if it did. A modern one, such as a review's probe, is part of none.
func (l *link) stamp(header http.Header) {
	if header.Get(wire.VersionHeader) >= wire.Modern {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.session != "" {
		header.Set(wire.SessionHeader, l.session)
	}
	if l.version != "" {
		header.Set(wire.VersionHeader, l.version)
	}
}

// listen keeps open the stream on which a server sends what answers no request. The SDK reads
// a stream only for a call, so this is a call with no bytes, which goes out as a GET.
func (l *link) listen() {
	call := outgoing{Message: wire.Message{ID: jsontext.Value(`"listen"`), Method: "listen"}}
	ready := make(chan struct{})
	opened := sync.OnceFunc(func() { close(ready) })
	go func() {
		for pause := time.Second; ; pause = min(2*pause, time.Minute) {
			x := &exchange{link: l, outgoing: call, opened: opened}
			x.ctx, x.cancel = context.WithCancelCause(l.life)
			began, err := time.Now(), x.start()
			if err == nil {
				_, err = x.relay()
			}
			x.close()
			if refused, ok := errors.AsType[*refusal](err); ok && refused.lasting() {
				return // it has no such stream, or the next request will find the session gone
			}
			if time.Since(began) > pause {
				pause = time.Second
			}
			select {
			case <-time.After(pause):
			case <-l.life.Done():
				return
			}
		}
	}()
	// A server drops what it sends before the stream is open. Some send no headers until their first event.
	select {
	case <-ready:
	case <-time.After(500 * time.Millisecond):
	}
}

// endSession tells the server that it may forget the session. It refreshes no token, as the vault may be locked by now.
func (l *link) endSession() {
	header := http.Header{}
	if l.stamp(header); header.Get(wire.SessionHeader) == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	l.mu.Lock()
	token := l.token
	l.mu.Unlock()
	if response, err := l.follow(ctx, http.MethodDelete, l.url, l.sign(header, token), nil); err == nil {
		response.Body.Close()
	}
}
