package oauth

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"wicket/host/remote"
)

// A resource is what a sign-in needs of a server's protected resource metadata.
type resource struct {
	Address     string   `json:"resource"`
	Authorities []string `json:"authorization_servers"`
	Scopes      []string `json:"scopes_supported"`
}

// resource returns the server's metadata, with an address that lacks any part that may hold a secret.
//
// The SDK passes over metadata that spells the address in any other way, yet servers
// often add a slash or name a parent path. So where one does, its own spelling is taken.
func (c *Client) resource(ctx context.Context, challenges []oauthex.Challenge) (resource, error) {
	ours := &url.URL{Scheme: c.url.Scheme, Host: c.url.Host}
	if written, _, _ := strings.Cut(c.target.Server.URL, "?"); !strings.Contains(written, "${secret:") {
		ours.Path, ours.RawPath = c.url.Path, c.url.RawPath
	}
	pointer := parameter(challenges, "resource_metadata")
	for _, place := range []string{pointer, wellKnown(ours, "oauth-protected-resource"), remote.Origin(ours) + "/.well-known/oauth-protected-resource"} {
		var claimed resource
		if place == "" || c.fetch(ctx, place, &claimed) != nil {
			continue
		}
		theirs, err := url.Parse(claimed.Address)
		switch {
		case err != nil || theirs.Host == "":
		case remote.Origin(theirs) != remote.Origin(ours):
			if place == pointer {
				return resource{}, fmt.Errorf("the server asks for a token that is meant for %.200q; if that is its real address, add it by that", remote.Origin(theirs))
			}
		case strings.HasPrefix(ours.Path+"/", strings.TrimSuffix(theirs.Path, "/")+"/") && (theirs.RawQuery == "" || c.target.URL == c.target.Server.URL):
			claimed.Address = theirs.String()
			return claimed, nil
		}
	}
	return resource{Address: ours.String()}, nil
}

// parameter returns the first value that a server's challenges give a name.
func parameter(challenges []oauthex.Challenge, name string) string {
	for _, challenge := range challenges {
		if value := challenge.Params[name]; value != "" {
			return value
		}
	}
	return ""
}

// wellKnown returns where an origin publishes a document about one of its addresses.
func wellKnown(address *url.URL, document string) string {
	return remote.Origin(address) + "/.well-known/" + document + address.EscapedPath()
}
