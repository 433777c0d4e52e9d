//go:build unix

package process

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func checkEnds(t *testing.T, pid int) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		if syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ") { // a container may never reap
			return
		}
	}
	t.Errorf("process %d is still running", pid)
}

func TestNoOrphansAfterClose(t *testing.T) {
	t.Parallel()
	spec := self("wrapper")
	spec.Stderr = io.Discard
	p := mustStart(t, spec)
	grandchild := readPID(t, p)
	_ = p.Close()
	if err := p.Wait(); err != nil {
		t.Errorf("the wrapper exited cleanly, but Wait() = %v", err)
	}
	checkEnds(t, grandchild)
}

func TestNoOrphansAfterTheHostIsKilled(t *testing.T) {
	t.Parallel()
	host := exec.Command(self().Command, "host")
	Detach(host)
	out, _ := host.StdoutPipe()
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	grandchild := readPID(t, out)
	_ = syscall.Kill(-host.Process.Pid, syscall.SIGKILL)
	_ = host.Wait()
	checkEnds(t, grandchild)
}

func TestReadEndsThoughAGrandchildHoldsStdout(t *testing.T) {
	t.Parallel()
	// The grandchild would speak just before it is killed.
	script := `trap '' TERM; (sleep 0.8; echo late) & echo bye`
	if got := output(t, Spec{Command: "sh", Args: []string{"-c", script}}); got != "bye\n" {
		t.Errorf("read %q", got)
	}
}

func TestTermComesBeforeKill(t *testing.T) {
	t.Parallel()
	p := mustStart(t, Spec{Command: "sh", Args: []string{"-c", `trap 'exit 0' TERM; echo $$; sleep 30 & wait`}})
	readPID(t, p)
	_ = p.Close()
	if err := p.Wait(); err != nil {
		t.Errorf("had no chance to clean up: %v", err)
	}
}

func TestOnlyStderrCanBeReopened(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	p := mustStart(t, Spec{Command: "sh", Args: []string{"-c", "echo $$; cat"}, Stderr: io.Discard})
	pid := readPID(t, p)
	for fd, want := range []bool{false, false, true} {
		f, err := os.OpenFile("/proc/"+strconv.Itoa(pid)+"/fd/"+strconv.Itoa(fd), os.O_WRONLY, 0)
		if (err == nil) != want {
			t.Errorf("opening descriptor %d: %v", fd, err)
		}
		_ = f.Close()
	}
}

func TestRuntimesWorkOverSockets(t *testing.T) {
	for name, args := range map[string][]string{
		"node":    {"-e", "process.stdin.pipe(process.stdout)"},
		"python3": {"-c", "import sys\nwhile b := sys.stdin.buffer.read1(): sys.stdout.buffer.write(b); sys.stdout.flush()"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath(name); err != nil {
				t.Skip(err)
			}
			checkEchoes(t, mustStart(t, Spec{Command: name, Args: args}))
		})
	}
}
