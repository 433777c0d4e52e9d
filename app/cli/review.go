package cli

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/catalog"
	"wicket/host/confirm"
)

func (c *cli) reviewCommand() *cobra.Command {
	var defaults, grantee string
	var terms *grantFlags
	var accept, full bool
	cmd := command("review NAME", "Start a server, and show its new and changed tools", 1, func(args []string) (err error) {
		inspection := host.Inspection{Name: args[0]}
		if defaults != "" {
			if inspection.Defaults, err = readFile(defaults); err != nil {
				return err
			}
		}
		granting, err := terms.granting(grantee)
		if err != nil {
			return err
		}
		return c.asOwner(func(o owner) error { return o.review(inspection, granting, accept, full) })
	})
	cmd.Long = "Starts a server, and shows its new and changed tools, each with a suggested policy. No client can call one\n" +
		"until you accept it. Lines marked │ are the server's own words.\n\n" + policyWords
	cmd.Flags().StringVar(&defaults, "defaults", "", "take policies from a mcplet.yaml `file`; the server's own metadata wins")
	cmd.Flags().BoolVar(&accept, "accept", false, "accept every admissible tool, as suggested")
	cmd.Flags().BoolVar(&full, "full", false, "show each new tool's whole definition")
	cmd.Flags().StringVar(&grantee, "grant", "", "also let this `client` use all of its actions that are not strict without asking")
	terms = addGrantFlags(cmd)
	return cmd
}

func (o owner) review(inspection host.Inspection, granting *host.Granting, accept, full bool) (err error) {
	review, err := o.inspect(inspection)
	if err != nil {
		return err
	}
	if !o.json {
		printReview(review, full)
	}
	acceptance := review.AsSuggested()
	count := len(acceptance.Tools)
	if acceptance.Grant = granting; granting != nil {
		if err := o.grantAll(granting, review); err != nil {
			return err
		}
	}
	due := count > 0 || granting != nil || review.First || review.PreviousInstructions != nil
	if due && !accept && o.attended() {
		if accept, err = o.askYes(fmt.Sprintf("Accept %s as suggested%s?", plural(count, "tool"), when(granting != nil, ", with that grant"))); err != nil {
			return err
		}
	}
	result := struct {
		host.Review
		Accepted int `json:"accepted"`
	}{Review: review}
	switch {
	case !due:
		return o.report(result, "Nothing to accept.")
	case !accept:
		return o.report(result, "Nothing was accepted. To accept %s as suggested, add --accept.", plural(count, "tool"))
	}
	if err := o.call("server.review", acceptance, nil); err != nil {
		return err
	}
	result.Accepted = count
	var tools []catalog.Tool
	if err := o.call("tool.list", nil, &tools); err != nil {
		return err
	}
	var unrouted strings.Builder
	for _, tool := range tools {
		if _, accepted := acceptance.Tools[tool.Name]; accepted && tool.Server == review.Server && !tool.Routed {
			unrouted.WriteString("\n" + oneLine(tool.Name+" is not routed yet: "+tool.Reason))
		}
	}
	next := "To connect a client, run `wicket client add NAME`."
	if granting != nil {
		next = "Made the grant, which `wicket grant list` shows."
	}
	return o.report(result, "%s%s%s", when(count > 0 || granting == nil, "Accepted "+plural(count, "tool")+". "), next, &unrouted)
}

func printReview(review host.Review, full bool) {
	if previous := review.PreviousInstructions; previous != nil {
		fmt.Printf("The server's instructions have changed:\n%s\n\n", difference(*previous, review.Instructions))
	} else if review.Instructions != "" {
		fmt.Printf("The server's instructions:\n%s\n\n", quoted("  ", review.Instructions))
	}
	for _, tool := range review.Tools {
		if tool.State == catalog.Reviewed && tool.Routed {
			continue
		}
		verdict := tool.Policy.String()
		if !tool.Unreviewed() {
			verdict = "withheld: " + tool.Reason
		}
		fmt.Println(oneLine(fmt.Sprintf("%s (%s): %s", tool.Name, tool.State, verdict)))
		switch {
		case tool.Previous != "":
			fmt.Println(difference(tool.Previous, tool.Definition))
		case full:
			fmt.Println(quoted("  ", tool.Definition))
		case tool.Description != "" || len(tool.Domains) > 0:
			fmt.Println(quoted("  ", strings.TrimSpace(tool.Description+"\n\n"+host.DescribeDomains(tool.Domains))))
		}
		fmt.Println()
	}
	for _, note := range review.Notes {
		fmt.Println("Note:", confirm.Visible(note))
	}
}

func difference(before, after string) string {
	return quoted("  ", strings.TrimSuffix(udiff.Unified("reviewed", "offered", before+"\n", after+"\n"), "\n"))
}
