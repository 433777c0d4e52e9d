package upstream

import (
	"context"
	"sync"
	"time"
)

// Lingering is the session of a caller that has no connection to end it, such as a chat.
// It lasts from one use to the next, and ends when left idle. The zero value is ready.
type Lingering struct {
	mu      sync.Mutex
	session *Session
	idle    *time.Timer
	uses    int
}

const linger = 10 * time.Minute

// Use returns the session, which does not end before done is called or life ends.
func (l *Lingering) Use(life context.Context, caller string) (_ *Session, done func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.session == nil || l.uses == 0 && !l.idle.Stop() {
		life, end := context.WithCancel(life)
		l.session, l.idle = &Session{Life: life, Name: caller}, time.AfterFunc(linger, end)
		l.idle.Stop()
	}
	l.uses++
	return l.session, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.uses--; l.uses == 0 {
			l.idle.Reset(linger)
		}
	}
}

// Plain returns the session's caller for a request that no server can put a question to.
func (s *Session) Plain() Caller {
	return Caller{Session: s, Back: Nobody{}, Capabilities: []byte("{}")}
}
