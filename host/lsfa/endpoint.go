package lsfa

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
)

// The headers of a response.
const (
	// HintHeader explains a refusal, as a quoted string.
	HintHeader = "Wicket-Hint"
	// RequestHeader has the request's id. It is sent at once, and the body only when there is a result.
	RequestHeader = "Wicket-Request-Id"
)

// An Endpoint serves a broker over HTTP:
//
//	GET /lsfa            the listing
//	POST /lsfa           a request, answered by its result
//	GET /lsfa/{id}       the result of an earlier request, once it has one
//	DELETE /lsfa/{id}    the same, after cancelling it
//
// A request outlasts its connection, so that a caller that gave up can still collect the result.
type Endpoint struct {
	// Identify returns the request's caller, or else answers it. A locked host's yes authorizes nothing.
	Identify func(http.ResponseWriter, *http.Request) (Caller, bool)
	// Unlocked waits for the host's broker, and returns nil if the time runs out.
	Unlocked func(ctx context.Context, until time.Time) *Broker
	// TurnAway counts a request that a locked host refuses without waiting.
	TurnAway func()
}

// Mount adds the routes to mux.
func (e Endpoint) Mount(mux *http.ServeMux) {
	mux.HandleFunc("POST /lsfa", e.submit)
	mux.HandleFunc("GET /lsfa", e.unlocked(func(w http.ResponseWriter, _ *http.Request, b *Broker, _ Caller) { send(w, b.Listing()) }))
	mux.HandleFunc("GET /lsfa/{id}", e.unlocked(collect))
	mux.HandleFunc("DELETE /lsfa/{id}", e.unlocked(collect))
}

func (e Endpoint) unlocked(serve func(http.ResponseWriter, *http.Request, *Broker, Caller)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		b := e.Unlocked(r.Context(), time.Time{})
		if caller, known := e.Identify(w, r); known && b != nil {
			serve(w, r, b, caller)
		} else if known {
			http.Error(w, "Wicket is locked; ask the owner to unlock it", http.StatusServiceUnavailable)
		}
	}
}

func (e Endpoint) submit(w http.ResponseWriter, r *http.Request) {
	arrived := time.Now()
	if _, known := e.Identify(w, r); !known {
		return
	}
	text, err := io.ReadAll(io.LimitReader(r.Body, MaxRequest+1))
	if err != nil {
		return
	}
	b := e.Unlocked(r.Context(), time.Time{})
	if b == nil {
		request, fault := parse(text)
		if fault != nil {
			e.TurnAway()
			answer(w, r, ended(Heading(text).refused(fault)))
			return
		}
		if b = e.Unlocked(r.Context(), request.deadline(arrived)); b == nil {
			answer(w, r, ended(Heading(text).As(Expired, CodeLocked)))
			return
		}
	}
	if caller, known := e.Identify(w, r); known {
		answer(w, r, b.Submit(caller, text, arrived))
	}
}

func collect(w http.ResponseWriter, r *http.Request, b *Broker, caller Caller) {
	p, err := b.Lookup(caller.Name, r.PathValue("id"))
	switch {
	case errors.Is(err, ErrNoRequest):
		http.Error(w, err.Error(), http.StatusNotFound)
	case err != nil:
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	default:
		if r.Method == http.MethodDelete {
			_ = p.Cancel() // one that is executing or has ended keeps its own result
		}
		answer(w, r, p)
	}
}

func answer(w http.ResponseWriter, r *http.Request, p *Pending) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set(RequestHeader, p.Heading().RequestID)
	if p.result.Hint != "" { // which only one that never opened has
		w.Header().Set(HintHeader, strconv.QuoteToASCII(p.result.Hint))
	}
	_ = http.NewResponseController(w).Flush() // a failure ends r's context
	select {
	case <-p.Done():
		send(w, p.Result())
	case <-r.Context().Done():
	}
}

func send(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, value, json.Deterministic(true)) // the caller has gone
}
