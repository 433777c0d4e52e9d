package gateway

import (
	"fmt"
	"io"
	"net/http"
	"sync"

	"wicket/host/wire"
)

// Limits on what is in flight.
const (
	maxBytes       = 256 << 20
	maxCallerBytes = 64 << 20
	maxCallerCalls = 128
	// spare lets a caller that is at its limit of calls still send cancellations.
	spare = 16
)

var errBusy = fmt.Errorf("too much is in flight (the limits are %d calls and %d MiB for a client, and %d MiB in all); wait for replies",
	maxCallerCalls, maxCallerBytes>>20, maxBytes>>20)

// A budget bounds the memory that requests can take.
type budget struct {
	mu      sync.Mutex
	bytes   int64
	callers map[string]usage

	kept, unread allowances // for calls that are held or parked, and for replies
	keptBytes    int64
}

type usage struct{ calls, bytes int64 }

// read reads a request's body, which counts against the caller until its share ends.
func (b *budget) read(caller string, r *http.Request) (body []byte, held *share, err error) {
	size := max(r.ContentLength, 0)
	if size > wire.MaxSize {
		return nil, nil, wire.ErrTooLarge
	}
	if !b.take(caller, usage{1, size}) {
		return nil, nil, errBusy
	}
	if r.ContentLength >= 0 {
		body = make([]byte, size)
		_, err = io.ReadFull(r.Body, body)
	} else {
		chunks := &chunks{budget: b, caller: caller}
		_, err = io.Copy(chunks, r.Body)
		body = chunks.body
		size = int64(len(body))
	}
	held = &share{budget: b, caller: caller, size: size}
	if err != nil {
		held.end()
	}
	return body, held, err
}

// chunks collects a body of unknown length, which counts as it arrives.
type chunks struct {
	budget *budget
	caller string
	body   []byte
}

func (c *chunks) Write(chunk []byte) (int, error) {
	if len(c.body)+len(chunk) > wire.MaxSize {
		return 0, wire.ErrTooLarge
	}
	if !c.budget.take(c.caller, usage{0, int64(len(chunk))}) {
		return 0, errBusy
	}
	c.body = append(c.body, chunk...)
	return len(chunk), nil
}

// full reports whether the caller is past its limit of calls.
func (b *budget) full(caller string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.callers[caller].calls > maxCallerCalls
}

func (b *budget) take(caller string, more usage) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.add(caller, more)
}

// add is take with b.mu held.
func (b *budget) add(caller string, more usage) bool {
	used := b.callers[caller]
	used = usage{used.calls + more.calls, used.bytes + more.bytes}
	if (more.calls > 0 || more.bytes > 0) && (used.calls > maxCallerCalls+spare || used.bytes > maxCallerBytes || b.bytes+more.bytes > maxBytes) {
		return false
	}
	b.callers[caller], b.bytes = used, b.bytes+more.bytes
	if used.calls == 0 {
		delete(b.callers, caller)
	}
	return true
}
