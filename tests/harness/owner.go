package harness

import (
	"context"
	"net/http"
	"slices"
	"testing"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/store"
)

// An Owner is a session of the owner's API, as the screens have. It ends when the host locks.
type Owner struct {
	API *api.Client // for a request with no factor, or another than the PIN
	t   testing.TB
}

// Unlock gives the running host the passphrase, and keeps the session as w.Owner.
func (w *Wicket) Unlock() *Owner {
	w.t.Helper()
	if !w.Running() {
		w.t.Fatal("no host is running")
	}
	w.Owner = &Owner{&api.Client{URL: w.URL, Transport: &http.Transport{}}, w.t}
	var opened api.Opened
	w.Do("unlock", api.Credentials{Passphrase: Passphrase}, &opened)
	w.API.Token = opened.Token
	return w.Owner
}

// Try runs an operation with the PIN as its factor, and decodes its result unless that is nil.
func (o *Owner) Try(operation string, input, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	return o.API.CallWith(ctx, host.Proof{Factor: confirm.PIN, Secret: PIN}, operation, input, result)
}

// Do is Try for an operation that must succeed.
func (o *Owner) Do(operation string, input, result any) {
	o.t.Helper()
	if err := o.Try(operation, input, result); err != nil {
		o.t.Fatalf("%s: %v", operation, err)
	}
}

// Ask returns the result of an operation that must succeed.
func Ask[Result any](o *Owner, operation string, input any) (result Result) {
	o.t.Helper()
	o.Do(operation, input, &result)
	return result
}

// Lock locks the host, which ends this session.
func (o *Owner) Lock() {
	o.t.Helper()
	o.Do("lock", nil, nil)
}

// AddClient adds a client and returns its token.
func (o *Owner) AddClient(name string, pools ...string) string {
	o.t.Helper()
	return Ask[host.Token](o, "client.add", host.Client{Name: name, Pools: pools}).Token
}

// AddPool adds a pool with a rate in calls a second, or 0 for no limit.
func (o *Owner) AddPool(name string, rate float64) {
	o.t.Helper()
	o.Do("pool.add", catalog.Pool{Name: name, Rate: rate}, nil)
}

// SetSecret stores an entry.
func (o *Owner) SetSecret(name, value string) {
	o.t.Helper()
	o.Do("entry.set", host.EntryValue{Name: name, Value: value}, nil)
}

// Add adds a server, and does not review it.
func (o *Owner) Add(s *Server) *Server {
	o.t.Helper()
	o.Do("server.add", host.NewServer{Server: s.Server}, nil)
	return s
}

// Review accepts a server's tools as suggested, given the text of a mcplet.yaml or "". It returns what the owner saw.
func (o *Owner) Review(server, defaults string) host.Review {
	o.t.Helper()
	review := Ask[host.Review](o, "server.inspect", host.Inspection{Name: server, Defaults: defaults})
	o.Do("server.review", review.AsSuggested(), nil)
	return review
}

// Route adds and reviews a scripted server. Each of the edits may first change how it is started.
func (o *Owner) Route(name string, script Script, edits ...func(*Server)) *Server {
	o.t.Helper()
	s := NewServer(o.t, name, script)
	for _, edit := range edits {
		edit(s)
	}
	o.Add(s)
	o.Review(name, "")
	return s
}

// Tool returns a tool as the owner sees it.
func (o *Owner) Tool(server, name string) catalog.Tool {
	o.t.Helper()
	tools := Ask[[]catalog.Tool](o, "tool.list", nil)
	i := slices.IndexFunc(tools, func(tool catalog.Tool) bool { return tool.Server == server && tool.Name == name })
	if i < 0 {
		o.t.Fatalf("server %s has no tool %s", server, name)
	}
	return tools[i]
}

// Confirmations lists those that are open or approved, oldest first.
func (o *Owner) Confirmations() []host.Confirmation {
	o.t.Helper()
	return Ask[[]host.Confirmation](o, "confirmation.list", nil)
}

// Held waits for an open confirmation whose caller is waiting, and returns it.
func (o *Owner) Held() (held host.Confirmation) {
	o.t.Helper()
	Await(o.t, "a held call", func() bool {
		return slices.ContainsFunc(o.Confirmations(), func(c host.Confirmation) bool {
			held = c
			return c.State == confirm.Open && c.Waiting
		})
	})
	return held
}

// Approve confirms a call with the PIN.
func (o *Owner) Approve(c host.Confirmation) {
	o.t.Helper()
	o.Do("confirmation.approve", host.Identified{ID: c.ID}, nil)
}

// Decline refuses a call.
func (o *Owner) Decline(c host.Confirmation) {
	o.t.Helper()
	o.Do("confirmation.decline", host.Identified{ID: c.ID}, nil)
}

// Records returns the records of calls, oldest first, without those of changes to policy.
func (o *Owner) Records() []store.Record {
	o.t.Helper()
	records := Ask[[]store.Record](o, "record.list", store.Filter{Limit: store.MaxRecords})
	slices.Reverse(records)
	return slices.DeleteFunc(records, func(r store.Record) bool { return r.Outcome == store.Changed })
}

// WantOutcomes requires that the records of calls have exactly these outcomes, oldest first.
func (o *Owner) WantOutcomes(want ...store.Outcome) {
	o.t.Helper()
	var got []store.Outcome
	for _, r := range o.Records() {
		got = append(got, r.Outcome)
	}
	if !slices.Equal(got, want) {
		o.t.Errorf("the records read %v, want %v", got, want)
	}
}
