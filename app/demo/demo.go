// Package demo is a small job to try Wicket on: a sample assistant settles an overdue invoice.
//
// Nothing in it is staged. Its servers are MCPlets in processes of their own, and its
// assistant is an ordinary MCP client with a token, whose calls are scripted.
package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/program"
	"wicket/host/upstream"
)

const (
	mailKeyEntry    = "mail-key"
	mailKeyVariable = "MAIL_API_KEY"
)

// A Demo sets a throwaway host up, and plays the assistant.
type Demo struct {
	Host *host.Host
	Out  io.Writer // is told the passphrase

	assistant atomic.Pointer[assistant]
}

// Start creates the vault, with the given PIN and the samples, and returns its passphrase.
func (d *Demo) Start(ctx context.Context, pin string) (string, error) {
	if err := confirm.CheckNewPIN(pin); err != nil {
		return "", err
	}
	passphrase := "demo-" + strings.ToLower(rand.Text()[:12])
	if _, err := d.Host.Init(passphrase); err != nil {
		return "", err
	}
	fmt.Fprintf(d.Out, "The demo's passphrase is %s\n", passphrase)
	session, err := d.Host.Session()
	if err != nil {
		return "", err
	}
	owner, done := session.Request(ctx, host.Proof{HasKey: true})
	defer done()
	token, err := owner.AddClient(host.Client{Name: "assistant"})
	err = errors.Join(err,
		owner.SetPIN(host.NewPIN{PIN: pin}),
		owner.SetEntry(host.EntryValue{Name: mailKeyEntry, Value: "sample-" + rand.Text()}),
		d.addServer(owner, "billing", nil),
		d.addServer(owner, "mail", map[string]string{mailKeyVariable: mailKeyEntry}))
	d.assistant.Store(&assistant{endpoint: d.Host.URL() + "/mcp", token: token.Token})
	return passphrase, err
}

func (d *Demo) addServer(owner host.Owner, name string, secrets map[string]string) error {
	path, err := program.Path()
	if err != nil {
		return err
	}
	server := upstream.Server{Name: name, Command: path, Args: []string{"demo", "server", name, string(d.Host.Home)}, Secrets: secrets, Shared: true}
	if err := owner.AddServer(host.NewServer{Server: server}); err != nil {
		return err
	}
	review, err := owner.Inspect(host.Inspection{Name: name})
	if err != nil {
		return err
	}
	return owner.Accept(review.AsSuggested())
}
