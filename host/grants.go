package host

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"wicket/host/confirm"
	"wicket/host/grant"
	"wicket/host/mcplet"
	"wicket/host/upstream"
	"wicket/store"
)

// A Grant is a live grant as the owner sees it.
type Grant struct {
	ID          string             `json:"id"`
	Client      string             `json:"client"`
	Server      string             `json:"server"`
	Tools       []string           `json:"tools"`
	Constraints []grant.Constraint `json:"constraints"`
	Created     time.Time          `json:"created"`
	Expires     time.Time          `json:"expires,omitzero"`
	Remaining   int64              `json:"remaining,omitzero"`
}

// Grants lists the live grants, oldest first.
func (o Owner) Grants() []Grant {
	var list []Grant
	for _, g := range o.grants.Live() {
		list = append(list, Grant{g.ID, g.Client, g.Server, g.Tools(), g.Constraints, g.Created, o.vault.Clock.Adjust(g.Expires, g.Lost), g.Remaining})
	}
	return list
}

// A Granting says who is given which tools of a server, and on what terms.
type Granting struct {
	Client string   `json:"client"`
	Tools  []string `json:"tools"`
	grant.Terms
}

// NewGrant is a grant to add.
type NewGrant struct {
	Server string `json:"server"`
	Granting
}

// AddGrant confirms calls ahead.
func (o Owner) AddGrant(in NewGrant) (added Identified, err error) {
	added.ID = grant.NewID()
	err = o.apply(func() (change, error) {
		g, err := o.draftGrant(added.ID, in, nil, nil)
		if err != nil {
			return change{}, err
		}
		return o.grantChange(g), nil
	})
	return added, err
}

func (o Owner) grantChange(g grant.Grant) change {
	summary := titled(fmt.Sprintf("Let %s use %s without asking", g.Client, g.Server), append(g.Describe(), "Grant", g.ID)...)
	return change{name: "grant add", server: g.Server, summary: summary, factors: confirm.AnyFactor, writes: one(o.grants.Put(g))}
}

// draftGrant checks a grant of tools that are routed, or that a review is about to accept with those pins and policies.
func (o Owner) draftGrant(id string, in NewGrant, accepted map[string]string, policies map[string]mcplet.Policy) (grant.Grant, error) {
	client, err := find(o.catalog.Clients, "client", in.Client)
	if err != nil {
		return grant.Grant{}, err
	}
	server, err := find(o.catalog.Servers, "server", in.Server)
	if err != nil {
		return grant.Grant{}, err
	}
	pins := map[string]string{}
	for _, name := range in.Tools {
		pin, policy := accepted[name], policies[name]
		if route := o.catalog.Route(in.Server, name); pin == "" && route != nil && !route.Changed {
			pin, policy = route.Pin, route.Policy
		}
		if pin == "" {
			return grant.Grant{}, fmt.Errorf("server %s has no routed tool %.80q; see `wicket tool list`", in.Server, name)
		}
		if err := grant.Eligible(client, policy); err != nil {
			return grant.Grant{}, fmt.Errorf("%q cannot be granted: %w; leave it out of the grant", name, err)
		}
		pins[name] = pin
	}
	g, err := grant.New(id, client, server, pins, in.Terms)
	if err != nil {
		return g, err
	}
	g.Lost = o.vault.Clock.Lost()
	for _, c := range g.Constraints {
		if !slices.ContainsFunc(o.catalog.Offer(in.Server).Tools, func(t upstream.Tool) bool { return pins[t.Name] != "" && mayTake(t, c.Argument) }) {
			return grant.Grant{}, fmt.Errorf("none of those tools has an argument %.80q, so the grant would cover no call; see `wicket call %s TOOL --schema`", c.Argument, in.Server)
		}
	}
	return g, nil
}

// mayTake is false only where a tool's schema plainly lists its arguments, and that one is not among them.
func mayTake(tool upstream.Tool, argument string) bool {
	var definition struct {
		Schema map[string]any `json:"inputSchema"`
	}
	_ = json.Unmarshal(tool.Definition, &definition) // one that cannot be read lists none
	schema := definition.Schema
	listed, _ := schema["properties"].(map[string]any)
	open := slices.ContainsFunc([]string{"additionalProperties", "patternProperties", "$ref", "allOf", "anyOf", "oneOf", "if"},
		func(keyword string) bool { return schema[keyword] != nil && schema[keyword] != false })
	return open || len(listed) == 0 || listed[argument] != nil
}

