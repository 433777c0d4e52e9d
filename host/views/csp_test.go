package views

import (
	"slices"
	"strings"
	"testing"

	"wicket/host/upstream"
)

func TestOnlyPublicOriginsAreKept(t *testing.T) {
	kept := map[string]string{
		"https://api.example.com":      "https://api.example.com",
		"HTTPS://API.Example.com/":     "https://api.example.com",
		"cdn.example.com":              "https://cdn.example.com",
		"https://*.example.com":        "https://*.example.com",
		"wss://live.example.com:8443":  "wss://live.example.com:8443",
		"https://xn--bnk-6cd.xn--p1ai": "https://xn--bnk-6cd.xn--p1ai",
	}
	for domain, want := range kept {
		if got := policyFor(upstream.Domains{"connectDomains": {domain}}).outside(); !slices.Equal(got, []string{want}) {
			t.Errorf("%q gave %q, want %q", domain, got, want)
		}
	}
	for _, domain := range []string{
		"", "*", "https:", "https://*", "https://*.com", "data:", "blob:", "'self'", "'unsafe-eval'", "wails://wails.example",
		"http://example.com", "ws://example.com", "https://example.com:*", "https://example.com/path", "https://user@example.com",
		"https://example.com; script-src *", "https://a.example https://b.example", "https://example.com,x", "https://example.com\n",
		"localhost", "https://localhost:7000", "https://app.localhost", "https://app.localhost.", "https://printer.local", "https://router",
		"https://127.0.0.1", "https://192.168.1.1", "https://[::1]", "https://0x7f.0x1", "https://2130706433",
	} {
		if got := policyFor(upstream.Domains{"connectDomains": {domain}}).outside(); len(got) > 0 {
			t.Errorf("%q gave %q", domain, got)
		}
	}
}

func TestEachKeyFeedsOnlyItsOwnDirectives(t *testing.T) {
	header := policyFor(upstream.Domains{
		"connectDomains": {"connect.example"}, "resourceDomains": {"resource.example"},
		"frameDomains": {"frame.example"}, "baseUriDomains": {"base.example"}, "otherDomains": {"other.example"},
	}).header("http://localhost:1")
	for origin, want := range map[string]string{
		"https://connect.example":  "connect-src",
		"https://resource.example": "script-src style-src img-src media-src font-src",
		"https://frame.example":    "frame-src",
		"https://base.example":     "base-uri",
		"https://other.example":    "",
		"http://localhost:1":       "frame-ancestors",
		"'none'":                   "default-src worker-src form-action",
	} {
		var got []string
		for directive := range strings.SplitSeq(header, ";") {
			if words := strings.Fields(directive); slices.Contains(words, origin) {
				got = append(got, words[0])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s is in %q, want %q", origin, got, want)
		}
	}
}
