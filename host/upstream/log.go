package upstream

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

const (
	logLines   = 500
	logWidth   = 2000      // bytes kept of a line
	logRedacts = 512 << 10 // bytes of a line that are redacted before it is cut, so that the cut splits no secret
)

// A logbook is the last lines of what a server's processes printed. It lives only in memory.
type logbook struct {
	mu    sync.Mutex
	lines []string
}

func (l *logbook) add(line []byte) {
	text := string(line[:min(len(line), logWidth)])
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines[max(0, len(l.lines)+1-logLines):], strings.ToValidUTF8(text, "\uFFFD"))
}

func (l *logbook) all() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.lines)
}

// lineWriter hands on whole lines, so that a secret split across writes is still found.
type lineWriter struct {
	line    func([]byte)
	pending []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		w.pending = append(w.pending, part[:min(len(part), logRedacts-len(w.pending))]...)
		if bytes.HasSuffix(part, []byte("\n")) {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if line := bytes.TrimRight(w.pending, "\r\n"); len(line) > 0 {
		w.line(line)
	}
	w.pending = nil
}
