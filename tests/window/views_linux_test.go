//go:build desktop

package window

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/upstream"
	"wicket/store"
	"wicket/tests/harness"
	"wicket/tests/xvfb"
)

// A desk is the real window, unlocked, and a client that renders no views.
type desk struct {
	*harness.Wicket
	display *xvfb.Display
	window  xvfb.Window
	client  *harness.HTTPClient
}

func openDesk(t *testing.T) desk {
	d := desk{display: xvfb.Start(t), Wicket: harness.Prepared(t)}
	d.Binary = harness.Binary(t, tags)
	d.Command("--home", d.Home).With(d.display.Env()...).With("WICKET_PASSPHRASE_FILE=").Start()
	d.window = d.display.Window("Wicket")
	d.window.Focus()
	harness.Await(t, "the host to listen", d.Running)
	answer(t, d.display, harness.Passphrase, func() bool {
		var status api.Status
		d.Command("status", "--json").Run().WantOK().Decode(&status)
		return !status.Locked
	})
	d.Unlock()
	d.client = d.Dial(d.AddClient("terminal"))
	return d
}

// addNode adds a server that is a script of Node's.
func (d desk) addNode(t *testing.T, name, defaults, script string, args ...string) {
	node, err := exec.LookPath("node")
	script, wrong := filepath.Abs(script)
	if err != nil || wrong != nil {
		t.Fatal(err, wrong)
	}
	d.Do("server.add", host.NewServer{Server: upstream.Server{Name: name, Command: node, Args: append([]string{script}, args...)}}, nil)
	d.Review(name, defaults)
}

// view makes a call, and opens its view. Nothing outside the window can tell when a screen
// has been drawn, so it starts over, more slowly, until the view has been read from its server.
func (d desk) view(t *testing.T, tool, arguments string) {
	t.Helper()
	for pause := 500 * time.Millisecond; pause < 5*time.Second; pause *= 2 {
		d.display.Press("Escape")
		d.window.Click(100, 120) // Confirmations, in the sidebar
		time.Sleep(pause)
		d.client.Call(tool, arguments).WantOK()
		before := len(d.Records())
		d.window.Click(657, 324) // its link to Activity
		// The newest record is past three buttons and five filters, and its link comes first in its dialog.
		for _, tabs := range []int{9, 1} {
			time.Sleep(pause)
			d.display.Press(strings.Fields(strings.Repeat("Tab ", tabs) + "Return")...)
		}
		for end := time.Now().Add(8 * pause); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
			if slices.ContainsFunc(d.Records()[before:], func(r store.Record) bool { return r.Tool == "resources/read" }) {
				return
			}
		}
	}
	t.Fatalf("the window did not open the view of %s", tool)
}

// The browser tests show that each way that the view tries does work from an ordinary page.
func TestAViewIsIsolatedInTheWindow(t *testing.T) {
	d := openDesk(t)
	log := d.File("calls", "")
	noted := func(text string) func() bool {
		return func() bool {
			calls, _ := os.ReadFile(log)
			return strings.Contains(string(calls), text)
		}
	}
	d.addNode(t, "alpha", "", "../browser/support/view-server.js", "alpha", log)

	outside := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the view reached %s", r.URL)
	}))
	outside.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("the view connected to an origin that it did not declare") }
	outside.Start()
	defer outside.Close()
	page := strings.Replace(d.URL, "127.0.0.1", "localhost", 1)
	d.view(t, "alpha__reaching", fmt.Sprintf(`{"outside":%q,"page":%q}`, outside.URL, page))
	xvfb.Eventually(t, "the view to try to leave", noted(`note {"leaving":true}`))
	if !noted(`note {"worked":["own page"]}`)() || !noted(`note {"webrtc":[]}`)() {
		calls, _ := os.ReadFile(log)
		t.Errorf("the view reached more than its own page:\n%s", calls)
	}

	d.view(t, "alpha__show", `{"greedy":true}`)
	xvfb.Eventually(t, "the view's two actions", func() bool { return len(d.Confirmations()) == 2 })
	time.Sleep(time.Second)
	d.window.Click(600, 700) // in the frame
	time.Sleep(time.Second)  // in WebKit, a key can overtake a click
	d.display.Type("a")
	xvfb.Eventually(t, "the view to get a key that is meant for it", noted(`{"key":"a"}`))
	d.window.Click(400, 500) // the confirmation's field
	time.Sleep(time.Second)
	d.display.Type("x")
	time.Sleep(500 * time.Millisecond)
	d.Decline(d.Confirmations()[1])
	time.Sleep(time.Second)
	d.display.Type("x")
	xvfb.Eventually(t, "the view to be closed for taking the keyboard", func() bool { return len(d.Confirmations()) == 0 })
	if noted(`{"key":"x"}`)() {
		t.Error("the view got a key that was meant for a confirmation")
	}
}
