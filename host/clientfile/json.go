package clientfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

// jsonSyntax is JSON with comments and trailing commas.
type jsonSyntax struct {
	text string
	root *node
}

func parseJSON(text string) (*node, syntax, error) {
	if offset, deep := tooDeep(text); deep {
		return nil, nil, lineError{lineAt(text, offset), fmt.Sprintf("it nests over %d deep", maxDepth)}
	}
	value, err := hujson.Parse([]byte(text + "\n")) // which wants a last comment to end its line
	if err != nil {
		// Only the place is taken from the parser's message, which may quote a secret.
		var line, column int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
		if strings.Contains(text, "\r") && !strings.Contains(text, "\n") { // so a // comment has run to the end
			return nil, nil, lineError{1, "its lines end in carriage returns alone; save it with LF or CRLF"}
		}
		if last := lineAt(text, spaceBefore(text, len(text))); line > last {
			return nil, nil, lineError{last, "the JSON ends too soon; look for a missing bracket or quote"}
		}
		return nil, nil, syntaxError("JSON", text, line, column)
	}
	root := jsonNode(&value)
	return root, jsonSyntax{text, root}, nil
}

// tooDeep finds a bracket that would let the parser, which has no limit, overflow the stack.
func tooDeep(text string) (offset int, deep bool) {
	skip := func(from int, end string) int {
		if n := strings.Index(text[from:], end); n >= 0 {
			return from + n + len(end) - 1
		}
		return len(text)
	}
	for i, depth := 0, 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case b == '{' || b == '[':
			if depth++; depth > maxDepth {
				return i, true
			}
		case b == '}' || b == ']':
			depth--
		case strings.HasPrefix(text[i:], "//"):
			i = skip(i, "\n")
		case strings.HasPrefix(text[i:], "/*"):
			i = skip(i+2, "*/")
		}
	}
	return 0, false
}

func jsonNode(v *hujson.Value) *node {
	n := &node{start: v.StartOffset, value: span{v.StartOffset, v.EndOffset}}
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.kind = table
		for i := range value.Members {
			member := &value.Members[i]
			child := jsonNode(&member.Value)
			child.name, child.start = member.Name.Value.(hujson.Literal).String(), member.Name.StartOffset
			if i < len(value.Members)-1 || member.Value.AfterExtra != nil {
				child.comma = member.Value.EndOffset + len(member.Value.AfterExtra)
			}
			n.children = append(n.children, child)
		}
	case *hujson.Array:
		n.kind = list
		for i := range value.Elements {
			n.children = append(n.children, jsonNode(&value.Elements[i]))
		}
	case hujson.Literal:
		if value.Kind() != 'n' {
			n.kind, n.text = scalar, value.String()
		}
	}
	return n
}

func (s jsonSyntax) slots(at []string, wanted func(name string) bool) (slots []slot) {
	members := s.root.find(at...).members()
	for i, member := range members {
		if !wanted(member.name) {
			continue
		}
		whole := span{member.start, member.value.end}
		// A member takes the comma before it along, or the first the one after it.
		comma, lead := member.comma, spaceBefore(s.text, member.start)
		delimiter := s.root.find(at...).value.start
		if i > 0 {
			comma, delimiter = members[i-1].comma, members[i-1].comma
		}
		if lead != delimiter+1 { // the line break may be what ends a comment
			lead = member.start
		}
		cuts := []span{{lead, whole.end}}
		if comma != 0 {
			cuts = append(cuts, span{comma, comma + 1})
		}
		slots = append(slots, slot{span: whole, cuts: cuts, separator: "," + cmp.Or(lineBreakBefore(s.text, member.start), " ")})
	}
	return slots
}

func (s jsonSyntax) member(name string, value any) string {
	return s.literal(name) + ": " + s.literal(value)
}

func (jsonSyntax) literal(value any) string {
	text, _ := json.Marshal(value, json.Deterministic(true), jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true), jsontext.AllowInvalidUTF8(true))
	return string(text)
}

func (s jsonSyntax) add(key, name string, members []string) splice {
	eol, indent := lineEnding(s.text), "  "
	if top := s.root.members(); len(top) > 0 {
		indent = cmp.Or(strings.TrimLeft(lineBreakBefore(s.text, top[0].start), "\r\n"), indent)
	}
	line := func(depth int) string { return eol + strings.Repeat(indent, depth) }
	object := func(depth int, members ...string) string {
		return "{" + line(depth+1) + strings.Join(members, ","+line(depth+1)) + line(depth) + "}"
	}
	member := s.literal(name) + ": " + object(2, members...)
	i := slices.IndexFunc(s.root.members(), func(n *node) bool { return n.name == key })
	parent, depth := s.root, 0
	switch {
	case i < 0:
		member = s.literal(key) + ": " + object(1, member)
	case s.root.children[i].is(null):
		return splice{s.root.children[i].value, object(1, member)}
	default:
		parent, depth = s.root.children[i], 1
	}
	inside := parent.value.start + 1
	if member = line(depth+1) + member; len(parent.children) > 0 {
		member += ","
	} else if s.text[inside] == '}' {
		member += line(depth)
	}
	return splice{span{inside, inside}, member}
}
