package gate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/wire"
	"wicket/store"
)

// What one caller may have waiting for the owner or for collection.
const (
	maxHeldCalls = 128
	maxHeldBytes = 64 << 20
)

// heldKey is equal for a call and its repeats.
type heldKey struct {
	tokenHash, server, tool string
	folder                  string   // the session's, on which the arguments' meaning may depend
	arguments               [32]byte // whatever the order of their keys
	inside                  *Inside  // whose call joins no other
}

// held is a call from when the owner is asked until a caller has been given its answer.
type held struct {
	key          heldKey
	first        passage // the call as the owner sees it, and so as it is sent
	confirmation *confirm.Confirmation
	granted      bool // the owner is not asked, unless the grant fails it
	waiters      waiters

	// Guarded by the gate's mu.
	size      int
	withdrawn *refusal    // why the gate itself ended the confirmation
	release   func()      // of its message, if that is counted
	expiry    *time.Timer // of its answer

	done chan struct{}
	// Set before done closes.
	reply     wire.Reply // already recorded
	abandoned bool       // there is no reply, as a granted call was not sent after all
}

// hold finds a grant or asks the owner, or joins the equal call that has, and waits for the answer.
func (g *Gate) hold(ctx context.Context, p *passage) wire.Reply {
	for tryGrants := true; ; {
		h, repeat, refusal := g.join(p, tryGrants)
		if refusal != nil {
			return g.refuse(p, refusal)
		}
		if reply, answered := g.await(ctx, p, h, repeat); answered {
			return reply
		}
		// The caller whose own attempt a grant has failed goes to the owner, so this cannot go on for ever.
		if state := h.confirmation.State(); !repeat && (state == confirm.Dispatched || state == confirm.Expired) {
			tryGrants = false
		}
	}
}

// await waits for a held call's answer. There is none for one that is abandoned.
func (g *Gate) await(ctx context.Context, p *passage, h *held, repeat bool) (_ wire.Reply, answered bool) {
	select {
	case <-h.done:
		return g.deliver(ctx, p, h, repeat)
	default:
	}
	message, late := "Waiting for the owner to confirm in Wicket", refuse(CodePending, "Not run yet: the owner has to confirm this call. "+
		"Ask them to confirm it in Wicket, then repeat this call with the same arguments.")
	if h.granted {
		message, late = "Running under the owner's grant", refuse(CodePending, "Not run yet: the server is slow to start. Repeat this call.")
		// Unlike an approval, a grant is still there for a repeat, so nothing is kept for one.
		defer h.confirmation.Void() //nolint:errcheck // unless it has been dispatched
	}
	if !h.granted {
		p.held(h.confirmation.ID)
	}
	defer h.confirmation.Attend()()
	defer h.waiters.add(p.Caller.Back)()
	waiting := NewWait(p.Call, message)
	defer waiting.Stop()

	// The server starts while the owner reads, and is readied again after the approval. That is spent
	// only then, so that nothing slow comes between a caller's last sign of life and the dispatch.
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	var ready <-chan readied
	for first := true; ; first = false {
		changed := h.confirmation.Changed()
		if state := h.confirmation.State(); ready == nil && (state == confirm.Approved || state == confirm.Open && first) {
			ready = g.ready(ctx, h, p)
		}
		select {
		case r := <-ready:
			ready = nil
			if g.proceed(ctx, h, r) {
				repeat = false
			}
		case <-changed:
		case <-waiting.Tick():
			if h.confirmation.State() != confirm.Dispatched {
				waiting.Report()
			}
		case <-h.done:
			return g.deliver(ctx, p, h, repeat)
		case <-waiting.Over():
			if h.confirmation.State() != confirm.Dispatched && p.Inside == nil { // whose confirmation expires now
				return g.refuse(p, late.as(store.Pending)), true
			}
		case <-ctx.Done():
			if h.confirmation.State() == confirm.Dispatched {
				return p.answer(unknown(context.Cause(ctx))), true // the call has its own record
			}
			if p.Inside != nil && !h.granted {
				g.withdraw(h, cancelled()) // which records it
				return p.answer(cancelled()), true
			}
			return g.refuse(p, cancelled()), true
		}
	}
}

