package process

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary play the child, in the role that its first argument names.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		play(os.Args[1], os.Args[2:])
		return
	}
	// The profile of whoever runs the tests stays out of them.
	login = func() (environment, error) { return parseEnvironment(os.Environ()), nil }
	m.Run()
}

func play(role string, args []string) {
	switch role {
	case "cat":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "args":
		fmt.Printf("%q", args)
	case "fail":
		fmt.Print("last words")
		fmt.Fprint(os.Stderr, "no key")
		os.Exit(3)
	case "stubborn":
		signal.Ignore(syscall.SIGTERM, syscall.SIGPIPE)
		fmt.Println(os.Getpid())
		time.Sleep(30 * time.Second)
	case "wrapper": // starts a stubborn grandchild on its own stdout, and leaves it behind
		cmd := exec.Command(self("").Command, "stubborn")
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		_ = cmd.Start()
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "host":
		login = func() (environment, error) { return nil, nil }
		if p, err := Start(self("wrapper")); err == nil {
			_, _ = io.Copy(os.Stdout, p)
		}
	}
}

func self(args ...string) Spec {
	exe, _ := os.Executable()
	return Spec{Command: exe, Args: args, Dir: os.TempDir(), Env: map[string]string{"GORACE": "atexit_sleep_ms=0"}}
}

func mustStart(t *testing.T, spec Spec) *Process {
	t.Helper()
	p, err := Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func output(t *testing.T, spec Spec) string {
	t.Helper()
	out, err := io.ReadAll(mustStart(t, spec))
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func readPID(t *testing.T, r io.Reader) (pid int) {
	t.Helper()
	if _, err := fmt.Fscanln(bufio.NewReader(r), &pid); err != nil {
		t.Fatal(err)
	}
	return pid
}

func checkEchoes(t *testing.T, p *Process) {
	t.Helper()
	sent := bytes.Repeat([]byte("0123456789abcde\n"), 2<<16)
	go func() { _, _ = p.Write(sent) }()
	got := make([]byte, len(sent))
	if _, err := io.ReadFull(p, got); err != nil || !bytes.Equal(got, sent) {
		t.Fatalf("2 MiB did not come back unchanged: %v", err)
	}
	if err := errors.Join(p.Close(), p.Close(), p.Wait()); err != nil {
		t.Errorf("did not exit by itself at the end of its input: %v", err)
	}
}

func TestEchoAndPromptClose(t *testing.T) {
	checkEchoes(t, mustStart(t, self("cat")))

	p := mustStart(t, self("cat"))
	began := time.Now()
	_ = p.Close()
	if took := time.Since(began); took >= exitGrace {
		t.Errorf("Close took %v", took)
	}
}

func TestExitKeepsStatusAndOutput(t *testing.T) {
	var stderr bytes.Buffer
	spec := self("fail")
	spec.Stderr = &stderr
	p := mustStart(t, spec)
	for range 2 {
		if exit, ok := errors.AsType[*exec.ExitError](p.Wait()); !ok || exit.ExitCode() != 3 {
			t.Errorf("Wait() = %v", p.Wait())
		}
	}
	if out, err := io.ReadAll(p); string(out) != "last words" || err != nil || stderr.String() != "no key" {
		t.Errorf("stdout %q, %v; stderr %q", out, err, &stderr)
	}
}

func TestCloseEndsAStubbornServerAndUnblocksItsUsers(t *testing.T) {
	t.Parallel()
	p := mustStart(t, self("stubborn"))
	readPID(t, p)
	began := time.Now()
	var users sync.WaitGroup
	users.Go(func() {
		if _, err := p.Write(make([]byte, 8<<20)); err == nil {
			t.Error("Write succeeded, with nobody reading")
		}
	})
	users.Go(func() {
		if _, err := io.ReadAll(p); err != nil {
			t.Error(err)
		}
	})
	users.Go(func() { _ = p.Close() })
	users.Go(func() { _ = p.Close() })
	users.Wait()
	if took := time.Since(began); p.Wait() == nil || took > 10*time.Second {
		t.Errorf("exited with %v after %v", p.Wait(), took)
	}
}
