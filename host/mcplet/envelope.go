package mcplet

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
)

// The draft's error codes (§9.1). Any other starts with X_.
const (
	AuthRequired       = "AUTH_REQUIRED"
	AuthFailed         = "AUTH_FAILED"
	ValidationError    = "VALIDATION_ERROR"
	NotFound           = "NOT_FOUND"
	RateLimited        = "RATE_LIMITED"
	ServiceUnavailable = "SERVICE_UNAVAILABLE"
	UnknownError       = "UNKNOWN_ERROR"
)

// An Error is a failure that a model can read and act on.
type Error struct {
	Message string `json:"message"`
	Code    string `json:"code"`
}

// Errorf returns an Error with the given code.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// An Envelope holds a tool's result or its error (§9.1).
type Envelope struct {
	Result any    `json:"result,omitzero"`
	Error  *Error `json:"error,omitzero"`
	Meta   struct {
		Timestamp  string     `json:"timestamp"`
		ToolID     string     `json:"toolId"`
		Type       Type       `json:"mcpletType,omitempty"`
		Visibility []Audience `json:"visibility,omitempty"`
	} `json:"_meta"`
}

// NewEnvelope returns an empty envelope for a tool, stamped with the time.
func NewEnvelope(tool string, policy Policy) Envelope {
	var e Envelope
	e.Meta.Timestamp = timestamp()
	e.Meta.ToolID, e.Meta.Type, e.Meta.Visibility = tool, policy.Type, policy.Visibility
	return e
}

func timestamp() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// ReadError returns the error in a failed result's text, which may or may not be an envelope.
func ReadError(text string) *Error {
	var envelope struct {
		Error *Error `json:"error"`
	}
	if json.Unmarshal([]byte(text), &envelope) != nil || envelope.Error == nil {
		return Errorf(UnknownError, "%s", text)
	}
	return envelope.Error
}
