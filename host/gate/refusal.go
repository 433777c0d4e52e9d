package gate

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/catalog"
	"wicket/host/mcplet"
	"wicket/host/wire"
	"wicket/store"
)

// A refusal is an answer that the gate gives in the server's place.
type refusal struct {
	*mcplet.Error
	outcome store.Outcome
	detail  string // for the record, where the owner may learn more than the caller
}

func refuse(code, format string, args ...any) *refusal {
	return &refusal{Error: mcplet.Errorf(code, format, args...), outcome: store.Refused}
}

func (r *refusal) as(outcome store.Outcome) *refusal {
	r.outcome = outcome
	return r
}

// notFound reads the same for a tool that is hidden as for one that does not exist.
func notFound(p *passage, why string) *refusal {
	listing := "tools/list"
	if p.client.Compact {
		listing = catalog.SearchTool
	}
	r := refuse(mcplet.NotFound, "Not run: there is no tool %.100q for this client. "+
		"See %s; a new tool appears there once the owner has reviewed it in Wicket.", p.name, listing)
	r.detail = why
	return r
}

func needsReview(route *catalog.Route) *refusal {
	return refuse(CodeNeedsReview, "Not run: the server has changed this tool since it was reviewed. "+
		"The owner can see how with `wicket server review %s`.", route.Server.Name)
}

// reply returns the refusal as a tool result that holds the MCPlet envelope.
func (r *refusal) reply(tool string, policy mcplet.Policy) wire.Reply {
	envelope := mcplet.NewEnvelope(tool[:min(len(tool), 256)], policy)
	envelope.Error = r.Error
	text, _ := json.Marshal(envelope, jsontext.AllowInvalidUTF8(true)) // strings alone cannot fail
	return wire.Reply{Result: wire.TextResult(true, string(text))}
}

// failure returns the refusal as a JSON-RPC error, for the methods whose results cannot be errors.
func (r *refusal) failure(p *passage) wire.Reply {
	code, data := int64(jsonrpc.CodeInternalError), wire.Object{{Name: "code", Value: wire.Quote(r.Code)}}
	if uri := p.Params.Find("uri"); r.Code == mcplet.NotFound && uri.Value != nil {
		code, data = wire.ResourceNotFound, append(data, uri)
	} else if r.Code == mcplet.NotFound || r.Code == mcplet.ValidationError {
		code = jsonrpc.CodeInvalidParams
	}
	failure, _ := wire.Split(wire.Failure(code, r.Message).Error, 1)
	return wire.Reply{Error: failure.With("data", data.AppendTo(nil)).AppendTo(nil)}
}

// Locked is the answer to a call that found Wicket locked and waited in vain.
func Locked(call Call) wire.Reply {
	p := passage{Call: call, request: request{name: call.Params.Text("name")}}
	return p.answer(refuse(CodeLocked, "Not run: Wicket is locked. Ask the owner to unlock it, then repeat this call."))
}

func unknown(cause error) *refusal {
	return refuse(CodeUnknown, "The call was sent, but no result came back: %v. "+
		"It may or may not have taken effect; check before repeating it.", cause)
}

// Lost is the answer to a call that was in flight when the host went away.
func Lost(tool string) wire.Reply {
	return unknown(errors.New("the connection to Wicket was lost")).reply(tool, mcplet.Policy{})
}

// Cancelled is the answer to a call whose caller, within the host, ended first.
func Cancelled(tool, message string) wire.Reply {
	return refuse(CodeCancelled, "%s", message).reply(tool, mcplet.Policy{})
}

// answer returns a refusal as this call's reply.
func (p *passage) answer(r *refusal) wire.Reply {
	if p.Method != toolCall {
		return r.failure(p)
	}
	if p.route == nil || r.Code == mcplet.NotFound {
		return r.reply(p.name, mcplet.Policy{})
	}
	return r.reply(p.name, p.route.Policy)
}
