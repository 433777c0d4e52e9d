// Package mcplet is the MCPlet profile, v202603-03: a tool's metadata, the rules
// that admit it, and the result envelope. Section numbers refer to that draft.
//
// It also has what the author of a Go MCPlet needs:
//
//	server := mcp.NewServer(&mcp.Implementation{Name: "billing"}, nil)
//	mcplet.AddDualTool(server, mcplet.Tool{
//		Name:        "pay_invoice",
//		Description: "Pays an invoice.",
//		Type:        mcplet.Action,
//		Auth:        mcplet.StrictAuth("Pay this invoice?"),
//	}, func(ctx context.Context, in Payment) (Receipt, error) { … })
//
// The handler runs only once the host has verified the call's passkey assertion.
// What it returns goes out in the envelope, and its type is published as the result schema.
package mcplet

import (
	"cmp"
	"slices"
	"strings"
)

// A Type says what a tool does to the world (§4.1).
type Type string

// The types, from least to most effect.
const (
	Read    Type = "read"
	Prepare Type = "prepare"
	Action  Type = "action"
)

var types = []Type{Read, Prepare, Action}

// An Audience is a kind of caller that a tool may be visible to (§8).
type Audience string

// The audiences.
const (
	Model Audience = "model"
	App   Audience = "app"
)

// An Enforcement says who checks the owner's confirmation (§6.7).
type Enforcement string

// The enforcements, from weaker to stronger.
const (
	HostOnly Enforcement = "host-only"
	Strict   Enforcement = "strict"
)

var enforcements = []Enforcement{HostOnly, Strict}

// Auth is a tool's demand for confirmation.
type Auth struct {
	Required      string      `json:"required"                yaml:"required"`
	Enforcement   Enforcement `json:"enforcement"             yaml:"enforcement"`
	PromptMessage string      `json:"promptMessage,omitempty" yaml:"promptMessage,omitempty"`
}

const passkey = "passkey"

// StrictAuth demands a passkey assertion that the backend verifies.
func StrictAuth(prompt string) *Auth { return &Auth{passkey, Strict, prompt} }

// HostOnlyAuth demands a confirmation that the host alone checks.
func HostOnlyAuth(prompt string) *Auth { return &Auth{passkey, HostOnly, prompt} }

// A Policy is the part of a tool's _meta that the host enforces (§6). A zero field is not set.
type Policy struct {
	Type       Type       `json:"mcpletType,omitempty" yaml:"mcpletType,omitempty"`
	Visibility []Audience `json:"visibility,omitzero"  yaml:"visibility,omitempty,flow"`
	Pool       string     `json:"pool,omitempty"       yaml:"pool,omitempty"`
	Auth       *Auth      `json:"auth,omitzero"        yaml:"auth,omitempty,flow"`
}

// VisibleTo reports whether the audience may see and call the tool.
func (p Policy) VisibleTo(audience Audience) bool { return slices.Contains(p.Visibility, audience) }

// Held reports whether a call waits for the owner.
func (p Policy) Held() bool { return p.Type == Action || p.Auth != nil }

// Strict reports whether a call needs a passkey.
func (p Policy) Strict() bool { return p.enforcement() == Strict }

func (p Policy) enforcement() Enforcement {
	if p.Auth == nil {
		return ""
	}
	return p.Auth.Enforcement
}

// Loosens reports whether p allows anything that base, where it is set, does not.
func (p Policy) Loosens(base Policy) bool {
	hidden := func(a Audience) bool { return !base.VisibleTo(a) }
	return slices.Index(types, p.Type) < slices.Index(types, base.Type) ||
		slices.Index(enforcements, p.enforcement()) < slices.Index(enforcements, base.enforcement()) ||
		base.Visibility != nil && slices.ContainsFunc(p.Visibility, hidden) ||
		base.Pool != "" && p.Pool != base.Pool
}

// Tighten returns p with whatever is stricter in other.
func (p Policy) Tighten(other Policy) Policy {
	if slices.Index(types, other.Type) > slices.Index(types, p.Type) {
		p.Type = other.Type
	}
	if slices.Index(enforcements, other.enforcement()) > slices.Index(enforcements, p.enforcement()) {
		p.Auth = other.Auth
	}
	p.Pool = cmp.Or(p.Pool, other.Pool)
	return p.within(other.Visibility)
}

// within keeps only the audiences that are allowed, where that is set.
func (p Policy) within(allowed []Audience) Policy {
	if allowed != nil {
		p.Visibility = slices.DeleteFunc(slices.Clone(p.Visibility), func(a Audience) bool {
			return !slices.Contains(allowed, a)
		})
	}
	return p
}

// String describes the policy for people: "action, model and app, host-only, pool files".
func (p Policy) String() string {
	audiences := make([]string, len(p.Visibility))
	for i, audience := range p.Visibility {
		audiences[i] = string(audience)
	}
	parts := []string{string(p.Type), strings.Join(audiences, " and "), string(p.enforcement())}
	if p.Pool != "" {
		parts = append(parts, "pool "+p.Pool)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// over fills in what p does not set from defaults, key by key (§5.2).
func (p Policy) over(defaults Policy) Policy {
	p.Type, p.Pool = cmp.Or(p.Type, defaults.Type), cmp.Or(p.Pool, defaults.Pool)
	if p.Visibility == nil {
		p.Visibility = defaults.Visibility
	}
	if a, b := p.Auth, defaults.Auth; a != nil && b != nil {
		p.Auth = &Auth{
			cmp.Or(a.Required, b.Required), cmp.Or(a.Enforcement, b.Enforcement), cmp.Or(a.PromptMessage, b.PromptMessage),
		}
	}
	p.Auth = cmp.Or(p.Auth, defaults.Auth)
	return p
}
