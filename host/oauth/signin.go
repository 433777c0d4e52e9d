package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"wicket/host/remote"
	"wicket/store"
)

// patience is how long the owner has to sign in.
const patience = 10 * time.Minute

// SignIn has the owner authorize Wicket in the browser, and stores the tokens with the record.
// Show is given the page to open, and the loopback port to which that will send the browser back.
func (c *Client) SignIn(ctx context.Context, record *store.Record, show func(page string, port int)) error {
	if c.url.Scheme != "https" && !remote.IsLoopback(c.url) {
		return errors.New("a token must not cross the network in the clear; add the server by its https address")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("nobody finished in the browser; start again"))
	defer cancel()
	before := c.account()
	challenge := before.Challenge
	if len(challenge) == 0 {
		var err error
		if challenge, err = remote.Challenge(ctx, c.target, c.network); err != nil {
			return err
		}
	}
	challenges, _ := oauthex.ParseWWWAuthenticate(challenge) // the well-known addresses are left to try
	found, err := c.discover(ctx, challenges)
	if err != nil {
		return err
	}
	back, err := listen(c.target.Server.OAuth.Port)
	if err != nil {
		return err
	}
	defer back.Close()

	after := account{Server: before.Server, URL: before.URL, Origin: before.Origin, Resource: found.resource.Address}
	config := c.config(before, back.address(), c.scopes(before, challenges, found))
	config.Client.Transport = replay{found, config.Client.Transport}
	config.AuthorizationCodeFetcher = func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		page, err := url.Parse(args.URL)
		if err != nil {
			return nil, err
		}
		return back.await(ctx, page.Query().Get("state"), func() { show(args.URL, back.Number()) })
	}
	config.NewTokenSource = func(_ context.Context, used *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
		after.ClientID, after.TokenURL, after.AuthStyle, after.Scopes = used.ClientID, used.Endpoint.TokenURL, used.Endpoint.AuthStyle, used.Scopes
		if config.PreregisteredClient == nil {
			after.ClientSecret = used.ClientSecret
		}
		after.take(token)
		return oauth2.StaticTokenSource(token), nil
	}
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err == nil {
		address, _ := url.Parse(found.resource.Address) // which was made from a URL
		header := http.Header{"Www-Authenticate": {`Bearer resource_metadata="` + discovered + `"`}}
		err = handler.Authorize(ctx, &http.Request{URL: address}, &http.Response{StatusCode: http.StatusUnauthorized, Header: header, Body: http.NoBody})
	}
	if err != nil {
		return c.explainSignIn(err)
	}
	return c.update(record, func(a *account) bool {
		*a = after
		return true
	})
}

// scopes returns what to ask for. The SDK would choose only after registering, and
// many authorization servers grant a client no scope that it was not registered with.
func (c *Client) scopes(before account, challenges []oauthex.Challenge, found discovery) []string {
	own, asked := c.target.Server.OAuth.Scopes, strings.Fields(parameter(challenges, "scope"))
	if len(own) > 0 && (!before.Needed || before.Access == "") {
		asked = nil // the owner's choice stands, until a call needs more
	} else if len(asked) == 0 {
		asked = found.resource.Scopes
	}
	// What was granted before is asked for again, or a step up would lose it.
	scopes := slices.Concat(own, before.Scopes, asked)
	if found.authority != nil && slices.Contains(found.authority.ScopesSupported, "offline_access") {
		scopes = append(scopes, "offline_access")
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// config says which client Wicket is.
func (c *Client) config(before account, redirect string, scopes []string) *auth.AuthorizationCodeHandlerConfig {
	own := c.target.Server.OAuth
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: redirect, Client: c.http(""), AcceptUnadvertisedIss: true, ScopeFilter: func([]string) []string { return scopes },
	}
	if own.ID == "" {
		// Each sign-in registers anew. A client that the authorization server has
		// dropped would fail only in the browser, where Wicket never hears of it.
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "Wicket", RedirectURIs: []string{redirect}, TokenEndpointAuthMethod: "none", Scope: strings.Join(scopes, " "),
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
		return config
	}
	config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: own.ID}
	if c.secret != "" {
		config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: c.secret}
	}
	config.Client = c.http(before.TokenURL) // the server cannot have the secret sent to someone new
	return config
}

func (c *Client) explainSignIn(err error) error {
	// The SDK gives these failures no type.
	if text := err.Error(); strings.Contains(text, "failed to register client") || strings.Contains(text, "client registration methods") {
		return fmt.Errorf("%w; if the server takes only clients that it knows, register one, and add the server again with that client (--oauth-client)", c.explain(err))
	}
	return c.explain(err)
}
