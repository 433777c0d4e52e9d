// Package process runs a stdio server so that it behaves as it would from the owner's terminal,
// learns nothing it was not given, and never outlives the host.
//
// The server's environment is a short list of ordinary variables from the owner's login
// environment, plus what its [Spec] names. Its tree of processes is a process group on Unix and a
// Job Object on Windows, and ends when the server exits, is closed, or the host dies. The container
// of a `docker run` is removed with it.
package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

const (
	// exitGrace is how long a server has to exit by itself once its stdin is closed.
	exitGrace = time.Second
	// stderrGrace bounds the wait for the end of stderr, which a grandchild may hold open.
	stderrGrace = 100 * time.Millisecond
)

// A Spec says what to run.
type Spec struct {
	Command string
	Args    []string
	Dir     string            // "" means the owner's home folder
	Path    string            // a PATH value searched, and given to the child, ahead of the login PATH
	PassEnv []string          // more names to take from the login environment
	Env     map[string]string // the server's own variables; they win
	Stderr  io.Writer         // must not block; nil discards
}

// A Process is a running server. Its methods may be called concurrently.
type Process struct {
	stdin   *os.File
	stdout  *os.File
	endTree func() // may be called more than once

	exited chan struct{}
	err    error // set before exited is closed
}

// Command prepares spec's command, folder and environment, for a caller that runs it in its own way.
func Command(spec Spec) (*exec.Cmd, error) {
	path, err := Find(spec)
	if err != nil {
		return nil, err
	}
	cmd, err := command(path, spec.Args)
	if err != nil {
		return nil, err
	}
	cmd.Dir, cmd.Env, cmd.Stderr = spec.dir(), spec.environ(), spec.Stderr
	cmd.WaitDelay = stderrGrace
	return cmd, nil
}

// Plain prepares a program with nothing of a [Spec], but with its arguments safe from cmd.exe.
func Plain(path string, args []string) (*exec.Cmd, error) { return command(path, args) }

// Start runs spec. The caller must close the Process, even after it has exited.
func Start(spec Spec) (*Process, error) {
	spec, inside := labelled(spec)
	cmd, err := Command(spec)
	if err != nil {
		return nil, err
	}
	p, err := start(cmd, inside)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", spec.Command, err)
	}
	return p, nil
}

func start(cmd *exec.Cmd, inside *container) (*Process, error) {
	stdin, childIn, err := pipeTo()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	stdout, childOut, err := pipeFrom()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer childOut.Close()

	cmd.Stdin, cmd.Stdout = childIn, childOut
	endTree, err := startTree(cmd, inside)
	if err != nil {
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	p := &Process{stdin: stdin, stdout: stdout, endTree: endTree, exited: make(chan struct{})}
	go p.reap(cmd)
	return p, nil
}

func (p *Process) reap(cmd *exec.Cmd) {
	if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		p.err = err
	}
	p.endTree()
	_ = p.stdin.Close()
	// Wakes a Read that a grandchild would keep waiting. Windows pipes have no deadlines, but
	// there nothing escapes the tree.
	_ = p.stdout.SetReadDeadline(time.Now())
	close(p.exited)
}

// Read reads the server's stdout. It gives [io.EOF] once the server has exited and all that it
// wrote has been read, or after Close.
func (p *Process) Read(b []byte) (int, error) { return outlet{p.stdout}.Read(b) }

// Write writes to the server's stdin.
func (p *Process) Write(b []byte) (int, error) { return p.stdin.Write(b) }

// Wait waits until the server has exited and its stderr is delivered, and reports how it exited.
func (p *Process) Wait() error {
	<-p.exited
	return p.err
}

// Close ends the server as MCP asks: it closes stdin, waits briefly, then terminates the whole
// tree. It returns as soon as the server itself has exited; whatever that left behind is gone
// within a second more, even if the host exits first. The error is always nil: see [Process.Wait].
func (p *Process) Close() error {
	_ = p.stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(exitGrace):
		p.endTree()
		<-p.exited
	}
	_ = p.stdout.Close()
	return nil
}
