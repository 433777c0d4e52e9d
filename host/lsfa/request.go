package lsfa

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxRequest is the size limit of a request.
const MaxRequest = 1 << 20

const maxSeconds = 86400

// A Request is what an agent asks for.
type Request struct {
	Operation    string        `json:"operation"`
	Purpose      string        `json:"purpose"`
	Fields       []Field       `json:"fields"`
	Validation   Validation    `json:"validation"`
	Seconds      float64       `json:"expires_in_seconds"`
	ID           string        `json:"request_id,omitzero"`
	Risk         Risk          `json:"risk,omitzero"`
	Initiator    string        `json:"initiator,omitzero"`
	Confirmation *confirmation `json:"confirmation,omitzero"`
	Presentation presentation  `json:"presentation,omitzero"`
}

// Validation names a request's preflight.
type Validation struct {
	Preflight string `json:"preflight"`
	OnFailure string `json:"on_failure,omitzero"`
}

type confirmation struct {
	Method    Method    `json:"method"`
	Required  bool      `json:"required"`
	SingleUse bool      `json:"single_use"`
	Summary   []string  `json:"summary,omitzero"` // a hint that is never needed, as every field is shown
	RequestID string    `json:"request_id,omitzero"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

var (
	lowerName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)
	requestID = regexp.MustCompile(`^[A-Za-z0-9._-]{1,128}$`)
)

// Heading returns a result with whatever a request says of itself that is well formed.
func Heading(text []byte) Result {
	var said struct {
		Operation any `json:"operation"`
		ID        any `json:"request_id"`
		Risk      any `json:"risk"`
	}
	result := Result{Operation: "unknown"}
	if len(text) > MaxRequest || json.Unmarshal(text, &said, jsontext.AllowDuplicateNames(true)) != nil {
		return result
	}
	if name, _ := said.Operation.(string); lowerName.MatchString(name) {
		result.Operation = name
	}
	if id, _ := said.ID.(string); requestID.MatchString(id) {
		result.RequestID = id
	}
	if risk, _ := said.Risk.(string); slices.Contains(risks, Risk(risk)) {
		result.Risk = Risk(risk)
	}
	return result
}

// parse reads a request and makes the checks that need no policy.
func parse(text []byte) (r Request, _ *fault) {
	if len(text) > MaxRequest {
		return r, faultf("request_too_large", "the request is larger than %d MiB", MaxRequest>>20)
	}
	// The decoder's own errors are not passed on, since they may quote a value.
	err := json.Unmarshal(text, &r, json.RejectUnknownMembers(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && errors.Is(err, json.ErrUnknownName) {
		return r, faultf("unknown_key", "the request has a key that LSFA does not: %.200q", wrong.JSONPointer)
	} else if ok {
		return r, faultf("malformed_request", "the value at %.200q is of the wrong type", cmp.Or(wrong.JSONPointer, "/"))
	} else if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok && errors.Is(err, jsontext.ErrDuplicateName) {
		return r, faultf("malformed_request", "the key %.200q is given twice", broken.JSONPointer)
	} else if ok {
		return r, faultf("malformed_request", "the request is not JSON, at line %d", 1+bytes.Count(text[:min(int(broken.ByteOffset), len(text))], []byte("\n")))
	} else if err != nil {
		return r, faultf("malformed_request", "the request is not JSON")
	}
	if at := hollow(text); at != "" {
		return r, faultf("malformed_request", "the value at %.200q is null or empty; give one, or leave the key out", at)
	}
	return r, cmp.Or(r.check(), checkFields(r.Fields), r.checkConfirmation(), r.Presentation.check())
}

// hollow returns where a document has a null or an empty text, which decode as if the key were left out.
func hollow(text []byte) jsontext.Pointer {
	for decoder := jsontext.NewDecoder(bytes.NewReader(text)); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return ""
		}
		if token.Kind() == 'n' || token.Kind() == '"' && token.String() == "" {
			return cmp.Or(decoder.StackPointer(), "/")
		}
	}
}

func (r Request) check() *fault {
	switch {
	case !lowerName.MatchString(r.Operation) || !lowerName.MatchString(r.Validation.Preflight):
		return faultf("malformed_request", "operation and validation.preflight are needed, in lower-case letters, digits and underscores")
	case !fits(r.Purpose, 4096):
		return faultf("malformed_request", "purpose is needed, in at most 4,096 characters")
	case r.Seconds < 1 || r.Seconds > maxSeconds || r.Seconds != float64(int(r.Seconds)):
		return faultf("malformed_request", "expires_in_seconds is needed, as a whole number from 1 to %d", maxSeconds)
	case r.ID != "" && !requestID.MatchString(r.ID):
		return faultf("malformed_request", "request_id is up to 128 letters, digits, dots, hyphens and underscores")
	}
	return cmp.Or(oneOf("risk", r.Risk, risks...), oneOf("initiator", r.Initiator, "user", "agent", "system"),
		oneOf("validation.on_failure", r.Validation.OnFailure, "do_not_store"))
}

func (r Request) checkConfirmation() *fault {
	c := cmp.Or(r.Confirmation, &confirmation{Method: UserAccept, Required: true, SingleUse: true})
	switch {
	case !slices.Contains(methods, c.Method) || !c.Required || !c.SingleUse:
		return faultf("malformed_request", "a confirmation has a method out of %v, and true for required and single_use", methods)
	case c.RequestID != "" && (!requestID.MatchString(c.RequestID) || c.RequestID != cmp.Or(r.ID, c.RequestID)):
		return faultf("malformed_request", "the confirmation's request_id is not the request's")
	case !c.Method.covers(r.Risk.Method()):
		return faultf("confirmation_too_weak", "risk %s needs a confirmation with method %s", r.Risk, r.Risk.Method())
	}
	return nil
}

func (r Request) deadline(arrived time.Time) time.Time {
	deadline := arrived.Add(time.Duration(r.Seconds) * time.Second)
	if c := r.Confirmation; c != nil && !c.ExpiresAt.IsZero() && c.ExpiresAt.Before(deadline) {
		return c.ExpiresAt
	}
	return deadline
}

// oneOf checks an optional value.
func oneOf[T ~string](key string, value T, allowed ...T) *fault {
	if value != "" && !slices.Contains(allowed, value) {
		return faultf("malformed_request", "%s is one of %v", key, allowed)
	}
	return nil
}

// fits reports whether text is not blank, and has at most so many characters.
func fits(text string, limit int) bool {
	return strings.TrimSpace(text) != "" && utf8.RuneCountInString(text) <= limit
}
