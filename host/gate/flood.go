package gate

import (
	"time"

	"golang.org/x/time/rate"

	"wicket/store"
)

// A source is a caller, or a server that asks questions.
type source struct{ caller, server string }

// flood bounds how fast one source can grow the log. Past their allowance,
// the refusals that arrive within one window share a counted record.
type flood struct {
	refusals *rate.Limiter
	shared   *sharedRecord // guarded by Gate.mu

	questions *rate.Limiter // that a server puts to callers
	params    *rate.Limiter // the bytes of its questions that records keep
}

func (g *Gate) floodOf(s source) *flood {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.floods[s] == nil {
		g.floods[s] = &flood{refusals: rate.NewLimiter(1, 100), questions: rate.NewLimiter(1, 100), params: rate.NewLimiter(1<<10, 4<<20)}
	}
	return g.floods[s]
}

type sharedRecord struct {
	record  *store.Record
	written chan struct{}
	err     error
}

const floodWindow = 250 * time.Millisecond

// WriteRefusal commits the record of a refusal, which may come to share one.
func (g *Gate) WriteRefusal(r *store.Record) error {
	return g.writeRefusal(g.floodOf(source{caller: r.Caller}), r)
}

func (g *Gate) writeRefusal(f *flood, r *store.Record) (err error) {
	defer func() {
		if store.Closed(err) {
			g.Vault.TurnAway()
		}
	}()
	if r.Outcome == store.Declined || r.Outcome == store.Expired { // the owner's doing, and always told in full
		return g.Write(r, false)
	}
	if f.refusals.Allow() {
		return g.Write(r, false)
	}
	g.mu.Lock()
	shared, first := f.shared, f.shared == nil
	if first {
		r.Arguments, r.Detail = nil, "the first of them: "+r.Detail
		shared = &sharedRecord{record: r, written: make(chan struct{})}
		f.shared = shared
	}
	shared.record.Count++
	g.mu.Unlock()

	if first {
		time.Sleep(floodWindow)
		g.mu.Lock()
		f.shared = nil
		g.mu.Unlock()
		shared.err = g.Write(r, false)
		close(shared.written)
	}
	<-shared.written
	return shared.err
}
