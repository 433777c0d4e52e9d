package oauth

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/net/publicsuffix"

	"wicket/host/remote"
)

// A discovery is what a server and its authorization server say of themselves.
type discovery struct {
	resource  resource
	authority *oauthex.AuthServerMeta // nil where it publishes nothing
}

func (c *Client) discover(ctx context.Context, challenges []oauthex.Challenge) (d discovery, err error) {
	if d.resource, err = c.resource(ctx, challenges); err != nil {
		return d, err
	}
	named := remote.Origin(c.url) // a server of 2025-03-26 is its own authorization server
	if len(d.resource.Authorities) > 0 {
		named = d.resource.Authorities[0]
	}
	if d.authority, err = c.authority(ctx, named); err != nil {
		return d, c.explain(err)
	}
	if d.authority != nil {
		named = d.authority.Issuer
	}
	d.resource.Authorities = []string{named}
	return d, nil
}

// authority returns an authorization server's metadata.
//
// RFC 8414 refuses metadata that names another issuer, which could pair an honest sign-in page with a thief's token
// endpoint. Yet many services name an alias. So an origin is believed about its own paths, in the place that only
// its operator can write. An alias elsewhere on the same site is asked itself, as if the server had named it.
func (c *Client) authority(ctx context.Context, named string) (*oauthex.AuthServerMeta, error) {
	metadata, refusal := auth.GetAuthServerMetadata(ctx, named, c.http(""))
	if refusal == nil || !strings.Contains(refusal.Error(), "does not match issuer") { // the SDK gives this no type
		return metadata, refusal
	}
	asked, _ := url.Parse(strings.TrimSuffix(named, "/")) // as the SDK has
	var claimed oauthex.AuthServerMeta
	if mayClimb(asked) || c.fetch(ctx, wellKnown(asked, "oauth-authorization-server"), &claimed) != nil {
		return nil, refusal
	}
	switch alias, err := url.Parse(claimed.Issuer); {
	case err != nil:
	case remote.Origin(alias) == remote.Origin(asked):
		return &claimed, nil
	case site(alias) == site(asked):
		if metadata, _ := auth.GetAuthServerMetadata(ctx, claimed.Issuer, c.http("")); metadata != nil {
			return metadata, nil
		}
	}
	return nil, refusal
}

// mayClimb reports whether a web server could resolve an address's path, put after a folder, to a place outside that folder.
// A percent sign that outlasts one decoding could spell the dots for a second.
func mayClimb(address *url.URL) bool {
	return strings.Contains(address.Path, "..") || strings.Contains(address.Path, "%")
}

// site returns the registered domain of an address, or else its host.
func site(address *url.URL) string {
	host := strings.ToLower(address.Hostname())
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host)
	return cmp.Or(domain, host)
}

// discovered is where the SDK is told to look for the resource. No request for it leaves the process.
const discovered = "https://wicket.invalid/resource"

// A replay gives the SDK a discovery to check in place of its own. Only its posts reach the network.
type replay struct {
	discovery
	network http.RoundTripper
}

func (r replay) RoundTrip(request *http.Request) (*http.Response, error) {
	var document any = r.authority
	switch {
	case request.Method != http.MethodGet:
		return r.network.RoundTrip(request)
	case request.URL.String() == discovered:
		document = r.resource
	case r.authority == nil:
		return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody}, nil
	}
	text, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(bytes.NewReader(text))}, nil
}
