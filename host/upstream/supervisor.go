package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/entries"
	"wicket/host/process"
	"wicket/host/redact"
)

// A Session is one caller's use of servers. It gets its own process of each, which ends with it.
type Session struct {
	Life context.Context
}

// Options are what a Supervisor needs from the host.
type Options struct {
	Version string
	Entries *entries.Entries
	// Extra returns more variables for a server, and those of their values that are secret.
	Extra func(server string) (map[string]string, []redact.Secret)
	// Offered is told of each listing, before any call that follows it.
	Offered func(server string, offer Offer)
	// Counted is told when the number of processes changes. It must not block.
	Counted func()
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
}

type place struct {
	server  string
	session *Session // nil for a shared server
}

// instance is a process that is starting or running.
type instance struct {
	conn  *Conn
	ready chan struct{} // closed once it has started, or err is set
	err   error

	// Guarded by the Supervisor's mu.
	users   int
	retired bool
}

var errStopped = errors.New("the server was stopped")

// NewSupervisor returns a Supervisor that runs nothing yet.
func NewSupervisor(options Options) *Supervisor {
	s := &Supervisor{options: options, instances: map[place]*instance{}, logs: map[string]*logbook{}}
	s.life, s.end = context.WithCancelCause(context.Background())
	return s
}

// Use returns the session's connection to a server, starting it if need be. The process
// stays until release is called, even if the session ends, so that an action can finish.
func (s *Supervisor) Use(ctx context.Context, server Server, session *Session) (conn *Conn, release func(), err error) {
	at := place{server.Name, session}
	if server.Shared {
		at.session = nil
	}
	s.mu.Lock()
	if s.life.Err() != nil {
		s.mu.Unlock()
		return nil, nil, errStopped
	}
	in := s.instances[at]
	if in == nil {
		in = s.start(server, at)
	}
	in.users++
	s.mu.Unlock()

	release = func() { s.settle(in, func() { in.users-- }) }
	select {
	case <-in.ready:
		conn, err = in.conn, in.err
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		release()
		return nil, nil, err
	}
	return conn, release, nil
}

// settle makes a change, and stops the instance if it is now retired and unused.
func (s *Supervisor) settle(in *instance, change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if change(); in.retired && in.users == 0 {
		in.conn.end(errStopped)
	}
}

func (s *Supervisor) retire(at place, in *instance) {
	s.settle(in, func() {
		if in.retired = true; s.instances[at] == in {
			delete(s.instances, at)
			s.options.Counted()
		}
	})
}

// start is called with s.mu held.
func (s *Supervisor) start(server Server, at place) *instance {
	life, end := context.WithCancelCause(s.life)
	s.logs[server.Name] = cmp.Or(s.logs[server.Name], &logbook{})
	conn := &Conn{vault: s.options.Entries, log: s.logs[server.Name], life: life, end: end}
	in := &instance{conn: conn, ready: make(chan struct{})}
	s.instances[at] = in
	s.options.Counted()

	context.AfterFunc(life, func() { s.retire(at, in) })
	if at.session != nil {
		forget := context.AfterFunc(at.session.Life, func() { s.retire(at, in) })
		context.AfterFunc(life, func() { forget() })
	}
	s.live.Go(func() {
		if err := s.launch(server, conn); err != nil {
			in.err = fmt.Errorf("server %s did not start: %s", server.Name, conn.redactText([]byte(err.Error())))
			conn.logLine([]byte("wicket: " + in.err.Error()))
			s.retire(at, in)
		}
		close(in.ready)
		conn.follow()
	})
	return in
}

// launch starts the process, greets it and lists its tools.
func (s *Supervisor) launch(server Server, c *Conn) error {
	spec, given, err := server.spec(s.options.Entries)
	if err != nil {
		return err
	}
	variables, secrets := s.options.Extra(server.Name)
	maps.Copy(spec.Env, variables)
	c.given = redact.NewMatcher(append(given, secrets...))
	stderr := &lineWriter{line: c.logLine}
	spec.Stderr = stderr
	child, err := process.Start(spec)
	if err != nil {
		return err
	}
	c.stream, c.sdk = child, &sdkSide{c, make(chan jsonrpc.Message)}
	c.tools.changed = make(chan struct{}, 1)
	c.tools.report = func(offer Offer) { s.options.Offered(server.Name, offer) }
	context.AfterFunc(c.life, func() { child.Close() })
	s.live.Go(func() {
		c.read()
		child.Close()
		err := cmp.Or(child.Wait(), errors.New("exit status 0"))
		stderr.flush()
		c.end(fmt.Errorf("its process ended with %w", err))
	})

	defer time.AfterFunc(patience, func() { c.stop(fmt.Errorf("it did not answer within %v", patience)) }).Stop()
	hello, err := c.sdk.greet(c.life, s.options.Version)
	if err != nil {
		if _, refused := errors.AsType[*jsonrpc.Error](err); !refused && c.life.Err() != nil {
			return context.Cause(c.life)
		}
		return err
	}
	c.tools.instructions = strings.ToValidUTF8(string(c.redactText([]byte(hello.Instructions))), "\uFFFD")
	c.tools.hasTools = hello.Capabilities != nil && hello.Capabilities.Tools != nil
	return c.List()
}

// Restart retires a server's processes. Each ends once its calls have, and the next call starts a new one.
func (s *Supervisor) Restart(server string) {
	for at, in := range s.of(server) {
		s.retire(at, in)
	}
}

// RestartOutdated retires the processes of a server that do not define these tools by these pins.
func (s *Supervisor) RestartOutdated(server string, pins map[string]string) {
	for at, in := range s.of(server) {
		if !in.conn.defines(pins) {
			s.retire(at, in)
		}
	}
}

// Running returns how many processes a server has.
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
