package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/confirm"
)

func printJSON(value any) error {
	text, err := json.Marshal(value, json.Deterministic(true))
	if err == nil {
		_, err = fmt.Println(confirm.VisibleJSON(text))
	}
	return err
}

// report prints a value as JSON, or else a text for people.
func (c *cli) report(value any, format string, args ...any) error {
	if c.json {
		return printJSON(value)
	}
	_, err := fmt.Println(confirm.Visible(fmt.Sprintf(format, args...)))
	return err
}

// done reports a change that has no result.
func (c *cli) done(format string, args ...any) error {
	return c.report(jsontext.Value(`{"ok":true}`), format, args...)
}

// say prints one line for people, in which text from a file stays text.
func (c *cli) say(format string, args ...any) {
	if !c.json {
		fmt.Println(oneLine(fmt.Sprintf(format, args...)))
	}
}

var breaks = strings.NewReplacer("\n", "⟨U+000A⟩", "\t", "⟨U+0009⟩")

// oneLine is [confirm.Visible] for text that must stay within one line or cell.
func oneLine(text string) string { return breaks.Replace(confirm.Visible(text)) }

// printTable prints items as JSON, or as aligned columns in which a cell's text stays text.
func printTable[T any](c *cli, items []T, empty, header string, row func(T) []string) error {
	if c.json || len(items) == 0 {
		return c.report(items, "%s", empty)
	}
	rows := []string{header}
	for _, item := range items {
		cells := row(item)
		for i, cell := range cells {
			cells[i] = oneLine(cell)
		}
		rows = append(rows, strings.Join(cells, "\t"))
	}
	header, body, _ := strings.Cut(align(rows), "\n")
	_, err := fmt.Print(bold.on(os.Stdout, header), "\n", body)
	return err
}

// align makes lines of rows whose cells are parted by tabs.
func align(rows []string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, row)
	}
	_ = table.Flush() // a builder takes every write
	return text.String()
}

// quoted marks every line of a text that is not the host's, so that none can pass for the host's own.
func quoted(indent, text string) string {
	return indent + "│ " + strings.ReplaceAll(confirm.Visible(text), "\n", "\n"+indent+"│ ")
}

func printSummary(w io.Writer, summary confirm.Summary) {
	l, rows := languageOf(summary.Locale), slices.Clone(summary.Rows)
	title := l.phrase(summary.Title)
	if summary.Form { // a call's labels are the names of its arguments
		for i := range rows {
			rows[i].Label = l.phrase(rows[i].Label)
		}
	} else if summary.Title == summary.Caller+" asks to use "+summary.Server {
		title = l.phrase("{caller} asks to use {server}", "caller", summary.Caller, "server", summary.Server)
	}
	fmt.Fprintln(w, title+when(summary.Tool != "", ": "+oneLine(summary.Tool)))
	if summary.Prompt != "" {
		fmt.Fprintln(w, quoted("  ", summary.Prompt))
	}
	printRows(w, rows)
	if len(summary.Extras) > 0 {
		fmt.Fprintln(w, l.phrase("Also sent to the server")+":")
		printRows(w, summary.Extras)
	}
	if summary.Risk != "" {
		fmt.Fprintln(w, l.phrase("Risk: {risk}", "risk", l.phrase(summary.Risk)))
	}
	for _, note := range summary.Notes {
		fmt.Fprintln(w, "!", l.phrase(note))
	}
}

func printRows(w io.Writer, rows []confirm.Row) {
	for _, row := range rows {
		fmt.Fprintf(w, "  %s\n%s\n", row.Label, quoted("    ", row.Value))
	}
}

func localTime(t time.Time) string { return t.Local().Format(time.DateTime) }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func plural[N int | int64](count N, noun string) string {
	return fmt.Sprintf("%d %s%s", count, noun, when(count != 1, "s"))
}
