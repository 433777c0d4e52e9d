package gate

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"wicket/host/confirm"
	"wicket/host/grant"
	"wicket/host/mcplet"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/store"
)

// dispatch sends a call that needs no confirmation, and records the outcome.
func (g *Gate) dispatch(ctx context.Context, p *passage) wire.Reply {
	for tries := 1; ; tries++ {
		conn, release, refusal := g.connect(ctx, p, false)
		if refusal != nil {
			return g.refuse(p, refusal)
		}
		reply, stale := g.send(ctx, conn, p, nil, tries == 1)
		if release(); !stale {
			return reply
		}
	}
}

// connect returns the session's connection to the server, if that defines the tool as it was reviewed.
// For an action, which is never sent twice, it first makes sure that the connection is alive.
func (g *Gate) connect(ctx context.Context, p *passage, action bool) (*upstream.Conn, func(), *refusal) {
	for tries := 1; ; tries++ {
		conn, release, err := g.Servers.Use(ctx, p.route.Server, &p.Caller)
		if err != nil {
			return nil, nil, unavailable(ctx, p, err)
		}
		pin, err := conn.Pin(p.route.Name)
		if err == nil && action {
			err = conn.Check(ctx)
		}
		if err == nil && ctx.Err() == nil && pin == p.route.Pin {
			return conn, release, nil
		}
		switch release(); {
		case errors.Is(err, upstream.ErrStale) && tries == 1:
		case err != nil || ctx.Err() != nil:
			return nil, nil, unavailable(ctx, p, err)
		case pin == "":
			return nil, nil, notFound(p, "this session's connection does not offer the tool")
		default:
			return nil, nil, needsReview(p.route)
		}
	}
}

func unavailable(ctx context.Context, p *passage, err error) *refusal {
	switch {
	case ctx.Err() != nil:
		return cancelled()
	case errors.Is(err, upstream.ErrSignIn):
		return refuse(mcplet.AuthRequired, "Not run: %v. Ask them to do so in Wicket, or with `wicket server signin %s`.", upstream.ErrSignIn, p.server)
	}
	return refuse(mcplet.ServiceUnavailable, "Not run: %v. The owner can see more with `wicket server logs %s`.", err, p.server)
}

func cancelled() *refusal {
	return refuse(CodeCancelled, "Not run: the caller gave up.").as(store.Cancelled)
}

// recheck applies the policy as it stands now, which may be long after the call was admitted.
func (g *Gate) recheck(p *passage, confirmed bool) *refusal {
	admitted := p.route
	if refusal := g.authorize(p); refusal != nil {
		return refusal
	}
	now := p.route.Policy
	if p.route.Pin != admitted.Pin || now.Held() && !confirmed || now.Strict() && !admitted.Policy.Strict() {
		return refuse(CodeNeedsReview, "Not run: the owner changed this tool's policy while the call waited. Repeat the call.")
	}
	return nil
}

// send makes the call. It reports as stale, and does not record, one whose grant no longer
// covers it and, with mayRetry, one whose server had forgotten the session.
func (g *Gate) send(ctx context.Context, conn *upstream.Conn, p *passage, approval *confirm.Approval, mayRetry bool) (_ wire.Reply, stale bool) {
	if refusal := g.recheck(p, approval != nil); refusal != nil {
		return g.refuse(p, refusal), false
	}
	request := p.outgoing(p.params.With("name", wire.Quote(p.route.Name)))
	if p.route.Server.URL != "" {
		request.Header = p.route.ParamHeaders(p.arguments)
	}
	var intent *store.Record
	if approval != nil {
		p.started = time.Now() // the record times the server, not the owner
		intent = p.record(store.Unknown)
		intent.Factor = string(approval.Factor)
		if err := g.intend(p, intent); errors.Is(err, grant.ErrUncovered) {
			return wire.Reply{}, true
		} else if err != nil {
			return p.answer(notRecorded("Not run", err)), false
		}
		if p.route.Policy.Strict() && approval.Assertion != nil {
			assertion, _ := json.Marshal(approval.Assertion) // base64 strings cannot fail
			request.Meta = request.Meta.With(mcplet.AuthKey, assertion)
			g.Verifier.Expect(*approval, p.server, p.route.Name, p.arguments)
		}
	}
	g.Entries.Used(p.server, p.route.Entries...)
	response, err := conn.Request(ctx, &p.Caller, request)
	if mayRetry && errors.Is(err, upstream.ErrStale) {
		return wire.Reply{}, true
	}
	return g.conclude(ctx, conn, p, intent, response, err), false
}

// outgoing returns the call as its server gets it.
func (p *passage) outgoing(params wire.Object) upstream.Request {
	request := upstream.Request{Method: p.Method, Params: params, Meta: p.meta}
	if p.progress {
		request.Progress = p.Caller.Back
	}
	return request
}
