//go:build linux

package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"wicket/host"
	"wicket/host/agent"
	"wicket/host/home"
	"wicket/host/upstream"
	"wicket/store"
	"wicket/tests/bench/sample"
	"wicket/tests/harness"
)

// A timing is one figure of a table's column.
type timing struct {
	name  string
	value any
}

// furnish returns a home of the usual size times scale: 10 servers, 200 tools, 200 entries, 100,000 records and 100 chats.
func furnish(b *testing.B, server string, scale int) (w *harness.Wicket, token string) {
	w = harness.Start(b)
	stock(w, 200*scale)
	for i := range 10 * scale {
		w.Do("server.add", upstream.Server{Name: fmt.Sprint("s", i), Command: server, Args: []string{"20"}}, nil)
		w.Review(fmt.Sprint("s", i), "")
	}
	token = w.AddClient("bench")
	w.Stop()

	db, err := store.Open(home.Home(w.Home).Database())
	must(b, err)
	defer db.Close()
	slot, err := db.Slot(store.Passphrase)
	must(b, err)
	key, err := slot.Open(harness.Passphrase)
	must(b, err)
	vault, err := db.Unlock(key)
	must(b, err)
	var writers sync.WaitGroup
	for range 500 {
		writers.Go(func() {
			for range 200 * scale {
				r := store.Record{Profile: "webui", Caller: fmt.Sprint("c", rand.IntN(8)), Server: fmt.Sprint("s", rand.IntN(10*scale)), Outcome: store.OK}
				r.Tool = "echo" + r.Server[len(r.Server)-1:]
				if r.Arguments = fmt.Appendf(nil, `{"text":"%s"}`, sample.Prose(60)); rand.IntN(5000) == 0 {
					r.Outcome = store.Error
				}
				if err := vault.Append(&r, false); err != nil {
					b.Error(err)
				}
			}
		})
	}
	writers.Wait()
	for i := range 100 * scale {
		id := strconv.Itoa(i)
		changes := []store.Change{store.NewArchive[agent.Heading](vault, "chat").Put(id, agent.Heading{ID: id, Title: sample.Prose(30), Updated: time.Now()})}
		for n := range 20 {
			changes = append(changes, store.NewArchive[agent.Message](vault, "chat "+id).Put(strconv.Itoa(n), agent.Message{Role: agent.User, Text: sample.Prose(500)}))
		}
		must(b, vault.Commit(nil, changes...))
	}
	return w, token
}

func timed(count int, work func()) time.Duration {
	var all []time.Duration
	for range count {
		started := time.Now()
		work()
		all = append(all, time.Since(started))
	}
	return median(all)
}

// cpu returns the time for which a process's threads have run.
func cpu(b *testing.B, pid int) (total time.Duration) {
	threads, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	must(b, err)
	for _, thread := range threads {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/schedstat", pid, thread.Name()))
		first, _, _ := strings.Cut(string(text), " ")
		nanoseconds, _ := strconv.ParseInt(first, 10, 64)
		total += time.Duration(nanoseconds)
	}
	return total
}

