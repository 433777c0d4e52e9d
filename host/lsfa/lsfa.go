// Package lsfa lets an agent ask for an operation that needs a credential, and never see it.
// It implements Local Secure Forms for Agent CLIs 0.2, with presentation 0.3.
//
// A request must match an [Operation] that is registered here. Every front then takes the same cycle:
//
//	Submit → Review (validate the values) → Check (preflight) → Confirm (factor, ledger, execute)
//
// The agent gets a [Result], which holds a status and booleans. Values live only in memory,
// until an operation stores them in the vault. What the owner reads is in English, in whole
// phrases, so that a front can look each one up in another language.
package lsfa

import (
	"fmt"
	"slices"
)

// A Risk is how much an operation can cost.
type Risk string

// The risks.
const (
	Low          Risk = "low"
	Medium       Risk = "medium"
	High         Risk = "high"
	Irreversible Risk = "irreversible"
)

// A Method is how the owner confirms. A passkey or the passphrase may stand in for the PIN.
type Method string

// The methods.
const (
	UserAccept Method = "user_accept"
	PIN        Method = "pin"
	PINAndTOTP Method = "pin_and_totp"
)

// Each is in rising order.
var (
	risks   = []Risk{Low, Medium, High, Irreversible}
	methods = []Method{UserAccept, PIN, PINAndTOTP}
)

func higher[T comparable](order []T, a, b T) T {
	return order[max(0, slices.Index(order, a), slices.Index(order, b))]
}

// Method returns the least confirmation that the risk calls for.
func (r Risk) Method() Method { return methods[max(0, slices.Index(risks, r)-1)] }

func (m Method) covers(other Method) bool { return higher(methods, m, other) == m }

// A Status is how a request ended.
type Status string

// The statuses.
const (
	Accepted  Status = "accepted"
	Declined  Status = "declined"
	Cancelled Status = "cancelled"
	Invalid   Status = "invalid"
	Failed    Status = "failed"
	Expired   Status = "expired"
)

// The error codes of a request that was not invalid.
const (
	CodeUnknown      = "execution_outcome_unknown"
	CodeLocked       = "host_locked"
	codeRestarted    = "host_restarted"
	codePreflight    = "preflight_failed"
	codeUnauthorized = "headless_not_authorized"
	codeBusy         = "too_many_requests"
	codeNotRecorded  = "not_recorded"
)

// A Result is all that an agent learns.
type Result struct {
	Status    Status            `json:"status"`
	Operation string            `json:"operation"`
	RequestID string            `json:"request_id,omitempty"`
	Risk      Risk              `json:"risk,omitempty"`
	Checks    map[string]bool   `json:"checks,omitempty"`
	Stored    map[string]string `json:"stored_refs,omitempty"` // "present" or "absent", by field
	Code      string            `json:"error_code,omitempty"`
	// Hint explains a refusal in the host's words. A result has no key for it, so it travels beside one.
	Hint string `json:"-"`
}

// As returns the result with a status and an error code.
func (r Result) As(status Status, code string) Result {
	r.Status, r.Code = status, code
	return r
}

// A fault is why a request is invalid. It quotes no value.
type fault struct{ code, hint string }

func faultf(code, format string, args ...any) *fault {
	return &fault{code, fmt.Sprintf(format, args...)}
}

func (f *fault) Error() string { return f.hint }

func (r Result) refused(f *fault) Result {
	r.Hint = f.hint
	return r.As(Invalid, f.code)
}
