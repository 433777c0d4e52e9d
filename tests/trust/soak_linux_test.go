package trust

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"wicket/host"
	"wicket/host/upstream"
	"wicket/tests/harness"
)

var soakCalls = flag.Int("soak-calls", 0, "how many calls the soak makes; 0 leaves it out")

const (
	soakClients = 50
	soakServers = 20
	soakShared  = 16 // each client has its own process of one of the others
	// Each server's process has a watchdog.
	soakProcesses = 2 * (soakShared + soakClients)
)

// A soak is one home with its servers and clients.
type soak struct {
	*harness.Wicket
	t       *testing.T
	dump    string // where the host's stderr goes
	tokens  [soakClients]string
	clients [soakClients]*lightClient
	waves   int

	// A server's trouble is odd while the test has it killed. Only then may a call of it fail.
	trouble            [soakServers]atomic.Int64
	answered, provoked atomic.Int64
}

// soakWaves are of 25,000 calls, unless that would leave too few to compare.
func soakWaves() int { return max(14, *soakCalls/25_000) }

func serverName(i int) string { return fmt.Sprint("s", i) }

func ownServer(client int) int { return soakShared + client%(soakServers-soakShared) }

func TestASoakFailsNoCallAndGrowsNothing(t *testing.T) {
	if *soakCalls == 0 {
		t.Skip("run it with `make test-soak`")
	}
	s, started := newSoak(t), time.Now()

	// The program has no way to ask for its goroutines but SIGQUIT, so a short life is compared with a long one.
	s.live(2)
	few := s.quit()
	prints := s.live(soakWaves() - 6)
	many := s.quit()
	for _, end := range []func(){func() { s.Host.Kill() }, s.Stop} {
		s.live(2)
		s.wave(func() {
			for i := range s.trouble {
				s.trouble[i].Add(1)
			}
			end()
		})
	}
	s.live(0)
	records := harness.Ask[host.Verified](s.Owner, "record.verify", nil).Records
	t.Logf("%d calls answered and %d provoked failures in %v; %d records verify", s.answered.Load(), s.provoked.Load(), time.Since(started), records)
	if records < s.answered.Load() || s.answered.Load() < int64(*soakCalls) {
		t.Error("calls or records are missing")
	}

	// The first waves fill caches and start threads, so the second quarter is compared with the last.
	quarter := len(prints) / 4
	early, late := peak(prints[quarter:2*quarter]), peak(prints[len(prints)-quarter:])
	t.Logf("at most %+v early and %+v late; %d goroutines after a short life and %d after a long one", early, late, few, many)
	if late.MiB > early.MiB+8 || late.Threads > early.Threads+8 || late.Files > early.Files+2 || many > few+8 || few == 0 {
		t.Error("the host grows")
	}
}

func peak(prints []footprint) (most footprint) {
	for _, p := range prints {
		most = footprint{max(most.MiB, p.MiB), max(most.Threads, p.Threads), max(most.Files, p.Files), max(most.Processes, p.Processes)}
	}
	return most
}

func newSoak(t *testing.T) *soak {
	s := &soak{Wicket: harness.Start(t), t: t}
	program := filepath.Join(s.Dir, "server")
	if said, err := exec.Command("go", "build", "-o", program, "wicket/tests/bench/server").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	s.dump = filepath.Join(s.Dir, "stderr")
	s.SetSecret("key", "zq8Kc2vB7nW4xT9mR3pL6dF1")
	for i := range soakServers {
		name := serverName(i)
		s.Do("server.add", upstream.Server{
			Name: name, Command: program, Args: []string{"20", name}, Secrets: map[string]string{"KEY": "key"}, Cwd: s.Dir, Shared: i < soakShared,
		}, nil)
		s.Review(name, "")
	}
	for i := range s.tokens {
		name := fmt.Sprint("c", i)
		s.tokens[i] = s.AddClient(name)
		s.Do("grant.add", host.NewGrant{Server: serverName(ownServer(i)), Granting: host.Granting{Client: name, Tools: []string{"act"}}}, nil)
	}
	s.Stop()
	return s
}

// live starts a host, and returns its footprint at rest after each wave.
func (s *soak) live(waves int) (prints []footprint) {
	stderr, err := os.Create(s.dump)
	if err != nil {
		s.t.Fatal(err)
	}
	defer stderr.Close()
	serve := s.Command("serve", "--listen", "127.0.0.1:0")
	serve.Stderr = stderr
	s.Host, s.clients = serve.Start(), [soakClients]*lightClient{}
	harness.Await(s.t, "the host to listen", s.Running)
	s.Unlock()
	for i := range s.trouble {
		s.trouble[i].Store(0)
	}
	for range waves {
		s.wave(s.restartServers)
		prints = append(prints, s.rest())
		s.t.Logf("after %7d calls: %+v", s.answered.Load(), prints[len(prints)-1])
	}
	return prints
}

// quit ends the host, and returns how many goroutines it had.
func (s *soak) quit() int {
	if err := syscall.Kill(s.Host.PID(), syscall.SIGQUIT); err != nil {
		s.t.Fatal(err)
	}
	s.Host.Wait()
	dump, _ := os.ReadFile(s.dump)
	return len(goroutineHeading.FindAll(dump, -1))
}
