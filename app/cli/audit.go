package cli

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/store"
)

const outcomes = "ok, error, unknown, refused, pending, cancelled, declined, expired, repeated, changed"

func (c *cli) auditCommands() *cobra.Command {
	var filter store.Filter
	var limit int
	list := command("list", "List records, newest first", 0, func([]string) error {
		if limit < 1 {
			return usagef("--limit takes a number from 1 up")
		}
		var records []store.Record
		err := eachRecord(c, "record.list", filter, limit, func(r store.Record) (int64, error) {
			records = append(records, r)
			return r.Seq, nil
		})
		if err != nil {
			return err
		}
		return printTable(c, records, "No records.", "RECORD\tTIME\tCALLER\tSERVER\tTOOL\tOUTCOME", func(r store.Record) []string {
			return []string{strconv.FormatInt(r.Seq, 10), localTime(r.Time), r.Caller, r.Server, r.Tool, outcome(r)}
		})
	})
	list.Flags().IntVar(&limit, "limit", 100, "the most records to list")
	export := command("export", "Print records with their arguments as JSON lines, newest first", 0, func([]string) error {
		return eachRecord(c, "record.export", filter, math.MaxInt, func(r host.RecordDetail) (int64, error) { return r.Seq, printJSON(r) })
	})
	for _, cmd := range []*cobra.Command{list, export} {
		cmd.Flags().StringVar(&filter.Caller, "caller", "", "only this caller's")
		cmd.Flags().StringVar(&filter.Server, "server", "", "only this server's")
		cmd.Flags().StringVar((*string)(&filter.Outcome), "outcome", "", "only those with one `outcome`: "+outcomes)
	}
	verify := command("verify", "Check that no record was changed, added or removed", 0, func([]string) error {
		verified, err := fetch[host.Verified](c, "record.verify", nil)
		if err != nil {
			return err
		}
		return c.report(verified, "The log is whole: %s.", plural(verified.Records, "record"))
	})
	return group("audit", "Read and verify the log", list, command("show RECORD", "Show one record with its arguments", 1, c.showRecord), verify, export)
}

// eachRecord pages through the log. visit returns the record's seq.
func eachRecord[T any](c *cli, operation string, filter store.Filter, limit int, visit func(T) (int64, error)) error {
	if filter.Outcome != "" && !slices.Contains(strings.Split(outcomes, ", "), string(filter.Outcome)) {
		return usagef("--outcome takes one of: %s", outcomes)
	}
	return c.asOwner(func(o owner) (err error) {
		for limit > 0 {
			var page []T
			filter.Limit = min(limit, store.MaxRecords)
			if err := o.call(operation, filter, &page); err != nil || len(page) == 0 {
				return err
			}
			for _, record := range page {
				if filter.Before, err = visit(record); err != nil {
					return err
				}
			}
			if limit -= len(page); filter.Before < 2 { // 0 would start again from the top
				break
			}
		}
		return nil
	})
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
	printRows(os.Stdout, r.Rows)
	return nil
}

func outcome(r store.Record) string {
	return strings.TrimSpace(string(r.Outcome)+" "+r.Code) + when(r.Factor != "", " by "+r.Factor) + when(r.Count > 1, fmt.Sprintf(" ×%d", r.Count))
}
