package gate

import (
	"maps"

	"wicket/host/confirm"
	"wicket/host/grant"
	"wicket/store"
)

func (p *passage) grantable() grant.Call {
	return grant.Call{Client: p.client, Route: p.route, Arguments: p.arguments}
}

// presume confirms a call that a grant covers, on a desk that the owner never sees, so that from
// there on it takes the path of any action. That authorizes nothing: the grant is spent at dispatch.
func (g *Gate) presume(h *held, request confirm.Request) {
	h.granted = true
	h.confirmation = confirm.NewDesk(func() {}).Open(request, func(confirm.State) { g.abandon(h) })
	_ = h.confirmation.Approve(confirm.Approval{Factor: grant.Factor}) // it is open, and not strict
}

// abandon ends a granted call that was never sent. Whoever waits for it starts again.
func (g *Gate) abandon(h *held) {
	g.forget(h)
	h.abandoned = true
	close(h.done)
}

// intend records an action's intent. For a granted one, that transaction also spends the grant.
func (g *Gate) intend(p *passage, intent *store.Record) error {
	write := func(changes ...store.Change) error {
		if p.Inside == nil || p.Inside.Intend == nil {
			return g.Write(intent, true, changes...)
		}
		return p.Inside.Intend(func(own ...store.Change) error { return g.Write(intent, true, append(own, changes...)...) })
	}
	if intent.Factor != string(grant.Factor) {
		return write()
	}
	return g.Grants.Spend(p.grantable(), func(id string, changes ...store.Change) error {
		intent.Detail = "Under grant " + id
		if len(changes) > 0 {
			defer g.Spent()
		}
		return write(changes...)
	})
}

// Calls returns each held call, as a grant would see it.
func (g *Gate) Calls() map[*confirm.Confirmation]grant.Call {
	g.mu.Lock()
	defer g.mu.Unlock()
	calls := maps.Clone(g.runs)
	for _, h := range g.held {
		calls[h.confirmation] = h.first.grantable()
	}
	return calls
}
