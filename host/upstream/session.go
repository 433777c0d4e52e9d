package upstream

import (
	"context"
	"errors"
	"maps"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/wire"
)

// A Peer is a way back to a caller. What it is given is already redacted.
type Peer interface {
	// Notify sends a notification. It must not block.
	Notify(method string, params wire.Object)
	// Ask puts a server's questions to the caller, and returns a reply for each. One that was left out is zero.
	Ask(ctx context.Context, questions []Question) ([]wire.Reply, error)
}

// Nobody is the way back for a request that has none.
type Nobody struct{}

// Notify drops the notification.
func (Nobody) Notify(string, wire.Object) {}

// Ask fails.
func (Nobody) Ask(context.Context, []Question) ([]wire.Reply, error) {
	return nil, errors.New("the caller cannot be asked at this point")
}

// A Question is a server's request of its caller: for sampling, elicitation or roots.
type Question struct {
	Key    string // tells the questions of one round apart
	Method string
	Params jsontext.Value
	// Sending records the question. A [Peer] calls it before its caller hears of that, and gives up after an error.
	Sending func() error
	// Earned is set for as many questions as the server has had requests from callers, each of which has a record too.
	Earned bool
}

// A Session is one caller's use of servers. It gets its own process of each, which ends with it.
// It outlasts locking, and so a [Supervisor].
type Session struct {
	Life   context.Context
	Name   string // the caller's, for records
	Modern bool   // the caller's generation, which its servers then speak too where they can
	Folder string
	// Peer returns the way back for what a server says outside any call. It, or its result, may be nil.
	Peer func(server string) Peer

	mu            sync.Mutex
	conns         map[string]*Conn             // by server, once started
	subscriptions map[string]map[string]string // by server, each URI to what the caller calls it
	capabilities  jsontext.Value               // as of its last subscription
	behind        map[string]bool              // servers whose lists it was given without asking them
}

// A Caller is one request of a session's.
type Caller struct {
	*Session
	Back         Peer           // within the request; if nil, the session's own way is used
	Capabilities jsontext.Value // the client's; nil only for a survey, which declares them all
	LogLevel     string         // empty where it has asked for none
}

func (s *Session) peer(server string) Peer {
	if s.Peer == nil {
		return nil
	}
	return s.Peer(server)
}

// Conn returns the session's connection to a server, if one has started.
func (s *Session) Conn(server string) *Conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conns[server]
}

// Conns returns the session's connections, by server.
func (s *Session) Conns() map[string]*Conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.conns)
}

// Behind notes that the session's lists of prompts or resources did not come from a
// server itself. It is told to list again once that server has started.
func (s *Session) Behind(server string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.behind = with(s.behind, server, true)
}

// attach makes c the session's connection, and reports whether it was not already.
func (s *Session) attach(c *Conn) (fresh, behind bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := c.server.Name
	fresh, behind = s.conns[name] != c, s.behind[name]
	s.conns = with(s.conns, name, c)
	delete(s.behind, name)
	return fresh, behind
}

func (s *Session) detach(c *Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.conns[c.server.Name] == c {
		delete(s.conns, c.server.Name)
	}
}

func (s *Session) subscribed(server string) map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.subscriptions[server])
}

// with sets a key of a map that may be nil.
func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}
