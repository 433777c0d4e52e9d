package harness

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

// A Command is a run of the binary that has not started.
type Command struct {
	*exec.Cmd
	w *Wicket
}

// Command returns a command on this home, with no passphrase, token or terminal.
func (w *Wicket) Command(args ...string) *Command {
	cmd := exec.Command(w.Binary, args...)
	cmd.Dir, cmd.WaitDelay = w.Dir, time.Second
	// Nothing of the developer's own desktop, profile, language or Wicket is within reach.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "WICKET_") || strings.HasSuffix(name, "DISPLAY") || strings.HasPrefix(name, "DBUS_") ||
			name == "LANG" || strings.HasPrefix(name, "LC_")
	})
	cmd.Env = append(cmd.Env, "WICKET_HOME="+w.Home, "HOME="+w.Dir, "SHELL=/bin/sh", "NO_COLOR=1", "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	return &Command{cmd, w}
}

// CLI runs an owner command, which must succeed.
func (w *Wicket) CLI(args ...string) Result {
	w.t.Helper()
	return w.Command(args...).AsOwner().Run().WantOK()
}

// With sets variables, each as NAME=VALUE.
func (c *Command) With(variables ...string) *Command {
	c.Env = append(c.Env, variables...)
	return c
}

// AsOwner gives the command the passphrase file.
func (c *Command) AsOwner() *Command { return c.With("WICKET_PASSPHRASE_FILE=" + c.w.PassphraseFile) }

// AsClient gives the command a client's token.
func (c *Command) AsClient(token string) *Command { return c.With("WICKET_TOKEN=" + token) }

// Input gives the command its stdin.
func (c *Command) Input(text string) *Command {
	c.Stdin = strings.NewReader(text)
	return c
}

// Run runs the command to its end.
func (c *Command) Run() Result {
	c.w.t.Helper()
	return c.Start().Wait()
}

// A Process is a command that has started. It is killed, at the latest, when the test ends.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

type output struct{ list[byte] }

func (o *output) Write(data []byte) (int, error) {
	o.add(data...)
	return len(data), nil
}

// Start starts the command.
func (c *Command) Start() *Process {
	c.w.t.Helper()
	p := &Process{t: c.w.t, cmd: c.Cmd, exited: make(chan struct{})}
	if c.Stderr == nil {
		c.Stderr = &p.stderr
	}
	if c.Stdout == nil {
		c.Stdout = &p.stdout
	}
	check(p.t, c.Cmd.Start())
	go func() {
		_ = c.Wait()
		close(p.exited)
	}()
	c.w.processes.add(p)
	return p
}

// Stderr returns what the process has printed there so far.
func (p *Process) Stderr() string { return string(p.stderr.all()) }

// Stdout is Stderr for the other stream.
func (p *Process) Stdout() string { return string(p.stdout.all()) }

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Kill ends the process with no warning, as kill -9 does.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}

// Interrupt does what Ctrl+C does.
func (p *Process) Interrupt() {
	p.t.Helper()
	check(p.t, p.cmd.Process.Signal(os.Interrupt))
}

// Wait waits for the process to end.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.t.Fatalf("%q has not ended; it said: %s", p.cmd.Args[1:], p.Stderr())
	}
	return Result{p.t, p.cmd.Args[1:], p.cmd.ProcessState.ExitCode(), string(p.stdout.all()), p.Stderr()}
}

// A Result is how a command ended.
type Result struct {
	t              testing.TB
	args           []string
	Code           int
	Stdout, Stderr string
}

// WantOK requires that the command succeeded.
func (r Result) WantOK() Result {
	r.t.Helper()
	if r.Code != 0 {
		r.t.Fatalf("%q exited with %d: %s", r.args, r.Code, r.Stderr)
	}
	return r
}

// WantFailure requires that the command failed, with each of these phrases on stderr.
func (r Result) WantFailure(phrases ...string) Result {
	r.t.Helper()
	if r.Code == 0 {
		r.t.Fatalf("%q succeeded: %s%s", r.args, r.Stdout, r.Stderr)
	}
	WantIn(r.t, r.Stderr, phrases...)
	return r
}

// Decode reads the output of --json.
func (r Result) Decode(value any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Stdout), value); err != nil {
		r.t.Fatalf("%q printed %q: %v", r.args, r.Stdout, err)
	}
}

// WantIn requires that text holds each of the phrases.
func WantIn(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%.300q is not in: %.2000s", phrase, text)
		}
	}
}

// WantNotIn requires that text holds none of the phrases.
func WantNotIn(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%.300q is in: %.2000q", phrase, text)
		}
	}
}

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }
