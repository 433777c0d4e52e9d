package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/catalog"
	"wicket/host/mcplet"
)

type listedTool struct {
	catalog.Tool
	Type mcplet.Type `json:"type"`
}

func (c *cli) toolCommands() *cobra.Command {
	list := command("list", "List the tools that servers have offered", 0, func([]string) error {
		tools, err := fetch[[]listedTool](c, "tool.list", nil)
		if err != nil {
			return err
		}
		for i := range tools {
			tools[i].Type = tools[i].Policy.Type
		}
		return printTable(c, tools, "No tools. Review a server with `wicket server review NAME`.", "SERVER\tTOOL\tPOLICY\tNOT ROUTED BECAUSE",
			func(t listedTool) []string { return []string{t.Server, t.Name, t.Policy.String(), t.Reason} })
	})
	withdraw := command("withdraw SERVER TOOL", "Take back a tool's review, so that nobody can call it", 2, func(args []string) error {
		return c.change("tool.withdraw", host.ToolPolicy{Server: args[0], Name: args[1]}, "Withdrew %s.", args[1])
	})
	return group("tool", "See and tighten tools", list, c.toolSetCommand(), withdraw)
}

func (c *cli) toolSetCommand() *cobra.Command {
	var kind, auth, pool string
	var visibility []string
	var cmd *cobra.Command
	edit := func(policy mcplet.Policy) mcplet.Policy {
		policy.Type = cmp.Or(mcplet.Type(kind), policy.Type)
		if cmd.Flags().Changed("pool") {
			policy.Pool = pool
		}
		if visibility != nil {
			policy.Visibility = nil
			for _, audience := range visibility {
				policy.Visibility = append(policy.Visibility, mcplet.Audience(audience))
			}
		}
		if auth == "none" {
			policy.Auth = nil
		} else if auth != "" || policy.Type == mcplet.Action && policy.Auth == nil {
			policy.Auth = mcplet.HostOnlyAuth("")
			policy.Auth.Enforcement = cmp.Or(mcplet.Enforcement(auth), mcplet.HostOnly)
		}
		return policy
	}
	cmd = command("set SERVER TOOL", "Change a reviewed tool's policy", 2, func(args []string) error {
		return c.asOwner(func(o owner) error {
			var tools []catalog.Tool
			if err := o.call("tool.list", nil, &tools); err != nil {
				return err
			}
			i := slices.IndexFunc(tools, func(t catalog.Tool) bool { return t.Server == args[0] && t.Name == args[1] })
			if i < 0 {
				return fmt.Errorf("server %q has no tool %q; see `wicket tool list`", args[0], args[1])
			}
			policy := edit(tools[i].Policy)
			if err := o.call("tool.set", host.ToolPolicy{Server: args[0], Name: args[1], Policy: policy}, nil); err != nil {
				return err
			}
			return c.report(policy, "%s is now: %v.", args[1], policy)
		})
	})
	cmd.Example = "  wicket tool set files write_file --auth strict"
	flags := cmd.Flags()
	flags.StringVar(&kind, "type", "", "read, prepare or action")
	flags.StringVar(&auth, "auth", "", "none, host-only or strict")
	flags.StringSliceVar(&visibility, "visibility", nil, "model, app, or model,app")
	flags.StringVar(&pool, "pool", "", `a pool, or "" for none`)
	return cmd
}
