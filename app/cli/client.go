package cli

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/catalog"
	"wicket/host/program"
)

func (c *cli) clientCommands() *cobra.Command {
	var pools []string
	var compact, forms, apps, external bool
	add := command("add NAME", "Add a client, and print its token once", 1, func(args []string) error {
		client := host.Client{Name: args[0], Pools: pools, Compact: compact, Forms: forms, Apps: apps}
		if external {
			client.Kind = catalog.External
		}
		token, err := fetch[host.Token](c, "client.add", client)
		if err != nil {
			return err
		}
		if external {
			return c.report(token, "Added %s. It posts tasks to /a2a, at the address that `wicket status` gives, with that name as senderId "+
				"and this bearer token, which is not shown again.\n\n%s", token.Name, token.Token)
		}
		return c.report(token, "Added %s. Put this in its MCP config; the token is not shown again.\n\n%s", token.Name, c.clientConfig(token.Token))
	})
	add.Flags().BoolVar(&external, "a2a", false, "it is an external agent, which gives tasks to yours")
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
			return []string{client.Name + when(client.Kind != "", " ("+string(client.Kind)+")") + when(client.Compact, " (compact)"), localTime(client.Created), strings.Join(client.Pools, ", ")}
		})
	return group("client", "Give AI clients their tokens", c.installCommand(), c.uninstallCommand(), add, list, set, c.byName("remove", "Revoke a client's token", "client.remove", "Removed %s."))
}

func (c *cli) clientConfig(token string) []byte {
	path, err := program.Path()
	if err != nil {
		path = "wicket"
	}
	entry := struct {
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env"`
	}{path, []string{"connect"}, map[string]string{tokenVariable: token, "WICKET_HOME": string(c.home)}}
	text, _ := json.Marshal(map[string]any{"mcpServers": map[string]any{"wicket": entry}},
		json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return text
}
