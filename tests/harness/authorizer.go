package harness

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

// Authorizer returns the URL of a server that signs anyone in, at the default endpoints of 2025-03-26.
func Authorizer(t testing.TB) string {
	mux := http.NewServeMux()
	for path, reply := range map[string]string{"/register": `{"client_id":"id"}`, "/token": `{"access_token":"a sample token","refresh_token":"another"}`} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, reply)
		})
	}
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=code&state="+r.FormValue("state"), http.StatusFound)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// Visit loads a page and follows its redirects, which is all that an [Authorizer] asks of a browser.
func Visit(page string) error {
	response, err := http.Get(page)
	if err != nil {
		return err
	}
	return response.Body.Close()
}
