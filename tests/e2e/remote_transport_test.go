package e2e

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"wicket/host/catalog"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/tests/harness"
)

func TestEachRemoteTransportIsFoundAndCarriesValuesUnchanged(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{statefulHTTP, statelessHTTP, modernHTTP, legacySSE} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			const arguments = `{"z":9007199254740993,"a":1.50,"e":"\u00e9"}`
			w, s := harness.Start(t), newWebServer(t, kind)
			c := routeWeb(w, upstream.Server{URL: s.URL + "/mcp"})
			harness.WantIn(t, c.Call("web__look", arguments).WantOK().Result, arguments)

			call := s.received(func(r webRequest) bool { return r.calls("look") })[0]
			if version := call.Header.Get("Mcp-Protocol-Version"); kind != legacySSE && (version == "" || (version >= wire.Modern) != (kind == modernHTTP)) {
				t.Errorf("the call names protocol version %q", version)
			}

			if kind == statelessHTTP {
				return // in the legacy generation, it has no way to tell of a change
			}
			// This news answers no request, so it needs a stream of its own.
			s.addTool("later", harness.Read)
			harness.Await(t, "the new tool", func() bool { return len(harness.Ask[[]catalog.Tool](w.Owner, "tool.list", nil)) == 3 })
		})
	}
}

func TestALegacyServerMayTurnAwayTheProbeForTheModernGeneration(t *testing.T) {
	t.Parallel()
	w, s := harness.Start(t), newWebServer(t, statefulHTTP)
	s.intercept(func(w http.ResponseWriter, r webRequest) bool {
		probe := strings.Contains(r.body, "server/discover")
		if probe {
			http.Error(w, "Bad Request", http.StatusBadRequest)
		}
		return probe
	})
	routeWeb(w, upstream.Server{URL: s.URL}).Call("web__look", `{}`).WantOK()
}

func TestARemoteResultIsNotRewritten(t *testing.T) {
	t.Parallel()
	const content = `[{"type":"hologram", "z":1e400,"a":"<\u00e9>"}]`
	w, s := harness.Start(t), newWebServer(t, statefulHTTP)
	c := routeWeb(w, upstream.Server{URL: s.URL})
	s.intercept(func(w http.ResponseWriter, r webRequest) bool {
		if r.calls("look") {
			r.answer(w, `{"unknown":9007199254740993,"content":`+content+`}`)
		}
		return r.calls("look")
	})
	harness.WantIn(t, c.Call("web__look", `{"b": 1e2, "a":"<"}`).WantOK().Result, `"unknown":9007199254740993`, content)
	harness.WantIn(t, s.received(func(r webRequest) bool { return r.calls("look") })[0].body, `{"b": 1e2, "a":"<"}`)
}

func TestABadRemoteAnswerFailsItsCallAlone(t *testing.T) {
	t.Parallel()
	w, s := harness.Start(t), newWebServer(t, statefulHTTP)
	c := routeWeb(w, upstream.Server{URL: s.URL})
	c.Call("web__look", `{}`).WantOK()
	greetings := func() int {
		return len(s.received(func(r webRequest) bool { return strings.Contains(r.body, `"initialize"`) }))
	}
	before, huge := greetings(), strings.Repeat("x", wire.MaxSize)
	for _, bad := range []struct {
		status           int
		kind, body, want string
	}{
		{http.StatusUnprocessableEntity, "application/json", `{"jsonrpc":"2.0","id":null,"error":{"code":-32602,"message":"no such shelf"}}`, "no such shelf"},
		{http.StatusBadGateway, "text/html", "<h1>", "HTTP 502"},
		{http.StatusOK, "text/html", "<h1>", "not in MCP"},
		{http.StatusOK, "application/json", `{"jsonrpc":"2.0","id":"other","result":{}}`, "something else"},
		{http.StatusOK, "application/json", huge + "x", "larger than 32 MiB"},
		{http.StatusOK, "text/event-stream", "data: " + huge, "exceeded"},
		{http.StatusOK, "text/event-stream", ": bye\n\n", "lost"},
	} {
		s.intercept(func(w http.ResponseWriter, r webRequest) bool {
			if r.calls("look") {
				w.Header().Set("Content-Type", bad.kind)
				w.WriteHeader(bad.status)
				_, _ = io.WriteString(w, bad.body)
			}
			return r.calls("look")
		})
		harness.WantIn(t, c.Call("web__look", `{}`).Raw, bad.want)
		s.intercept(nil)
		c.Call("web__look", `{}`).WantOK()
	}
	if greetings() != before {
		t.Error("the session did not survive")
	}
}

