package trust

import (
	"flag"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"wicket/tests/harness"
)

var fullSize = flag.Bool("full-size", false, "try the limits at their size and under a cap on memory, which the race detector would not fit")

const (
	memoryCap = 2 << 30
	timeCap   = 10 * time.Second // for a bystander's call
)

// capped returns a host, and a call by a bystander that must succeed in time.
func capped(t *testing.T) (w *harness.Wicket, bystander func()) {
	w = harness.Start(t)
	if *fullSize {
		if err := unix.Prlimit(w.Host.PID(), unix.RLIMIT_DATA, &unix.Rlimit{Cur: memoryCap, Max: memoryCap}, nil); err != nil {
			t.Fatal(err)
		}
	}
	w.Route("calm", harness.Tools(readTool, actTool))
	client := w.Dial(w.AddClient("bystander"))
	client.Call("calm__read", `{}`).WantOK()
	var slowest time.Duration
	t.Cleanup(func() {
		t.Logf("the host peaked at %d MiB, and a bystander's slowest call took %v", statusOf(w.Host.PID(), "VmHWM")>>10, slowest)
	})
	return w, func() {
		t.Helper()
		started := time.Now()
		if slowest = max(slowest, client.Call("calm__read", `{}`).WantOK().Time.Sub(started)); slowest > timeCap {
			t.Fatalf("a bystander's call took %v", slowest)
		}
	}
}

// unruly passes a scripted server its input up to the first call, and then runs $1 in its place.
const unruly = `misbehave=$1; shift; exec 3>&1
while IFS= read -r line; do
	case $line in *tools/call*) touch began; eval "$misbehave" >&3; kill 0;; esac
	printf '%s\n' "$line"
done | "$@"`

func TestAServerThatHangsFloodsOrCrashesHarmsNoOtherCaller(t *testing.T) {
	t.Parallel()
	w, bystander := capped(t)
	token, spell := w.AddClient("victim"), 200*time.Millisecond
	if *fullSize {
		spell = 3 * time.Second
	}
	notify := func(method, params string) string {
		return `yes '{"jsonrpc":"2.0","method":"notifications/` + method + `","params":` + params + `}'`
	}
	for name, misbehaviour := range map[string]string{
		"hangs":     "sleep 600",
		"crashes":   `printf '{"jsonrpc":"2.0","id":'`,
		"stdout":    "yes noise",
		"stderr":    "yes noise >&2",
		"endless":   "cat /dev/zero",
		"logs":      notify("message", `{"level":"error","data":"noise"}`),
		"changes":   notify("tools/list_changed", `{}`),
		"resources": notify("resources/list_changed", `{}`),
		"questions": `seq -f '{"jsonrpc":"2.0","id":%.0f,"method":"roots/list"}' 1 inf`,
	} {
		folder := t.TempDir()
		server := w.Route(name, harness.Tools(readTool), func(s *harness.Server) {
			s.Command, s.Args, s.Cwd = "/bin/sh", append([]string{"-c", unruly, "sh", misbehaviour}, s.Argv()...), folder
		})
		victim := w.Dial(token)
		call := victim.Go(name+"__read", `{}`)
		harness.Await(t, name+" to begin", func() bool { return unix.Access(folder+"/began", unix.F_OK) == nil })
		for started := time.Now(); time.Since(started) < spell; time.Sleep(20 * time.Millisecond) {
			bystander()
		}
		if name == "crashes" || name == "questions" {
			call.Wait().WantCode("X_OUTCOME_UNKNOWN")
		}
		victim.Close()
		server.AwaitProcesses(0)
	}
	w.Do("record.verify", nil, nil)
}
