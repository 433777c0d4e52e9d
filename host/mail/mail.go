// Package mail signs in to IMAP and SMTP servers, and sends. A password crosses only verified TLS.
package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/emersion/go-message/mail"
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// patience bounds a whole conversation with a server.
const patience = time.Minute

// startTLSPorts are those at which servers and local bridges greet in the clear. Any other speaks TLS at once.
var startTLSPorts = []string{"25", "143", "587", "1025", "1143", "2525"}

// A Login is an account at one server.
type Login struct {
	Address        string // host:port
	User, Password string
	Roots          func() (*x509.CertPool, error)
}

// talk connects, and runs work. If upgrade is set, the connection is still in the clear.
func (l Login) talk(ctx context.Context, work func(conn net.Conn, upgrade *tls.Config) error) error {
	host, port, _ := net.SplitHostPort(l.Address)
	roots, err := l.Roots()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("the server did not answer within a minute"))
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", l.Address)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	if config := (&tls.Config{ServerName: host, RootCAs: roots}); slices.Contains(startTLSPorts, port) {
		err = work(conn, config)
	} else {
		secured := tls.Client(conn, config)
		if err = secured.HandshakeContext(ctx); err == nil {
			err = work(secured, nil)
		}
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// CheckIMAP signs in and out.
func (l Login) CheckIMAP(ctx context.Context) error {
	return l.talk(ctx, func(conn net.Conn, upgrade *tls.Config) (err error) {
		var client *imapclient.Client
		if upgrade == nil {
			client = imapclient.New(conn, nil)
		} else if client, err = imapclient.NewStartTLS(conn, &imapclient.Options{TLSConfig: upgrade}); err != nil {
			return err
		}
		defer client.Close()
		if err := client.Login(l.User, l.Password).Wait(); err != nil {
			return err
		}
		_ = client.Logout().Wait() // the login has been shown to work
		return nil
	})
}

// CheckSMTP signs in and out.
func (l Login) CheckSMTP(ctx context.Context) error {
	return l.withSMTP(ctx, func(*smtp.Client) error { return nil })
}

func (l Login) withSMTP(ctx context.Context, work func(*smtp.Client) error) error {
	return l.talk(ctx, func(conn net.Conn, upgrade *tls.Config) (err error) {
		var client *smtp.Client
		if upgrade == nil {
			client = smtp.NewClient(conn)
		} else if client, err = smtp.NewClientStartTLS(conn, upgrade); err != nil {
			return err
		}
		defer client.Close()
		mechanism := sasl.NewPlainClient("", l.User, l.Password)
		if !client.SupportsAuth(sasl.Plain) {
			mechanism = sasl.NewLoginClient(l.User, l.Password)
		}
		if err = client.Auth(mechanism); err == nil {
			err = work(client)
		}
		if err == nil {
			_ = client.Quit() // the work is done
		}
		return err
	})
}

// A Message is a plain-text email from the account's own address.
type Message struct {
	To            []string
	Subject, Body string
}

// Send sends a message to all of its recipients or, if the server refuses one, to none.
func (l Login) Send(ctx context.Context, message Message) error {
	var to []*mail.Address
	for _, address := range message.To {
		to = append(to, &mail.Address{Address: address})
	}
	var header mail.Header
	header.SetDate(time.Now())
	header.SetAddressList("From", []*mail.Address{{Address: l.User}})
	header.SetAddressList("To", to)
	header.SetSubject(message.Subject)
	header.SetContentType("text/plain", map[string]string{"charset": "utf-8"})
	if err := header.GenerateMessageIDWithHostname(l.User[strings.LastIndex(l.User, "@")+1:]); err != nil {
		return err
	}
	var text strings.Builder
	body, err := mail.CreateSingleInlineWriter(&text, header)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(body, message.Body); errors.Join(err, body.Close()) != nil {
		return errors.New("the message cannot be encoded")
	}
	return l.withSMTP(ctx, func(client *smtp.Client) error {
		return client.SendMail(l.User, message.To, strings.NewReader(text.String()))
	})
}
