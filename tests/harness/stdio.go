package harness

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"sync/atomic"
)

// A StdioClient is a [Client] over `wicket connect`.
type StdioClient struct {
	Client
	Bridge *Process

	stdin  io.WriteCloser
	latest atomic.Pointer[Call] // which gets a reply that has no id
}

// Connect opens a session through `wicket connect`, for one server if it is named.
func (w *Wicket) Connect(token string, server ...string) *StdioClient {
	w.t.Helper()
	c := w.Command(append([]string{"connect"}, server...)...).AsClient(token).Speak()
	c.Greet()
	return c
}

// Speak starts a `wicket connect` command with a client on its stdio, which has sent nothing yet.
func (c *Command) Speak() *StdioClient {
	t := c.w.t
	t.Helper()
	stdin, err := c.StdinPipe()
	check(t, err)
	stdout, theirs, err := os.Pipe()
	check(t, err)
	defer theirs.Close()
	c.Stdout = theirs
	client := &StdioClient{Bridge: c.Start(), stdin: stdin}
	client.t, client.send = t, client.write
	go client.read(stdout)
	return client
}

// Close closes the bridge's stdin, and waits for it to end.
func (c *StdioClient) Close() Result {
	c.t.Helper()
	c.stdin.Close()
	return c.Bridge.Wait()
}

func (c *StdioClient) write(message string, call *Call) {
	c.latest.Store(call)
	if _, err := io.WriteString(c.stdin, message+"\n"); err != nil {
		call.settle(Reply{Raw: err.Error()})
	}
}

func (c *StdioClient) read(stdout io.ReadCloser) {
	defer stdout.Close()
	for lines := bufio.NewReader(stdout); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		c.receive(bytes.TrimSpace(line), 0, c.latest.Load())
	}
	for _, call := range c.calls.Range {
		call.(*Call).settle(Reply{Raw: "the bridge ended: " + c.Bridge.Stderr()})
	}
}
