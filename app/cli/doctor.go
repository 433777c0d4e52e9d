package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"wicket/host"
)

func (c *cli) doctorCommand() *cobra.Command {
	cmd := command("doctor", "Check the home, the log, the factors and every server", 0, func([]string) error {
		findings, err := await[[]host.Finding](c, "Checking the log, and starting each server", "doctor", nil)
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
	var rows []string
	for _, f := range findings {
		// Both styles' codes are of one length, so the columns line up with them too.
		verdict := green.on(os.Stdout, "ok   ")
		if !f.OK {
			verdict = red.on(os.Stdout, "FAULT")
		}
		rows = append(rows, verdict+"  "+f.Subject+"\t"+oneLine(f.Message))
		if !f.OK {
			rows = append(rows, red.on(os.Stdout, "     ")+"\tNext: "+oneLine(f.Next))
		}
	}
	_, err := fmt.Print(align(rows))
	return err
}
