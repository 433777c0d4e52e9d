package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"
)

// Run runs spec to its end with no stdin, and returns its [ExitCode]. The whole tree ends with it, or
// with ctx. Unlike a server's stderr, the writers may block, and they get all that it wrote.
func Run(ctx context.Context, spec Spec, stdout, stderr io.Writer) (int, error) {
	spec, inside := labelled(spec)
	cmd, err := Command(spec)
	if err != nil {
		return 0, err
	}
	var copying sync.WaitGroup
	defer copying.Wait()
	for child, to := range map[*io.Writer]io.Writer{&cmd.Stdout: stdout, &cmd.Stderr: stderr} {
		ours, theirs, err := os.Pipe()
		if err != nil {
			return 0, err
		}
		defer ours.SetReadDeadline(time.Now()) //nolint:errcheck // as in reap
		defer theirs.Close()
		*child = theirs
		copying.Go(func() {
			defer ours.Close()
			_, _ = io.Copy(to, outlet{ours}) // the command learns of a failure from its broken pipe
		})
	}
	endTree, err := startTree(cmd, inside)
	if err != nil {
		return 0, fmt.Errorf("cannot start %s: %w", spec.Command, err)
	}
	defer endTree()
	defer context.AfterFunc(ctx, endTree)()
	_ = cmd.Wait() // the state says how it ended
	return ExitCode(cmd.ProcessState), nil
}

// ExitCode returns how a process ended as a shell would: for a signal, 128 and its number.
func ExitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// An outlet is our end of what a child writes to. Once its deadline has passed, it gives what has arrived and then ends.
type outlet struct{ file *os.File }

func (o outlet) Read(b []byte) (int, error) {
	n, err := o.file.Read(b)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return drain(o.file, b)
	case errors.Is(err, os.ErrClosed):
		return n, io.EOF
	}
	return n, err
}
