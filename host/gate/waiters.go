package gate

import (
	"context"
	"errors"
	"slices"
	"sync"

	"wicket/host/upstream"
	"wicket/host/wire"
)

// waiters is the way back for a held call. The request that made it may have given
// way to a repeat, so what its server says goes to whichever is the latest.
type waiters struct {
	mu    sync.Mutex
	peers []upstream.Peer
}

func (w *waiters) add(peer upstream.Peer) (remove func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.peers = append(w.peers, peer)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		i := slices.Index(w.peers, peer)
		w.peers = slices.Delete(w.peers, i, i+1)
	}
}

func (w *waiters) latest() upstream.Peer {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.peers) == 0 {
		return nil
	}
	return w.peers[len(w.peers)-1]
}

func (w *waiters) Notify(method string, params wire.Object) {
	if peer := w.latest(); peer != nil {
		peer.Notify(method, params)
	}
}

func (w *waiters) Ask(ctx context.Context, questions []upstream.Question) ([]wire.Reply, error) {
	if peer := w.latest(); peer != nil {
		return peer.Ask(ctx, questions)
	}
	return nil, errors.New("the caller has gone")
}
