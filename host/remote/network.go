package remote

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// NewNetwork returns the transport for remote servers. The proxy is a URL, and roots is PEM text
// to trust beside the system's; either may be empty. Nothing is taken from the environment.
func NewNetwork(proxy, roots string) (*http.Transport, error) {
	network := &http.Transport{
		DialContext:            (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
		TLSClientConfig:        &tls.Config{RootCAs: systemRoots().Clone()},
		TLSHandshakeTimeout:    15 * time.Second,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 30 * time.Second}, // finds a connection that died while the machine slept
		MaxIdleConnsPerHost:    16,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 64 << 10,
	}
	if roots != "" && !network.TLSClientConfig.RootCAs.AppendCertsFromPEM([]byte(roots)) {
		return nil, errors.New("the roots hold no certificate; give PEM text, which starts with -----BEGIN CERTIFICATE-----")
	}
	if proxy == "" {
		return network, nil
	}
	through, err := url.Parse(proxy)
	if err != nil || through.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, through.Scheme) {
		return nil, errors.New("the proxy is not an http, https or socks5 URL; write it like http://proxy.example:3128")
	}
	network.Proxy = func(r *http.Request) (*url.URL, error) {
		if IsLoopback(r.URL) {
			return nil, nil
		}
		return through, nil
	}
	return network, nil
}

// bundles are where Unix systems keep their roots.
var bundles = []string{
	"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem",
	"/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "/etc/ssl/cert.pem", "/usr/local/etc/ssl/cert.pem",
}

// systemRoots is [x509.SystemCertPool], less its regard for SSL_CERT_FILE and SSL_CERT_DIR.
var systemRoots = sync.OnceValue(func() *x509.CertPool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" { // where the system itself verifies
		if pool, err := x509.SystemCertPool(); err == nil {
			return pool
		}
	}
	pool := x509.NewCertPool()
	for _, bundle := range bundles {
		if text, err := os.ReadFile(bundle); err == nil && pool.AppendCertsFromPEM(text) {
			break
		}
	}
	return pool
})

// advice is the next step after a failure to connect.
func advice(err error) string {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return "if you trust its issuer, add that with `wicket roots`"
	}
	return "check its URL, and if you need a proxy, set it with `wicket proxy`"
}

// Origin returns the scheme, host and port of an address, in one spelling.
func Origin(address *url.URL) string {
	usual := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), usual)
}

// IsLoopback reports whether an address names this machine.
func IsLoopback(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname())
	return ip.IsLoopback() || strings.EqualFold(address.Hostname(), "localhost")
}
