package cli

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/catalog"
	"wicket/host/grant"
	"wicket/host/wire"
)

func (c *cli) grantCommands() *cobra.Command {
	var flags *grantFlags
	add := command("add CLIENT SERVER TOOL…", "Let a client use some tools without asking", 0, func(args []string) error {
		terms, err := flags.required()
		if err != nil {
			return err
		}
		added, err := fetch[host.Identified](c, "grant.add", host.NewGrant{Server: args[1], Granting: host.Granting{Client: args[0], Tools: args[2:], Terms: *terms}})
		if err != nil {
			return err
		}
		return c.report(added, "Granted. To end it, run `wicket grant revoke %s`.", added.ID)
	})
	add.Args, flags = takes(3, math.MaxInt), addGrantFlags(add)
	add.Long = "Confirms calls ahead: for a time, for a number of calls, or until you revoke it. Each is still recorded.\n" +
		"A grant never covers a strict tool, and ends for a tool whose definition changes."
	list := list(c, "List the live grants", "grant.list", "No grants. Add one with `wicket grant add CLIENT SERVER TOOL --for 1h`.",
		"ID\tCLIENT\tSERVER\tTOOLS\tUNTIL\tCALLS LEFT\tONLY WHERE", grantRow)
	revoke := command("revoke ID", "End a grant", 1, func(args []string) error {
		return c.change("grant.revoke", host.Identified{ID: args[0]}, "Revoked.")
	})
	return group("grant", "Confirm calls ahead", add, list, revoke)
}

func grantRow(g host.Grant) []string {
	var only []string
	for _, constraint := range g.Constraints {
		only = append(only, constraint.String())
	}
	return []string{
		g.ID, g.Client, g.Server, strings.Join(g.Tools, ", "), cmp.Or(when(!g.Expires.IsZero(), localTime(g.Expires)), "revoked"),
		cmp.Or(when(g.Remaining > 0, strconv.FormatInt(g.Remaining, 10)), "no limit"), strings.Join(only, " and "),
	}
}

// grantFlags are the terms of a grant, on each command that can make one.
type grantFlags struct {
	given         func(flag string) bool
	time          time.Duration
	count         int64
	untilRevoked  bool
	under, equals []string
}

func addGrantFlags(cmd *cobra.Command) *grantFlags {
	flags := cmd.Flags()
	f := &grantFlags{given: flags.Changed}
	flags.Func("for", "grant for this `time`, such as 30m, 8h or 7d", span(&f.time))
	flags.Int64Var(&f.count, "count", 0, "grant at most `N` calls")
	flags.BoolVar(&f.untilRevoked, "until-revoked", false, "grant with no limit of time or count")
	flags.StringArrayVar(&f.under, "under", nil, "grant only where an argument is a path under an absolute folder, as `ARG=FOLDER`")
	flags.StringArrayVar(&f.equals, "equals", nil, "grant only where an argument has a value, as `ARG=VALUE`: JSON, or else text")
	return f
}

// optional returns nil where no flag asks for a grant.
func (f *grantFlags) optional() (*grant.Terms, error) {
	if !slices.ContainsFunc([]string{"for", "count", "until-revoked", "under", "equals"}, f.given) {
		return nil, nil
	}
	return f.required()
}

func (f *grantFlags) required() (*grant.Terms, error) {
	// To the host a zero means no limit, which nobody who types one intends.
	switch bounded := f.given("for") || f.given("count"); {
	case bounded == f.untilRevoked:
		return nil, usagef("say how long the grant lasts: with --for, --count or both, or else with --until-revoked")
	case f.given("for") && f.time < time.Second:
		return nil, usagef("--for takes a second or more, such as 30m or 8h")
	case f.given("count") && f.count < 1:
		return nil, usagef("--count takes 1 or more")
	}
	terms := &grant.Terms{Seconds: int64(f.time / time.Second), Count: f.count}
	for _, pair := range f.under {
		argument, folder, _ := strings.Cut(pair, "=")
		if folder == "" {
			return nil, usagef("--under takes an argument and a folder, such as path=/srv/notes, not %q", pair)
		}
		terms.Constraints = append(terms.Constraints, grant.Constraint{Argument: argument, Under: folder})
	}
	for _, pair := range f.equals {
		argument, text, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, usagef("--equals takes an argument and a value, such as branch=main, not %q", pair)
		}
		value := jsontext.Value(text)
		if !value.IsValid() {
			value = wire.Quote(text)
		}
		terms.Constraints = append(terms.Constraints, grant.Constraint{Argument: argument, Equals: value})
	}
	return terms, nil
}

// granting returns what `server review --grant CLIENT` asks for, less the tools, or nil.
func (f *grantFlags) granting(client string) (*host.Granting, error) {
	if client == "" {
		if terms, err := f.optional(); terms != nil || err != nil {
			return nil, usagef("say who the grant is for, with --grant CLIENT")
		}
		return nil, nil
	}
	terms, err := f.required()
	if err != nil {
		return nil, err
	}
	return &host.Granting{Client: client, Terms: *terms}, nil
}

// grantAll names in a granting each tool that its client can be granted once the review is accepted.
func (o owner) grantAll(granting *host.Granting, review host.Review) error {
	var clients []catalog.Client
	if err := o.call("client.list", nil, &clients); err != nil {
		return err
	}
	i := slices.IndexFunc(clients, func(client catalog.Client) bool { return client.Name == granting.Client })
	if i < 0 {
		return fmt.Errorf("there is no client %q; see `wicket client list`", granting.Client)
	}
	for _, tool := range review.Tools {
		if (tool.Routed || tool.Unreviewed()) && grant.Eligible(clients[i], tool.Policy) == nil {
			granting.Tools = append(granting.Tools, tool.Name)
		}
	}
	if granting.Tools == nil {
		return fmt.Errorf("%s has no tool that %s could be granted; review it without --grant", review.Server, granting.Client)
	}
	announceGrant(granting.Terms, granting.Client, review.Server, granting.Tools...)
	return nil
}

// announceGrant says what is about to be granted beside a confirmation or a review.
func announceGrant(terms grant.Terms, client, server string, tools ...string) {
	fmt.Fprintln(os.Stderr, oneLine(terms.Sentence(client, server, tools)))
}
