package gate

import (
	"context"

	"wicket/host/upstream"
)

// readied is a held call with a process that can take it at once, or else with the reason why it cannot run.
type readied struct {
	*passage
	conn    *upstream.Conn
	release func()
	refusal *refusal
}

// ready does, in the background, all that can be slow ahead of a dispatch on the waiter's session.
func (g *Gate) ready(ctx context.Context, h *held, waiter *passage) <-chan readied {
	r := readied{passage: new(h.first)}
	r.Caller, r.progress = waiter.Caller, waiter.progress
	r.Caller.Back = &h.waiters
	result := make(chan readied)
	g.busy.Go(func() {
		// Policy comes first, so that a server that was removed meanwhile is not even started.
		if r.refusal = g.recheck(r.passage, true); r.refusal == nil {
			r.conn, r.release, r.refusal = g.connect(ctx, r.passage, true)
		}
		if r.refusal != nil {
			r.release = func() {}
		}
		select {
		case result <- r:
		case <-ctx.Done():
			r.release()
		}
	})
	return result
}

// proceed spends the approval, if there is one and the caller still waits, and reports whether it did.
// The call then goes on even if that caller leaves, so that a repeat can collect the result.
func (g *Gate) proceed(ctx context.Context, h *held, r readied) bool {
	if ctx.Err() != nil {
		r.release()
		return false
	}
	approval, spent := h.confirmation.Spend()
	switch {
	case spent && r.refusal == nil:
		g.busy.Go(func() {
			defer r.release()
			if reply, stale := g.send(g.life, r.conn, r.passage, &approval, false); stale {
				g.abandon(h)
			} else {
				g.finish(h, reply)
			}
		})
	case spent:
		g.finish(h, g.refuse(r.passage, r.refusal))
	case r.refusal == nil:
		r.release()
	default: // the owner is not left to confirm a call that cannot run
		g.withdraw(h, r.refusal)
	}
	return spent
}

func (g *Gate) withdraw(h *held, why *refusal) {
	g.mu.Lock()
	h.withdrawn = why
	g.mu.Unlock()
	_ = h.confirmation.Void() // unless it has just ended in another way
}