// withGrant adds a review's grant, if it has one, to the change that accepts it.
func (o Owner) withGrant(c change, in Acceptance) (change, error) {
	if in.Grant == nil {
		return c, nil
	}
	pins := map[string]string{}
	for _, offered := range o.catalog.Offer(in.Name).Tools {
		if _, accepted := in.Tools[offered.Name]; accepted {
			pins[offered.Name] = offered.Pin
		}
	}
	g, err := o.draftGrant(grant.NewID(), NewGrant{in.Name, *in.Grant}, pins, in.Tools)
	if err != nil {
		return change{}, err
	}
	// A row, since the record keeps only those.
	c.summary.Rows = append(c.summary.Rows, confirm.Text("Grant to "+g.Client, g.Sentence()))
	c.writes = append(c.writes, o.grants.Put(g))
	return c, nil
}

// RevokeGrant ends a grant. No call is dispatched under it once this has returned.
func (o Owner) RevokeGrant(in Identified) error {
	return o.apply(func() (change, error) {
		g, live := o.grants.Get(in.ID)
		if !live {
			return change{}, fmt.Errorf("there is no grant %.40q; it may have ended. See `wicket grant list`", in.ID)
		}
		return o.revocation(g), nil
	})
}

func (o Owner) revocation(g grant.Grant) change {
	summary := titled("Revoke a grant to "+g.Client, "Grant", g.ID)
	return change{name: "grant revoke", server: g.Server, summary: summary, writes: one(o.grants.Delete(g.ID))}
}

// grantFor returns a grant of a held call's tool to its client.
func (o Owner) grantFor(call grant.Call, terms grant.Terms) (grant.Grant, error) {
	if call.Route == nil && call.Arguments != nil {
		return grant.Grant{}, errors.New("a command is never granted; confirm this one without a grant")
	}
	if call.Route == nil {
		return grant.Grant{}, errors.New("that call is no longer waiting; see `wicket pending`")
	}
	if call.Client.Name == ownerName {
		return grant.Grant{}, errors.New("your own calls are never granted; confirm this one without a grant")
	}
	g, err := o.draftGrant(grant.NewID(), NewGrant{call.Route.Server.Name, Granting{call.Client.Name, []string{call.Route.Name}, terms}}, nil, nil)
	switch {
	case err != nil:
		return g, err
	case call.Route.Policy.Strict() || !g.Names(call):
		return g, errors.New("the tool or the client has changed since this call was made; decline it, and have it repeated")
	case !g.Admits(call.Arguments):
		return g, errors.New("those constraints would not cover this very call; widen them, or confirm it without a grant")
	}
	return g, nil
}

// approveAndGrant confirms a held call, and grants more like it, under one factor.
func (o Owner) approveAndGrant(c *confirm.Confirmation, terms grant.Terms) error {
	call := o.gate.Calls()[c]
	agreed, err := o.grantFor(call, terms)
	if err != nil {
		return err
	}
	// A note, since the rows are the caller's to fill.
	request, sentence := c.Request, confirm.Visible(agreed.Sentence())
	request.Summary.Notes = append(slices.Clone(request.Summary.Notes), sentence)
	request.Digest = store.Digest([]byte("call and grant"), c.Digest[:], []byte(sentence))
	approval, err := o.prove(request, c.Factors())
	if err != nil {
		return err
	}
	o.changing.Lock()
	defer o.changing.Unlock()
	g, err := o.grantFor(call, terms) // whose time starts only now
	if err != nil {
		return err
	}
	if g.Sentence() != agreed.Sentence() {
		return errMeanwhile
	}
	// The grant goes first, or the client's next call could overtake it. Nothing can spend it while o.changing is held.
	added := o.grantChange(g)
	if err := o.commit(o.record(added, approval.Factor), added.writes...); err != nil {
		return err
	}
	if err := c.Approve(approval); err != nil {
		revoked := o.revocation(g)
		return errors.Join(err, o.commit(o.record(revoked, ""), revoked.writes...))
	}
	return nil
}
