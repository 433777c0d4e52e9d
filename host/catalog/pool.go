package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"wicket/host/upstream"
)

// A Pool is a named group of tools.
type Pool struct {
	Name string  `json:"name"`
	Rate float64 `json:"rate"` // calls a second, over all callers; 0 for no limit
	// Domains, if there are any, are the only hosts that its remote servers may be at, and that their views may reach.
	Domains []string `json:"domains"`
}

var domainPattern = regexp.MustCompile(`^(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*$`)

// Check checks a pool's rate and domains.
func (p Pool) Check() error {
	for _, domain := range p.Domains {
		if !domainPattern.MatchString(domain) {
			return fmt.Errorf("%.80q is not a domain; write example.com, or *.example.com for those under it, in lower case", domain)
		}
	}
	if p.Rate < 0 || p.Rate > 1e6 {
		return errors.New("a rate is up to 1,000,000 calls a second, or 0 for no limit")
	}
	return nil
}

func (p Pool) allows(host string) bool {
	host = strings.ToLower(host)
	return len(p.Domains) == 0 || slices.ContainsFunc(p.Domains, func(domain string) bool {
		return host == domain || domain[0] == '*' && strings.HasSuffix(host, domain[1:])
	})
}

// admits reports whether a server is local, or at an allowed host.
func (p Pool) admits(server upstream.Server) bool {
	origin, err := server.Origin()
	return server.URL == "" || err == nil && p.allows(origin.Hostname())
}

var plainOrigin = regexp.MustCompile(`^(?:[a-zA-Z]+://)?([\w*.-]+)(?::\d+)?/?$`)

// narrow returns those of a view's domains that the pool allows.
func (p Pool) narrow(domains upstream.Domains) upstream.Domains {
	if len(p.Domains) == 0 {
		return domains
	}
	kept := upstream.Domains{}
	for key, origins := range domains {
		kept[key] = slices.DeleteFunc(slices.Clone(origins), func(origin string) bool {
			match := plainOrigin.FindStringSubmatch(origin)
			return match == nil || !p.allows(match[1])
		})
	}
	delete(kept, upstream.FrameDomains) // which would let it reach any host
	return kept
}