func TestAForgottenHTTPSessionIsReplaced(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{statefulHTTP, legacySSE} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w, s := harness.Start(t), newWebServer(t, kind)
			c := routeWeb(w, upstream.Server{URL: s.URL})
			c.Call("web__look", `{}`).WantOK()
			s.forgetSessions()
			c.Call("web__look", `{}`).WantOK()

			s.forgetSessions()
			call := c.Go("web__send", `{}`)
			w.Approve(w.Held())
			call.Wait().WantOK()
			s.wantOneCall(t, "send")
		})
	}
}

func TestAnActionWhoseLinkDropsIsNeverRepeated(t *testing.T) {
	t.Parallel()
	for name, drop := range map[string]func(http.ResponseWriter){
		"before the headers": func(http.ResponseWriter) {},
		"in a stream that cannot be resumed": func(w http.ResponseWriter) {
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = io.WriteString(w, "id: 1\nretry: 10\ndata:\n\n")
			_ = http.NewResponseController(w).Flush()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, s := harness.Start(t), newWebServer(t, statefulHTTP)
			// With this header, net/http would think it safe to send a request again.
			c := routeWeb(w, upstream.Server{URL: s.URL, Headers: map[string]string{"Idempotency-Key": "1"}})
			s.intercept(func(w http.ResponseWriter, r webRequest) bool {
				if r.calls("send") {
					drop(w)
					panic(http.ErrAbortHandler)
				}
				return false
			})
			call := c.Go("web__send", `{}`)
			w.Approve(w.Held())
			call.Wait()
			c.Call("web__look", `{}`).WantOK()
			s.wantOneCall(t, "send")
			w.WantOutcomes("unknown", "ok")
		})
	}
}

func TestARemoteSessionEndsWithItsClient(t *testing.T) {
	t.Parallel()
	w, s := harness.Start(t), newWebServer(t, statefulHTTP)
	c := routeWeb(w, upstream.Server{URL: s.URL})
	c.Call("web__look", `{}`).WantOK()
	session := s.received(func(r webRequest) bool { return r.calls("look") })[0].Header.Get("Mcp-Session-Id")
	c.Close()
	harness.Await(t, "the session's end", func() bool {
		return len(s.received(func(r webRequest) bool {
			return r.Method == http.MethodDelete && r.Header.Get("Mcp-Session-Id") == session
		})) == 1
	})
}

func TestAnActionInFlightWhenItsSessionIsForgottenIsUnknown(t *testing.T) {
	t.Parallel()
	w, s := harness.Start(t), newWebServer(t, statefulHTTP)
	c := routeWeb(w, upstream.Server{URL: s.URL})
	s.intercept(func(w http.ResponseWriter, r webRequest) bool {
		if r.calls("send") {
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = io.WriteString(w, `data: {"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"sending"}}`+"\n\n")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
		return r.calls("send")
	})
	call := c.Go("web__send", `{}`)
	w.Approve(w.Held())
	harness.Await(t, "the action to start", func() bool { return c.Notified("notifications/message") > 0 })
	s.forgetSessions()
	c.Call("web__look", `{}`).WantOK()
	call.Wait().WantCode("X_OUTCOME_UNKNOWN")
}

func TestAFailedStartGivesItsCauseWithNoPreamble(t *testing.T) {
	t.Parallel()
	w, s := harness.Start(t), newWebServer(t, statefulHTTP)
	s.intercept(func(w http.ResponseWriter, _ webRequest) bool {
		w.WriteHeader(http.StatusUnauthorized)
		return true
	})
	addWeb(w, upstream.Server{URL: s.URL, Headers: map[string]string{"Authorization": "old"}})
	harness.WantIn(t, failedReview(t, w), "server web did not start: it refused the key")
}
