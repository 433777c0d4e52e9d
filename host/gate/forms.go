package gate

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/catalog"
	"wicket/host/lsfa"
	"wicket/host/mcplet"
	"wicket/host/wire"
	"wicket/store"
)

func (p *passage) formCaller() lsfa.Caller {
	return lsfa.Caller{Name: p.client.Name, Profile: Profile(p.client)}
}

// asksForm reports whether a call is of the host's own tool for forms.
func (g *Gate) asksForm(p *passage) bool {
	name := p.Params.Text("name")
	return (name == catalog.AskAlias && p.Server == "" || name == catalog.AskTool && p.Server == catalog.OwnServer) &&
		p.Refused == nil && g.identify(p) == nil && p.view().HasForms()
}

// askForm hands a request to the broker, which records it.
func (g *Gate) askForm(ctx context.Context, p *passage) wire.Reply {
	p.request, _ = readRequest(p.Params)
	var in struct {
		Request jsontext.Value `json:"request"`
		ID      string         `json:"request_id"`
	}
	var form *lsfa.Pending
	switch err := json.Unmarshal(p.arguments, &in, json.RejectUnknownMembers(true)); {
	case err != nil || in.Request != nil && in.ID != "":
		p.arguments = nil // which may hold a secret
		return g.refuse(p, refuse(mcplet.ValidationError, `Not run: give "request", or "request_id", or nothing.`))
	case in.Request != nil:
		p.arguments, form = nil, g.Forms.Submit(p.formCaller(), in.Request, p.started)
	case in.ID != "":
		if form, err = g.Forms.Lookup(p.client.Name, in.ID); err != nil {
			return g.refuse(p, refuse(mcplet.NotFound, "Not run: %v.", err))
		}
	default:
		listing, _ := json.Marshal(g.Forms.Listing()) // all of it was stored as JSON
		return g.answerOwn(p, catalog.AskTool, string(listing))
	}
	if refusal := awaitForm(ctx, p, form, "Not done yet: the owner has to fill in a form in Wicket. "+
		`Ask them to, then call this tool with {"request_id": "`+form.Heading().RequestID+`"} to get the result.`); refusal != nil {
		return g.refuse(p, refusal)
	}
	result := form.Result()
	text, _ := json.Marshal(result, json.Deterministic(true)) // strings and booleans cannot fail
	return wire.Reply{Result: wire.TextResult(result.Status != lsfa.Accepted, string(text), result.Hint)}
}

// awaitForm waits for a form as for a confirmation. The form stays open if the caller stops waiting.
func awaitForm(ctx context.Context, p *passage, form *lsfa.Pending, late string) *refusal {
	select {
	case <-form.Done():
		return nil
	default:
	}
	p.held(form.ID())
	waiting := NewWait(p.Call, "Waiting for the owner to fill in a form in Wicket")
	defer waiting.Stop()
	for {
		select {
		case <-form.Done():
			return nil
		case <-waiting.Tick():
			waiting.Report()
		case <-waiting.Over():
			return refuse(CodePending, "%s", late).as(store.Pending)
		case <-ctx.Done():
			return cancelled()
		}
	}
}

// supply has the owner give each secret that a call's server lacks.
func (g *Gate) supply(ctx context.Context, p *passage) *refusal {
	lacking := g.Entries.Lacks(p.route.Entries)
	for _, entry := range lacking {
		form := g.Forms.Need(p.formCaller(), entry, p.route.Server.References())
		if refusal := awaitForm(ctx, p, form, "Not run yet: the server needs a secret, which the owner has to enter in a form that is open in Wicket. "+
			"Ask them to do that there, and never in this chat. Then repeat this call."); refusal != nil {
			return refusal
		}
		if _, stored := g.Entries.Get(entry); !stored {
			return refuse(mcplet.AuthRequired, "Not run: the server needs a secret, and the owner's form for it ended as %s. "+
				"Do not ask for the secret in this chat.", form.Result().Status)
		}
	}
	if lacking == nil {
		return nil
	}
	return g.recheck(p, p.route.Policy.Held())
}
