package catalog

import (
	"encoding/hex"
	"reflect"
	"slices"

	"wicket/host/upstream"
	"wicket/store"
)

// Offer returns what is known of what a server lists.
func (c *Catalog) Offer(server string) upstream.Offer {
	offer, _ := c.offers.Get(server)
	return offer
}

// Digest names a server's current tools and instructions, so that a review can say exactly what the owner saw.
func (c *Catalog) Digest(server string) string { return digest(c.Offer(server)) }

func digest(offer upstream.Offer) string {
	pins := []string{offer.Instructions}
	for _, tool := range offer.Tools {
		pins = append(pins, tool.Pin+tool.Name)
	}
	slices.Sort(pins[1:]) // some servers list in no fixed order
	fields := make([][]byte, len(pins))
	for i, pin := range pins {
		fields[i] = []byte(pin)
	}
	sum := store.Digest(fields...)
	return hex.EncodeToString(sum[:])
}

// A Listing is what one connection to a server has listed.
type Listing struct {
	upstream.Offer
	// Survey says that it is a review's. A session's may lack tools that its client cannot serve.
	Survey  bool
	Removed []string // tools that this connection had before
	// Live reports whether any connection defines a tool by that pin.
	Live func(tool, pin string) bool
}

// Merge returns the change that brings a server's offer up to date, if the listing has news,
// and whether the news is of its tools.
//
// Each session has its own process, and they need not agree. The offer keeps what any live one
// has that the owner has not reviewed, since a fresh process would never show that for review.
func (c *Catalog) Merge(server string, listing Listing) (changes []store.Change, tools bool) {
	if _, exists := c.Servers.Get(server); !exists {
		return nil, false
	}
	old, next := c.Offer(server), listing.Offer
	accepted, _ := c.reviews.Get(server)
	if next.Tools = slices.Clone(next.Tools); !listing.Survey {
		next.Modern, next.Lists = old.Modern, old.Lists
	}
	places := map[string]int{}
	for i, tool := range next.Tools {
		places[tool.Name] = i
	}
	for _, tool := range old.Tools {
		i, listed := places[tool.Name]
		switch {
		case !listed && !slices.Contains(listing.Removed, tool.Name) && (!listing.Survey || listing.Live(tool.Name, tool.Pin)):
			next.Tools = append(next.Tools, tool)
		case listed && next.Tools[i].Pin != tool.Pin && next.Tools[i].Pin == accepted.Tools[tool.Name].Tool.Pin && listing.Live(tool.Name, tool.Pin):
			next.Tools[i], next.Instructions = tool, old.Instructions
		}
	}
	if len(next.Tools) > 2*upstream.MaxTools {
		next.Tools = listing.Tools
	}
	tools = digest(next) != digest(old)
	if !tools && next.Features == old.Features && next.Modern == old.Modern && (!listing.Survey || reflect.DeepEqual(next.Lists, old.Lists)) {
		return nil, false
	}
	return []store.Change{c.offers.Put(server, next)}, tools
}
