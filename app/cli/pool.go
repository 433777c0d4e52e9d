package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/catalog"
)

// periods are the units of --rate, in seconds.
var periods = map[string]float64{"s": 1, "m": 60, "min": 60, "h": 3600}

func parseRate(rate string) (perSecond float64, _ error) {
	if rate == "" {
		return 0, nil
	}
	number, unit, _ := strings.Cut(rate, "/")
	calls, err := strconv.ParseUint(number, 10, 32)
	if err != nil || calls == 0 || periods[unit] == 0 {
		return 0, usagef(`--rate takes a number of calls and a period, such as 5/s, 30/min or 100/h, or "" for no limit, not %q`, rate)
	}
	return float64(calls) / periods[unit], nil
}

func (c *cli) poolCommands() *cobra.Command {
	var rate string
	var domains []string
	var add *cobra.Command
	add = command("add NAME", "Add a pool, or change its rate or its domains", 1, func(args []string) error {
		perSecond, err := parseRate(rate)
		if err != nil {
			return err
		}
		return c.change("pool.add", host.PoolSettings{Name: args[0], Rate: ifGiven(add, "rate", &perSecond), Domains: domains}, "Pool %s is ready.", args[0])
	})
	add.Flags().StringVar(&rate, "rate", "", "the most calls over all callers, as `N/s`, N/min or N/h; \"\" for no limit")
	add.Flags().StringSliceVar(&domains, "domain", nil, "a `domain` that its remote servers and views are held to, as example.com or *.example.com; \"\" for any")
	list := list(c, "List the pools", "pool.list", "No pools. Add one with `wicket pool add NAME`.", "NAME\tRATE\tDOMAINS", func(pool catalog.Pool) []string {
		return []string{pool.Name, host.DescribeRate(pool.Rate), cmp.Or(strings.Join(pool.Domains, ", "), "any")}
	})
	return group("pool", "Group tools, and limit their rate and their domains", add, list,
		c.byName("remove", "Remove a pool; its tools are no longer routed", "pool.remove", "Removed %s."))
}
