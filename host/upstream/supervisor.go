package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"wicket/host/entries"
	"wicket/host/redact"
)

// Options are what a Supervisor needs from the host. All must be set.
type Options struct {
	Version string
	Entries *entries.Entries
	Server  func(name string) (Server, bool)
	// Dial opens a link to a remote server, which lasts until ctx ends.
	Dial func(ctx context.Context, target Target) (Link, error)
	// Extra returns more variables for a local server, and those of their values that are secret.
	Extra func(server string) (map[string]string, []redact.Secret)
	// Modern reports whether a survey found that the server speaks the modern generation.
	Modern func(server string) bool
	// Offered is told of each listing, and of the tools that it dropped, before any call that follows it.
	Offered func(server string, offer Offer, removed []string)
	// Asked records a server's question to a caller: sending before the caller gets it, and ended with why it
	// was refused if it was. After an error the caller does not get the question, or the server the answer.
	Asked func(ctx context.Context, server, caller string, question Question) (sending func() error, ended func(refusal error) error)
	// Withheld is told that a server was not run in a session's folder.
	Withheld func(server, folder string)
	// Changed is told that a session has gained or lost a connection, or that one's tools have changed.
	Changed func()
}

// A Supervisor starts servers on first use and stops them. Its methods may be called concurrently.
type Supervisor struct {
	options Options
	life    context.Context
	end     context.CancelCauseFunc
	live    sync.WaitGroup

	mu        sync.Mutex
	instances map[place]*instance
	logs      map[string]*logbook
	troubles  map[string]trouble
	surveyed  map[string]map[string]string // by server, the pins that a new process last listed
}

type place struct {
	server  string
	session *Session // nil for a shared server
}

// instance is a connection that is starting or running.
type instance struct {
	*Conn
	ready   chan struct{} // closed once it has started, or err is set
	err     error
	retired bool // guarded by relay.mu: it ends once it has no caller
}

var errStopped = errors.New("the server was stopped")

// NewSupervisor returns a Supervisor that runs nothing yet.
func NewSupervisor(options Options) *Supervisor {
	s := &Supervisor{options: options, instances: map[place]*instance{}, logs: map[string]*logbook{}, troubles: map[string]trouble{}}
	s.life, s.end = context.WithCancelCause(context.Background())
	return s
}

// Use returns the session's connection to a server, starting it if need be. Until release is called the
// caller counts as in flight, and the connection stays even if the session ends, so that an action can finish.
func (s *Supervisor) Use(ctx context.Context, server Server, caller *Caller) (conn *Conn, release func(), err error) {
	in, err := s.enter(server, caller)
	if err != nil {
		return nil, nil, err
	}
	release = func() {
		in.settle(func() {
			i := slices.Index(in.relay.callers, caller)
			in.relay.callers = slices.Delete(in.relay.callers, i, i+1)
		})
	}
	select {
	case <-in.ready:
		err = in.err
	case <-ctx.Done():
		err = context.Cause(ctx)
		go func() { // the session is told when a slow server joins
			if <-in.ready; in.err == nil {
				in.join(in.life, caller.Session)
			}
		}()
	}
	if err != nil {
		release()
		return nil, nil, err
	}
	in.join(ctx, caller.Session)
	return in.Conn, release, nil
}

func (s *Supervisor) enter(server Server, caller *Caller) (*instance, error) {
	at := place{server.Name, caller.Session}
	if server.Shared {
		at.session = nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return nil, errStopped
	}
	in := s.instances[at]
	fresh := in == nil || in.life.Err() != nil
	if fresh {
		if err := s.troubles[server.Name].tooSoon(server.Name); err != nil {
			return nil, err
		}
		s.logs[server.Name] = cmp.Or(s.logs[server.Name], &logbook{})
		in = &instance{Conn: &Conn{server: server, options: &s.options, log: s.logs[server.Name]}, ready: make(chan struct{})}
		in.life, in.end = context.WithCancelCause(s.life)
		in.tools.changed = make(chan struct{}, 1)
		s.instances[at] = in
	}
	in.settle(func() {
		in.relay.callers, in.relay.sessions = append(in.relay.callers, caller), with(in.relay.sessions, caller.Session, true)
	})
	if fresh {
		pause := time.Until(s.troubles[server.Name].retry)
		over := make(chan struct{})
		in.lost = func(session *Session) {
			<-over // so that the next start knows of this failure
			s.revive(server.Name, session)
		}
		s.live.Go(func() {
			defer close(over)
			s.run(at, in, caller, pause)
		})
	}
	return in, nil
}

// run is the life of an instance.
func (s *Supervisor) run(at place, in *instance, first *Caller, pause time.Duration) {
	if at.session != nil {
		defer context.AfterFunc(at.session.Life, func() { s.retire(at, in) })()
	}
	select {
	case <-time.After(pause):
	case <-in.life.Done():
	}
	started := time.Now()
	err := context.Cause(in.life)
	if err == nil {
		err = in.launch(first, &s.live)
	}
	if err != nil {
		in.err = in.redactError(fmt.Errorf("server %s did not start: %w", at.server, err))
		in.end(in.err)
		s.ended(at, in, started)
		close(in.ready)
		return
	}
	close(in.ready)
	in.follow()
	s.ended(at, in, started)
}

// settle makes a change, and stops the instance if it is now retired and unused.
func (in *instance) settle(change func()) {
	in.relay.mu.Lock()
	defer in.relay.mu.Unlock()
	if change(); in.retired && len(in.relay.callers) == 0 {
		in.end(errStopped)
	}
}

func (s *Supervisor) retire(at place, in *instance) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.instances[at] == in {
		delete(s.instances, at)
	}
	in.settle(func() { in.retired = true })
}

// Restart retires a server's connections. Each ends once its calls have, and the next call starts a new one at once.
func (s *Supervisor) Restart(server string) {
	s.Forgive(server)
	for at, in := range s.of(server) {
		s.retire(at, in)
	}
}

// Surveyed notes what a new process of a server offers.
func (s *Supervisor) Surveyed(server string, offer Offer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.surveyed = with(s.surveyed, server, offer.pins())
}

// RestartOutdated retires the connections of a server that do not define these tools by these pins.
// It spares those that lack a tool which a new process lacks too: they would lose their state for nothing.
func (s *Supervisor) RestartOutdated(server string, pins map[string]string) {
	s.mu.Lock()
	fresh, known := s.surveyed[server]
	s.mu.Unlock()
	for at, in := range s.of(server) {
		for tool, pin := range pins {
			if listed := in.Listed(tool); listed != pin && (listed != "" || !known || fresh[tool] != "") {
				s.retire(at, in)
			}
		}
	}
}

// Defines reports whether any connection of a server lists a tool with that pin.
func (s *Supervisor) Defines(server, tool, pin string) bool {
	for _, in := range s.of(server) {
		if in.Listed(tool) == pin {
			return true
		}
	}
	return false
}

// Running returns how many connections a server has.
func (s *Supervisor) Running(server string) int { return len(s.of(server)) }

func (s *Supervisor) of(server string) map[place]*instance {
	s.mu.Lock()
	defer s.mu.Unlock()
	instances := maps.Clone(s.instances)
	maps.DeleteFunc(instances, func(at place, _ *instance) bool { return at.server != server })
	return instances
}

// Log returns the last lines that a server printed, redacted.
func (s *Supervisor) Log(server string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.logs[server], &logbook{}).all()
}

// Close stops every server, and waits until they have ended.
func (s *Supervisor) Close() {
	s.mu.Lock()
	s.end(errStopped)
	s.mu.Unlock()
	s.live.Wait()
}
