package gateway

import (
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/wire"
)

const (
	// maxKeptBytes leaves room in maxBytes for the requests that repeat, answer or cancel what is kept.
	maxKeptBytes = maxBytes - maxCallerBytes
	// smallReply is what a connection's buffers take, whether or not the client reads.
	smallReply = 64 << 10
)

// A share is one request's body in the budget. It counts once, for as long as the request is open or a call keeps it.
type share struct {
	budget *budget
	caller string
	size   int64

	// Guarded by budget.mu.
	ended   bool
	keepers int
}

// end is called when the request has ended.
func (s *share) end() {
	b := s.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	b.add(s.caller, usage{-1, -s.size})
	if s.ended = true; s.keepers > 0 {
		b.bytes += s.size
	}
}

// keep has the body count until release is called: for a call that is held or parked, and so outlasts its request.
func (s *share) keep() (release func(), ok bool) {
	if !s.addKeeper(1) {
		return nil, false
	}
	return sync.OnceFunc(func() { s.addKeeper(-1) }), true
}

func (s *share) addKeeper(n int) bool {
	b := s.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if s.keepers == 0 || s.keepers+n == 0 {
		size := int64(n) * s.size
		if b.keptBytes+size > maxKeptBytes || !b.kept.add(s.caller, size) {
			return false
		}
		if b.keptBytes += size; s.ended {
			b.bytes += size
		}
	}
	s.keepers += n
	return true
}

// allowances are bytes by caller, each up to maxCallerBytes.
type allowances map[string]int64

func (a *allowances) add(caller string, size int64) bool {
	if *a == nil {
		*a = allowances{}
	}
	total := (*a)[caller] + size
	if total > maxCallerBytes {
		return false
	}
	if (*a)[caller] = total; total == 0 {
		delete(*a, caller)
	}
	return true
}

var unreadReply = wire.Failure(jsonrpc.CodeInternalError, "The call ran, so do not repeat it, but its result is withheld: "+
	"this client has yet to read 64 MiB of earlier replies")

// admit counts a reply until it is written, and returns another where the caller has too many unread.
func (s *share) admit(reply wire.Reply) (_ wire.Reply, written func()) {
	size := int64(len(reply.Result) + len(reply.Error))
	if size <= smallReply {
		return reply, func() {}
	}
	b := s.budget
	count := func(size int64) bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		fits := b.unread.add(s.caller, size)
		if fits {
			b.bytes += size
		}
		return fits
	}
	if !count(size) {
		return unreadReply, func() {}
	}
	return reply, func() { count(-size) }
}
