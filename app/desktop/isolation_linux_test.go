//go:build desktop

package desktop_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"wicket/tests/xvfb"
)

// Two of Wails' built-in messages.
const setTitle, quit = "WT", "Q"

// probe is a script that posts message to Wails by every route that a frame has.
func probe(message string) string {
	return fmt.Sprintf(`
		const blank = document.body.appendChild(document.createElement("iframe")).contentWindow;
		for (const w of [window, top, blank]) {
			try { w.webkit.messageHandlers.external.postMessage(%q); } catch {}
		}`, message)
}

func TestProbeReachesPlainWails(t *testing.T) {
	d, s := xvfb.Start(t), serve(t)
	c := start(t, d, plainWails, s.url)
	// Wails hides the channel from frames of other origins, so only these two can be controls.
	for _, frame := range []string{"top", "same"} {
		s.eval(frame, probe(setTitle+frame))
		d.Window(frame)
	}
	if got := s.eval("top", loadFromWails); got != "fetch script frame" {
		t.Errorf("of wails://, the page loaded only %q", got)
	}
	s.send("same", probe(quit))
	xvfb.Eventually(t, "the quit message to work", func() bool { return !c.running() })
}

func TestNoFrameReachesIPC(t *testing.T) {
	d, s := xvfb.Start(t), serve(t)
	c := start(t, d, shell, s.url)
	w := d.Window("Wicket")
	for _, frame := range frames {
		for _, message := range []string{setTitle + frame, quit} {
			if got := s.eval(frame, probe(message)); strings.HasPrefix(got, "threw") {
				t.Fatalf("the probe did not run in the %s frame: %s", frame, got)
			}
		}
	}
	settle()
	if !c.running() {
		t.Fatal("a frame quit the program")
	}
	if title := w.Title(); title != "Wicket" {
		t.Errorf("the %s frame set the title", title)
	}
}

// loadFromWails is a script that lists the ways in which wails:// can be loaded.
const loadFromWails = `
	const element = (tag, src, loaded) => new Promise((resolve, reject) => {
		const e = Object.assign(document.createElement(tag), { src, onload: () => loaded(e) && resolve(), onerror: reject });
		document.body.append(e);
		setTimeout(reject, location.protocol === "wails:" ? 20000 : 700);
	});
	const left = (e) => { try { return e.contentWindow.location.protocol === "wails:"; } catch { return origin !== "null"; } };
	const ways = {
		fetch: fetch("wails://wails/", { mode: "no-cors" }),
		script: element("script", "wails://wails/wails/ipc.js", () => true),
		frame: element("iframe", "wails://wails/wails/ipc.js", left),
	};
	Promise.allSettled(Object.values(ways)).then((all) =>
		Object.keys(ways).filter((_, i) => all[i].status === "fulfilled").join(" "));`

func TestNoFrameLoadsWails(t *testing.T) {
	d, s := xvfb.Start(t), serve(t)
	start(t, d, shell, s.url)
	w := d.Window("Wicket")
	for _, frame := range frames {
		if got := s.eval(frame, loadFromWails); got != "" {
			t.Errorf("the %s frame loaded wails:// by: %s", frame, got)
		}
	}
	// Wails judges a message by the address that the window is loading, so keep
	// posting while the frames try to take it, and then themselves, back.
	s.eval("top", fmt.Sprintf(`setInterval(() => webkit.messageHandlers.external.postMessage(%q), 10)`, setTitle+"reached"))
	for _, target := range []string{"top", "self"} {
		for _, frame := range frames {
			s.eval(frame, `setTimeout(() => { `+target+`.location.href = "wails://wails/"; }, 50)`)
		}
		settle()
		if w.Title() != "Wicket" {
			t.Fatalf("navigating %s to wails:// opened the way to IPC", target)
		}
		for _, frame := range frames {
			if got := s.eval(frame, "location.protocol"); got != "http:" {
				t.Errorf("the %s frame is on %s", frame, got)
			}
		}
	}
	s.eval("top", `setTimeout(() => { location.href = "/redirect"; }, 50)`)
	settle()
	if w.Title() != "Wicket" || s.eval("top", "location.protocol") != "http:" {
		t.Error("a redirect took the window to wails://")
	}
}

// steer runs check on the naive shell, which env must steer, and on the real one.
func steer(t *testing.T, check func(t *testing.T, role string) (steered bool)) {
	for role, want := range map[string]bool{naiveShell: true, shell: false} {
		t.Run(role, func(t *testing.T) {
			if got := check(t, role); got != want {
				t.Errorf("steered = %v, want %v", got, want)
			}
		})
	}
}

func TestInspectorStaysShut(t *testing.T) {
	steer(t, func(t *testing.T, role string) bool {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		address := l.Addr().String()
		must(t, l.Close())

		d, s := xvfb.Start(t), serve(t)
		start(t, d, role, s.url, "WEBKIT_INSPECTOR_HTTP_SERVER="+address)
		s.eval("top", "0")
		conn, err := net.Dial("tcp", address)
		if err == nil {
			conn.Close()
		}
		return err == nil
	})
}

func TestNoProxySeesThePage(t *testing.T) {
	for name, configure := range map[string]func(t *testing.T, host, port string) []string{
		"variables": func(_ *testing.T, host, port string) []string {
			proxy := "http://" + net.JoinHostPort(host, port)
			return []string{"http_proxy=" + proxy, "all_proxy=" + proxy, "no_proxy=", "NO_PROXY=", "GIO_USE_PROXY_RESOLVER=libproxy"}
		},
		"desktop settings": func(t *testing.T, host, port string) []string {
			config := t.TempDir()
			file := filepath.Join(config, "glib-2.0", "settings", "keyfile")
			must(t, os.MkdirAll(filepath.Dir(file), 0o700))
			must(t, os.WriteFile(file, fmt.Appendf(nil,
				"[system/proxy]\nmode='manual'\nignore-hosts=@as []\n[system/proxy/http]\nhost='%s'\nport=%s\n", host, port), 0o600))
			return []string{"XDG_CONFIG_HOME=" + config, "GSETTINGS_BACKEND=keyfile", "XDG_CURRENT_DESKTOP=GNOME"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			steer(t, func(t *testing.T, role string) bool {
				d, s := xvfb.Start(t), serve(t)
				var used atomic.Bool
				proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					used.Store(true)
					s.handler.ServeHTTP(w, r)
				}))
				t.Cleanup(proxy.Close)
				host, port, _ := net.SplitHostPort(proxy.Listener.Addr().String())
				start(t, d, role, s.url, configure(t, host, port)...)
				s.eval("cross", "0")
				return used.Load()
			})
		})
	}
}