func (g *Gate) join(p *passage, tryGrants bool) (h *held, repeat bool, _ *refusal) {
	// Canonical refuses invalid Unicode, which could be shown one way and read another.
	extras := p.extras()
	canonical, err := wire.Canonical(p.arguments)
	if err != nil || !extras.IsValid() {
		return nil, false, refuse(mcplet.ValidationError, "Not run: the call holds text that is not valid Unicode, so the owner cannot be shown it.")
	}
	key := heldKey{p.TokenHash, p.route.Server.Name, p.route.Name, p.view().Folder, sha256.Sum256(canonical), p.Inside}
	request := p.ask(extras)
	if p.Inside != nil {
		if request.Expires = p.Patience; p.Inside.Note != "" {
			request.Summary.Notes = append(request.Summary.Notes, p.Inside.Note)
		}
	}
	granted := tryGrants && !request.Strict && len(g.Grants.Covering(p.grantable())) > 0

	g.mu.Lock()
	defer g.mu.Unlock()
	if h := g.held[key]; h != nil {
		return h, true, nil
	}
	h = &held{key: key, first: *p, size: len(p.arguments) + len(extras), done: make(chan struct{})}
	if g.life.Err() != nil {
		return nil, false, refuse(CodeLocked, "Not run: %v.", errLocked)
	}
	room := g.hasRoom(h)
	if room && p.Keep != nil {
		h.release, room = p.Keep()
	}
	if !room {
		return nil, false, refuse(mcplet.RateLimited, "Not run: too much is waiting for the owner from all clients, "+
			"or from this one, which may have %d calls and %d MiB. Repeat this call later.", maxHeldCalls, maxHeldBytes>>20)
	}
	if g.held[key] = h; granted {
		g.presume(h, request)
		return h, false, nil
	}
	h.confirmation = g.Desk.Open(request, func(state confirm.State) { g.finish(h, g.refuse(&h.first, g.ended(h, state))) })
	g.Held(request.Summary)
	return h, false, nil
}

// hasRoom is called with g.mu held.
func (g *Gate) hasRoom(h *held) bool {
	calls, size := 1, h.size
	for key, other := range g.held {
		if key.tokenHash == h.key.tokenHash {
			calls, size = calls+1, size+other.size
		}
	}
	return calls <= maxHeldCalls && size <= maxHeldBytes
}

// ask describes the call to the owner. The digest covers all that will be sent.
func (p *passage) ask(extras jsontext.Value) confirm.Request {
	caller, server, tool := p.client.Name, p.route.Server.Name, p.route.Name
	var notes []string
	if folder, _ := p.route.Server.Folder(p.view().Folder); folder != p.route.Server.Cwd {
		notes = []string{"It runs in " + confirm.Visible(folder) + "."}
	}
	return confirm.Request{
		Digest: store.Digest([]byte("call"), []byte(caller), []byte(server), []byte(tool), []byte(p.route.Pin), p.arguments, extras),
		Strict: p.route.Policy.Strict(),
		Summary: confirm.Summary{
			Title:  fmt.Sprintf("%s asks to use %s", caller, server),
			Caller: caller, Server: server, Tool: confirm.Visible(tool), Prompt: confirm.Visible(p.route.Prompt()),
			Rows: confirm.Rows(p.arguments), Extras: confirm.Rows(extras), Notes: notes,
		},
	}
}

func (g *Gate) ended(h *held, state confirm.State) *refusal {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case state == confirm.Voided:
		return h.withdrawn
	case state == confirm.Declined:
		return refuse(CodeDeclined, "Not run: the owner declined this call. Do not repeat it unless they ask.").as(store.Declined)
	case g.life.Err() != nil:
		return refuse(CodeLocked, "Not run: %v. Ask the owner to unlock it, then repeat this call.", errLocked).as(store.Expired)
	}
	return refuse(CodeExpired, "Not run: the confirmation expired. Repeat the call to ask the owner again.").as(store.Expired)
}

// finish keeps the answer for whoever waits or repeats the call. After an expiry or a void, a repeat starts afresh.
func (g *Gate) finish(h *held, reply wire.Reply) {
	g.mu.Lock()
	h.reply, h.size = reply, h.size+len(reply.Result)
	if state := h.confirmation.State(); state == confirm.Expired || state == confirm.Voided {
		g.drop(h)
	} else if g.held[h.key] == h {
		h.expiry = time.AfterFunc(confirm.Lifetime, func() { g.forget(h) })
	}
	g.mu.Unlock()
	close(h.done)
}

// deliver hands the answer over. From then on, an equal call is a new one.
func (g *Gate) deliver(ctx context.Context, p *passage, h *held, repeat bool) (_ wire.Reply, answered bool) {
	if h.abandoned && ctx.Err() != nil {
		return g.refuse(p, cancelled()), true
	}
	if h.abandoned {
		return wire.Reply{}, false
	}
	if ctx.Err() != nil && p.Inside == nil {
		return p.answer(cancelled()), true
	}
	if repeat {
		r := p.record(store.Repeated)
		r.Arguments = nil
		if err := g.Write(r, false); err != nil {
			return p.answer(notRecorded("The answer to the earlier call is withheld", err)), true
		}
	}
	g.forget(h)
	return h.reply, true
}

func (g *Gate) forget(h *held) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.drop(h)
}

// drop is forget with g.mu held.
func (g *Gate) drop(h *held) {
	if g.held[h.key] != h {
		return
	}
	delete(g.held, h.key)
	if h.expiry != nil {
		h.expiry.Stop()
	}
	if h.release != nil {
		h.release()
	}
}
