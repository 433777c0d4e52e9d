package views

import (
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"wicket/host/upstream"
)

// A domain adds no directive to the policy, and at most one source, which is a named host elsewhere.
func FuzzDomains(f *testing.F) {
	for _, seed := range []string{"https://*.Example.com:8443/", "a.example; script-src *", "wss://127.0.0.1", "a.localhost", "a.example\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, domain string) {
		p := policyFor(upstream.Domains{"connectDomains": {domain}})
		header, plain := p.header("page"), policy{}.header("page")
		if strings.Count(header, ";") != strings.Count(plain, ";") || len(strings.Fields(header)) != len(strings.Fields(plain)) || strings.Contains(header, ",") {
			t.Fatalf("%q gives %q", domain, header)
		}
		for _, origin := range p.outside() {
			at, err := url.Parse(origin)
			if err != nil {
				t.Fatal(err)
			}
			_, notAddress := netip.ParseAddr(at.Hostname())
			if notAddress == nil || at.Scheme+"://"+at.Host != origin || !strings.Contains(at.Host, ".") || strings.HasSuffix(at.Hostname(), ".localhost") {
				t.Fatalf("%q lets a view reach %q", domain, origin)
			}
		}
	})
}

// A download's name stays in its folder, is not hidden, fits a file system, and is saved as the owner was shown it.
func FuzzFileName(f *testing.F) {
	f.Add("../%2e%2e%2f.a\u202e.b ")
	f.Add(strings.Repeat("a", 47) + " .b" + strings.Repeat(" ", 12) + "c")
	f.Fuzz(func(t *testing.T, given string) {
		name := FileName(given)
		if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:`) || name[0] == '.' || len(name) > 240 || FileName(name) != name {
			t.Fatalf("%q gives %q, and then %q", given, name, FileName(name))
		}
	})
}
