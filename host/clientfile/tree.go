package clientfile

import (
	"fmt"
	"strings"
)

// maxDepth is how deep a file may nest. The parsers recurse.
const maxDepth = 200

// A span is a range of bytes of a file's text.
type span struct{ start, end int }

type kind byte

const (
	null kind = iota
	scalar
	list
	table
)

// A node is a value of either syntax. Its methods take a nil node as a missing one.
type node struct {
	name     string
	kind     kind
	text     string // of a scalar
	start    int    // of its name
	value    span
	comma    int // in JSON, where the comma after it is, or 0
	children []*node
}

// find follows names down through tables.
func (n *node) find(names ...string) *node {
	if n == nil || len(names) == 0 {
		return n
	}
	for _, child := range n.members() {
		if child.name == names[0] && child.kind != null {
			return child.find(names[1:]...)
		}
	}
	return nil
}

// first returns the first of these members that a table has.
func (n *node) first(names ...string) *node {
	for _, name := range names {
		if child := n.find(name); child != nil {
			return child
		}
	}
	return nil
}

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

func (n *node) members() []*node {
	if !n.is(table) {
		return nil
	}
	return n.children
}

func (n *node) String() string {
	if n == nil {
		return ""
	}
	return n.text
}

// A lineError says what is wrong with one line of a file.
type lineError struct {
	line    int
	problem string
}

func (e lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.problem) }

// strays come along from a web page or a word processor, and are hard to see.
var strays = map[string]string{
	"\u00A0": "retype the no-break space",
	"\u200B": "take out the zero-width space",
	"“":      "retype the curly quote",
	"\r":     "retype the carriage return with no line feed",
	"```":    "take out the Markdown fence",
}

func syntaxError(syntax, text string, line, column int) error {
	hint := "look for a missing comma, quote or bracket, or a single backslash"
	if lines := strings.SplitN(text, "\n", line+1); line > 0 && line <= len(lines) {
		written := strings.TrimSuffix(lines[line-1], "\r")
		for stray, remedy := range strays {
			if strings.HasPrefix(written[min(max(column-1, 0), len(written)):], stray) {
				hint = remedy + " there"
			}
		}
	}
	return lineError{line, fmt.Sprintf("this is not valid %s at column %d; %s", syntax, column, hint)}
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// spaceBefore returns where the white space that ends at offset starts.
func spaceBefore(text string, offset int) int {
	return len(strings.TrimRight(text[:offset], " \t\r\n"))
}

// lineBreakBefore returns the line ending and indentation ahead of offset, or "" where that is not a line's start.
func lineBreakBefore(text string, offset int) string {
	space := text[spaceBefore(text, offset):offset]
	if i := strings.LastIndexByte(space, '\n'); i >= 0 {
		return lineEnding(space) + space[i+1:]
	}
	return ""
}

func lineEnding(text string) string {
	if line, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}
