package gate

import (
	"context"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/store"
)

// holdRun asks the owner, and spends their approval. The confirmation ends with the caller's wait.
func (g *Gate) holdRun(ctx context.Context, p *passage, run Run) (confirm.Approval, *refusal) {
	c, refusal := g.askRun(p)
	if refusal != nil {
		return confirm.Approval{}, refusal
	}
	defer func() {
		_ = c.Void() // unless it has ended
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.runs, c)
	}()
	defer c.Attend()()
	g.Held(c.Summary)
	run.Held(c.ID)
	for ctx.Err() == nil {
		changed := c.Changed()
		if approval, spent := c.Spend(); spent {
			return approval, nil
		}
		if state := c.State(); state == confirm.Declined || state == confirm.Expired {
			return confirm.Approval{}, g.ended(nil, state)
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	if g.life.Err() != nil {
		return confirm.Approval{}, g.ended(nil, confirm.Expired)
	}
	return confirm.Approval{}, cancelled()
}

func (g *Gate) askRun(p *passage) (*confirm.Confirmation, *refusal) {
	caller := p.client.Name
	request := confirm.Request{
		Digest: store.Digest([]byte("run"), []byte(caller), p.arguments),
		Summary: confirm.Summary{
			Title: caller + " asks to run a command with your secrets", Caller: caller, Server: catalog.OwnServer, Tool: runTool,
			Rows:  confirm.Rows(p.arguments),
			Notes: []string{"The command runs as you. Its output is redacted, but it and any file that it runs can send these secrets anywhere."},
		},
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	waiting := 0
	for _, other := range g.runs {
		if other.Client.Name == caller {
			waiting++
		}
	}
	if waiting >= maxRuns {
		return nil, refuse(mcplet.RateLimited, "Not run: this client already has %d commands waiting for the owner.", maxRuns)
	}
	c := g.Desk.Open(request, func(confirm.State) {})
	g.runs[c] = p.grantable() // with no route, which every grant needs
	return c, nil
}
