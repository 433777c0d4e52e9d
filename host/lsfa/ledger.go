package lsfa

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"wicket/store"
)

// A state is where a request stands.
type state string

const (
	pending   state = "pending"
	executing state = "executing"
	finished  state = "finished"
)

// A ledgerRow is what is kept of a request, for ever, under its id. It holds no value.
type ledgerRow struct {
	Caller   string    `json:"caller"`
	Deadline time.Time `json:"deadline"`
	State    state     `json:"state"`
	Binding  []byte    `json:"binding"` // a keyed hash of the request and, once it executes, of its values
	Result   Result    `json:"result"`
}

// Shelf returns where the requests' ids are kept.
func (b *Broker) Shelf() store.Shelf { return b.ledger.Shelf() }

func (b *Broker) bind(parts ...[]byte) []byte {
	digest := store.Digest(parts...)
	mac := hmac.New(sha256.New, b.key)
	mac.Write(digest[:])
	return mac.Sum(nil)
}

func (p *Pending) row(state state, binding []byte, result Result) store.Change {
	return p.broker.ledger.Put(result.RequestID, ledgerRow{p.caller.Name, p.form.Expires.UTC(), state, binding, result})
}

// enter spends a request's id, or returns why the request cannot open.
func (b *Broker) enter(p *Pending) (refusal Result) {
	refusal = p.result
	others := slices.DeleteFunc(b.pending(), func(other *Pending) bool { return other.caller.Name != p.caller.Name })
	_, used, err := b.ledger.Get(p.result.RequestID)
	switch {
	case b.life.Err() != nil:
		refusal.Hint = "Wicket was locked"
		return refusal.As(Cancelled, CodeLocked)
	case used:
		return refusal.refused(faultf("request_id_reused", "that request_id has been used; give a new one, or none"))
	case len(others) >= maxOpen:
		refusal.Hint = fmt.Sprintf("%d forms of this caller's already wait for the owner", maxOpen)
		return refusal.As(Failed, codeBusy)
	case err == nil:
		err = b.vault.Commit(nil, p.row(pending, p.binding, p.result))
	}
	if err != nil {
		refusal.Hint = err.Error()
		return refusal.As(Failed, codeNotRecorded)
	}
	return Result{}
}

// ErrNoRequest means that a caller has sent no request with some id.
var ErrNoRequest = errors.New("this caller has sent no request with that request_id")

// Lookup returns a caller's own request. One that a crash cut short is never taken up again.
func (b *Broker) Lookup(caller, id string) (*Pending, error) {
	b.admitting.Lock()
	defer b.admitting.Unlock()
	for _, p := range b.pending() {
		if p.caller.Name == caller && p.Heading().RequestID == id {
			return p, nil
		}
	}
	switch row, found, err := b.ledger.Get(id); {
	case err != nil:
		return nil, err
	case !found || row.Caller != caller:
		return nil, ErrNoRequest
	case row.State == pending:
		return ended(row.Result.As(Cancelled, codeRestarted)), nil
	case row.State == executing:
		return ended(row.Result.As(Failed, CodeUnknown)), nil
	default:
		return ended(row.Result), nil
	}
}

var outcomes = map[Status]store.Outcome{
	Accepted: store.OK, Declined: store.Declined, Cancelled: store.Cancelled, Invalid: store.Refused, Failed: store.Refused, Expired: store.Expired,
}

// recordServer stands where a record of a call has its server.
const recordServer = "lsfa"

func record(caller Caller, result Result) *store.Record {
	return &store.Record{
		Profile: caller.Profile, Caller: caller.Name, Server: recordServer, Tool: result.Operation, Outcome: outcomes[result.Status], Code: result.Code,
	}
}

// refuse records a request that never opened. Its text is left out, as it may hold a secret.
func (b *Broker) refuse(caller Caller, result Result) *Pending {
	r := record(caller, result)
	r.Tool, r.Detail = "", result.Operation+": "+result.Hint // a name that matches nothing is the caller's own text
	if b.options.Refuse(r) != nil && result.Code != CodeLocked {
		result = result.As(Failed, codeNotRecorded)
	}
	return ended(result)
}
