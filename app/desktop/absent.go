//go:build !desktop

package desktop

import (
	"context"
	"errors"
)

// Available reports false: this build has no window.
func Available() bool { return false }

// Run fails: this build has no window.
func Run(context.Context, Options) error {
	return errors.New("this build has no window; build one with `make desktop`")
}
