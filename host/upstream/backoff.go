package upstream

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	steady     = 30 * time.Second // a connection that lasted this long clears its server's failures
	maxPause   = 30 * time.Second
	worthAWait = 5 * time.Second // a caller waits out a shorter pause, and is told of a longer one
)

// trouble is a server's run of failures. The first restart is at once; then the pause doubles.
type trouble struct {
	failures int
	cause    error
	retry    time.Time
}

func (t trouble) tooSoon(server string) error {
	if pause := time.Until(t.retry); pause > worthAWait {
		return fmt.Errorf("server %s keeps failing, and is started again in %v: %w", server, pause.Round(time.Second), t.cause)
	}
	return nil
}

// ended notes why an instance has ended. If it failed, that sets the pause before the next.
func (s *Supervisor) ended(at place, in *instance, started time.Time) {
	s.retire(at, in)
	cause := context.Cause(in.life)
	if errors.Is(cause, errStopped) || in.probed.Load() {
		return
	}
	in.logLine([]byte("wicket: " + cause.Error()))
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.troubles[at.server]
	if time.Since(started) > steady || errors.Is(cause, ErrStale) {
		t.failures = 0
	}
	var pause time.Duration
	if t.failures > 0 {
		pause = min(125*time.Millisecond<<min(t.failures, 10), maxPause)
	}
	s.troubles[at.server] = trouble{t.failures + 1, cause, time.Now().Add(pause)}
}

// Resume starts the servers whose updates a session subscribed to before the host was locked.
func (s *Supervisor) Resume(session *Session) {
	session.mu.Lock()
	defer session.mu.Unlock()
	for server := range session.subscriptions {
		go s.revive(server, session)
	}
}

// revive starts a server again for a session that waits for its updates, and so may never call it.
func (s *Supervisor) revive(name string, session *Session) {
	if s.life.Err() != nil || session.Life.Err() != nil || len(session.subscribed(name)) == 0 {
		return
	}
	server, exists := s.options.Server(name)
	if !exists || session.peer(name) == nil {
		return
	}
	session.mu.Lock()
	caller := &Caller{Session: session, Capabilities: session.capabilities}
	session.mu.Unlock()
	if _, release, err := s.Use(session.Life, server, caller); err == nil {
		release()
	} else {
		time.AfterFunc(maxPause, func() { s.revive(name, session) })
	}
}

// Forgive lets a server start at once, however it has been failing.
func (s *Supervisor) Forgive(server string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.troubles, server)
}

// Trouble returns why a server last failed, unless it has since been started or forgiven.
func (s *Supervisor) Trouble(server string) error {
	if s.Running(server) > 0 {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.troubles[server].cause
}
