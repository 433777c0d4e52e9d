package cli

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/store"
)

func filterFlags(cmd *cobra.Command, filter *store.Filter) {
	cmd.Flags().StringVar(&filter.Caller, "caller", "", "only this caller's")
	cmd.Flags().StringVar(&filter.Server, "server", "", "only this server's")
	cmd.Flags().StringVar(&filter.Tool, "tool", "", "only this tool's, as its server names it")
	cmd.Flags().Func("outcome", "only those with one `outcome`: "+listed(store.Outcomes), oneOf(&filter.Outcome, store.Outcomes...))
}

func timeFlags(cmd *cobra.Command, filter *store.Filter) {
	cmd.Flags().Func("since", "only those from this `time` on: "+moments, moment(&filter.Since))
	cmd.Flags().Func("until", "only those before this `time`", moment(&filter.Until))
}

func (c *cli) listRecordsCommand() *cobra.Command {
	var filter store.Filter
	cmd := command("list", "List records, newest first", 0, func([]string) error {
		if filter.Limit < 1 {
			return usagef("--limit takes a number from 1 up")
		}
		var records []store.Record
		err := c.asOwner(func(o owner) (err error) {
			records, err = o.records(filter)
			return err
		})
		if err != nil {
			return err
		}
		return printTable(c, records, "No records.", "RECORD\tTIME\tCALLER\tSERVER\tTOOL\tOUTCOME", recordCells)
	})
	filterFlags(cmd, &filter)
	timeFlags(cmd, &filter)
	cmd.Flags().IntVar(&filter.Limit, "limit", 100, "the most records to list")
	return cmd
}

func recordCells(r store.Record) []string {
	return []string{strconv.FormatInt(r.Seq, 10), localTime(r.Time), r.Caller, r.Server, r.Tool, outcome(r)}
}

// records pages back through the log, up to the filter's limit.
func (o owner) records(filter store.Filter) (records []store.Record, _ error) {
	for filter.Limit > 0 {
		var page []store.Record
		err := o.call("record.list", filter, &page)
		if records = append(records, page...); err != nil || len(page) < store.MaxRecords {
			return records, err
		}
		filter.Before, filter.Limit = page[len(page)-1].Seq, filter.Limit-len(page)
	}
	return records, nil
}

func (c *cli) tailCommand() *cobra.Command {
	var filter store.Filter
	cmd := command("tail", "Print the latest records, and then each as it is written", 0, func([]string) error {
		if filter.Limit < 0 {
			return usagef("--limit takes a number from 0 up")
		}
		if _, running := c.home.Running(); !running {
			return errNotRunning
		}
		return c.asOwner(func(o owner) error {
			err := o.tail(filter)
			if c.ctx.Err() != nil { // which is how it is meant to end
				return nil
			}
			return cmp.Or(c.ready(), err) // a host that has locked can only break off the connection
		})
	})
	filterFlags(cmd, &filter)
	cmd.Flags().IntVar(&filter.Limit, "limit", 10, "how many earlier records to start with")
	return cmd
}

func (o owner) tail(filter store.Filter) error {
	o.client.Kept = true // or each request would forgive wrong PINs
	for ; ; time.Sleep(100 * time.Millisecond) {
		var latest host.RecordRef
		if err := o.call("record.next", host.RecordRef{Seq: filter.After}, &latest); err != nil {
			return err
		}
		filter.Before = latest.Seq + 1
		records, err := o.records(filter)
		if err != nil {
			return err
		}
		for _, r := range slices.Backward(records) {
			if err := o.report(r, "%s", oneLine(strings.Join(recordCells(r), "  "))); err != nil {
				return err
			}
		}
		filter.After, filter.Limit = latest.Seq, math.MaxInt32
	}
}
