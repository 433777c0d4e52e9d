package grant

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/catalog"
	"wicket/store"
)

// A Call is what a grant is matched against.
type Call struct {
	Client    catalog.Client
	Route     *catalog.Route
	Arguments jsontext.Value
}

// A Book holds the grants of a vault. Its methods may be called concurrently.
type Book struct {
	table   *store.Table[Grant]
	catalog *catalog.Catalog
	clock   *store.Clock
	// changing is held for every change to policy, so that spending a grant can neither
	// outrun its revocation nor write it back afterwards.
	changing sync.Locker
}

// Load reads the grants of a vault.
func Load(vault *store.Vault, c *catalog.Catalog, changing sync.Locker) (*Book, error) {
	table, err := store.Load[Grant](vault, "grant")
	return &Book{table, c, vault.Clock, changing}, err
}

// Put returns the change that stores a grant.
func (b *Book) Put(g Grant) store.Change { return b.table.Put(g.ID, g) }

// Delete returns the change that revokes a grant.
func (b *Book) Delete(id string) store.Change { return b.table.Delete(id) }

// Get returns a live grant, with only those of its tools that it still covers.
func (b *Book) Get(id string) (_ Grant, live bool) {
	g, stored := b.table.Get(id)
	client, _ := b.catalog.Clients.Get(g.Client)
	if !stored || client.TokenHash != g.TokenHash || !g.Expires.IsZero() && !b.clock.During(g.Created, g.Expires, g.Lost) {
		return Grant{}, false
	}
	g.Pins = maps.Clone(g.Pins)
	maps.DeleteFunc(g.Pins, func(tool, pin string) bool {
		route := b.catalog.Route(g.Server, tool)
		return route == nil || route.Changed || route.Pin != pin || route.Policy.Strict()
	})
	return g, len(g.Pins) > 0
}

// Live returns the live grants, oldest first.
func (b *Book) Live() (grants []Grant) {
	for _, stored := range b.table.All() {
		if g, live := b.Get(stored.ID); live {
			grants = append(grants, g)
		}
	}
	slices.SortStableFunc(grants, func(a, b Grant) int { return a.Created.Compare(b.Created) })
	return grants
}

// Sweep returns the changes that delete what has died. They go ahead of every change to policy, in
// its transaction, so nothing that brings back a server, a tool or a definition brings back its grant.
func (b *Book) Sweep() (changes []store.Change) {
	for _, stored := range b.table.All() {
		if g, live := b.Get(stored.ID); !live {
			changes = append(changes, b.Delete(stored.ID))
		} else if len(g.Pins) < len(stored.Pins) {
			changes = append(changes, b.Put(g))
		}
	}
	return changes
}

// Names reports whether the grant is for that client and that definition of the tool. The owner's own
// calls match none, since a grant is only ever made for a client with a token, and none has their name.
func (g Grant) Names(call Call) bool {
	return g.Client == call.Client.Name && g.TokenHash == call.Client.TokenHash &&
		g.Server == call.Route.Server.Name && g.Pins[call.Route.Name] == call.Route.Pin
}

// Covering returns the grants that cover a call. The uncounted come first, as using one costs nothing.
func (b *Book) Covering(call Call) []Grant {
	grants := slices.DeleteFunc(b.Live(), func(g Grant) bool { return !g.Names(call) || !g.Admits(call.Arguments) })
	slices.SortStableFunc(grants, func(a, b Grant) int { return cmp.Compare(min(a.Remaining, 1), min(b.Remaining, 1)) })
	return grants
}

// ErrUncovered says that no grant covers a call.
var ErrUncovered = errors.New("no grant covers the call")

// Spend finds a grant for a call, and has commit write the call's intent along with the changes that count it.
func (b *Book) Spend(call Call, commit func(id string, changes ...store.Change) error) error {
	covering := b.Covering(call) // ahead of the lock, since a file system can hang
	b.changing.Lock()
	defer b.changing.Unlock()
	for _, candidate := range covering {
		switch g, live := b.Get(candidate.ID); {
		case !live || !g.Names(call):
		case g.Remaining == 0:
			return commit(g.ID)
		case g.Remaining == 1:
			return commit(g.ID, b.Delete(g.ID))
		default:
			g.Remaining--
			return commit(g.ID, b.Put(g))
		}
	}
	return ErrUncovered
}
