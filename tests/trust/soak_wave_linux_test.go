package trust

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"wicket/host"
	"wicket/tests/harness"
)

// wave has every client make its calls, and disturbs them meanwhile. A tenth of them start a new session.
func (s *soak) wave(disturb func()) {
	s.waves++
	each, before := (*soakCalls*101/100)/soakWaves()/soakClients+1, s.answered.Load() // a little over, for those that are made to fail
	var clients sync.WaitGroup
	for i := range s.clients {
		if s.clients[i] != nil && i%10 == s.waves%10 {
			s.clients[i].close()
			s.clients[i] = nil
		}
		if s.clients[i] == nil {
			var err error
			if s.clients[i], err = openLight(s.URL, s.tokens[i]); err != nil {
				s.t.Fatal(err)
			}
		}
		clients.Go(func() {
			for n := 0; n < each && !s.t.Failed(); n++ {
				if server := (i + n) % (soakShared + 1); server < soakShared {
					s.call(i, server, "echo")
				} else if n%4 == 0 {
					s.call(i, ownServer(i), "act")
				} else {
					s.call(i, ownServer(i), "echo")
				}
			}
		})
	}
	harness.Await(s.t, "the wave to rise", func() bool { return s.answered.Load()-before > int64(each*soakClients/10) || s.t.Failed() })
	disturb()
	if clients.Wait(); s.t.Failed() {
		s.t.FailNow()
	}
}

func (s *soak) call(client, server int, tool string) {
	text := fmt.Sprint("call ", s.answered.Load(), " of ", client, ".")
	before := s.trouble[server].Load()
	switch err := s.clients[client].call(serverName(server)+"__"+tool, text, map[string]string{"echo": text, "act": `"ok"`}[tool]); {
	case err == nil:
		s.answered.Add(1)
	case before%2 == 1 || s.trouble[server].Load() != before:
		s.provoked.Add(1)
	default:
		s.t.Errorf("client %d: %v", client, err)
	}
}

// restartServers has the owner restart one server, which may fail no call, and kills the process of another.
func (s *soak) restartServers() {
	s.Do("server.restart", host.Named{Name: serverName(s.waves % soakServers)}, nil)
	victim := (s.waves + 7) % soakShared
	s.trouble[victim].Add(1)
	defer s.trouble[victim].Add(1)
	for pid, line := range childrenOf(s.Host.PID()) {
		if slices.Contains(strings.Split(line, "\x00"), serverName(victim)) && syscall.Kill(pid, syscall.SIGKILL) == nil {
			harness.Await(s.t, "the server to be reaped", func() bool { return statusOf(pid, "Pid") == 0 })
		}
	}
	probe, err := openLight(s.URL, s.tokens[0])
	defer probe.close()
	harness.Await(s.t, "the server to come back", func() bool { return err == nil && probe.call(serverName(victim)+"__echo", "back", "back") == nil })
}

// rest waits until exactly the processes that are in use are left.
func (s *soak) rest() footprint {
	for i, client := range s.clients {
		s.call(i, i%soakShared, "echo")
		s.call(i, ownServer(i), "echo")
		client.transport.CloseIdleConnections()
	}
	harness.Await(s.t, "the processes to settle", func() bool { return len(childrenOf(s.Host.PID())) == soakProcesses })
	time.Sleep(100 * time.Millisecond)
	return footprintOf(s.t, s.Host.PID())
}
