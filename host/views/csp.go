package views

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"wicket/host/upstream"
)

// A policy is the origins that a view may reach, by their key in MCP Apps' csp.
type policy map[string][]string

// publicOrigin is a named host with TLS. An address, a bare name or a bare wildcard could be this machine or its network.
var (
	publicOrigin = regexp.MustCompile(`^(?:https|wss)://(?:\*\.)?(?:[a-z0-9-]+\.)+([a-z][a-z0-9-]*)(?::\d{1,5})?$`)
	localEndings = []string{"localhost", "local", "localdomain", "internal", "lan", "home", "arpa"}
)

// policyFor keeps those of the reviewed domains that are plainly origins elsewhere, so that none can add to a header.
func policyFor(domains upstream.Domains) policy {
	p := policy{}
	for _, key := range []string{"connectDomains", "resourceDomains", upstream.FrameDomains, "baseUriDomains"} {
		for _, domain := range domains[key] {
			origin := strings.TrimSuffix(strings.ToLower(domain), "/")
			if !strings.Contains(origin, "://") {
				origin = "https://" + origin
			}
			if match := publicOrigin.FindStringSubmatch(origin); match != nil && !slices.Contains(localEndings, match[1]) {
				p[key] = append(p[key], origin)
			}
		}
	}
	return p
}

func (p policy) outside() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(p))...))))
}

// sandbox leaves out top navigation, pop-ups, dialogs and downloads.
const sandbox = "allow-scripts allow-same-origin allow-forms"

// header returns the Content-Security-Policy of a view that only page may frame.
func (p policy) header(page string) string {
	list := func(key string) string { return strings.Join(p[key], " ") }
	resources := list("resourceDomains")
	directives := []string{
		"default-src 'none'",
		"script-src 'unsafe-inline' " + resources,
		"style-src 'unsafe-inline' " + resources,
		"img-src data: " + resources,
		"media-src data: " + resources,
		"font-src data: " + resources,
		"connect-src " + cmp.Or(list("connectDomains"), "'none'"),
		"frame-src " + cmp.Or(list(upstream.FrameDomains), "'none'"),
		"base-uri " + cmp.Or(list("baseUriDomains"), "'self'"),
		"worker-src 'none'",
		"form-action 'none'",
		"frame-ancestors " + page,
		"sandbox " + sandbox,
	}
	if p.guarded() {
		directives = append(directives, "require-trusted-types-for 'script'", "trusted-types default")
	}
	for i := range directives {
		directives[i] = strings.TrimSpace(directives[i])
	}
	return strings.Join(directives, "; ")
}

// allowlist returns a view's Connection-Allowlist, which also governs what a CSP does not, such as preconnects and DNS prefetches.
func (p policy) allowlist() string {
	var patterns []string
	for _, origin := range p.outside() {
		_, host, _ := strings.Cut(origin, "://")
		patterns = append(patterns, `"https://`+host+`"`, `"wss://`+host+`"`)
	}
	return "(" + strings.Join(patterns, " ") + "); redirects=allow" // the CSP judges where a redirect leads
}
