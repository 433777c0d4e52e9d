package catalog

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"wicket/host/mcplet"
	"wicket/host/upstream"
	"wicket/store"
)

// A State says where a tool stands with the owner.
type State string

// The states.
const (
	New      State = "new"
	Changed  State = "changed"
	Reviewed State = "reviewed"
	Removed  State = "removed" // reviewed, and no longer offered
)

// A Tool is a tool as the owner sees it.
type Tool struct {
	Server      string           `json:"server"`
	Name        string           `json:"name"`
	Alias       string           `json:"alias"`
	Description string           `json:"description"`
	View        bool             `json:"view"`
	Domains     upstream.Domains `json:"domains"` // that its view asks for
	State       State            `json:"state"`
	Routed      bool             `json:"routed"`
	Reason      string           `json:"reason"` // why it is not routed
	Policy      mcplet.Policy    `json:"policy"` // as reviewed, or else as suggested
	Declared    mcplet.Policy    `json:"declared"`
	Admissible  bool             `json:"admissible"` // with Policy
	Broken      bool             `json:"broken"`     // with any policy

	Offered, Previous upstream.Tool `json:"-"`
}

// Unreviewed reports whether accepting the tool as suggested is all that it lacks.
func (t Tool) Unreviewed() bool { return t.Admissible && (t.State == New || t.State == Changed) }

// Tools returns every tool of a server, judged with the given defaults.
func (c *Catalog) Tools(server string, defaults mcplet.Defaults) []Tool {
	offer, _ := c.offers.Get(server)
	accepted, _ := c.reviews.Get(server)
	gone := maps.Clone(accepted.Tools)
	var tools []Tool
	for _, offered := range offer.Tools {
		tools = append(tools, c.judge(server, offered, accepted, defaults))
		delete(gone, offered.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		tool := c.judge(server, gone[name].Tool, accepted, mcplet.Defaults{})
		tool.State, tool.Routed, tool.Reason = Removed, false, "the server no longer offers it"
		tools = append(tools, tool)
	}
	return tools
}

func (c *Catalog) judge(server string, offered upstream.Tool, accepted review, defaults mcplet.Defaults) Tool {
	before, wasReviewed := accepted.Tools[offered.Name]
	unchanged := wasReviewed && before.Tool.Pin == offered.Pin
	claim, fault := mcplet.ReadClaim(offered.Definition)
	if !unchanged {
		_, err := compile(offered)
		fault = errors.Join(err, fault)
	}
	given, hasDefaults := defaults.For(offered.Name)
	tool := Tool{
		Server: server, Name: offered.Name, Alias: Alias(server, offered.Name), Description: description(offered.Definition),
		View: upstream.ViewURI(offered.Definition) != "", Domains: offered.Domains,
		State: New, Policy: claim.Suggest(given), Declared: claim.Declared(), Broken: fault != nil,
		Offered: offered, Previous: before.Tool,
	}
	if wasReviewed {
		// Only the owner's own file can loosen what the owner chose; a server cannot.
		if unchanged && !hasDefaults {
			tool.Policy = before.Policy
		} else if !hasDefaults || claim.Meta.Type != "" {
			tool.Policy = tool.Policy.Tighten(before.Policy)
		}
		if tool.State = Changed; unchanged && !tool.Policy.Loosens(before.Policy) && !before.Policy.Loosens(tool.Policy) {
			tool.State = Reviewed
		}
	}
	if fault == nil {
		fault = tool.Policy.Admit()
	}
	tool.Admissible = fault == nil
	pool, hasPool := c.Pools.Get(tool.Policy.Pool)
	definition, _ := c.Servers.Get(server)
	switch {
	case fault != nil:
		tool.Reason = fault.Error()
	case tool.State == New:
		tool.Reason = "it has not been reviewed"
	case tool.State == Changed:
		tool.Reason = "it has changed since its review"
	case tool.Policy.Pool != "" && !hasPool:
		tool.Reason = fmt.Sprintf("its pool %.64q does not exist; create it with `wicket pool add`", tool.Policy.Pool)
	case !pool.admits(definition):
		tool.Reason = "its server is at a domain that its pool does not allow"
	case c.Route(server, offered.Name) == nil:
		tool.Reason = "another tool has its alias"
	default:
		tool.Routed = true
	}
	return tool
}

// IsReviewed reports whether the owner has ever accepted a server, if only with no tools.
func (c *Catalog) IsReviewed(server string) bool {
	_, ok := c.reviews.Get(server)
	return ok
}

// Instructions returns a server's instructions as offered, and as reviewed if it has been.
func (c *Catalog) Instructions(server string) (offered, previous string, wasReviewed bool) {
	offer, _ := c.offers.Get(server)
	accepted, wasReviewed := c.reviews.Get(server)
	return offer.Instructions, accepted.Instructions, wasReviewed
}

// Accept returns the change that reviews the named tools as they are offered now, each
// with its policy, and the pins that it accepts.
func (c *Catalog) Accept(server string, policies map[string]mcplet.Policy) (store.Change, map[string]string, error) {
	offer, _ := c.offers.Get(server)
	next := c.copyReview(server)
	next.Instructions = offer.Instructions
	pins := map[string]string{}
	for _, offered := range offer.Tools {
		policy, ok := policies[offered.Name]
		if !ok {
			continue
		}
		if err := admit(offered, policy); err != nil {
			return store.Change{}, nil, fmt.Errorf("tool %q cannot be accepted: %w", offered.Name, err)
		}
		next.Tools[offered.Name], pins[offered.Name] = reviewed{offered, policy}, offered.Pin
	}
	for name := range policies {
		if pins[name] == "" {
			return store.Change{}, nil, fmt.Errorf("server %s offers no tool %q", server, name)
		}
	}
	return c.reviews.Put(server, next), pins, nil
}

// SetPolicy returns the change that gives a reviewed tool another policy, and the one that it had.
// A nil policy takes the review back.
func (c *Catalog) SetPolicy(server, name string, policy *mcplet.Policy) (store.Change, mcplet.Policy, error) {
	next := c.copyReview(server)
	before, ok := next.Tools[name]
	if !ok {
		return store.Change{}, mcplet.Policy{}, fmt.Errorf("server %q has no reviewed tool %q; see `wicket tool list`", server, name)
	}
	delete(next.Tools, name)
	if policy != nil {
		if err := admit(before.Tool, *policy); err != nil {
			return store.Change{}, mcplet.Policy{}, fmt.Errorf("tool %q cannot have that policy: %w", name, err)
		}
		next.Tools[name] = reviewed{before.Tool, *policy}
	}
	return c.reviews.Put(server, next), before.Policy, nil
}

// Defaults returns a server's reviewed policies as a mcplet.yaml.
func (c *Catalog) Defaults(server string) mcplet.Defaults {
	defaults := mcplet.Defaults{Tools: map[string]mcplet.Policy{}}
	for name, tool := range c.copyReview(server).Tools {
		defaults.Tools[name] = tool.Policy
	}
	return defaults
}

func (c *Catalog) copyReview(server string) review {
	accepted, _ := c.reviews.Get(server)
	tools := map[string]reviewed{}
	maps.Copy(tools, accepted.Tools)
	return review{accepted.Instructions, tools}
}

func admit(tool upstream.Tool, policy mcplet.Policy) error {
	if _, err := compile(tool); err != nil {
		return err
	}
	claim, err := mcplet.ReadClaim(tool.Definition)
	if err != nil {
		return err
	}
	if policy.Loosens(claim.Declared()) {
		return fmt.Errorf("its server declares it as %v, which can be tightened but not loosened", claim.Declared())
	}
	return policy.Admit()
}
