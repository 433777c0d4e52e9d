//go:build unix

package forms

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"wicket/host/lsfa"
)

const address = "ana@example.com"

// A provider is an IMAP and an SMTP server on loopback, with one account.
type provider struct {
	password           string
	imapPort, smtpPort string
	web                *httptest.Server // whose certificate they share
	connections        atomic.Int64
	stalls             atomic.Bool // a message is taken, and never acknowledged
	ended              <-chan struct{}

	mu               sync.Mutex
	logins, messages []string
}

func (p *provider) note(list *[]string, event string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	*list = append(*list, event)
}

func (p *provider) seen() (logins, messages []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.logins), slices.Clone(p.messages)
}

var quiet = log.New(io.Discard, "", 0)

func newProvider(t *testing.T) *provider { return providerAt(t, "0", "0", false) }

// providerAt speaks TLS at once on port 0. On any other it greets in the clear, and would take a password there.
func providerAt(t *testing.T, imapPort, smtpPort string, noSTARTTLS bool) *provider {
	t.Helper()
	p := &provider{password: newSecret(), web: httptest.NewTLSServer(http.NotFoundHandler()), ended: t.Context().Done()}
	t.Cleanup(p.web.Close)
	config := &tls.Config{Certificates: p.web.TLS.Certificates}
	listen := func(port string, chosen *string) net.Listener {
		listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", port))
		if err != nil && port != "0" {
			t.Skipf("STARTTLS needs a well-known port: %v", err)
		}
		must(t, err)
		t.Cleanup(func() { listener.Close() })
		*chosen = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
		if listener = (counted{listener, &p.connections}); port == "0" {
			return tls.NewListener(listener, config)
		}
		return listener
	}
	imapListener, smtpListener := listen(imapPort, &p.imapPort), listen(smtpPort, &p.smtpPort)
	upgrade := config
	if noSTARTTLS {
		upgrade = nil
	}

	mailboxes := imapmemserver.New()
	mailboxes.AddUser(imapmemserver.NewUser(address, p.password))
	incoming := imapserver.New(&imapserver.Options{TLSConfig: upgrade, InsecureAuth: true, Logger: quiet,
		NewSession: func(conn *imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			return imapSession{mailboxes.NewSession(), p, conn}, nil, nil
		}})
	outgoing := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &smtpSession{provider: p, conn: conn}, nil }))
	outgoing.TLSConfig, outgoing.AllowInsecureAuth, outgoing.ErrorLog = upgrade, true, quiet
	go incoming.Serve(imapListener) //nolint:errcheck // it ends with its listener
	go outgoing.Serve(smtpListener) //nolint:errcheck // it ends with its listener
	return p
}

// trust has the host trust the certificate that httptest's servers have.
func (s *scene) trust(web *httptest.Server) {
	s.CLI("roots", s.File("root.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}))))
}

func (s *scene) provider() *provider {
	p := newProvider(s.t)
	s.trust(p.web)
	return p
}

func (p *provider) imap() lsfa.Values {
	return lsfa.Values{"email": address, "password": p.password, "imap_host": "127.0.0.1", "imap_port": p.imapPort}
}

func (p *provider) both() lsfa.Values {
	values := p.imap()
	values["smtp_host"], values["smtp_port"] = "127.0.0.1", p.smtpPort
	return values
}

type counted struct {
	net.Listener
	count *atomic.Int64
}

func (c counted) Accept() (net.Conn, error) {
	conn, err := c.Listener.Accept()
	if err == nil {
		c.count.Add(1)
	}
	return conn, err
}

func (p *provider) login(protocol string, conn net.Conn) {
	if _, secure := conn.(*tls.Conn); !secure {
		protocol += " in the clear"
	}
	p.note(&p.logins, protocol)
}

type imapSession struct {
	imapserver.Session
	provider *provider
	conn     *imapserver.Conn
}

func (s imapSession) Login(user, password string) error {
	s.provider.login("imap", s.conn.NetConn())
	return s.Session.Login(user, password)
}

type smtpSession struct {
	*provider
	conn     *smtp.Conn
	known    bool
	envelope []string
}

func (*smtpSession) Reset()                   {}
func (*smtpSession) Logout() error            { return nil }
func (*smtpSession) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *smtpSession) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		s.login("smtp", s.conn.Conn())
		if s.known = user == address && password == s.password; !s.known {
			return errors.New("we do not know " + password) // as a careless server might say
		}
		return nil
	}), nil
}

func (s *smtpSession) Mail(from string, _ *smtp.MailOptions) error { return s.Rcpt(from, nil) }

func (s *smtpSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.envelope = append(s.envelope, to); !s.known {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *smtpSession) Data(r io.Reader) error {
	text, err := io.ReadAll(r)
	if s.note(&s.messages, strings.Join(s.envelope, " ")+"\n"+string(text)); s.stalls.Load() {
		<-s.ended
	}
	return err
}
