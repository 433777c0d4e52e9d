package gateway

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"wicket/host/wire"
)

func TestASlowReplyIsKeptAliveUntilItIsSent(t *testing.T) {
	const reply = `{"jsonrpc":"2.0","id":1,"result":{}}`
	for _, c := range []struct {
		wait   time.Duration
		header http.Header
		want   string
	}{
		{time.Second, nil, reply},
		{70 * time.Second, nil, strings.Repeat(": ok\n\n", 2) + "event: message\ndata: " + reply + "\n\n"},
		{70 * time.Second, http.Header{BridgeHeader: {"1"}}, reply},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := httptest.NewRecorder()
			out := (&request{w: w, r: &http.Request{Header: c.header}}).stream()
			time.Sleep(c.wait)
			out.reply(http.StatusOK, wire.Reply{Result: []byte("{}")}.To([]byte("1")))
			time.Sleep(time.Hour)
			if got := w.Body.String(); got != c.want {
				t.Errorf("after %v, got %q, want %q", c.wait, got, c.want)
			}
		})
	}
}
