//go:build linux

// Package bench times Wicket as its users meet it. `make bench` runs it, and docs/performance.md has the figures.
// Each benchmark prints a table, and is meant to run once.
package bench

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"text/tabwriter"
	"time"

	"wicket/host"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/tests/bench/sample"
	"wicket/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	rounds = 5
	round  = 400 * time.Millisecond
)

func call(name, text string) string {
	return fmt.Sprintf(`{"name":"%s","arguments":{"text":%s}}`, name, wire.Quote(text))
}

func loads() []load {
	return []load{
		{"Small call", "tools/call", call("echo", "hello"), 0, 1},
		{"16 callers", "tools/call", call("echo", "hello"), 0, 16},
		{"1 MiB of prose", "tools/call", call("prose", ""), 1 << 20, 1},
		{"1 MiB of escaped code", "tools/call", call("code", ""), 1e6, 1},
		{"1 MiB image", "tools/call", call("image", ""), 1 << 20, 1},
		{"1 MiB of arguments", "tools/call", call("take", sample.Prose(1<<20)), 0, 1},
		{"List of 1,000 tools", "tools/list", "{}", 400_000, 1},
	}
}

// program builds one of the benchmark's own.
func program(b *testing.B, name string, flags ...string) string {
	path := filepath.Join(b.TempDir(), name)
	if said, err := exec.Command("go", append(append([]string{"build", "-o", path}, flags...), "./"+name)...).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, said)
	}
	return path
}

func freePort(b *testing.B) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(b, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// launch starts a server, and returns how long it took to answer over HTTP.
func launch(b *testing.B, cmd *exec.Cmd, port string) (took time.Duration, stop func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	started := time.Now()
	must(b, cmd.Start())
	stop = func() {
		if cmd.ProcessState == nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			_ = cmd.Wait()
		}
	}
	b.Cleanup(stop)
	for ; time.Since(started) < 30*time.Second; time.Sleep(200 * time.Microsecond) {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			fmt.Fprintf(conn, "GET / HTTP/1.1\r\nHost: 127.0.0.1:%s\r\n\r\n", port)
			_, err = conn.Read(make([]byte, 1))
			if conn.Close(); err == nil {
				return time.Since(started), stop
			}
		}
	}
	b.Fatalf("%s did not answer", cmd)
	return 0, nil
}

func startLocked(b *testing.B, w *harness.Wicket) time.Duration {
	port := freePort(b)
	took, stop := launch(b, exec.Command(w.Binary, "serve", "--home", w.Home, "--listen", "127.0.0.1:"+port), port)
	stop()
	return took
}

// stock stores random keys in the vault.
func stock(w *harness.Wicket, count int) {
	var file strings.Builder
	for i := range count {
		fmt.Fprintf(&file, "KEY_%d=%s%s\n", i, [...]string{"sk-", "ghp_", "xoxb-", ""}[i%4], rand.Text()+strings.ToLower(rand.Text()[:14]))
	}
	w.CLI("secret", "import", w.File("keys.env", file.String()))
}

// memory returns what a process has resident, in MiB.
func memory(b *testing.B, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	must(b, err)
	kib, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return kib / 1024
}

func table(header ...string) (row func(cells ...any), flush func()) {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "\n"+strings.Join(header, "\t"))
	return func(cells ...any) {
		for _, cell := range cells {
			if d, ok := cell.(time.Duration); ok {
				cell = fmt.Sprintf("%.3g ms", d.Seconds()*1000)
			}
			fmt.Fprint(out, cell, "\t")
		}
		fmt.Fprintln(out)
	}, func() { out.Flush() }
}

func times[T time.Duration | float64](a, b T) string {
	return fmt.Sprintf("%.2f×", float64(a)/float64(b))
}

// gateway returns Wicket with every protection on, in front of a server that holds one of its secrets.
func gateway(b *testing.B, server string, secrets int) (w *harness.Wicket, token string) {
	w = harness.Start(b)
	stock(w, secrets)
	entry := harness.Ask[[]host.Entry](w.Owner, "entry.list", nil)[0].Name
	w.Do("server.add", upstream.Server{Name: "bench", Command: server, Args: []string{"1000"}, Secrets: map[string]string{"KEY": entry}, Cwd: w.Dir}, nil)
	w.Review("bench", "")
	token = w.AddClient("bench")
	w.Stop()
	return w, token
}

// compare runs a load against each target in turn, round after round, and returns their medians.
func compare(b *testing.B, l load, targets ...target) (p50s []time.Duration, rates []float64) {
	eachP50, eachRate := make([][]time.Duration, len(targets)), make([][]float64, len(targets))
	for n := range rounds + 1 {
		for i, t := range targets {
			if p50, rate := l.run(b, t, round); n > 0 {
				eachP50[i], eachRate[i] = append(eachP50[i], p50), append(eachRate[i], rate)
			}
		}
	}
	for i := range targets {
		p50s, rates = append(p50s, median(eachP50[i])), append(rates, median(eachRate[i]))
	}
	return p50s, rates
}

