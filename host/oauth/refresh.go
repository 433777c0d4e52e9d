package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// early is how long before its expiry a token is renewed, at most.
const early = time.Minute

func (a *account) take(token *oauth2.Token) {
	a.Access, a.Refresh, a.Expiry, a.Renew = token.AccessToken, token.RefreshToken, token.Expiry, time.Time{}
	if !token.Expiry.IsZero() {
		a.Renew = token.Expiry.Add(-min(early, time.Until(token.Expiry)/4))
	}
}

func past(t time.Time) bool { return !t.IsZero() && time.Now().After(t) }

// Token returns the access token, or "" if there is none. It renews one that is about to expire, or that the server has rejected.
func (c *Client) Token(ctx context.Context, rejected string) (string, error) {
	seen := c.account()
	if seen.Refresh == "" || seen.Access != rejected && !past(seen.Renew) {
		return seen.Access, nil
	}
	// A refresh token may work only once. So all links share one refresh, and it outlives a caller who gives up.
	flight := c.accounts.refreshing.DoChan(c.name(), func() (any, error) { return nil, c.refresh(context.WithoutCancel(ctx), seen) })
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case result := <-flight:
		if result.Err != nil && (seen.Access == rejected || past(seen.Expiry)) {
			return "", fmt.Errorf("the sign-in could not be renewed: %w; try again, or if it lasts, run `wicket server signin %s`", result.Err, c.name())
		}
		return c.account().Access, nil
	}
}

// refresh replaces the tokens that were seen, unless that has been done since.
func (c *Client) refresh(ctx context.Context, seen account) error {
	unchanged := func(a account) bool {
		return a.Access == seen.Access && a.Refresh == seen.Refresh && a.Expiry.Equal(seen.Expiry)
	}
	if !unchanged(c.account()) {
		return nil
	}
	// This config takes any grant, and unlike oauth2.Config it can name the resource, as MCP requires.
	config := clientcredentials.Config{
		ClientID: seen.ClientID, ClientSecret: cmp.Or(seen.ClientSecret, c.secret), TokenURL: seen.TokenURL, AuthStyle: seen.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {seen.Refresh}, "resource": {seen.Resource}},
	}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, c.http(seen.TokenURL)))
	if revoked(err, seen.AuthStyle) {
		token = &oauth2.Token{} // the request goes without one, and brings the challenge for a new sign-in
	} else if err != nil {
		return c.explain(err)
	}
	return c.update(nil, func(a *account) bool {
		if !unchanged(*a) {
			return false // the owner has signed in or out meanwhile
		}
		a.take(token)
		return true
	})
}

// revoked reports whether the authorization server has said that the refresh token is no good. Any other failure may pass.
func revoked(err error, style oauth2.AuthStyle) bool {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok || refusal.Response.StatusCode >= 500 || refusal.Response.StatusCode == http.StatusTooManyRequests {
		return false
	}
	switch refusal.ErrorCode {
	case "invalid_grant", "unauthorized_client", "bad_refresh_token": // the last is GitHub's
		return true
	case "invalid_client":
		// After any failure the library tries the other way to authenticate, and reports only the refusal of that.
		return style != oauth2.AuthStyleAutoDetect
	}
	return false
}
