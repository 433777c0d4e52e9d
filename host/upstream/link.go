package upstream

import (
	"context"
	"errors"
	"net/http"

	"wicket/host/redact"
)

// A Link carries JSON-RPC messages to and from one process or remote session of a server.
type Link interface {
	// Send may be called concurrently. Ending ctx abandons the request. The header has
	// any Mcp-Param fields of a call.
	Send(ctx context.Context, message []byte, header http.Header) error
	// Receive returns the next message. An error with a message fails only the request
	// whose id that has; an error without one is why the link has ended.
	Receive() ([]byte, error)
	// Given matches any secrets that the link itself has handed the server, such as OAuth tokens.
	Given() *redact.Matcher
	// Close ends the link and unblocks Receive. It may be called more than once.
	Close() error
}

// Errors of [Link.Send], after each of which the server has certainly not acted.
var (
	// ErrNotSent means that the server could not be reached, or turned the request away unread.
	ErrNotSent = errors.New("the server did not take the request")
	// ErrStale means that the server has forgotten the session. A new link may work.
	ErrStale = errors.New("the server has forgotten the session")
	// ErrSignIn means that the server wants the owner to sign in.
	ErrSignIn = errors.New("the server wants the owner to sign in")
)

// A Target is where a remote server is, with its secrets filled in.
type Target struct {
	Server Server
	URL    string
	Header http.Header
}
