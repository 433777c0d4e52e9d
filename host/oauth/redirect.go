package oauth

import (
	"context"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"wicket/host/loopback"
)

const callbackPath = "/callback"

// A redirect is the port to which the browser comes back. It is held for one sign-in.
type redirect struct{ *loopback.Port }

func listen(number int) (redirect, error) {
	port, err := loopback.Listen(number)
	if err != nil {
		return redirect{}, fmt.Errorf("cannot listen for the browser's return: %w; end any other sign-in, or the program that has the port", err)
	}
	return redirect{port}, nil
}

func (r redirect) address() string { return r.PageURL() + callbackPath }

// await calls show, and waits for the browser. Any page can send it here, so a visit without the state changes nothing.
func (r redirect) await(ctx context.Context, state string, show func()) (*auth.AuthorizationResult, error) {
	visits := make(chan url.Values, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+callbackPath, func(w http.ResponseWriter, request *http.Request) {
		query := request.URL.Query()
		if subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(state)) != 1 {
			http.Error(w, "This is not the sign-in that Wicket is waiting for.", http.StatusBadRequest)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprintln(w, "You can close this page. Wicket shows how the sign-in went.")
		select {
		case visits <- query:
		default:
		}
	})
	r.Serve(mux)
	show()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case query := <-visits:
		if query.Get("code") == "" {
			return nil, fmt.Errorf("the sign-in was refused: %q; start again", strings.TrimSpace(query.Get("error")+" "+query.Get("error_description")))
		}
		return &auth.AuthorizationResult{Code: query.Get("code"), State: state, Iss: query.Get("iss")}, nil
	}
}