func timeOwner(b *testing.B, server string, scale int) (timings []timing) {
	w, token := furnish(b, server, scale)
	var starts []time.Duration
	for range 9 {
		starts = append(starts, startLocked(b, w))
	}
	w.Serve()
	timings = append(timings, timing{"Start, locked", median(starts)}, timing{"Unlock", timed(1, func() { w.Unlock() })})
	time.Sleep(time.Second)
	before := cpu(b, w.Host.PID())
	time.Sleep(3 * time.Second)
	timings = append(timings, timing{"CPU in 3 s of idling", cpu(b, w.Host.PID()) - before})
	timings = append(timings, timing{"Memory, idle", fmt.Sprintf("%.0f MiB", memory(b, w.Host.PID()))})
	operation := func(name, op string, input any, count int) {
		timings = append(timings, timing{name, timed(count, func() { w.Do(op, input, nil) })})
	}
	operation("List servers", "server.list", nil, 9)
	operation("List tools", "tool.list", nil, 9)
	operation("List entries", "entry.list", nil, 9)
	operation("List chats", "chat.list", nil, 9)
	time.Sleep(time.Second) // in which the owner types
	operation("Search chats, the first time", "chat.list", host.Query{Query: "invoice deadline"}, 1)
	operation("Search chats", "chat.list", host.Query{Query: "release absent"}, 9)
	operation("Activity", "record.list", store.Filter{Limit: 100}, 9)
	operation("Activity of a server and a client", "record.list", store.Filter{Limit: 100, Server: "s3", Caller: "c2"}, 9)
	operation("Activity with a rare outcome", "record.list", store.Filter{Limit: 100, Outcome: store.Error}, 9)
	operation("Activity with no match", "record.list", store.Filter{Limit: 100, Caller: "bench"}, 9)
	operation("Activity of names that never meet", "record.list", store.Filter{Limit: 100, Server: "s3", Tool: "echo4"}, 9)
	operation("Activity of a tool in a time range", "record.list", store.Filter{Limit: 100, Tool: "echo3", Until: time.Now().Add(-time.Hour)}, 9)
	var chart host.Spans
	for minutes := -60; minutes <= 0; minutes++ {
		chart.Edges = append(chart.Edges, time.Now().Add(time.Duration(minutes)*time.Minute))
	}
	operation("Chart of every record", "record.count", chart, 9)
	operation("Store a secret", "entry.set", host.EntryValue{Name: "new", Value: "Zq81xVb0Lm4Tn7Yc2Rw9Kd3F"}, 9)
	verifying := timed(3, func() { w.Do("record.verify", nil, nil) })
	timings = append(timings, timing{"Verify the log", fmt.Sprintf("%.0f records/s", float64(100_000*scale)/verifying.Seconds())})
	timings = append(timings, timing{"wicket status", timed(9, func() { w.Command("status").Run().WantOK() })})
	for _, command := range []string{"server list", "tool list", "secret list", "audit list", "audit verify"} {
		timings = append(timings, timing{"wicket " + command + ", with its Argon2", timed(3, func() { w.CLI(strings.Fields(command)...) })})
	}
	timings = append(timings, timeClient(b, w, token, scale)...)

	send, _ := overHTTP(b, "wicket", w.URL+"/mcp/s0", token).dial(load{})
	var shown, answered []time.Duration
	for i := range 15 {
		started, replied := time.Now(), make(chan struct{})
		go func() {
			defer close(replied)
			if _, err := send(request("tools/call", call("act", strconv.Itoa(i)))); err != nil {
				b.Error(err)
			}
		}()
		var held []host.Confirmation
		for len(held) == 0 {
			held = harness.Ask[[]host.Confirmation](w.Owner, "confirmation.list", nil)
		}
		shown, started = append(shown, time.Since(started)), time.Now()
		w.Do("confirmation.approve", host.Approval{ID: held[0].ID}, nil)
		<-replied
		answered = append(answered, time.Since(started))
	}
	w.Stop()
	return append(timings, timing{"A held call is listed", median(shown)}, timing{"From its confirmation to its result", median(answered)})
}

// timeClient times what a client asks of all the servers at once.
func timeClient(b *testing.B, w *harness.Wicket, token string, scale int) (timings []timing) {
	ask := func(token string, l load) {
		p50, _ := l.run(b, overHTTP(b, "wicket", w.URL+"/mcp", token), round)
		timings = append(timings, timing{l.name, p50})
	}
	ask(token, load{"MCP: list every tool", "tools/list", "{}", 80_000 * scale, 1})
	ask(token, load{"MCP: a small call", "tools/call", call("s0__echo", "hello"), 0, 1})
	searcher := w.AddClient("searcher")
	w.Do("client.set", host.ClientSettings{Name: "searcher", Compact: new(true)}, nil)
	ask(searcher, load{"MCP: search the tools", "tools/call", `{"name":"search_tools","arguments":{"query":"collection title"}}`, 3000, 1})
	return timings
}

// BenchmarkOwner times the owner's operations and a client's, at the usual size and at ten times that.
func BenchmarkOwner(b *testing.B) {
	server := program(b, "server")
	atBothSizes(func(scale int) []timing { return timeOwner(b, server, scale) })
}

func atBothSizes(measure func(scale int) []timing) {
	usual, large := measure(1), measure(10)
	row, flush := table("", "Usual", "Ten times")
	defer flush()
	for i := range usual {
		row(usual[i].name, usual[i].value, large[i].value)
	}
}
