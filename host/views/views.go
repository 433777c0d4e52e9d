// Package views is the host's side of MCP Apps: it serves a view on its server's own origin,
// takes the view's requests to the gate, and keeps the channel for derived results.
//
// The owner's page frames a relay, and the relay frames the view. A frame can always navigate
// itself to wherever its parent's frame-src allows, so that parent must allow just one origin.
package views

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/store"
)

// maxOpen is how many views can be open. A page that is closed leaves its own behind, so the oldest makes room.
const maxOpen = 64

// Options are what Views need from the host.
type Options struct {
	Gate     *gate.Gate
	Changing sync.Locker // held for every change to policy
	News     func()      // there is something to collect; must not block
}

// Views are those of one unlocked spell of the host. Their methods may be called concurrently.
type Views struct {
	Options
	origins *origins
	life    context.Context

	mu   sync.Mutex
	open []*View // oldest first
}

// Load reads the ports of a vault's servers. Every view ends with life.
func Load(life context.Context, vault *store.Vault, options Options) (*Views, error) {
	origins, err := loadOrigins(life, vault, options.Changing)
	return &Views{Options: options, origins: origins, life: life}, err
}

// A Caller is whoever called the tool whose view it is.
type Caller struct {
	TokenHash string // empty for the owner
	Chat      string
	// Session returns the one that the call was made in or, if that has ended, another.
	Session func() (_ *upstream.Session, done func())
}

// A View is one tool's MCP App, on screen.
type View struct {
	Shown
	Caller
	DisplayMode string // that its tool asks for

	views *Views
	life  context.Context
	close context.CancelFunc

	mu       sync.Mutex
	calls    map[string]context.CancelFunc
	outbox   []News
	unread   int // bytes in it
	context  string
	derived  *derived
	revision int64
	epoch    int // of its latest derived result
}

// Shown is what the page needs to show a view. JSON travels as text, since a page would round big integers.
type Shown struct {
	ID         string   `json:"id"`
	Server     string   `json:"server"`
	Tool       string   `json:"tool"`
	Definition string   `json:"definition"`
	URL        string   `json:"url"`     // of its relay; it works once
	Domains    []string `json:"domains"` // outside this machine, that it may reach
	AnyHost    bool     `json:"anyHost"` // it may frame a site, and so is not held to those
}

// Open reads a tool's view from its server. page is the origin of the owner's page.
func (vs *Views) Open(ctx context.Context, caller Caller, server, tool, page string) (*View, error) {
	route := vs.Gate.Catalog.Route(server, tool)
	switch {
	case route == nil || route.View == "":
		return nil, fmt.Errorf("server %.80q has no routed tool %.80q with a view", server, tool)
	case route.Changed:
		return nil, fmt.Errorf("%s has changed since it was reviewed; review server %s again", tool, server)
	}
	v := &View{Caller: caller, DisplayMode: route.DisplayMode(), views: vs, calls: map[string]context.CancelFunc{}}
	v.Shown = Shown{ID: strings.ToLower(rand.Text()), Server: server, Tool: tool, Definition: string(route.Definition)}
	html, err := v.read(ctx, route)
	if err != nil {
		return nil, fmt.Errorf("cannot load the view of %s: %w", tool, err)
	}
	v.life, v.close = context.WithCancel(vs.life)
	policy := policyFor(route.Reaches)
	v.Domains, v.AnyHost = policy.outside(), !policy.guarded()
	if v.URL, err = vs.origins.offer(v.life, server, document{html, policy}, page); err != nil {
		v.close()
		return nil, err
	}
	_, done := caller.Session() // so that its server keeps its state while the view is on screen
	context.AfterFunc(v.life, done)
	context.AfterFunc(v.life, vs.News) // so that its page finds it closed
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if vs.open = append(vs.live(), v); len(vs.open) > maxOpen {
		vs.open[0].close()
	}
	return v, nil
}

func (v *View) read(ctx context.Context, route *catalog.Route) ([]byte, error) {
	reply := v.call(ctx, "resources/read", wire.Object{{Name: "uri", Value: wire.Quote(route.View)}}, nil)
	if reply.Error != nil {
		failure, _ := wire.Split(reply.Error, 1)
		return nil, fmt.Errorf("%.500s", failure.Text("message"))
	}
	var result struct {
		Contents []struct {
			Type string `json:"mimeType"`
			Text string `json:"text"`
			Blob string `json:"blob"`
		} `json:"contents"`
	}
	if json.Unmarshal(reply.Result, &result) != nil || len(result.Contents) == 0 {
		return nil, errors.New("the server's answer holds no document")
	}
	content := result.Contents[0]
	if !strings.EqualFold(strings.ReplaceAll(cmp.Or(content.Type, mcplet.ViewType), " ", ""), mcplet.ViewType) {
		return nil, fmt.Errorf("its type is %.80q, and not %s", content.Type, mcplet.ViewType)
	}
	blob, err := base64.StdEncoding.DecodeString(content.Blob)
	return append(blob, content.Text...), err
}

// call takes a request to the gate, bound to the view's own server.
func (v *View) call(ctx context.Context, method string, params wire.Object, held func(id string)) wire.Reply {
	session, done := v.Session()
	defer done()
	return v.views.Gate.Call(ctx, gate.Call{
		Method: method, TokenHash: v.TokenHash, Inside: &gate.Inside{Owner: v.TokenHash == "", View: true, Held: held},
		Server: v.Server, Params: params, Caller: session.Plain(), Patience: time.Now().Add(confirm.Lifetime),
	})
}

// live returns the views that have not been closed. The caller holds vs.mu.
func (vs *Views) live() (open []*View) {
	for _, v := range vs.open {
		if v.life.Err() == nil {
			open = append(open, v)
		}
	}
	return open
}

// In returns a chat's open views, oldest first.
func (vs *Views) In(chat string) (open []*View) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	for _, v := range vs.live() {
		if v.Chat == chat {
			open = append(open, v)
		}
	}
	return open
}

// Find returns an open view.
func (vs *Views) Find(id string) (*View, error) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	for _, v := range vs.live() {
		if v.ID == id {
			return v, nil
		}
	}
	return nil, errors.New("the view has been closed; open it again")
}

// Close ends a view, and withdraws its calls that wait for the owner.
func (v *View) Close() { v.close() }

// Forget returns the changes that retire a server's port, and a function that then ends its views.
func (vs *Views) Forget(server string) (changes []store.Change, then func()) {
	return vs.origins.retire(server), func() {
		vs.origins.release(server)
		vs.mu.Lock()
		defer vs.mu.Unlock()
		for _, v := range vs.open {
			if v.Server == server {
				v.close()
			}
		}
	}
}
