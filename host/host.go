// Package host wires Wicket's parts together. It holds the lock state, and the
// operations that an [Owner] can perform. It knows no screen and no SQL.
package host

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"wicket/host/catalog"
	"wicket/host/gate"
	"wicket/host/gateway"
	"wicket/host/home"
	"wicket/host/loopback"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/store"
)

// Options configure a Host.
type Options struct {
	Version string
	Pages   fs.FS // the built screens, for the passkey page
	// Notify, if set, tells the owner that something waits for them. It must not block.
	Notify func(title, body string)
}

// A Host is an open home. It starts locked. Its methods may be called concurrently.
type Host struct {
	Home home.Home

	options Options
	lock    *home.Lock
	db      *store.DB
	gateway *gateway.Gateway
	events  events

	spell  atomic.Pointer[spell]             // nil while locked
	cached atomic.Pointer[catalog.Directory] // what a locked host lists

	waiting atomic.Int64 // calls that wait for the unlock
	waits   sync.RWMutex // each of which holds it, so that Close can wait until they are counted
	life    context.Context
	end     context.CancelFunc

	transition sync.Mutex // held while locking or unlocking
	mu         sync.Mutex
	unlocked   chan struct{} // closes at the next unlock
	address    home.Address
}

// Open takes the home's lock, or returns [home.ErrBusy], and opens its database.
func Open(at home.Home, options Options) (*Host, error) {
	lock, err := at.Lock()
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot keep Wicket's data in %s: %w; choose another folder with --home", at, failure.Err)
	} else if err != nil {
		return nil, err
	}
	db, err := store.Open(at.Database())
	if err != nil {
		return nil, errors.Join(err, lock.Release())
	}
	if options.Notify == nil {
		options.Notify = func(string, string) {}
	}
	h := &Host{Home: at, options: options, lock: lock, db: db, unlocked: make(chan struct{})}
	h.life, h.end = context.WithCancel(context.Background())
	h.gateway = gateway.New(gateway.Options{Version: options.Version, Directory: h.directory, Call: h.call, Stranger: h.stranger, Reload: h.reload})
	return h, nil
}

// Close locks the host and gives up the home.
func (h *Host) Close() error {
	h.lock.Withdraw()
	h.Lock()
	h.end()
	h.waits.Lock()
	defer h.waits.Unlock()
	h.gateway.Close()
	return errors.Join(h.db.Close(), h.lock.Release())
}

// Mount adds the endpoints for clients and servers to mux.
func (h *Host) Mount(mux *http.ServeMux) {
	mux.Handle("/mcp", h.gateway)
	mux.Handle("/mcp/{$}", h.gateway)
	mux.Handle("/mcp/{server}", h.gateway)
	mux.HandleFunc("GET "+loopback.FramesPath, h.serveRelay)
	h.formsEndpoint().Mount(mux)
	h.a2aEndpoint().Mount(mux)
	mux.HandleFunc("POST "+RunPath, h.serveRun)
	mux.HandleFunc("POST "+verifyPath, func(w http.ResponseWriter, r *http.Request) {
		if s := h.spell.Load(); s != nil {
			s.gate.Verifier.ServeHTTP(w, r)
		} else {
			http.Error(w, ErrLocked.Error(), http.StatusUnauthorized)
		}
	})
}

const verifyPath = "/auth/verify-assertion"

// Publish says where the mounted endpoints are served, to servers and to other commands.
func (h *Host) Publish(address home.Address) error {
	h.mu.Lock()
	h.address = address
	h.mu.Unlock()
	h.resume()
	return h.republish()
}

// republish is called whenever the passphrase's slot changes.
func (h *Host) republish() (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.address.URL == "" {
		return nil
	}
	if h.address.Slot, err = h.db.Slot(store.Passphrase); err != nil && !errors.Is(err, store.ErrNoVault) {
		return err
	}
	return h.lock.Publish(h.address)
}

// URL returns what was published, or "".
func (h *Host) URL() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.address.URL
}

// A Status is what anyone may know of a host.
type Status struct {
	Version     string `json:"version"`
	Initialized bool   `json:"initialized"`
	Locked      bool   `json:"locked"`
	Waiting     int64  `json:"waiting"` // calls that wait for the unlock
}

// Status returns the host's status.
func (h *Host) Status() Status {
	_, err := h.db.Slot(store.Passphrase)
	return Status{h.options.Version, !errors.Is(err, store.ErrNoVault), h.spell.Load() == nil, h.waiting.Load()}
}

func (h *Host) directory() *catalog.Directory {
	if s := h.spell.Load(); s != nil {
		return s.catalog.Directory()
	}
	if h.cached.Load() == nil {
		rows, _ := h.db.Cache() // without it a locked host knows no client, which is safe
		h.cached.CompareAndSwap(nil, catalog.FromCache(rows))
	}
	return h.cached.Load()
}

func (h *Host) stranger() {
	if s := h.spell.Load(); s != nil {
		s.gate.Stranger()
	}
}

// call takes a call to the gate. While there is none, it asks for the unlock and waits like a held call.
func (h *Host) call(ctx context.Context, call gate.Call) wire.Reply {
	if s := h.spell.Load(); s != nil {
		return s.gate.Call(ctx, call)
	}
	if wire.ListKeys[call.Method] != "" { // which clients ask for as they start; they are told to ask again
		return gate.ListOf(call.Method)
	}
	if call.Refused != nil {
		h.db.TurnAway()
	} else if s := h.awaitUnlock(ctx, call); s != nil {
		return s.gate.Call(ctx, call)
	}
	return gate.Locked(call)
}

// unlockedBy returns the current spell, or else nil. With a time, it is for a call, which waits until then.
func (h *Host) unlockedBy(ctx context.Context, until time.Time) *spell {
	s := h.spell.Load()
	if s == nil && !until.IsZero() {
		s = h.awaitUnlock(ctx, gate.Call{Patience: until, Caller: upstream.Caller{Back: upstream.Nobody{}}})
	}
	return s
}

// awaitUnlock counts a call that waits in vain as turned away.
func (h *Host) awaitUnlock(ctx context.Context, call gate.Call) (s *spell) {
	h.waits.RLock()
	defer h.waits.RUnlock()
	defer func() {
		if s == nil {
			h.db.TurnAway()
		}
	}()
	if h.waiting.Add(1) == 1 {
		h.options.Notify("Wicket is locked", "A call is waiting. Unlock Wicket to let it through.")
	}
	defer h.waiting.Add(-1)
	wait := gate.NewWait(call, "Waiting for the owner to unlock Wicket")
	defer wait.Stop()
	for {
		h.mu.Lock()
		unlocked := h.unlocked
		h.mu.Unlock()
		if s := h.spell.Load(); s != nil {
			return s
		}
		select {
		case <-unlocked:
		case <-wait.Tick():
			wait.Report()
		case <-wait.Over():
			return nil
		case <-ctx.Done():
			return nil
		case <-h.life.Done():
			return nil
		}
	}
}
