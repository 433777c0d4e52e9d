package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/confirm"
)

func (c *cli) pendingCommand() *cobra.Command {
	return command("pending", "List the calls that wait for you", 0, func([]string) error {
		pending, err := fetch[[]host.Confirmation](c, "confirmation.list", nil)
		if err != nil {
			return err
		}
		pending = slices.DeleteFunc(pending, func(each host.Confirmation) bool { return each.State != confirm.Open })
		if c.json || len(pending) == 0 {
			return c.report(pending, "Nothing is waiting.")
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
	cmd := command("approve ID", "Confirm a held call", 1, func(args []string) error {
		return c.asOwner(func(o owner) error { return o.approve(args[0]) })
	})
	cmd.Long = "Confirms a held call with the passphrase, or for a strict one with a passkey in your browser."
	return cmd
}

func (o owner) approve(id string) error {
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
	if o.passphraseFile == "" {
		if yes, err := o.askYes("Run this call?"); !yes {
			return errors.Join(err, fmt.Errorf("not confirmed; to refuse it, run `wicket decline %s`", id))
		}
	}
	if err := o.call("confirmation.approve", host.Identified{ID: id}, nil); err != nil {
		return err
	}
	return o.done("Confirmed.%s", when(!pending[i].Waiting, " It runs when its caller repeats it."))
}

func (c *cli) declineCommand() *cobra.Command {
	return command("decline ID", "Refuse a held call", 1, func(args []string) error {
		return c.change("confirmation.decline", host.Identified{ID: args[0]}, "Declined.")
	})
}
