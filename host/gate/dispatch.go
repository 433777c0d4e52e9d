package gate

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/schema"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/store"
)

// dispatch sends a call that needs no confirmation, and records the outcome.
func (g *Gate) dispatch(ctx context.Context, p *passage) wire.Reply {
	conn, release, refusal := g.connect(ctx, p)
	if refusal != nil {
		return g.refuse(p, refusal)
	}
	defer release()
	return g.send(ctx, conn, p, nil)
}

// connect returns the session's process of the server, if that defines the tool as it was reviewed.
func (g *Gate) connect(ctx context.Context, p *passage) (*upstream.Conn, func(), *refusal) {
	conn, release, err := g.Servers.Use(ctx, p.route.Server, p.Session)
	if err != nil {
		return nil, nil, unavailable(ctx, p, err)
	}
	pin, err := conn.Pin(p.route.Name)
	switch {
	case err != nil || ctx.Err() != nil:
		release()
		return nil, nil, unavailable(ctx, p, err)
	case pin != p.route.Pin:
		release()
		return nil, nil, needsReview(p.route)
	}
	return conn, release, nil
}

func unavailable(ctx context.Context, p *passage, err error) *refusal {
	if ctx.Err() != nil {
		return cancelled()
	}
	return refuse(mcplet.ServiceUnavailable, "Not run: %v. The owner can see more with `wicket server logs %s`.", err, p.route.Server.Name)
}

func cancelled() *refusal {
	return refuse(codeCancelled, "Not run: the caller gave up.").as(store.Cancelled)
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

func (g *Gate) send(ctx context.Context, conn *upstream.Conn, p *passage, approval *confirm.Approval) wire.Reply {
	if refusal := g.recheck(p, approval != nil); refusal != nil {
		return g.refuse(p, refusal)
	}
	meta := p.meta
	intent := &store.Record{}
	if approval != nil {
		p.started = time.Now() // the record times the server, not the owner
		intent = p.record(store.Unknown)
		intent.Factor = string(approval.Factor)
		if err := g.write(intent, true); err != nil {
			return p.answer(notRecorded("Not run", err))
		}
		if p.route.Policy.Strict() && approval.Assertion != nil {
			assertion, _ := json.Marshal(approval.Assertion) // base64 strings cannot fail
			meta = meta.With(mcplet.AuthKey, assertion)
			g.Verifier.Expect(*approval, p.route.Server.Name, p.route.Name, p.arguments)
		}
	}
	var progress func(wire.Object)
	if p.progress {
		progress = p.Progress
	}
	response, err := conn.Request(ctx, "tools/call", p.params.With("name", wire.Quote(p.route.Name)), meta, progress)
	reply, outcome, refusal := p.judge(conn, response, err)

	r := p.record(outcome)
	if refusal != nil {
		reply, r.Code, r.Detail = p.answer(refusal), refusal.Code, refusal.Message
	}
	if approval != nil {
		r.Intent, r.Factor, r.Arguments = intent.Seq, intent.Factor, nil
	}
	if err := g.write(r, false); err != nil {
		return p.answer(notRecorded("The call was sent, and its result is withheld", err))
	}
	return reply
}

// judge checks and redacts what the server said, or explains why the caller does not get it.
func (p *passage) judge(conn *upstream.Conn, response wire.Message, err error) (wire.Reply, store.Outcome, *refusal) {
	switch result := response.Result; {
	case err != nil:
		return wire.Reply{}, store.Unknown, unknown(err)
	case response.Error.Kind() == '{':
		return wire.Reply{Error: conn.Redact(response.Error)}, store.Error, nil
	case result.Value.Kind() != '{':
		return wire.Reply{}, store.Error, badResult(errors.New("it is not a JSON object"))
	case result.Members.Find("isError").Value.Kind() == 't':
		return wire.Reply{Result: conn.Redact(result.Value)}, store.Error, nil
	default:
		if p.schemas.Result != nil {
			if err := checkResult(p.schemas.Result, result.Members); err != nil {
				return wire.Reply{}, store.Error, badResult(err)
			}
		}
		return wire.Reply{Result: conn.Redact(result.Value)}, store.OK, nil
	}
}

func badResult(err error) *refusal {
	return refuse(CodeBadResult, "The call ran, so do not repeat it, but its result is withheld: %v.", err)
}

// checkResult validates a result against the tool's mcplet:// schema (§9.2). Its structured
// part is structuredContent or, failing that, JSON in its first text block.
func checkResult(against *schema.Schema, result wire.Object) error {
	value := result.Find("structuredContent").Value
	if value == nil {
		var content []struct {
			Text string `json:"text"`
		}
		if json.Unmarshal(result.Find("content").Value, &content) != nil || len(content) == 0 {
			return errors.New("it has no structured content for its schema")
		}
		value = jsontext.Value(content[0].Text)
	}
	members, err := wire.Split(value, 1)
	if err != nil && (value.Kind() == '{' || !value.IsValid()) {
		return errors.New("it has no structured content for its schema")
	}
	// A schema describes what is in the envelope, unless it names the envelope's own key.
	inner := members.Find("result").Value
	if inner != nil && len(members.Without("result", "_meta")) == 0 && !against.Declares("result") {
		value = inner
	}
	return against.CheckDiscreetly(value)
}
