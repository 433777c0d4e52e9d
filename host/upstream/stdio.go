package upstream

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"wicket/host/process"
	"wicket/host/redact"
	"wicket/host/wire"
)

// stall is how long a server may leave its input unread before it is stopped.
const stall = 30 * time.Second

// stdio is the link to a child process: one message a line.
type stdio struct {
	child   *process.Process
	lines   *bufio.Reader
	stderr  *lineWriter
	writing sync.Mutex
	stalled atomic.Bool
}

func startProcess(spec process.Spec, log func(line []byte)) (*stdio, error) {
	stderr := &lineWriter{line: log}
	spec.Stderr = stderr
	child, err := process.Start(spec)
	if err != nil {
		return nil, err
	}
	return &stdio{child: child, lines: bufio.NewReaderSize(child, 64<<10), stderr: stderr}, nil
}

// Send does not heed its context, since half a line would spoil the stream for every caller.
func (s *stdio) Send(_ context.Context, message []byte, _ http.Header) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	defer time.AfterFunc(stall, func() {
		s.stalled.Store(true)
		s.child.Close()
	}).Stop()
	if _, err := s.child.Write(append(message, '\n')); err != nil {
		return fmt.Errorf("%w: %w", ErrNotSent, s.ending()) // a line with no end is no message
	}
	return nil
}

func (s *stdio) Receive() ([]byte, error) {
	line, err := wire.ReadLine(s.lines)
	if line != nil || err == nil {
		return line, err
	}
	err = s.ending()
	s.stderr.flush()
	return nil, err
}

// ending stops the process, and says why it is gone.
func (s *stdio) ending() error {
	s.child.Close()
	err := cmp.Or(s.child.Wait(), errors.New("exit status 0"))
	if s.stalled.Load() {
		return errors.New("the server stopped reading its input")
	}
	return fmt.Errorf("its process ended with %w", err)
}

func (s *stdio) Given() *redact.Matcher { return nil }

func (s *stdio) Close() error { return s.child.Close() }
