package cli

import (
	"os"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/catalog"
)

func (c *cli) clientCommands() *cobra.Command {
	var pools []string
	var compact, forms, apps bool
	add := command("add NAME", "Add a client, and print its token once", 1, func(args []string) error {
		token, err := fetch[host.Token](c, "client.add", host.Client{Name: args[0], Pools: pools, Compact: compact, Forms: forms, Apps: apps})
		if err != nil {
			return err
		}
		return c.report(token, "Added %s. Put this in its MCP config; the token is not shown again.\n\n%s", token.Name, c.clientConfig(token.Token))
	})
	var set *cobra.Command
	set = command("set NAME", "Replace a client's pools, or what it is shown", 1, func(args []string) error {
		in := host.ClientSettings{Name: args[0], Pools: pools, Compact: ifGiven(set, "compact", &compact), Forms: ifGiven(set, "forms", &forms), Apps: ifGiven(set, "apps", &apps)}
		if in.Pools == nil && in.Compact == nil && in.Forms == nil && in.Apps == nil {
			return usagef(`give --pool (--pool "" for none), --compact, --forms or --apps`)
		}
		return c.change("client.set", in, "Changed %s.", args[0])
	})
	for _, cmd := range []*cobra.Command{add, set} {
		cmd.Flags().StringSliceVar(&pools, "pool", nil, "a `pool` that it may use, beside the tools that have none")
		cmd.Flags().BoolVar(&compact, "compact", false, "show it only a search tool and a call tool, for a big catalogue")
		cmd.Flags().BoolVar(&forms, "forms", false, "show it a tool that asks you for credentials in a form")
		cmd.Flags().BoolVar(&apps, "apps", false, "it renders views, so give it the tools that are only for them")
	}
	list := list(c, "List the clients", "client.list", "No clients. Add one with `wicket client add NAME`.", "NAME\tADDED\tPOOLS",
		func(client host.Client) []string {
			return []string{client.Name + when(client.Compact, " (compact)"), localTime(client.Created), strings.Join(client.Pools, ", ")}
		})
	return group("client", "Give AI clients their tokens", c.installCommand(), c.uninstallCommand(), add, list, set, c.byName("remove", "Revoke a client's token", "client.remove", "Removed %s."))
}

func (c *cli) clientConfig(token string) []byte {
	program, err := os.Executable()
	if err != nil {
		program = "wicket"
	}
	entry := map[string]any{"command": program, "args": []string{"connect"}, "env": map[string]any{tokenVariable: token, "WICKET_HOME": c.home}}
	text, _ := json.Marshal(map[string]any{"mcpServers": map[string]any{"wicket": entry}},
		json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return text
}

// periods are the units of --rate, in seconds.
var periods = map[string]float64{"s": 1, "m": 60, "min": 60, "h": 3600}

func (c *cli) poolCommands() *cobra.Command {
	var rate string
	add := command("add NAME", "Add a pool, or set its rate", 1, func(args []string) error {
		pool := catalog.Pool{Name: args[0]}
		if rate != "" {
			number, unit, _ := strings.Cut(rate, "/")
			calls, err := strconv.ParseUint(number, 10, 32)
			if err != nil || calls == 0 || periods[unit] == 0 {
				return usagef("--rate takes a number of calls and a period, such as 5/s, 30/min or 100/h, not %q", rate)
			}
			pool.Rate = float64(calls) / periods[unit]
		}
		return c.change("pool.add", pool, "Pool %s is ready.", pool.Name)
	})
	add.Flags().StringVar(&rate, "rate", "", "the most calls over all clients, as `N/s`, N/min or N/h")
	list := list(c, "List the pools", "pool.list", "No pools. Add one with `wicket pool add NAME`.", "NAME\tRATE", func(pool catalog.Pool) []string {
		return []string{pool.Name, host.DescribeRate(pool.Rate)}
	})
	return group("pool", "Group tools, and limit their rate", add, list,
		c.byName("remove", "Remove a pool; its tools are no longer routed", "pool.remove", "Removed %s."))
}
