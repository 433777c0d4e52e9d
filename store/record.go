package store

import (
	"strconv"
	"time"
)

// An Outcome says how a call ended.
type Outcome string

// The outcomes. Only OK, Error and Unknown mean that a server heard of the call.
const (
	OK        Outcome = "ok"
	Error     Outcome = "error"
	Unknown   Outcome = "unknown" // an intent, or a call that its server never answered
	Refused   Outcome = "refused"
	Pending   Outcome = "pending" // still held when the caller's wait ran out
	Cancelled Outcome = "cancelled"
	Declined  Outcome = "declined"
	Expired   Outcome = "expired"
	Repeated  Outcome = "repeated" // a repeat that collected an earlier call's result
	Changed   Outcome = "changed"  // not a call: a change to policy or the vault, or the start of a run
	Damaged   Outcome = "damaged"  // never stored: a row that does not match its link
)

// Outcomes are those that a stored record can have.
var Outcomes = []Outcome{OK, Error, Unknown, Refused, Pending, Cancelled, Declined, Expired, Repeated, Changed}

// A Record is a row of the audit log. The vault sets Seq and Time.
type Record struct {
	Seq     int64     `json:"seq"`
	Time    time.Time `json:"time"`
	Intent  int64     `json:"-"`       // for an action's outcome, the Seq of its intent
	Profile string    `json:"profile"` // the MCPlet profile
	Caller  string    `json:"caller"`
	Server  string    `json:"server"`
	Tool    string    `json:"tool"`
	Outcome Outcome   `json:"outcome"`
	Code    string    `json:"code"`
	Factor  string    `json:"factor"`
	Count   int64     `json:"count"` // how many refusals share the record
	Micros  int64     `json:"micros"`
	Dropped bool      `json:"dropped,omitzero"` // retention has dropped its body; set on reading

	// The body, which is encrypted.
	Detail    string `json:"-"`
	Arguments []byte `json:"-"`
	Result    []byte `json:"-"` // only of a tool with a view
}

func (r *Record) body() []byte {
	return appendField(appendField(appendField(make([]byte, 0, 12+len(r.Detail)+len(r.Arguments)+len(r.Result)), r.Detail), r.Arguments), r.Result)
}

// setBody reverses body. The plaintext is authenticated, so it is well formed.
func (r *Record) setBody(plain []byte) {
	r.Detail = string(cutField(&plain))
	r.Arguments = cutField(&plain)
	r.Result = cutField(&plain)
}

func bodyPlace(seq int64) []byte { return []byte(rowName("record", strconv.FormatInt(seq, 10))) }
