package host

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/confirm"
	"wicket/store"
)

// An Export is records with their arguments, newest first.
type Export struct {
	store.Filter
	Format string `json:"format"` // jsonl, unless it is csv
}

// Exported says what an export held.
type Exported struct {
	Records int64  `json:"records"`
	Path    string `json:"path,omitzero"`
}

type exportFormat struct {
	header string
	line   func(store.Record) (string, error)
}

var exportFormats = map[string]exportFormat{
	"jsonl": {line: jsonLine},
	// Without the byte order mark, Excel takes the file for the system's code page.
	"csv": {"\uFEFFrecord,time,caller,server,tool,outcome,code,factor,profile,count,micros,dropped,detail,arguments\r\n", csvLine},
}

func (in Export) format() (exportFormat, error) {
	format, known := exportFormats[cmp.Or(in.Format, "jsonl")]
	if !known {
		return format, fmt.Errorf("there is no format %.20q; choose jsonl or csv", in.Format)
	}
	return format, nil
}

// Export gives write the text, some whole lines at a time.
func (o Owner) Export(in Export, write func([]byte) error) (done Exported, _ error) {
	format, err := in.format()
	if err != nil {
		return done, err
	}
	text := bytes.NewBufferString(format.header)
	err = o.vault.EachRecord(in.Filter, func(r store.Record) error {
		line, err := format.line(r)
		text.WriteString(line)
		if done.Records++; err == nil && text.Len() >= 64<<10 {
			err = write(text.Next(text.Len()))
		}
		return cmp.Or(err, context.Cause(o.ctx))
	})
	if err == nil && text.Len() > 0 {
		err = write(text.Bytes())
	}
	return done, err
}

// An ExportFile says where the host is to write an export.
type ExportFile struct {
	Export
	Backup
}

// SaveExport writes an export to a private file. Since that could replace any of the owner's, it takes a factor.
func (o Owner) SaveExport(in ExportFile) (done Exported, _ error) {
	_, unknown := in.format()
	path, err := o.destination("export", in.Path, in.Replace)
	if err = cmp.Or(unknown, err); err != nil {
		return done, err
	}
	summary := titled("Export the log", "To", path)
	if summary.Notes = []string{"The file is not encrypted, and holds the calls' arguments."}; in.Replace {
		summary.Notes = append(summary.Notes, "A file that is there is replaced.")
	}
	proved, err := o.proveFor(summary, confirm.AnyFactor)
	if err != nil {
		return done, err
	}
	err = writeWhole(path, in.Replace, func(file io.Writer) (err error) {
		done, err = o.Export(in.Export, func(text []byte) error {
			_, err := file.Write(text)
			return err
		})
		return err
	})
	if err != nil {
		return done, fmt.Errorf("cannot export to %s: %w", path, err)
	}
	done.Path = path
	return done, o.apply(func() (change, error) { return change{name: "audit export", summary: summary, proved: proved}, nil })
}

func jsonLine(r store.Record) (string, error) {
	text, err := json.Marshal(withBody(r), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return confirm.VisibleJSON(text) + "\n", err
}

func csvLine(r store.Record) (string, error) {
	cells := []string{strconv.FormatInt(r.Seq, 10), r.Time.UTC().Format(time.RFC3339Nano)}
	for _, text := range [...]string{r.Caller, r.Server, r.Tool, string(r.Outcome), r.Code, r.Factor, r.Profile} {
		cells = append(cells, textCell(text))
	}
	cells = append(cells, strconv.FormatInt(r.Count, 10), strconv.FormatInt(r.Micros, 10), strconv.FormatBool(r.Dropped),
		textCell(r.Detail), textCell(confirm.VisibleJSON(r.Arguments)))
	return strings.Join(cells, ",") + "\r\n", nil
}

// A spreadsheet reads a cell that starts with a sign as a formula, and one that starts with a digit as a number or a date.
// One that is set to split at semicolons or tabs ignores our quotes, so a cell can also start after those or a line break.
var (
	notText      = regexp.MustCompile(`^[^\pL{\[]|^(?i:true|false)$`)
	innerFormula = regexp.MustCompile(`([;\t\r\n][ "]*)([-=+@＝＋－＠])`)
)

// textCell quotes a text, with an apostrophe ahead of whatever a spreadsheet could take for anything else.
func textCell(text string) string {
	text = confirm.Visible(text)
	if strings.ContainsAny(text, ";\t\r\n") {
		text = innerFormula.ReplaceAllString(text, "$1'$2")
	}
	if notText.MatchString(text) {
		text = "'" + text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
