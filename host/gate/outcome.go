package gate

import (
	"context"
	"errors"
	"strings"

	"wicket/host/schema"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/store"
)

// conclude records what came of a request, and returns the reply.
func (g *Gate) conclude(ctx context.Context, conn *upstream.Conn, p *passage, intent *store.Record, response wire.Message, err error) wire.Reply {
	reply, outcome, refusal := p.judge(ctx, conn, response, err)
	r := p.record(outcome)
	if refusal != nil {
		reply, r.Code, r.Detail = p.answer(refusal), refusal.Code, refusal.Message
	}
	if intent != nil {
		r.Intent, r.Factor, r.Arguments = intent.Seq, intent.Factor, nil
		r.Detail = strings.Trim(intent.Detail+": "+r.Detail, ": ") // which names its grant, if it had one
	}
	// The owner can open a view of a call whose caller could not.
	viewable := p.route != nil && p.route.View != "" && refusal == nil && !p.client.Apps && p.client.Name != ViewName
	if viewable && len(reply.Result) <= maxKeptResult {
		r.Result = reply.Result
	}
	if err := g.Write(r, false); err != nil {
		return p.answer(notRecorded("The call was sent, and its result is withheld", err))
	}
	g.noteLinks(p, reply.Result)
	if viewable {
		g.noteSession(r.Seq, p.Caller.Session)
	}
	return reply
}

const maxKeptResult = 4 << 20

// judge checks and redacts what the server said, or explains why the caller does not get it.
func (p *passage) judge(ctx context.Context, conn *upstream.Conn, response wire.Message, err error) (wire.Reply, store.Outcome, *refusal) {
	switch result := response.Result; {
	case upstream.NotSent(err):
		return wire.Reply{}, store.Refused, unavailable(ctx, p, err)
	case err != nil:
		return wire.Reply{}, store.Unknown, unknown(err)
	case response.Error.Kind() == '{':
		return wire.Reply{Error: conn.Redact(response.Error)}, store.Error, nil
	case result.Value.Kind() != '{':
		return wire.Reply{}, store.Error, badResult(errors.New("it is not a JSON object"))
	case result.Members.Find("isError").Value.Kind() == 't':
		return response.Pass(conn.Redact), store.Error, nil
	default:
		if p.schemas.Result != nil {
			if err := checkResult(p.schemas.Result, result.Members); err != nil {
				return wire.Reply{}, store.Error, badResult(err)
			}
		}
		return response.Pass(conn.Redact), store.OK, nil
	}
}

func badResult(err error) *refusal {
	return refuse(CodeBadResult, "The call ran, so do not repeat it, but its result is withheld: %v.", err)
}

// checkResult validates a result against the tool's mcplet:// schema (§9.2).
func checkResult(against *schema.Schema, result wire.Object) error {
	value := result.Structured()
	if _, err := wire.Split(value, 1); err != nil && (value.Kind() == '{' || !value.IsValid()) {
		return errors.New("it has no structured content for its schema")
	}
	// A schema describes what is in the envelope, unless it names the envelope's own key.
	if !against.Declares("result") {
		value = wire.Unwrap(value)
	}
	return against.CheckDiscreetly(value)
}
