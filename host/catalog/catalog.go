// Package catalog is the policy that the gate enforces: servers, their reviewed
// tools, pools and clients.
//
// For each server it keeps two things: the offer, which is what the server last listed,
// and the review, which is what the owner accepted. A tool is routed only as reviewed.
package catalog

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"wicket/host/mcplet"
	"wicket/host/upstream"
	"wicket/store"
)

// A Kind says what holds a client's standing. An outside program that speaks MCP has none.
type Kind string

// The kinds. Nobody has the token of the first two.
const (
	Chat     Kind = "chat"
	Agent    Kind = "agent"
	External Kind = "a2a" // an agent outside the host
)

// A Client is a caller with pools of its own: mostly an outside program with a token.
type Client struct {
	Kind      Kind      `json:"kind,omitzero"`
	Name      string    `json:"name"`
	TokenHash string    `json:"token_hash"`
	Pools     []string  `json:"pools"`
	Compact   bool      `json:"compact,omitzero"` // it is shown a search tool and a call tool in place of all others
	Forms     bool      `json:"forms,omitzero"`   // /mcp shows it the tool for forms
	Apps      bool      `json:"apps,omitzero"`    // it renders views, so it also gets the tools that are for them
	Created   time.Time `json:"created"`
	AllPools  bool      `json:"-"` // it is the owner
}

// Reaches reports whether the client may use the tools of a pool. Everyone reaches those with none.
func (c Client) Reaches(pool string) bool {
	return pool == "" || c.AllPools || slices.Contains(c.Pools, pool)
}

// NewToken returns a token for a client.
func NewToken() string { return "wkt_" + rand.Text() }

// HashToken returns what is stored of a token. Tokens are random, so a plain hash is enough.
func HashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// review is what the owner has accepted of a server.
type review struct {
	Instructions string              `json:"instructions"`
	Tools        map[string]reviewed `json:"tools"`
}

type reviewed struct {
	Tool   upstream.Tool `json:"tool"`
	Policy mcplet.Policy `json:"policy"`
}

// A Catalog may be read concurrently. Its writer commits changes and then calls [Catalog.Refresh].
type Catalog struct {
	Servers *store.Table[upstream.Server]
	Pools   *store.Table[Pool]
	Clients *store.Table[Client]
	offers  *store.Table[upstream.Offer]
	reviews *store.Table[review]

	current atomic.Pointer[snapshot]
	index   index
}

// snapshot is the tables in the form that a call needs.
type snapshot struct {
	directory *Directory
	routes    map[[2]string]*Route // by server and name, and by "" and alias
	limiters  map[string]*rate.Limiter
}

// Load reads the catalog of a vault.
func Load(vault *store.Vault) (*Catalog, error) {
	c := &Catalog{}
	var errs [5]error
	c.Servers, errs[0] = store.Load[upstream.Server](vault, "server")
	c.Pools, errs[1] = store.Load[Pool](vault, "pool")
	c.Clients, errs[2] = store.Load[Client](vault, "client")
	c.offers, errs[3] = store.Load[upstream.Offer](vault, "offer")
	c.reviews, errs[4] = store.Load[review](vault, "review")
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	c.current.Store(&snapshot{})
	c.Refresh()
	return c, nil
}

// Refresh makes committed changes take effect.
func (c *Catalog) Refresh() {
	old := c.current.Load()
	next := &snapshot{
		directory: &Directory{Clients: map[string]Client{}, Shelves: map[string]Shelf{}},
		routes:    map[[2]string]*Route{},
		limiters:  map[string]*rate.Limiter{},
	}
	for _, client := range c.Clients.All() {
		next.directory.Clients[client.TokenHash] = client
	}
	for _, pool := range c.Pools.All() {
		if kept := old.limiters[pool.Name]; kept != nil && kept.Limit() == rate.Limit(pool.Rate) {
			next.limiters[pool.Name] = kept
		} else if pool.Rate > 0 {
			next.limiters[pool.Name] = rate.NewLimiter(rate.Limit(pool.Rate), int(math.Ceil(pool.Rate)))
		}
	}
	for _, server := range c.Servers.All() {
		c.route(server, old, next)
	}
	c.current.Store(next)
}

// Directory returns what clients are shown.
func (c *Catalog) Directory() *Directory { return c.current.Load().directory }

// Forget returns the changes that remove a server and all that is known of it.
func (c *Catalog) Forget(server string) []store.Change {
	return []store.Change{c.Servers.Delete(server), c.offers.Delete(server), c.reviews.Delete(server)}
}
