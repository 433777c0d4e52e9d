package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/lsfa"
)

func (c *cli) formCommands() *cobra.Command {
	waiting := list(c, "List the forms that wait for you", "form.list", "No form is waiting.", "ID\tFROM\tOPERATION\tRISK\tEXPIRES",
		func(f lsfa.Form) []string {
			return []string{f.ID, f.Caller, f.Operation, string(f.Risk), localTime(f.Expires)}
		})
	open := command("open ID", "Answer a form in this terminal", 1, func(args []string) error {
		return c.fillForm(func(owner) (string, error) { return args[0], nil }, toFill, toDecline, toCancel)
	})
	var preflight string
	start := command("start OPERATION", "Fill in a form of your own in this terminal", 1, func(args []string) error {
		return c.fillForm(func(o owner) (string, error) {
			var started host.Identified
			err := o.call("form.start", host.OperationName{Name: args[0], Preflight: preflight}, &started)
			return started.ID, err
		})
	})
	preflightFlag(start, &preflight)
	return group("form", "Answer forms, and choose what they can do", waiting, open, start, c.operationsCommand(), c.installFormsCommand(),
		c.byName("uninstall", "Remove an operation or a profile that you installed", "form.uninstall", "Uninstalled %s."),
		c.authorizeCommand(), c.authorizationsCommand(),
		command("revoke ID", "Take an authorization back", 1, func(args []string) error {
			return c.change("form.revoke", host.Identified{ID: args[0]}, "Revoked.")
		}))
}

func preflightFlag(cmd *cobra.Command, preflight *string) {
	cmd.Flags().StringVar(preflight, "preflight", "", "the `name` of the preflight, for an operation that has several")
}

// fillForm shows the form that which names. It fails if that is left open, fails or expires.
func (c *cli) fillForm(which func(owner) (id string, err error), first ...option) error {
	if c.json {
		return usagef("a form is for a person; use `wicket form list --json`")
	}
	return c.asOwner(func(o owner) error {
		ctx, quit := context.WithCancelCause(c.ctx)
		defer quit(nil)
		console, err := openConsole(quit)
		if err != nil {
			return err
		}
		defer console.close()
		id, err := which(o)
		if err != nil {
			return err
		}
		f := &front{console: console, prove: o.prove}
		ctx, leave := f.attend(ctx, o.client)
		defer leave()
		forms, err := f.forms(ctx)
		i := slices.IndexFunc(forms, func(form lsfa.Form) bool { return form.ID == id })
		if i < 0 {
			return cmp.Or(err, fmt.Errorf("no form %.40q is waiting; see `wicket form list`", id))
		}
		switch status := f.fill(ctx, forms[i], 0, first...); {
		case status == lsfa.Failed || status == lsfa.Expired:
			return fmt.Errorf("the form ended as %s", status)
		case status == "" && errors.Is(context.Cause(ctx), errQuit):
			return errors.New("the form still waits")
		case status == "":
			return context.Cause(ctx)
		}
		return nil
	})
}

func (c *cli) operationsCommand() *cobra.Command {
	return command("operations", "List the operations and profiles", 0, func([]string) error {
		policy, err := fetch[host.FormPolicy](c, "form.policy", nil)
		if err != nil {
			return err
		}
		if c.json {
			return printJSON(map[string]any{"operations": policy.Operations, "profiles": policy.Profiles})
		}
		var profiles []string
		for _, profile := range policy.Profiles {
			profiles = append(profiles, profile.Name)
		}
		err = printTable(c, policy.Operations, "", "OPERATION\tPREFLIGHT\tLEAST RISK\tFIELDS", func(op lsfa.Operation) []string {
			var fields []string
			for _, in := range op.Inputs {
				fields = append(fields, in.Name)
			}
			return []string{op.Name + when(op.Installed, " (yours)"), op.Preflight, string(op.Risk), strings.Join(fields, ", ")}
		})
		return cmp.Or(err, c.done("\nProfiles: %s", strings.Join(profiles, ", ")))
	})
}
