package oauth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/oauth2"

	"wicket/host/redact"
	"wicket/host/remote"
)

// http returns the client for discovery, registration and tokens. It carries none of the
// server's headers. If tokenURL is set, it posts to no other origin than that one's.
func (c *Client) http(tokenURL string) *http.Client {
	return &http.Client{
		Transport: guard{c, tokenURL},
		Timeout:   30 * time.Second,
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if first := via[0]; len(via) > 5 || first.Method != http.MethodGet && remote.Origin(next.URL) != remote.Origin(first.URL) {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
}

// fetch reads a JSON document.
func (c *Client) fetch(ctx context.Context, address string, document any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := c.http("").Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return json.UnmarshalRead(io.LimitReader(response.Body, 1<<20), document)
}

// A guard checks the addresses that a server has chosen for Wicket to visit.
type guard struct {
	*Client
	tokenURL string
}

func (g guard) RoundTrip(r *http.Request) (*http.Response, error) {
	// With TLS required, a server cannot aim Wicket at the plain HTTP services of this machine or its
	// network, whatever its names resolve to, and a company's own authorization server still works.
	if r.URL.Scheme != "https" && (!remote.IsLoopback(r.URL) || !remote.IsLoopback(g.url)) {
		return nil, fmt.Errorf("OAuth needs https, and %.200q is not", remote.Origin(r.URL))
	}
	if known, _ := url.Parse(g.tokenURL); g.tokenURL != "" && r.Method != http.MethodGet && remote.Origin(r.URL) != remote.Origin(known) {
		return nil, fmt.Errorf("the server now gets its tokens from %.200q, and your client is registered with %s; if that is right, run `wicket server signout %s` first",
			remote.Origin(r.URL), remote.Origin(known), g.name())
	}
	if id, secret, basic := r.BasicAuth(); basic && secret == "" && r.Body != nil {
		r = asPublicClient(r, id)
	}
	return g.network.RoundTrip(r)
}

// asPublicClient moves a client's id, which is escaped already, to the body of a token request, where RFC 6749 wants
// it of a client with no secret. The SDK chooses Basic authentication unless the authorization server has said otherwise.
func asPublicClient(r *http.Request, id string) *http.Request {
	field, form := "client_id="+id+"&", r.Body
	r = r.Clone(r.Context())
	r.Header.Del("Authorization")
	r.Body, r.GetBody = io.NopCloser(io.MultiReader(strings.NewReader(field), form)), nil
	r.ContentLength += int64(len(field))
	return r
}

// explain returns an error of the OAuth libraries in a form fit to show: short, and with no secret that a server has echoed.
func (c *Client) explain(err error) error {
	text := err.Error()
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		text = fmt.Sprintf("the authorization server answered HTTP %d", refusal.Response.StatusCode)
		if refusal.ErrorCode != "" {
			text += fmt.Sprintf(", %q", refusal.ErrorCode+" "+refusal.ErrorDescription)
		}
	} else if failure, ok := errors.AsType[*url.Error](err); ok {
		text = failure.Err.Error()
	}
	secret := redact.NewMatcher([]redact.Secret{{Entry: c.target.Server.OAuth.Secret, Value: c.secret}})
	return fmt.Errorf("%.500s", redact.Text([]byte(text), c.Given(), secret))
}
