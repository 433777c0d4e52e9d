package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
)

func (c *cli) secretListCommand() *cobra.Command {
	var trash bool
	cmd := &cobra.Command{
		Use: "list [WORD…]", Short: "List the entries, or those with these words in a name, a plain field or a server",
		RunE: func(_ *cobra.Command, words []string) error {
			entries, err := fetch[[]host.Entry](c, "entry.list", nil)
			if err != nil {
				return err
			}
			entries = slices.DeleteFunc(entries, func(e host.Entry) bool { return e.Trashed != trash || !mentions(e, words) })
			empty := "No entries." + when(!trash && len(words) == 0, " Add one with `wicket secret set NAME`.")
			return printTable(c, entries, empty, "NAME\tFIELDS\tUPDATED\tGIVEN TO\tLAST USED", entryRow)
		},
	}
	cmd.Flags().BoolVar(&trash, "trash", false, "list the entries in the trash instead")
	return cmd
}

func mentions(e host.Entry, words []string) bool {
	texts := append([]string{e.Name}, e.Holders...)
	for _, field := range e.Fields {
		texts = append(texts, field.Value)
	}
	all := strings.ToLower(strings.Join(texts, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, strings.ToLower(word)) })
}

func entryRow(e host.Entry) []string {
	var fields []string
	for _, field := range e.Fields {
		fields = append(fields, field.Name)
	}
	used := "never"
	if len(e.Uses) > 0 {
		used = localTime(e.Uses[0].Time)
	}
	return []string{e.Name + when(e.Exempt, " (not redacted)"), strings.Join(fields, ", "), localTime(e.Updated), strings.Join(e.Holders, ", "), used}
}

func (c *cli) secretInfoCommand() *cobra.Command {
	return command("info NAME", "Show an entry's fields, less their secrets, and who uses it", 1, func(args []string) error {
		entries, err := fetch[[]host.Entry](c, "entry.list", nil)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(entries, func(e host.Entry) bool { return e.Name == args[0] })
		if i < 0 {
			return fmt.Errorf("there is no secret %.80q; see `wicket secret list`", args[0])
		}
		e := entries[i]
		if c.json {
			return printJSON(e)
		}
		var rows [][]string
		for _, field := range e.Fields {
			rows = append(rows, []string{"  " + field.Name, cmp.Or(field.Value, "("+string(field.Kind)+")")})
		}
		rows = append(rows, []string{"Updated", localTime(e.Updated)}, []string{"Given to", cmp.Or(strings.Join(e.Holders, ", "), "no server")})
		for _, use := range e.Uses {
			rows = append(rows, []string{"Last used", localTime(use.Time) + " by " + use.User})
		}
		return printTable(c, rows, "", e.Name+"\t"+when(e.Trashed, "(in the trash)"), func(row []string) []string { return row })
	})
}
