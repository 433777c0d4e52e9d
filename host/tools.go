package host

import (
	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/mcplet"
)

// Tools lists every tool that a server has offered.
func (o Owner) Tools() []catalog.Tool {
	var tools []catalog.Tool
	for _, server := range o.catalog.Servers.All() {
		tools = append(tools, o.tools(server.Name, mcplet.Defaults{})...)
	}
	return tools
}

func (o Owner) tools(server string, defaults mcplet.Defaults) []catalog.Tool {
	tools := o.catalog.Tools(server, defaults)
	for i := range tools {
		tools[i].Description = confirm.Visible(tools[i].Description)
	}
	return tools
}

// A ToolPolicy names a reviewed tool and the policy to give it.
type ToolPolicy struct {
	Server string        `json:"server"`
	Name   string        `json:"name"`
	Policy mcplet.Policy `json:"policy"`
}

// SetTool changes a tool's policy. Only loosening needs a factor.
func (o Owner) SetTool(in ToolPolicy) error {
	return o.apply(func() (change, error) {
		write, before, err := o.catalog.SetPolicy(in.Server, in.Name, &in.Policy)
		summary := titled("Change a tool of "+in.Server, "Tool", in.Name, "From", before.String(), "To", in.Policy.String())
		c := change{name: "tool set", server: in.Server, summary: summary, writes: one(write)}
		if in.Policy.Loosens(before) {
			c.factors = confirm.AnyFactor
		}
		return c, err
	})
}

// WithdrawTool takes back a tool's review, so that nobody can call it.
func (o Owner) WithdrawTool(in ToolPolicy) error {
	return o.apply(func() (change, error) {
		write, _, err := o.catalog.SetPolicy(in.Server, in.Name, nil)
		summary := titled("Withdraw a tool of "+in.Server, "Tool", in.Name)
		return change{name: "tool withdraw", server: in.Server, summary: summary, writes: one(write)}, err
	})
}
