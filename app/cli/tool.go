package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

const policyWords = `A policy has these parts:
  type        read and prepare run at once; an action waits until you confirm it
  visibility  model: AI clients may call it; app: its server's own views may
  auth        host-only: confirm by passkey, PIN or passphrase; strict: by passkey alone
  pool        only clients that were given this pool may call it`

// choice checks a flag's values, where it was given.
func choice(flag string, values ...string) error {
	allowed := flagValues[flag]
	for _, value := range values {
		if value != "" && !slices.Contains(allowed, value) {
			return usagef("--%s cannot be %q; choose from %s", flag, value, strings.Join(allowed, ", "))
		}
	}
	return nil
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
			policy.Auth = mcplet.HostOnlyAuth(cmp.Or(policy.Auth, &mcplet.Auth{}).PromptMessage)
			policy.Auth.Enforcement = cmp.Or(mcplet.Enforcement(auth), mcplet.HostOnly)
		}
		return policy
	}
	cmd = command("set SERVER TOOL", "Change a reviewed tool's policy", 2, func(args []string) error {
		if kind == "" && auth == "" && visibility == nil && !cmd.Flags().Changed("pool") {
			return usagef("say what to change, with --type, --auth, --visibility or --pool")
		}
		err := cmp.Or(choice("type", kind), choice("auth", auth), choice("visibility", visibility...))
		if err != nil {
			return err
		}
		return c.asOwner(func(o owner) error {
			var pools []catalog.Pool
			if err := o.call("pool.list", nil, &pools); err != nil {
				return err
			}
			if pool != "" && !slices.ContainsFunc(pools, func(p catalog.Pool) bool { return p.Name == pool }) {
				return fmt.Errorf("there is no pool %q; add it with `wicket pool add`", pool)
			}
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
	cmd.Long = "Changes a reviewed tool's policy. What a server declares can be tightened, but not loosened.\n\n" + policyWords
	flags := cmd.Flags()
	flags.StringVar(&kind, "type", "", "read, prepare or action")
	flags.StringVar(&auth, "auth", "", "none, host-only or strict")
	flags.StringSliceVar(&visibility, "visibility", nil, "model, app, or model,app")
	flags.StringVar(&pool, "pool", "", `a pool, or "" for none`)
	return cmd
}
