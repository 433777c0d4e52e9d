package mcplet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
)

// Admit returns why a tool with this policy may not be routed, or nil (§4.2, §5.3).
// Whether its pool exists is for the host to check.
func (p Policy) Admit() error {
	if err := p.checkValues(); err != nil {
		return err
	}
	switch {
	case p.Type == "":
		return errors.New("it has no mcpletType")
	case len(p.Visibility) == 0:
		return errors.New("it has no visibility")
	case p.Auth != nil && (p.Auth.Required == "" || p.Auth.Enforcement == ""):
		return errors.New("its auth needs both required and enforcement")
	case p.Type == Action && !p.VisibleTo(App):
		return errors.New("an action may not be visible to the model alone")
	case p.Type == Action && p.VisibleTo(Model) && p.Auth == nil:
		return errors.New("an action that the model can see needs auth")
	}
	return nil
}

// checkValues refuses a value that the profile does not know, in whatever is set.
func (p Policy) checkValues() error {
	if p.Type != "" && !slices.Contains(types, p.Type) {
		return fmt.Errorf("mcpletType %.40q is not read, prepare or action", p.Type)
	}
	for _, audience := range p.Visibility {
		if audience != Model && audience != App {
			return fmt.Errorf("visibility %.40q is not model or app", audience)
		}
	}
	if p.Auth != nil && p.Auth.Required != "" && p.Auth.Required != passkey {
		return fmt.Errorf("auth.required %.40q is not passkey", p.Auth.Required)
	}
	if e := p.enforcement(); e != "" && !slices.Contains(enforcements, e) {
		return fmt.Errorf("auth.enforcement %.40q is not strict or host-only", e)
	}
	return nil
}

// A Claim is what a server says of one of its tools.
type Claim struct {
	Meta struct {
		Policy
		ResultSchemaURI string `json:"mcpletToolResultSchemaUri"`
		UI              struct {
			Visibility []Audience `json:"visibility"` // MCP Apps' own key
		} `json:"ui"`
	} `json:"_meta"`
	Annotations struct {
		ReadOnly bool `json:"readOnlyHint"`
	} `json:"annotations"`
}

// ReadClaim reads a tool's definition. After an error, no policy can admit the tool.
func ReadClaim(definition []byte) (Claim, error) {
	var claim Claim
	err := json.Unmarshal(definition, &claim)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return Claim{}, fmt.Errorf("its definition has the wrong kind of value at %s", wrong.JSONPointer)
	} else if err != nil {
		return Claim{}, err
	}
	return claim, claim.Meta.checkValues()
}

// Declared returns the policy in the tool's code, which the owner may tighten but not loosen.
func (c Claim) Declared() Policy {
	return c.Meta.over(Policy{Visibility: c.Meta.UI.Visibility}).within(c.Meta.UI.Visibility)
}

// Suggest returns the policy to offer at review. Code wins over defaults. A plain
// MCP tool is taken for an action unless it says that it only reads.
func (c Claim) Suggest(defaults Policy) Policy {
	policy := c.Meta.over(defaults)
	if c.Meta.Type == "" {
		guess := Policy{Type: Read, Visibility: []Audience{Model, App}}
		if policy.Type == "" && !c.Annotations.ReadOnly {
			guess.Type, guess.Auth = Action, HostOnlyAuth("")
		}
		policy = policy.over(guess)
	}
	return policy.over(c.Declared()).within(c.Meta.UI.Visibility)
}
