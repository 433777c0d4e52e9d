// Package control is the channel between an owner command and the host.
//
// Any program can listen on a port, and can rewrite the file that says which port. So a
// command never sends the passphrase. It unwraps the vault key itself, and the two ends
// prove that key to each other by TLS 1.3, with certificates whose keys derive from it.
package control

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"wicket/host"
	"wicket/host/loopback"
	"wicket/store"
)

// ErrImpostor means that the other end does not hold the vault key.
var ErrImpostor = errors.New("the program on Wicket's port is not this home's Wicket; stop it, and start Wicket again")

// Each end has its own key, so that neither can be played back to itself.
const (
	hostRole    = "control host"
	commandRole = "control command"
)

func config(key store.Key, own, other string) (*tls.Config, error) {
	private := ed25519.NewKeyFromSeed(key.Derive(own))
	template := &x509.Certificate{}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	return &tls.Config{
		MinVersion:             tls.VersionTLS13,
		Certificates:           []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}},
		SessionTicketsDisabled: true,
		// No authority or name is involved. TLS checks that the peer holds its certificate's
		// key, and VerifyConnection checks that this is the one key that it may have.
		ClientAuth:         tls.RequireAnyClientCert,
		InsecureSkipVerify: true,
		VerifyConnection:   func(state tls.ConnectionState) error { return verify(state, key, other) },
	}, err
}

func verify(state tls.ConnectionState, key store.Key, role string) error {
	want := ed25519.NewKeyFromSeed(key.Derive(role)).Public().(ed25519.PublicKey)
	if len(state.PeerCertificates) == 0 || !want.Equal(state.PeerCertificates[0].PublicKey) {
		return ErrImpostor
	}
	return nil
}

// Transport returns the command's end.
func Transport(key store.Key) (*http.Transport, error) {
	tlsConfig, err := config(key, commandRole, hostRole)
	return &http.Transport{TLSClientConfig: tlsConfig, TLSHandshakeTimeout: 10 * time.Second}, err
}

// A Listener is the host's end.
type Listener struct {
	Address string
	server  http.Server
}

// Listen serves commands on a free loopback port. While the host is locked it can prove nothing, and takes none.
func Listen(h *host.Host, serve func(http.ResponseWriter, *http.Request, host.Session)) (*Listener, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/{name}", func(w http.ResponseWriter, r *http.Request) {
		session, err := h.Session()
		if err != nil {
			panic(http.ErrAbortHandler) // locked since the handshake
		}
		serve(w, r, session)
	})
	l := &Listener{Address: listener.Addr().String()}
	l.server.Handler = loopback.Guard(listener.Addr().(*net.TCPAddr).Port, mux)
	l.server.ReadHeaderTimeout, l.server.ErrorLog = 10*time.Second, log.New(io.Discard, "", 0)
	go l.server.Serve(tls.NewListener(listener, &tls.Config{ //nolint:errcheck // it ends when Close is called
		MinVersion: tls.VersionTLS13,
		GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
			session, err := h.Session()
			if err != nil {
				return nil, err
			}
			return config(session.Key(), hostRole, commandRole)
		},
	}))
	return l, nil
}

// Close stops serving.
func (l *Listener) Close() { l.server.Close() }
