package remote

import (
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"wicket/host/upstream"
	"wicket/host/wire"
)

const challengeHeader = "WWW-Authenticate"

// A refusal is an HTTP response that carries no result.
type refusal struct {
	status    int
	answer    jsontext.Value // the JSON-RPC error in its body, if any
	inSession bool           // the request named a session
}

// refusal reads a response whose status is not 2xx.
func (l *link) refusal(response *http.Response) error {
	defer response.Body.Close()
	if l.wantsSignIn(response) {
		return l.tokens.Challenged(response.Header.Values(challengeHeader))
	}
	if response.StatusCode == http.StatusUnauthorized {
		return fmt.Errorf("%w: it refused the key that it was given (HTTP 401); check its headers and their entries", upstream.ErrNotSent)
	}
	refused := &refusal{status: response.StatusCode}
	body, _ := io.ReadAll(io.LimitReader(response.Body, wire.MaxSize))
	// The id is not compared, since a server that turns a request away often leaves it null.
	object, err := wire.Split(body, 2)
	if answer := object.Find("error"); err == nil && object.Text("jsonrpc") == "2.0" && answer.Members.Find("code").Value.Kind() == '0' {
		refused.answer = answer.Value
	}
	return refused
}

func (l *link) wantsSignIn(response *http.Response) bool {
	challenges, _ := oauthex.ParseWWWAuthenticate(response.Header.Values(challengeHeader))
	switch {
	case l.hasOwnAuthorization():
		return false
	case response.StatusCode == http.StatusUnauthorized:
		// A server of 2025-03-26 need send no challenge. But then one that was given a key more likely dislikes it.
		return len(challenges) > 0 || len(l.target.Server.Secrets) == 0
	}
	return response.StatusCode == http.StatusForbidden &&
		slices.ContainsFunc(challenges, func(c oauthex.Challenge) bool { return c.Params["error"] == "insufficient_scope" })
}

func (r *refusal) Error() string {
	status := fmt.Sprintf("HTTP %d %s", r.status, http.StatusText(r.status))
	switch {
	case r.stale():
		return fmt.Sprintf("%v (%s)", upstream.ErrStale, status)
	case !r.lasting():
		return fmt.Sprintf("the server answered %s; try again later", status)
	case r.status/100 == 2:
		return fmt.Sprintf("the server answered %s, but not in MCP; check its URL", status)
	}
	return fmt.Sprintf("the server answered %s; check its URL and headers", status)
}

// Unwrap says whether the server has certainly not acted. After a 5xx, nobody can tell.
func (r *refusal) Unwrap() error {
	switch {
	case r.stale():
		return upstream.ErrStale
	case r.status/100 == 4:
		return upstream.ErrNotSent
	}
	return nil
}

// stale takes 400 beside the 404 of the spec, as servers built on the TypeScript SDK's examples send that.
func (r *refusal) stale() bool {
	return r.inSession && (r.status == http.StatusNotFound || r.status == http.StatusBadRequest)
}

// lasting reports whether the same request would be refused again. A 409 means that the server still holds a stream that has dropped.
func (r *refusal) lasting() bool {
	return r.status < 500 && r.status != http.StatusTooManyRequests && r.status != http.StatusConflict
}

// suggestsLegacy reports whether a refusal of initialize is one on which the spec has a client try legacy SSE.
func (r *refusal) suggestsLegacy() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed
}
