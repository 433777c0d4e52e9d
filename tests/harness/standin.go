package harness

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"testing"

	"wicket/host/home"
)

// StandIn poses as the stopped host until the test ends: it holds the home's lock, and says that it is an unlocked
// Wicket. It points address at itself, for the test to publish, and hands each request to hear, whole.
func (w *Wicket) StandIn(t testing.TB, address *home.Address, hear func(path string, whole []byte)) *home.Lock {
	t.Helper()
	listen := http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		whole, _ := httputil.DumpRequest(request, true)
		hear(request.URL.Path, whole)
		fmt.Fprintln(reply, `{"result":{"initialized":true,"locked":false}}`)
	})
	plain, secure := httptest.NewServer(listen), httptest.NewUnstartedServer(listen)
	secure.Config.ErrorLog, secure.TLS = log.New(io.Discard, "", 0), &tls.Config{ClientAuth: tls.RequestClientCert}
	secure.StartTLS()
	t.Cleanup(plain.Close)
	t.Cleanup(secure.Close)
	lock, err := home.Home(w.Home).Lock()
	check(t, err)
	t.Cleanup(func() { _ = lock.Release() }) // the home is about to be removed
	address.URL, address.Control = plain.URL, secure.Listener.Addr().String()
	return lock
}
