package gate

import (
	"context"
	"time"

	"wicket/host/upstream"
	"wicket/store"
)

// Asked records a server's question to a caller. As with an action, sending writes an intent ahead of it;
// ended writes the outcome, or why the question was refused.
//
// Past the server's allowance, sending waits, until ctx ends. A refusal would be a wrong answer to one that is only
// busy, and a shared record would let a question hide in a flood.
func (g *Gate) Asked(ctx context.Context, server, caller string, question upstream.Question) (sending func() error, ended func(refusal error) error) {
	client, _ := g.Catalog.Clients.Get(caller)
	intent := store.Record{Profile: Profile(client), Caller: caller, Server: server, Tool: question.Method, Outcome: store.Unknown, Detail: "Asked by the server"}
	f := g.floodOf(source{server: server})
	if size := len(question.Params); size <= maxRefusedArguments && f.params.AllowN(time.Now(), size) {
		intent.Arguments = question.Params
	}
	r := intent
	sending = func() error {
		if !question.Earned { // or a server that asks for the roots in each call would get one call a second
			if err := f.questions.Wait(ctx); err != nil {
				return err
			}
		}
		err := g.Write(&intent, false)
		if err == nil {
			r.Intent, r.Arguments = intent.Seq, nil
		}
		return err
	}
	return sending, func(refusal error) error {
		if r.Outcome = store.OK; refusal != nil {
			r.Outcome, r.Detail = store.Refused, r.Detail+": "+refusal.Error()
		}
		if refusal != nil && r.Intent == 0 {
			return g.writeRefusal(f, &r)
		}
		return g.Write(&r, false)
	}
}
