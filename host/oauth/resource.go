package oauth

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"wicket/host/remote"
)

// resource returns the server's address as its authorization server is to be told it, which is without any part that may hold a secret.
//
// The SDK passes over metadata that spells the address in any other way, yet servers
// often add a slash or name a parent path. So where one does, its own spelling is taken.
func (c *Client) resource(ctx context.Context, challenge []string) (*url.URL, error) {
	ours := &url.URL{Scheme: c.url.Scheme, Host: c.url.Host}
	if written, _, _ := strings.Cut(c.target.Server.URL, "?"); !strings.Contains(written, "${secret:") {
		ours.Path, ours.RawPath = c.url.Path, c.url.RawPath
	}
	theirs, err := url.Parse(c.claimedResource(ctx, challenge))
	switch {
	case err != nil || theirs.Host == "":
	case remote.Origin(theirs) != remote.Origin(ours):
		return nil, fmt.Errorf("the server asks for a token that is meant for %.200q; if that is its real address, add it by that", remote.Origin(theirs))
	case strings.HasPrefix(ours.Path+"/", strings.TrimSuffix(theirs.Path, "/")+"/") && (theirs.RawQuery == "" || c.target.URL == c.target.Server.URL):
		return theirs, nil
	}
	return ours, nil
}

// claimedResource returns the resource in the metadata that a challenge points to, or "".
func (c *Client) claimedResource(ctx context.Context, challenge []string) string {
	challenges, _ := oauthex.ParseWWWAuthenticate(challenge)
	for _, one := range challenges {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, one.Params["resource_metadata"], nil)
		if err != nil || request.Host == "" {
			continue
		}
		response, err := c.http("").Do(request)
		if err != nil {
			return ""
		}
		defer response.Body.Close()
		var metadata oauthex.ProtectedResourceMetadata
		_ = json.UnmarshalRead(io.LimitReader(response.Body, 1<<20), &metadata) // the SDK goes on to judge it
		return metadata.Resource
	}
	return ""
}
