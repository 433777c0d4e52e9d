//go:build desktop

package desktop_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	wailsruntime "github.com/wailsapp/wails/v2/pkg/runtime"

	"wicket/app/desktop"
	"wicket/tests/xvfb"
)

// The test binary doubles as the program with the window, in one of these roles.
// The last two are controls: what must fail against the shell has to work on them.
const (
	shell       = "shell"        // desktop.Run
	hiddenShell = "hidden-shell" // the same, started hidden
	plainWails  = "plain-wails"  // the page served from wails://, as Wails intends
	naiveShell  = "naive-shell"  // moves on to the page, but trusts its environment
)

func TestMain(m *testing.M) {
	role, page, isChild := strings.Cut(os.Getenv("DESKTOP_TEST_CHILD"), " ")
	if !isChild {
		os.Exit(m.Run())
	}
	run := runShell
	if role == plainWails || role == naiveShell {
		run = runControl
	}
	if err := run(role, page); err != nil {
		log.Fatal(err)
	}
	fmt.Println("returned")
}

// runShell obeys lines on stdin: "show", "cancel" and "notify TITLE|BODY".
func runShell(role, page string) error {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer cancel()
	fmt.Println("starting")
	return desktop.Run(ctx, desktop.Options{URL: page, Hidden: role == hiddenShell, Ready: func(w desktop.Window) {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			switch verb, rest, _ := strings.Cut(lines.Text(), " "); verb {
			case "show":
				w.Show()
			case "cancel":
				cancel()
			case "notify":
				title, body, _ := strings.Cut(rest, "|")
				w.Notify(title, body)
			}
		}
		cancel() // the test is gone
	}})
}

func runControl(role, page string) error {
	var first sync.Once
	return wails.Run(&options.App{
		Title: "Wicket",
		AssetServer: &assetserver.Options{Assets: fstest.MapFS{
			"index.html": {Data: []byte(document(strings.TrimSuffix(page, "/"), "top"))},
			"same":       {Data: []byte(document(strings.TrimSuffix(page, "/"), "same"))},
		}},
		OnDomReady: func(app context.Context) {
			if role == naiveShell {
				first.Do(func() { wailsruntime.WindowExecJS(app, fmt.Sprintf("location.replace(%q)", page)) })
			}
		},
	})
}

// A child is a running program with a window.
type child struct {
	t      *testing.T
	cmd    *exec.Cmd
	stdin  io.Writer
	log    string
	exited chan struct{}
}

func start(t *testing.T, d *xvfb.Display, role, page string, env ...string) *child {
	t.Helper()
	c := &child{t: t, cmd: exec.Command(os.Args[0]), log: filepath.Join(t.TempDir(), "log"), exited: make(chan struct{})}
	out, err := os.Create(c.log)
	must(t, err)
	defer out.Close()
	c.cmd.Env = append(append(d.Env(), "DESKTOP_TEST_CHILD="+role+" "+page), env...)
	c.cmd.Stdout, c.cmd.Stderr = out, out
	c.stdin, err = c.cmd.StdinPipe()
	must(t, err)
	must(t, c.cmd.Start())
	go func() {
		_ = c.cmd.Wait()
		close(c.exited)
	}()
	t.Cleanup(func() {
		_ = c.cmd.Process.Kill()
		<-c.exited
		if t.Failed() {
			t.Logf("%s printed:\n%s", role, c.output())
		}
	})
	return c
}

func (c *child) tell(line string) {
	c.t.Helper()
	_, err := fmt.Fprintln(c.stdin, line)
	must(c.t, err)
}

func (c *child) output() string {
	out, _ := os.ReadFile(c.log)
	return string(out)
}

func (c *child) running() bool {
	select {
	case <-c.exited:
		return false
	default:
		return true
	}
}

func (c *child) awaitReturn() {
	c.t.Helper()
	xvfb.Eventually(c.t, "the program to exit", func() bool { return !c.running() })
	if !c.cmd.ProcessState.Success() || !strings.Contains(c.output(), "returned") {
		c.t.Fatalf("Run did not return cleanly: %v", c.cmd.ProcessState)
	}
}

// frames names the top page and the frames in it: of the same origin, of another,
// sandboxed with its own origin, and sandboxed with none.
var frames = []string{"top", "same", "cross", "sandboxed", "opaque"}

// document returns one of frames. It keeps asking origin for a script to run.
func document(origin, frame string) string {
	var children string
	if frame == "top" {
		other := strings.Replace(origin, "localhost", "127.0.0.1", 1)
		children = `<iframe src="/same"></iframe><iframe src="` + other + `/cross"></iframe>` +
			`<iframe sandbox="allow-scripts allow-same-origin" src="` + other + `/sandboxed"></iframe>` +
			`<iframe sandbox="allow-scripts" src="` + other + `/opaque"></iframe>`
	}
	return fmt.Sprintf(`<!doctype html><html><head></head><body>%s<script>
		(async (url) => {
			for (;;) {
				// A navigation that starts and is then refused cancels this request.
				const script = await fetch(url).then((r) => r.text(), () => "");
				if (!script) continue;
				const body = await (async () => eval(script))().then(String, (e) => "threw " + e);
				await fetch(url, { method: "POST", body });
			}
		})("%s/script/%s");
	</script></body></html>`, children, origin, frame)
}

// A site serves the documents, and runs scripts in them.
type site struct {
	t       *testing.T
	url     string
	handler http.Handler
	scripts map[string]chan string
	results chan string
}

func serve(t *testing.T) *site {
	s := &site{t: t, scripts: map[string]chan string{}, results: make(chan string, 16)}
	for _, frame := range frames {
		s.scripts[frame] = make(chan string)
	}
	mux := http.NewServeMux()
	s.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
	server := httptest.NewUnstartedServer(s.handler)
	_, port, _ := strings.Cut(server.Listener.Addr().String(), ":")
	origin := "http://localhost:" + port
	s.url = origin + "/"

	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, document(origin, "top")) })
	mux.HandleFunc("GET /{frame}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, document(origin, r.PathValue("frame")))
	})
	mux.Handle("GET /redirect", http.RedirectHandler("wails://wails/", http.StatusFound))
	mux.HandleFunc("GET /script/{frame}", func(w http.ResponseWriter, r *http.Request) {
		select {
		case script := <-s.scripts[r.PathValue("frame")]:
			fmt.Fprint(w, script)
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
	})
	mux.HandleFunc("POST /script/{frame}", func(_ http.ResponseWriter, r *http.Request) {
		result, _ := io.ReadAll(r.Body)
		select {
		case s.results <- string(result):
		case <-t.Context().Done():
		}
	})
	server.Start()
	t.Cleanup(server.Close)
	return s
}

// send has a frame run a script, and does not wait for its value.
func (s *site) send(frame, script string) {
	s.t.Helper()
	select {
	case s.scripts[frame] <- script:
	case <-time.After(xvfb.Patience):
		s.t.Fatalf("the %s frame is not there", frame)
	}
}

// eval returns a script's value in a frame, or "threw" and the exception.
func (s *site) eval(frame, script string) string {
	s.t.Helper()
	s.send(frame, script)
	select {
	case result := <-s.results:
		return result
	case <-time.After(xvfb.Patience):
		s.t.Fatalf("the %s frame did not finish %s", frame, script)
		return ""
	}
}

// settle gives something that must not happen the time to happen.
func settle() { time.Sleep(700 * time.Millisecond) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
