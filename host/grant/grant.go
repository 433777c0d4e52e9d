// Package grant keeps the confirmations that the owner gave ahead, and decides which calls they cover.
//
// When in doubt, a grant does not cover: the cost of that is one question to the owner.
package grant

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/upstream"
)

// Factor stands in a granted call's records where a confirmed one has the owner's factor.
const Factor confirm.Factor = "grant"

// Terms bound a grant. With neither a time nor a count, it lasts until it is revoked.
type Terms struct {
	Constraints []Constraint `json:"constraints"`
	Seconds     int64        `json:"seconds"`
	Count       int64        `json:"count"`
}

// A Grant lets one client use some tools of one server without being asked.
type Grant struct {
	ID          string            `json:"id"`
	Client      string            `json:"client"`
	TokenHash   string            `json:"token_hash"` // which a later client of that name does not have
	Server      string            `json:"server"`
	Pins        map[string]string `json:"pins"` // by tool
	Constraints []Constraint      `json:"constraints"`
	// Places has where each folder really was when it was granted, so that one that is later
	// swapped for a link takes the grant nowhere. A remote server's folders have none.
	Places    map[string]string `json:"places"`
	Created   time.Time         `json:"created"`
	Expires   time.Time         `json:"expires,omitzero"`
	Lost      int64             `json:"lost,omitzero"`      // by the clock, when it was made
	Remaining int64             `json:"remaining,omitzero"` // 0 if uncounted: the last call deletes a counted one
}

const (
	maxSeconds     = 10 * 365 * 24 * 60 * 60
	maxCount       = 1_000_000_000
	maxConstraints = 32
)

// NewID returns an id for a grant.
func NewID() string { return strings.ToLower(rand.Text()[:10]) }

// New returns a grant, starting now, of the tools with those pins.
func New(id string, client catalog.Client, server upstream.Server, pins map[string]string, terms Terms) (Grant, error) {
	switch {
	case len(pins) == 0:
		return Grant{}, errors.New("a grant needs at least one tool; see `wicket tool list`")
	case terms.Seconds < 0 || terms.Seconds > maxSeconds:
		return Grant{}, errors.New("a grant lasts from a second to ten years; give no time for one with no limit")
	case terms.Count < 0 || terms.Count > maxCount:
		return Grant{}, errors.New("a grant counts from 1 to 1,000,000,000 calls; give no count for one with no limit")
	case len(terms.Constraints) > maxConstraints:
		return Grant{}, fmt.Errorf("a grant takes at most %d constraints; leave some out", maxConstraints)
	}
	g := terms.start(Grant{ID: id, Client: client.Name, TokenHash: client.TokenHash, Server: server.Name, Pins: pins, Places: map[string]string{}})
	for _, given := range terms.Constraints {
		c, err := given.normal()
		if err != nil {
			return Grant{}, err
		}
		if g.Constraints = append(g.Constraints, c); c.Under != "" && server.URL == "" {
			if g.Places[c.Under], err = resolve(c.Under); err != nil {
				return Grant{}, fmt.Errorf("cannot tell where %q leads: %w; name another folder", c.Under, err)
			}
		}
	}
	return g, nil
}

func (t Terms) start(g Grant) Grant {
	if g.Created, g.Remaining = time.Now().UTC(), t.Count; t.Seconds > 0 {
		g.Expires = g.Created.Add(time.Duration(t.Seconds) * time.Second)
	}
	return g
}

// Eligible returns why a client cannot be granted a tool with that policy, or nil if it can.
func Eligible(client catalog.Client, policy mcplet.Policy) error {
	switch {
	case client.Kind == catalog.External:
		return fmt.Errorf("%s is an external agent, whose tasks use no grant", client.Name)
	case policy.Strict():
		return errors.New("it is strict, so each call needs your passkey")
	case !policy.Held():
		return errors.New("it already runs without a confirmation")
	case !policy.VisibleTo(mcplet.Model) && !client.Apps && client.Kind != catalog.Agent: // whose steps may call it
		return errors.New("it is not visible to a model, so no client can call it")
	case !client.Reaches(policy.Pool):
		return fmt.Errorf("%s does not have its pool %s; give it that with `wicket client set`", client.Name, policy.Pool)
	}
	return nil
}
