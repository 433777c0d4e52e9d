package gate

import (
	"cmp"
	"strings"
	"time"

	"wicket/host/mcplet"
	"wicket/host/redact"
	"wicket/host/wire"
	"wicket/store"
)

// maxRefusedArguments keeps calls that never ran from filling the disk.
const maxRefusedArguments = 64 << 10

// record starts the call's record.
func (p *passage) record(outcome store.Outcome) *store.Record {
	r := &store.Record{
		Profile: Profile(p.client), Caller: p.client.Name, Server: p.Server, Tool: p.name, Outcome: outcome,
		Micros: time.Since(p.started).Microseconds(), Arguments: p.arguments,
	}
	if p.route != nil {
		r.Server, r.Tool = p.server, p.route.Name
	} else if features[p.Method] != nil {
		r.Server, r.Tool, r.Arguments = p.server, p.Method, p.params.AppendTo(nil)
	} else {
		// Names that match no route are the caller's own text, which is stored only in the encrypted body.
		r.Server, r.Tool, r.Detail = "", "", strings.TrimSpace(p.Server+" "+p.name)
	}
	return r
}

// Write commits a record, less any secret. With changes, it is synced in one transaction with them.
func (g *Gate) Write(r *store.Record, synced bool, changes ...store.Change) error {
	secrets := g.Entries.Every()
	if r.Arguments != nil {
		r.Arguments = redact.JSON(r.Arguments, secrets...)
	}
	if r.Result != nil {
		r.Result = redact.JSON(r.Result, secrets...)
	}
	if r.Detail != "" {
		detail := redact.Text([]byte(r.Detail), secrets...)
		r.Detail = strings.ToValidUTF8(string(detail[:min(len(detail), 2000)]), "\uFFFD")
	}
	defer g.Recorded()
	if len(changes) > 0 {
		return g.Vault.Commit(r, changes...)
	}
	return g.Vault.Append(r, synced)
}

// refuse records why a call did not run, and answers it.
func (g *Gate) refuse(p *passage, why *refusal) wire.Reply {
	return p.answer(g.refused(p.record(why.outcome), why))
}

// refused completes and writes a refusal's record, and returns what its caller is to be told.
func (g *Gate) refused(r *store.Record, why *refusal) *refusal {
	r.Code, r.Detail = why.Code, strings.TrimPrefix(r.Detail+": "+cmp.Or(why.detail, why.Message), ": ")
	if len(r.Arguments) > maxRefusedArguments {
		r.Arguments = nil
	}
	if err := g.WriteRefusal(r); err != nil {
		return notRecorded("Not run", err)
	}
	return why
}

func notRecorded(fate string, err error) *refusal {
	return refuse(CodeNotRecorded, "%s: Wicket could not record the call (%v). Tell the owner.", fate, err)
}

// Stranger records a request that had no known token.
func (g *Gate) Stranger() {
	if g.enter() {
		defer g.busy.Done()
		g.refuse(&passage{started: time.Now()}, refuse(mcplet.AuthRequired, "a request had no known token"))
	}
}

// TurnedAway returns the record for the calls that a locked host, which has no key to record with, refused.
func TurnedAway() store.Record {
	return store.Record{Profile: WebUI, Outcome: store.Refused, Code: CodeLocked, Detail: "turned away while Wicket was locked"}
}
