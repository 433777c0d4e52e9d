package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/grant"
	"wicket/host/lsfa"
)

func (c *cli) pendingCommand() *cobra.Command {
	return command("pending", "List the calls that wait for you", 0, func([]string) error {
		var pending []host.Confirmation
		var forms []lsfa.Form
		if err := c.asOwner(func(o owner) error {
			return cmp.Or(o.call("confirmation.list", nil, &pending), o.call("form.list", nil, &forms))
		}); err != nil {
			return err
		}
		if len(forms) > 0 {
			fmt.Fprintf(os.Stderr, "%s waiting; see `wicket form list`.\n", plural(len(forms), "form"))
		}
		pending = slices.DeleteFunc(pending, func(each host.Confirmation) bool { return each.State != confirm.Open })
		if c.json || len(pending) == 0 {
			return c.report(pending, "%s is waiting.", cmp.Or(when(len(forms) > 0, "No call"), "Nothing"))
		}
		for _, each := range pending {
			fmt.Printf("%s  ", each.ID)
			printSummary(os.Stdout, each.Summary)
			fmt.Println()
		}
		fmt.Println("Answer with `wicket approve ID` or `wicket decline ID`.")
		return nil
	})
}

func (c *cli) approveCommand() *cobra.Command {
	var flags *grantFlags
	cmd := command("approve ID", "Confirm a held call", 1, func(args []string) error {
		terms, err := flags.optional()
		if err != nil {
			return err
		}
		return c.asOwner(func(o owner) error { return o.approveWith(args[0], terms) })
	})
	flags = addGrantFlags(cmd)
	cmd.Long = "Confirms a held call with the passphrase, or for a strict one with a passkey in your browser.\n" +
		"With --for, --count or --until-revoked, it also grants that tool to that client."
	return cmd
}

func (o owner) approve(id string) error { return o.approveWith(id, nil) }

// approveWith also makes a grant, unless terms is nil.
func (o owner) approveWith(id string, terms *grant.Terms) error {
	// An agent may have handed the owner this command, so it shows what the id stands for.
	var pending []host.Confirmation
	if err := o.call("confirmation.list", nil, &pending); err != nil {
		return err
	}
	i := slices.IndexFunc(pending, func(each host.Confirmation) bool { return each.ID == id })
	if i < 0 {
		return fmt.Errorf("no confirmation %q is waiting; see `wicket pending`", id)
	}
	printSummary(os.Stderr, pending[i].Summary)
	if terms != nil {
		announceGrant(*terms, pending[i].Caller, pending[i].Server, pending[i].Tool)
	}
	if o.passphraseFile == "" {
		if yes, err := o.askYes("Run this call" + when(terms != nil, ", and grant more") + "?"); !yes {
			return errors.Join(err, fmt.Errorf("not confirmed; to refuse it, run `wicket decline %s`", id))
		}
	}
	if err := o.call("confirmation.approve", host.Approval{ID: id, Grant: terms}, nil); err != nil {
		return err
	}
	return o.done("Confirmed%s.%s", when(terms != nil, " and granted"), when(!pending[i].Waiting, " It runs when its caller repeats it."))
}

func (c *cli) declineCommand() *cobra.Command {
	return command("decline ID", "Refuse a held call", 1, func(args []string) error {
		return c.change("confirmation.decline", host.Identified{ID: args[0]}, "Declined.")
	})
}
