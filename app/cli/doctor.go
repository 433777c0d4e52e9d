package cli

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"wicket/host"
)

func (c *cli) doctorCommand() *cobra.Command {
	cmd := command("doctor", "Check the home, the log, the factors and every server", 0, func([]string) error {
		var findings []host.Finding
		err := c.asOwner(func(o owner) error {
			if o.attended() {
				fmt.Fprintln(os.Stderr, "Starting each server…")
			}
			return o.call("doctor", nil, &findings)
		})
		if err == nil {
			err = c.printFindings(findings)
		}
		faults := 0
		for _, finding := range findings {
			if !finding.OK {
				faults++
			}
		}
		if err == nil && faults > 0 {
			return fmt.Errorf("found %s", plural(faults, "fault"))
		}
		return err
	})
	cmd.Long = "Checks the home, the log and the factors, and starts each server once. It mends nothing:\n" +
		"each fault comes with its next step, and makes the exit code 1."
	return cmd
}

func (c *cli) printFindings(findings []host.Finding) error {
	if c.json {
		return printJSON(findings)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, f := range findings {
		if f.OK {
			fmt.Fprintf(table, "ok\t%s\t%s\n", f.Subject, oneLine.Replace(f.Message))
		} else {
			fmt.Fprintf(table, "FAULT\t%s\t%s\n\t\tNext: %s\n", f.Subject, oneLine.Replace(f.Message), oneLine.Replace(f.Next))
		}
	}
	return table.Flush()
}
