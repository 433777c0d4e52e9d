package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/lsfa"
)

// preview shows what an operation would change, and asks whether to go on. An agent may have handed the owner the command.
func (o owner) preview(question, operation string, input any) (confirm.Summary, error) {
	factorless := *o.client
	factorless.Kept = true
	err := factorless.Call(o.ctx, operation, input, nil)
	needed, ok := errors.AsType[*api.Failure](err)
	if !ok || needed.Code != api.FactorNeeded {
		return confirm.Summary{}, cmp.Or(err, errors.New("the host asked for no factor"))
	}
	printSummary(os.Stderr, *needed.Summary)
	if o.passphraseFile == "" {
		return *needed.Summary, o.agree(question)
	}
	return *needed.Summary, nil
}

func (c *cli) installFormsCommand() *cobra.Command {
	return command("install FILE", "Install your own operations and profiles from a YAML or JSON file", 1, func(args []string) error {
		text, err := readFile(args[0])
		if err != nil {
			return err
		}
		return c.asOwner(func(o owner) error {
			summary, err := o.preview("Install these?", "form.install", host.File{Text: text})
			if err == nil {
				err = o.call("form.install", host.File{Text: text}, nil)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return o.done("Installed %s.", plural(len(summary.Rows), "definition"))
		})
	})
}

func (c *cli) authorizeCommand() *cobra.Command {
	var in host.NewAuthorization
	var values, references []string
	lasts := time.Hour
	cmd := command("authorize CLIENT OPERATION", "Fill in and confirm one form ahead, for a client's headless request", 2, func(args []string) error {
		var errs [2]error
		in.Values, errs[0] = pairs("--set", "FIELD=VALUE", values)
		in.References, errs[1] = pairs("--secret", "FIELD=ENTRY", references)
		if err := cmp.Or(errs[:]...); err != nil {
			return err
		}
		return c.asOwner(func(o owner) error {
			in.Caller, in.Operation, in.Expires = args[0], args[1], time.Now().Add(lasts)
			summary, err := o.preview("Authorize this?", "form.authorize", in)
			if err == nil && lsfa.Risk(summary.Risk).Method() == lsfa.PINAndTOTP {
				in.TOTP, err = o.readCode()
			}
			var made host.Identified
			if err == nil {
				err = o.call("form.authorize", in, &made)
			}
			if err != nil {
				return err
			}
			return o.report(made, "Authorized, for one request. To take it back, run `wicket form revoke %s`.", made.ID)
		})
	})
	flags := cmd.Flags()
	preflightFlag(cmd, &in.Preflight)
	flags.StringArrayVar(&values, "set", nil, "a value that is not secret, as `FIELD=VALUE`")
	flags.StringArrayVar(&references, "secret", nil, "a secret from the vault, as `FIELD=ENTRY` or FIELD=ENTRY:FIELD")
	flags.Func("for", "the `time` that it lasts, up to 30d (default 1h)", span(&lasts))
	flags.BoolVar(&in.Auto, "auto", false, "also serve presentation auto, while you are at neither the window nor a terminal")
	return cmd
}

func (c *cli) authorizationsCommand() *cobra.Command {
	return command("authorizations", "List what you have authorized", 0, func([]string) error {
		policy, err := fetch[host.FormPolicy](c, "form.policy", nil)
		if err != nil {
			return err
		}
		return printTable(c, policy.Authorizations, "Nothing is authorized. See `wicket form authorize --help`.", "ID\tCLIENT\tOPERATION\tUNTIL\tSERVES",
			func(a lsfa.Authorization) []string {
				return []string{a.ID, a.Caller, a.Operation, localTime(a.Expires), "headless" + when(a.Auto, ", auto")}
			})
	})
}
