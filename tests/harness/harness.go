// Package harness drives the real wicket binary from tests, as an owner, a client and a server would.
//
//	func TestMain(m *testing.M) { harness.Main(m) }
//
//	func TestAReadRunsAtOnce(t *testing.T) {
//		w := harness.Start(t)
//		notes := w.Route("notes", harness.Tools(harness.Tool{Name: "look", Meta: harness.Read}))
//		w.Dial(w.AddClient("editor")).Call("notes__look", `{}`).WantOK()
//		notes.WantCalls(1)
//	}
//
// JSON is written as strings, and never passes through a decoder on its way. A method that
// returns no error fails the test instead, so call it from the test's own goroutine.
package harness

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Patience bounds every wait. It is far more than a passing test needs, and more than a held call waits.
const Patience = 90 * time.Second

// scratch holds what the tests of one run share.
var scratch string

// Main is TestMain. Where a host has started the test binary as a [Server], it plays that instead.
func Main(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == serverArgument {
		play(os.Args[2])
	}
	// These tests mostly wait, so more can run at once than there are cores. The command line still wins.
	_ = flag.Set("test.parallel", fmt.Sprint(max(8, runtime.GOMAXPROCS(0))))
	var err error
	if scratch, err = os.MkdirTemp("", "wicket-tests-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var builds sync.Map // tags to func() (string, error)

// Binary returns the path of wicket, built once with these tags, and with the race detector if the tests have it.
func Binary(t testing.TB, tags ...string) string {
	t.Helper()
	if scratch == "" {
		t.Fatal("TestMain must call harness.Main")
	}
	list := strings.Join(tags, ",")
	once, _ := builds.LoadOrStore(list, sync.OnceValues(func() (string, error) { return build(list) }))
	path, err := once.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func build(tags string) (string, error) {
	path := filepath.Join(scratch, "bin"+tags, "wicket")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	cmd := exec.Command("go", "build", fmt.Sprint("-race=", race), "-buildvcs=false", "-tags="+tags, "-o", path, "wicket")
	if said, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building wicket: %w\n%s", err, said)
	}
	return path, nil
}

// Await waits until done reports true.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := 5 * time.Millisecond; !done(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
		time.Sleep(pause)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A list grows in one goroutine while a test reads it in another.
type list[T any] struct {
	mu    sync.Mutex
	items []T
}

func (l *list[T]) add(items ...T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, items...)
}

func (l *list[T]) all() []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.items)
}