// BenchmarkGateway compares Wicket with the floor and, where $PEER is its script, with supergateway.
func BenchmarkGateway(b *testing.B) {
	server, floor, port := program(b, "server"), program(b, "floor"), freePort(b)
	w, token := gateway(b, server, 200)
	w.Serve()
	w.Unlock()
	time.Sleep(time.Second)
	idle := memory(b, w.Host.PID())
	launch(b, exec.Command(floor, port, server, "1000"), port)
	targets := []target{overHTTP(b, "floor", "http://127.0.0.1:"+port+"/mcp", ""), overHTTP(b, "wicket", w.URL+"/mcp/bench", token)}
	targets = append(targets, overModernHTTP(b, "wicket, modern", w.URL+"/mcp/bench", token))
	if peer := os.Getenv("PEER"); peer != "" {
		port := freePort(b)
		launch(b, exec.Command("node", peer, "--stdio", server+" 1000", "--outputTransport", "streamableHttp", "--stateful", "--port", port, "--logLevel", "none"), port)
		targets = append(targets, overHTTP(b, "supergateway", "http://127.0.0.1:"+port+"/mcp", ""))
	}

	row, flush := table("", "Floor", "Wicket", "to floor", "2026-07-28", "to floor", "supergateway", "to floor")
	defer flush()
	var loaded, most float64
	for _, l := range loads() {
		these := targets
		if len(l.params) > 100_000 {
			these = targets[:3] // the peer refuses a request over 100 kB
		}
		p50s, rates := compare(b, l, these...)
		most = max(most, memory(b, w.Host.PID()))
		cells := []any{l.name}
		for i := range these {
			if l.callers > 1 {
				cells, loaded = append(cells, fmt.Sprintf("%.0f/s", rates[i]), times(rates[i], rates[0])), memory(b, w.Host.PID())
			} else {
				cells = append(cells, p50s[i], times(p50s[i], p50s[0]))
			}
		}
		row(append(cells[:2:2], cells[3:]...)...)
	}
	row("Memory, idle and loaded", "", fmt.Sprintf("%.0f and %.0f MiB", idle, loaded))
	row("Memory, the most after any load", "", fmt.Sprintf("%.0f MiB", most))

	connect := exec.Command(w.Binary, "connect", "bench", "--home", w.Home)
	connect.Env = append(os.Environ(), "WICKET_TOKEN="+token)
	to, _ := connect.StdinPipe()
	from, _ := connect.StdoutPipe()
	must(b, connect.Start())
	p50s, _ := compare(b, loads()[0], targets[0], targets[1], overStdio(b, "connect", to, from))
	row("What connect adds", p50s[0], p50s[2]-p50s[1], times(p50s[2]-p50s[1], p50s[0]))
	to.Close()
	must(b, connect.Wait())

	w.Stop()
	var floors, wickets []time.Duration
	for range 3 * rounds {
		port := freePort(b)
		took, stop := launch(b, exec.Command(floor, port, server, "1000"), port)
		stop()
		floors, wickets = append(floors, took), append(wickets, startLocked(b, w))
	}
	row("Start, locked", median(floors), median(wickets), times(median(wickets), median(floors)))
}

// BenchmarkSecrets shows what ten times as many secrets cost.
func BenchmarkSecrets(b *testing.B) {
	server := program(b, "server")
	var targets []target
	for _, secrets := range []int{200, 2000} {
		w, token := gateway(b, server, secrets)
		w.Serve("--passphrase-file", w.PassphraseFile)
		targets = append(targets, overHTTP(b, "wicket", w.URL+"/mcp/bench", token))
	}
	row, flush := table("", "200 secrets", "2,000", "")
	defer flush()
	for _, l := range loads() {
		if l.callers == 1 && l.method == "tools/call" {
			p50s, _ := compare(b, l, targets...)
			row(l.name, p50s[0], p50s[1], times(p50s[1], p50s[0]))
		}
	}
}

// BenchmarkGrowth shows what ten times as large a call costs. Its text goes to the server and comes back.
func BenchmarkGrowth(b *testing.B) {
	w, token := gateway(b, program(b, "server"), 200)
	w.Serve("--passphrase-file", w.PassphraseFile)
	wicket := overHTTP(b, "wicket", w.URL+"/mcp/bench", token)
	row, flush := table("", "1 MiB", "10 MiB", "")
	defer flush()
	grow := func(name string, text func(size int) string) {
		echo := func(size int) time.Duration {
			p50s, _ := compare(b, load{name, "tools/call", call("echo", text(size)), size * 9 / 10, 1}, wicket)
			return p50s[0]
		}
		small, large := echo(1<<20), echo(10<<20)
		row(name, small, large, times(large, small))
	}
	grow("Prose", sample.Prose)
	grow("Escaped code", sample.Code)
}
