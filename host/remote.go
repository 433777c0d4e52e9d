package host

import (
	"context"
	"errors"

	"wicket/host/upstream"
)

// dial opens a link to a remote server.
func (s *spell) dial(context.Context, upstream.Target) (upstream.Link, error) {
	return nil, errors.New("this build cannot reach remote servers")
}
