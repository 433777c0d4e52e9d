package confirm

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/wire"
)

// A Summary is what the owner reads before confirming: the same in the window, on the
// passkey page and in the terminal.
type Summary struct {
	Title  string   `json:"title"` // the host's own words
	Caller string   `json:"caller,omitempty"`
	Server string   `json:"server,omitempty"`
	Tool   string   `json:"tool,omitempty"`
	Prompt string   `json:"prompt,omitempty"` // the server's words
	Rows   []Row    `json:"rows"`
	Extras []Row    `json:"extras,omitempty"` // whatever the caller sends beside the arguments
	Notes  []string `json:"notes,omitempty"`  // the host's warnings

	// A form's title, labels and notes are all the host's, and can be translated. Its prompt is the caller's purpose.
	Form   bool   `json:"form,omitzero"`
	Risk   string `json:"risk,omitempty"`
	Locale string `json:"locale,omitempty"`
}

// Particulars returns the rows as a JSON object, for a record.
func (s Summary) Particulars() jsontext.Value {
	var particulars wire.Object
	for _, row := range s.Rows {
		particulars = append(particulars, wire.Member{Name: row.Label, Value: wire.Quote(row.Value)})
	}
	return particulars.AppendTo(nil)
}

// A Row is one labelled value.
type Row struct {
	Label   string `json:"label"`
	Value   string `json:"value"`
	Literal bool   `json:"literal,omitzero"` // JSON, not text
}

// Text returns a row of text.
func Text(label, value string) Row { return Row{Label: Visible(label), Value: Visible(value)} }

// Past these, a value is shown as JSON in one row: labels for all of its parts would
// be harder to read, and could take far more memory than the value does.
const (
	maxRows  = 200
	maxLabel = 200
)

// Rows shows every part of a JSON object: {"to": ["Ana"]} becomes the row to[0], Ana.
func Rows(object jsontext.Value) []Row {
	members, err := wire.Split(object, 1)
	if err != nil || len(members) > maxRows {
		return []Row{literal("all", object)}
	}
	rows := []Row{}
	for _, member := range members {
		label := segment("", member.Name)
		if more, ok := flatten(rows, label, jsontext.NewDecoder(bytes.NewBuffer(member.Value))); ok {
			rows = more
		} else {
			rows = append(rows, literal(label, member.Value))
		}
	}
	return rows
}

func flatten(rows []Row, label string, decoder *jsontext.Decoder) (_ []Row, ok bool) {
	token, err := decoder.ReadToken()
	if err != nil || len(rows) >= maxRows || len(label) > maxLabel {
		return nil, false
	}
	kind, text := token.Kind(), token.String()
	switch {
	case kind == '"' && needsQuotes(text):
		return append(rows, literal(label, wire.Quote(text))), true
	case kind == '"':
		return append(rows, Row{Label: label, Value: Visible(text)}), true
	case kind != '{' && kind != '[':
		return append(rows, literal(label, []byte(text))), true
	}
	count := 0
	for end := kind + 2; decoder.PeekKind() != end; count++ { // } and ] are two after { and [
		inner := label + "[" + strconv.Itoa(count) + "]"
		if kind == '{' {
			name, err := decoder.ReadToken()
			if err != nil {
				return nil, false
			}
			inner = segment(label, name.String())
		}
		if rows, ok = flatten(rows, inner, decoder); !ok {
			return nil, false
		}
	}
	token, err = decoder.ReadToken()
	if count == 0 {
		rows = append(rows, literal(label, []byte(text+token.String())))
	}
	return rows, err == nil
}

// needsQuotes reports whether text is empty, or is one line with white space around it, as in "notes.txt ".
func needsQuotes(text string) bool {
	trimmed := strings.TrimSpace(text)
	return text == "" || trimmed != text && !strings.Contains(trimmed, "\n")
}

var plainKey = regexp.MustCompile(`^[\w$@/-]+( [\w$@/-]+)*$`)

// segment adds a key to a label. An odd key is quoted, so that "a.b" cannot pass for b within a.
func segment(label, key string) string {
	if !plainKey.MatchString(key) {
		key = Visible(string(wire.Quote(key)))
	}
	if label == "" {
		return key
	}
	return label + "." + key
}

func literal(label string, value []byte) Row {
	return Row{Label: label, Value: Visible(string(value)), Literal: true}
}

// Visible shows each character that prints as nothing, or that steers a terminal or the
// direction of text, as ⟨U+202E⟩. It keeps spaces, tabs and newlines.
func Visible(text string) string {
	if !strings.ContainsFunc(text, invisible) {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	var shown strings.Builder
	for _, r := range text {
		if invisible(r) {
			fmt.Fprintf(&shown, "⟨U+%04X⟩", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

func invisible(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n' && r != '\t'
	}
	const brailleBlank = 0x2800
	return !unicode.IsPrint(r) || r == brailleBlank ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}
