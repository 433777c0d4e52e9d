package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/store"
)

func (c *cli) auditCommands() *cobra.Command {
	checkpoint := command("checkpoint", "Print a checkpoint to keep elsewhere, which exposes a rollback", 0, func([]string) error {
		checkpoint, err := fetch[store.Checkpoint](c, "record.checkpoint", nil)
		if err != nil {
			return err
		}
		return printJSON(checkpoint)
	})
	return group("audit", "Read and verify the log", c.listRecordsCommand(), c.tailCommand(),
		command("show RECORD", "Show one record with its arguments", 1, c.showRecord),
		c.exportCommand(), c.verifyCommand(), checkpoint, c.retentionCommand())
}

func (c *cli) exportCommand() *cobra.Command {
	var in host.ExportFile
	cmd := command("export", "Print records with their arguments, newest first", 0, func([]string) (err error) {
		if in.Path == "" {
			return c.asOwner(func(o owner) error {
				o.client.OnText = func(text string) error {
					_, err := os.Stdout.WriteString(text)
					return err
				}
				return o.call("record.export", in.Export, nil)
			})
		}
		if in.Path, err = filepath.Abs(in.Path); err != nil {
			return err
		}
		done, err := await[host.Exported](c, "Exporting", "record.save", in)
		if err != nil {
			return err
		}
		return c.report(done, "Exported %s to %s.", plural(done.Records, "record"), done.Path)
	})
	filterFlags(cmd, &in.Filter)
	timeFlags(cmd, &in.Filter)
	cmd.Flags().Func("format", "the `format`: jsonl (the default) or csv", oneOf(&in.Format, "jsonl", "csv"))
	cmd.Flags().StringVar(&in.Path, "output", "", "write a private `file` instead")
	cmd.Flags().BoolVar(&in.Replace, "replace", false, "replace that file if it exists")
	return cmd
}

func (c *cli) verifyCommand() *cobra.Command {
	var file *string
	cmd := command("verify", "Check that no record was changed, added or removed", 0, func([]string) error {
		var in host.Verification
		if file != nil {
			text, err := readFile(*file)
			if err != nil {
				return err
			}
			in.Checkpoint = &text
		}
		v, err := await[host.Verified](c, "Checking the log", "record.verify", in)
		if err != nil {
			return err
		}
		return c.report(v, "The log is whole: %s.%s%s", plural(v.Records, "record"), dropped(v.Dropped),
			when(v.Checkpoint > 0, fmt.Sprintf(" It goes on from the checkpoint at record %d.", v.Checkpoint)))
	})
	cmd.Flags().Func("checkpoint", "also check that the log goes on from the checkpoint in a `file`", func(path string) error {
		file = &path
		return nil
	})
	return cmd
}

func (c *cli) retentionCommand() *cobra.Command {
	var in host.Days
	cmd := command("retention", "Show or set how long records keep their arguments and results", 0, func([]string) error {
		operation := "retention.get"
		if in.Days != nil {
			operation = "retention.set"
		}
		r, err := fetch[store.Retention](c, operation, in)
		if err != nil {
			return err
		}
		return c.report(r, "Records keep their details for %s.%s", when(r.Days == 0, "ever")+when(r.Days != 0, plural(r.Days, "day")), dropped(r.Dropped))
	})
	cmd.Flags().Func("days", "drop them for good after this `number` of days; 0 keeps them for ever", func(text string) error {
		days, err := strconv.ParseInt(text, 10, 64)
		if in.Days = &days; err != nil {
			return usagef("give a whole number")
		}
		return nil
	})
	return cmd
}

func dropped(through int64) string {
	return when(through > 0, fmt.Sprintf(" Retention has dropped the details up to record %d.", through))
}

func (c *cli) showRecord(args []string) error {
	seq, err := strconv.ParseInt(args[0], 10, 64)
	if err != nil {
		return usagef("%q is not a record's number; see `wicket audit list`", args[0])
	}
	r, err := fetch[host.RecordDetail](c, "record.show", host.RecordRef{Seq: seq})
	if err != nil {
		return err
	}
	if err := c.report(r, "%s  %s  %s %s: %s", localTime(r.Time), r.Caller, r.Server, r.Tool, outcome(r.Record)); err != nil || c.json {
		return err
	}
	if r.Detail != "" {
		fmt.Println(quoted("  ", r.Detail))
	}
	if r.Dropped {
		fmt.Println("Retention has dropped its details; see `wicket audit retention`.")
	}
	printRows(os.Stdout, r.Rows)
	return nil
}

func outcome(r store.Record) string {
	return strings.TrimSpace(string(r.Outcome)+" "+r.Code) + when(r.Factor != "", " by "+r.Factor) + when(r.Count > 1, fmt.Sprintf(" ×%d", r.Count))
}
