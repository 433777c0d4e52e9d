// Package conformance runs the official MCP conformance suite through /mcp/SERVER.
package conformance

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"wicket/host/catalog"
	"wicket/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestTheLegacySuitePasses(t *testing.T) {
	t.Parallel()
	passed, _ := runSuite(t, "conformance-legacy")
	if len(passed) != 30 {
		t.Errorf("%d of 30 scenarios passed: %v", len(passed), passed)
	}
}

func TestTheModernSuitePasses(t *testing.T) {
	t.Parallel()
	passed, said := runSuite(t, "conformance-modern", "--requirements", "2026-07-28")
	_, unscored, _ := strings.Cut(said, "Not scored for")
	scored := slices.DeleteFunc(passed, func(scenario string) bool { return strings.Contains(unscored, " "+scenario+" (") })
	if len(scored) != 37 {
		t.Errorf("%d of 37 scored scenarios passed: %v", len(scored), scored)
	}
}

var resultsFolder = regexp.MustCompile(`server-([^/\\]+)-\d{4}-\d\d-\d\dT[\d-]+Z`)

// runSuite returns the scenarios that passed, and what the suite printed. A warning fails the test too.
func runSuite(t *testing.T, suite string, flags ...string) (passed []string, said string) {
	t.Helper()
	results := t.TempDir()
	args := []string{"--import", "./node20.js", "../node_modules/" + suite + "/dist/index.js", "server", "--url", serve(t), "--output-dir", results}
	output, err := exec.CommandContext(t.Context(), "node", append(args, flags...)...).CombinedOutput()
	if err != nil {
		t.Errorf("the suite, which `npm ci` installs in tests, ended with %v:\n%s", err, output)
	}
	files, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
	for _, file := range files {
		scenario := resultsFolder.FindStringSubmatch(file)[1]
		if strings.HasPrefix(scenario, "tasks-") {
			continue // an unscored extension, which neither Wicket nor the server has
		}
		if passes(t, scenario, file) {
			passed = append(passed, scenario)
		}
	}
	return passed, string(output)
}

func passes(t *testing.T, scenario, file string) bool {
	t.Helper()
	var checks []struct {
		ID      string `json:"id"`
		Status  string `json:"status"`
		Message string `json:"errorMessage"`
	}
	text, _ := os.ReadFile(file)
	if err := json.Unmarshal(text, &checks); err != nil {
		t.Fatalf("%s: %v", scenario, err)
	}
	passes := len(checks) > 0
	for _, check := range checks {
		if check.Status != "SUCCESS" && check.Status != "INFO" {
			t.Errorf("%s: %s: %s %s", scenario, check.ID, check.Status, check.Message)
			passes = false
		}
	}
	return passes
}

// serve returns the URL of go-sdk's everything-server, as a client gets it through Wicket.
func serve(t *testing.T) string {
	t.Helper()
	server := filepath.Join(t.TempDir(), "everything-server.exe")
	if said, err := exec.Command("go", "build", "-o", server, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	// Nobody is there to confirm, so every tool is a read, even the one that the suite has the server add.
	const reads = `tools: {"*": {mcpletType: read}}`
	w := harness.Start(t)
	token := w.AddClient("suite")
	w.CLI("server", "add", "everything", "--sampling", "--", server)
	w.Review("everything", reads)
	w.Dial(token, "everything").Call("test_trigger_tool_change", `{}`).WantOK()
	harness.Await(t, "the added tool", func() bool {
		return strings.Contains(fmt.Sprint(harness.Ask[[]catalog.Tool](w.Owner, "tool.list", nil)), "__transient_tool")
	})
	w.Review("everything", reads)
	// One check wants to hear of a change to the tools that changes nothing.
	w.CLI("server", "set", "everything", "--develop")
	return forward(t, w, token) + "/mcp/everything"
}

// forward returns the origin of a forwarder that adds the token, which the suite cannot send.
// It puts Wicket's address in the place of its own, and leaves a foreign Host or Origin for Wicket to refuse.
func forward(t *testing.T, w *harness.Wicket, token string) string {
	forwarder := httptest.NewUnstartedServer(nil)
	ours, wickets := forwarder.Listener.Addr().String(), strings.TrimPrefix(w.URL, "http://")
	forwarder.Config.Handler = &httputil.ReverseProxy{ErrorLog: log.New(t.Output(), "", 0), Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host, r.Out.Host = "http", wickets, strings.Replace(r.In.Host, ours, wickets, 1)
		if r.In.Header.Get("Origin") == "http://"+ours {
			r.Out.Header.Set("Origin", w.URL)
		}
		r.Out.Header.Set("Authorization", "Bearer "+token)
		if r.Out.Body != nil { // which the server closes at the first byte of a response, cutting that off
			body, _ := io.ReadAll(r.In.Body)
			r.Out.Body = io.NopCloser(bytes.NewReader(body))
		}
	}}
	forwarder.Start()
	t.Cleanup(forwarder.Close)
	return forwarder.URL
}
