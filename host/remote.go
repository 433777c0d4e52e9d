package host

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"wicket/host/confirm"
	"wicket/host/oauth"
	"wicket/host/passkey"
	"wicket/host/remote"
	"wicket/host/upstream"
	"wicket/store"
)

// network is the transport that remote servers share, and the settings that it was made from.
type network struct {
	mu           sync.Mutex
	proxy, roots string
	transport    *http.Transport
}

// proxy returns the proxy as a server, since its URL is given entries in the same way.
func (s Settings) proxy() upstream.Server { return upstream.Server{Name: "the proxy", URL: s.Proxy} }

// transport returns the transport for these settings. The proxy's password can change with its entry.
func (s *spell) transport(settings Settings) (*http.Transport, error) {
	proxy, err := settings.proxy().Target(s.entries)
	if err != nil {
		return nil, fmt.Errorf("the proxy: %w", err)
	}
	n := &s.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.transport == nil || n.proxy != proxy.URL || n.roots != settings.Roots {
		n.proxy, n.roots = proxy.URL, settings.Roots
		n.transport, err = remote.NewNetwork(n.proxy, n.roots)
	}
	return n.transport, err
}

func (s *spell) restartRemoteServers() {
	for _, server := range s.catalog.Servers.All() {
		if server.URL != "" {
			s.gate.Servers.Restart(server.Name)
		}
	}
}

// reach returns the ways to a remote server: over the network, and to its tokens.
func (s *spell) reach(target upstream.Target) (http.RoundTripper, *oauth.Client, error) {
	transport, err := s.transport(s.currentSettings())
	if err != nil {
		return nil, nil, err
	}
	var secret string
	if name := target.Server.OAuth.Secret; name != "" {
		if secret, err = s.entries.Resolve(name); err != nil {
			return nil, nil, err
		}
	}
	return transport, s.accounts.Client(target, secret, transport), nil
}

// dial opens a link to a remote server.
func (s *spell) dial(ctx context.Context, target upstream.Target) (upstream.Link, error) {
	transport, client, err := s.reach(target)
	if err != nil {
		return nil, err
	}
	return remote.Dial(ctx, target, transport, client)
}

// loadAccounts reads the sign-ins, and has their tokens redacted as entries are.
func (s *spell) loadAccounts() (err error) {
	s.accounts, err = oauth.Load(s.vault, oauth.Options{
		Commit: s.commitAccount,
		Needed: func(server string) {
			s.host.options.Notify("Sign in to "+server, "Open Wicket, or run `wicket server signin "+server+"`")
		},
	})
	if err == nil {
		s.entries.Also = s.accounts.Secrets
		s.entries.Refresh()
	}
	return err
}

func (s *spell) commitAccount(server upstream.Server, record *store.Record, plan func() []store.Change) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	if err := context.Cause(s.life); err != nil {
		return err
	}
	if current, _ := s.catalog.Servers.Get(server.Name); current.URL != server.URL {
		return errors.New("the server has been removed")
	}
	if changes := plan(); len(changes) > 0 {
		return s.commit(record, changes...)
	}
	return nil
}

func (o Owner) remoteServer(name string) (upstream.Server, error) {
	server, err := find(o.catalog.Servers, "server", name)
	if err == nil && server.URL == "" {
		err = fmt.Errorf("server %s is a local one, which has no sign-in; give it a key with --secret", name)
	}
	return server, err
}

// SignIn sends the owner to a server's authorization page, and returns once Wicket has its tokens.
func (o Owner) SignIn(in Named) error {
	server, err := o.remoteServer(in.Name)
	if err != nil {
		return err
	}
	target, err := server.Target(o.entries)
	if err != nil {
		return err
	}
	_, client, err := o.reach(target)
	if err != nil {
		return err
	}
	c := change{name: "server signin", server: in.Name, summary: titled("Sign in to "+in.Name, "URL", server.URL)}
	factor, err := o.proveFor(c.summary, confirm.AnyFactor)
	if err != nil {
		return err
	}
	if err := client.SignIn(o.ctx, o.record(c, factor), func(url string, port int) { o.showPage(passkey.Page{URL: url, Port: port}) }); err != nil {
		return fmt.Errorf("cannot sign in to %s: %w", in.Name, err)
	}
	o.gate.Servers.Restart(in.Name)
	return nil
}

// SignOut drops a server's tokens and registration.
func (o Owner) SignOut(in Named) error {
	return o.apply(func() (change, error) {
		_, err := o.remoteServer(in.Name)
		return change{
			name: "server signout", server: in.Name, summary: titled("Sign out of " + in.Name), writes: one(o.accounts.Forget(in.Name)),
			then: func() { o.gate.Servers.Restart(in.Name) },
		}, err
	})
}
