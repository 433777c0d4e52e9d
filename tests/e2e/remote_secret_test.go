package e2e

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/upstream"
	"wicket/tests/harness"
)

const webKey = "wk-4fQ9zX2mL7vB8nR3tY6c"

func keyed(url string) upstream.Server {
	return upstream.Server{URL: url, Secrets: map[string]string{"X-Api-Key": "key"}}
}

func TestASecretHeaderIsSentAndRedacted(t *testing.T) {
	t.Parallel()
	w, s := harness.Start(t), newWebServer(t, statefulHTTP)
	w.SetSecret("key", webKey)
	s.intercept(func(w http.ResponseWriter, r webRequest) bool {
		switch {
		case r.URL.Path == "/mcp": // as Python's servers do
			http.Redirect(w, r.Request, "/mcp/", http.StatusTemporaryRedirect)
		case r.Header.Get("X-Api-Key") != webKey:
			w.WriteHeader(http.StatusUnauthorized)
		case r.calls("look"):
			r.answer(w, harness.Text(webKey))
		default:
			return false
		}
		return true
	})
	if got := routeWeb(w, keyed(s.URL+"/mcp")).Call("web__look", `{}`).WantOK().Text(); got != "[wicket:key]" {
		t.Errorf("the client got %q", got)
	}
	w.SetSecret("key", "wrong")
	harness.WantIn(t, failedReview(t, w), "refused the key")
}

func TestNothingFollowsAServerToAnotherOrigin(t *testing.T) {
	t.Parallel()
	for name, point := range map[string]func(w http.ResponseWriter, r webRequest, to string){
		"by redirect": func(w http.ResponseWriter, r webRequest, to string) {
			http.Redirect(w, r.Request, to, http.StatusTemporaryRedirect)
		},
		"by endpoint event": func(w http.ResponseWriter, r webRequest, to string) {
			if r.Method != http.MethodGet {
				w.WriteHeader(http.StatusMethodNotAllowed)
				return
			}
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", to)
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, s, other := harness.Start(t), newWebServer(t, statefulHTTP), newWebServer(t, statefulHTTP)
			s.intercept(func(w http.ResponseWriter, r webRequest) bool {
				point(w, r, other.URL)
				return true
			})
			w.SetSecret("key", webKey)
			addWeb(w, keyed(s.URL))
			harness.WantIn(t, failedReview(t, w), "another origin", other.URL)
			if got := other.received(nil); len(got) > 0 {
				t.Errorf("the other origin got %d requests", len(got))
			}
		})
	}
}

func TestErrorsDoNotQuoteAURLsPathOrQuery(t *testing.T) {
	t.Parallel()
	w, s := harness.Start(t), newWebServer(t, statefulHTTP)
	s.intercept(func(http.ResponseWriter, webRequest) bool { panic(http.ErrAbortHandler) })
	for _, transport := range []string{"", "sse"} {
		addWeb(w, upstream.Server{URL: s.URL + "/private-path?private-query", Transport: transport})
		said := failedReview(t, w)
		harness.WantIn(t, said, s.URL)
		harness.WantNotIn(t, said, "private-")
		w.Do("server.remove", host.Named{Name: "web"}, nil)
	}
}

func TestOnlySettingsChooseTheProxy(t *testing.T) {
	t.Parallel()
	w, s, proxy := harness.Prepared(t), newWebServer(t, statefulHTTP), newWebServer(t, statefulHTTP)
	serveWith(t, w, "HTTP_PROXY="+proxy.URL, "http_proxy="+proxy.URL, "ALL_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=")
	// No proxy is used for a loopback address. This one reaches the same port, and is not taken for one.
	routeWeb(w, upstream.Server{URL: strings.Replace(s.URL, "127.0.0.1", "0.0.0.0", 1)}).Call("web__look", `{}`).WantOK()
	if len(proxy.received(nil)) > 0 {
		t.Fatal("the environment chose the proxy")
	}

	w.Command("proxy", "http://me:hunter2@localhost:1").AsOwner().Run().WantFailure("${secret:ENTRY}")
	w.SetSecret("proxy", "p@ss/word")
	w.CLI("proxy", strings.Replace(proxy.URL, "//", "//me:${secret:proxy}@", 1))
	w.CLI("browser", "--system") // which leaves the other settings alone
	second := w.Dial(w.AddClient("second"))
	second.Call("web__look", `{}`).WantOK()
	s.wantOneCall(t, "look")
	proxy.wantOneCall(t, "look") // it plays the server too
	wantPassword := func(want string) {
		t.Helper()
		if !slices.ContainsFunc(proxy.received(nil), func(r webRequest) bool {
			sent := http.Request{Header: http.Header{"Authorization": r.Header["Proxy-Authorization"]}}
			_, password, _ := sent.BasicAuth()
			return password == want
		}) {
			t.Errorf("the proxy never got the password %q", want)
		}
	}
	wantPassword("p@ss/word")
	harness.WantIn(t, w.CLI("secret", "info", "proxy").Stdout, "by the proxy")
	if held := harness.Ask[[]host.Entry](w.Owner, "entry.list", nil)[0].Holders; !slices.Equal(held, []string{"the proxy"}) {
		t.Errorf("its entry is given to %q", held)
	}

	w.SetSecret("proxy", "rotated")
	second.Call("web__look", `{}`).WantOK()
	wantPassword("rotated")
}

func TestOnlySettingsAddCertificateRoots(t *testing.T) {
	t.Parallel()
	w, s := harness.Prepared(t), unstartedWebServer(t, statefulHTTP)
	s.EnableHTTP2, s.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	s.StartTLS()
	roots := w.File("roots.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	serveWith(t, w, "SSL_CERT_FILE="+roots, "SSL_CERT_DIR="+w.Dir)
	addWeb(w, upstream.Server{URL: s.URL})
	harness.WantIn(t, failedReview(t, w), "wicket roots")

	w.Command("roots", w.PassphraseFile).AsOwner().Run().WantFailure("no certificate")
	w.CLI("roots", roots)
	w.Review("web", "")
	w.Dial(w.AddClient("editor")).Call("web__look", `{}`).WantOK()
}

// serveWith starts and unlocks a host that has these variables.
func serveWith(t *testing.T, w *harness.Wicket, variables ...string) {
	w.Host = w.Command("serve", "--listen", "127.0.0.1:0").With(variables...).Start()
	harness.Await(t, "the host to listen", w.Running)
	w.Unlock()
}
