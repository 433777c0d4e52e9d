// Package oauth signs the owner in to remote servers, and keeps their tokens in the vault.
//
// The SDK checks what was discovered, and does registration and PKCE. Only [Client.SignIn]
// leads to a browser. A request that lacks a good token fails, and leaves a note that one is needed.
package oauth

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"wicket/host/remote"
	"wicket/host/upstream"
	"wicket/store"
)

// A State says whether the owner has signed in to a server. It is empty for one that has never asked.
type State string

// The states.
const (
	Needed State = "needed"
	Done   State = "done"
)

// An account is what the vault holds for one server.
type account struct {
	Server string `json:"server"`
	// The tokens go only to a server with this URL, whose secrets fill it in to this origin.
	URL    string `json:"url"`
	Origin string `json:"origin"`

	Needed    bool     `json:"needed"`
	Challenge []string `json:"challenge"` // with which the server asked

	ClientID     string           `json:"client_id"`
	ClientSecret string           `json:"client_secret"` // of a dynamic client; a preregistered one's stays in its entry
	TokenURL     string           `json:"token_url"`
	AuthStyle    oauth2.AuthStyle `json:"auth_style"`
	Resource     string           `json:"resource"`
	Scopes       []string         `json:"scopes"`

	Access  string    `json:"access"`
	Refresh string    `json:"refresh"`
	Renew   time.Time `json:"renew,omitzero"` // shortly before Expiry
	Expiry  time.Time `json:"expiry,omitzero"`
}

// Options are what [Accounts] needs of the host.
type Options struct {
	// Commit runs plan and makes its changes, with the record if there is one, and no other change in between.
	// It fails if the server has been removed.
	Commit func(server upstream.Server, record *store.Record, plan func() []store.Change) error
	// Needed is told when a server starts to need the owner.
	Needed func(server string)
}

// Accounts holds the sign-ins of all servers. Its methods may be called concurrently.
type Accounts struct {
	options    Options
	table      *store.Table[account]
	refreshing singleflight.Group // by server

	mu    sync.Mutex
	given map[string]given // by server
}

// Load reads the accounts of a vault.
func Load(vault *store.Vault, options Options) (*Accounts, error) {
	table, err := store.Load[account](vault, "oauth")
	if err != nil {
		return nil, err
	}
	a := &Accounts{options: options, table: table, given: map[string]given{}}
	for _, stored := range table.All() {
		a.remember(stored)
	}
	return a, nil
}

// State returns a server's state.
func (a *Accounts) State(server upstream.Server) State {
	switch stored, ok := a.table.Get(server.Name); {
	case !ok || stored.URL != server.URL:
		return ""
	case stored.Needed || stored.Access == "":
		return Needed
	}
	return Done
}

// Forget returns the change that drops a server's registration and tokens.
func (a *Accounts) Forget(server string) store.Change { return a.table.Delete(server) }

// A Client is Wicket as the OAuth client of one server. It is a [remote.Tokens].
type Client struct {
	accounts *Accounts
	target   upstream.Target
	url      *url.URL
	secret   string // of a preregistered client
	network  http.RoundTripper
}

// Client returns the client for a server. The secret is the value of its Server.OAuth.Secret.
func (a *Accounts) Client(target upstream.Target, secret string, network http.RoundTripper) *Client {
	address, err := url.Parse(target.URL)
	if err != nil {
		address = &url.URL{} // which no link will dial
	}
	return &Client{a, target, address, secret, network}
}

func (c *Client) name() string { return c.target.Server.Name }

// account returns what is stored for the server, if it was stored for this address.
func (c *Client) account() account {
	blank := account{Server: c.name(), URL: c.target.Server.URL, Origin: remote.Origin(c.url)}
	if stored, _ := c.accounts.table.Get(c.name()); stored.URL == blank.URL && stored.Origin == blank.Origin {
		return stored
	}
	return blank
}

// update stores the account as edit leaves it, if that reports true.
func (c *Client) update(record *store.Record, edit func(*account) bool) error {
	return c.accounts.options.Commit(c.target.Server, record, func() []store.Change {
		if stored := c.account(); edit(&stored) {
			c.accounts.remember(stored)
			return []store.Change{c.accounts.table.Put(c.name(), stored)}
		}
		return nil
	})
}

// Challenged notes that the server wants a sign-in, or one with more scopes. Any tokens stay, as they may be good for other calls.
func (c *Client) Challenged(challenge []string) error {
	var news bool
	err := c.update(nil, func(a *account) bool {
		news = !a.Needed
		changed := news || !slices.Equal(a.Challenge, challenge)
		a.Needed, a.Challenge = true, challenge
		return changed
	})
	if news && err == nil {
		c.accounts.options.Needed(c.name())
	}
	return fmt.Errorf("%w; the owner can do that in Wicket, or with `wicket server signin %s`", upstream.ErrSignIn, c.name())
}
