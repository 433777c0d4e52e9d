package gate

import (
	"cmp"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"wicket/host/mcplet"
	"wicket/host/redact"
	"wicket/host/upstream"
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
	r := p.record(why.outcome)
	r.Code, r.Detail = why.Code, strings.TrimPrefix(r.Detail+": "+cmp.Or(why.detail, why.Message), ": ")
	if len(r.Arguments) > maxRefusedArguments {
		r.Arguments = nil
	}
	if err := g.WriteRefusal(r); err != nil {
		return p.answer(notRecorded("Not run", err))
	}
	return p.answer(why)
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

// Asked records a server's question to a caller. As with an action, sending writes an intent ahead of it;
// ended writes the outcome, or why the question was refused.
func (g *Gate) Asked(server, caller string, question upstream.Question) (sending func() error, ended func(refusal error) error) {
	client, _ := g.Catalog.Clients.Get(caller)
	intent := store.Record{Profile: Profile(client), Caller: caller, Server: server, Tool: question.Method, Outcome: store.Unknown, Detail: "Asked by the server"}
	if len(question.Params) <= maxRefusedArguments {
		intent.Arguments = question.Params
	}
	r := intent
	sending = func() error {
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
			return g.WriteRefusal(&r)
		}
		return g.Write(&r, false)
	}
}

// TurnedAway returns the record for the calls that a locked host, which has no key to record with, refused.
func TurnedAway() store.Record {
	return store.Record{Profile: WebUI, Outcome: store.Refused, Code: CodeLocked, Detail: "turned away while Wicket was locked"}
}

// flood bounds how fast one caller's refusals can grow the log. Past the
// allowance, those that arrive within one window share a counted record.
type flood struct {
	allowance *rate.Limiter
	shared    *sharedRecord
}

type sharedRecord struct {
	record  *store.Record
	written chan struct{}
	err     error
}

const floodWindow = 250 * time.Millisecond

// WriteRefusal commits the record of a refusal, which may come to share one.
func (g *Gate) WriteRefusal(r *store.Record) (err error) {
	defer func() {
		if store.Closed(err) {
			g.Vault.TurnAway()
		}
	}()
	if r.Outcome == store.Declined || r.Outcome == store.Expired { // the owner's doing, and always told in full
		return g.Write(r, false)
	}
	g.mu.Lock()
	f := g.floods[r.Caller]
	if f == nil {
		f = &flood{allowance: rate.NewLimiter(1, 100)}
		g.floods[r.Caller] = f
	}
	if f.allowance.Allow() {
		g.mu.Unlock()
		return g.Write(r, false)
	}
	shared, first := f.shared, f.shared == nil
	if first {
		r.Arguments, r.Detail = nil, "the first of them: "+r.Detail
		shared = &sharedRecord{record: r, written: make(chan struct{})}
		f.shared = shared
	}
	shared.record.Count++
	g.mu.Unlock()

	if first {
		time.Sleep(floodWindow)
		g.mu.Lock()
		f.shared = nil
		g.mu.Unlock()
		shared.err = g.Write(r, false)
		close(shared.written)
	}
	<-shared.written
	return shared.err
}
