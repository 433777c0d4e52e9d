package clientfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlSyntax is TOML, in which the parts of one table may stand anywhere.
type tomlSyntax struct {
	text       string
	statements []statement
}

// A statement is a key with its value, or a [header] with all that is under it.
type statement struct {
	span
	path    []string
	keys    []int // where each of the last names of path is written
	header  bool
	section int // the index of the header that it is under; 0 stands for the top of the file
	after   int // in an inline table, where the member before it, or the brace, ends
}

func parseTOML(text string) (*node, syntax, error) {
	data := []byte(text)
	// The parser below does not look for keys that are set twice. The decoder's message may quote a secret.
	if err := toml.Unmarshal(data, new(map[string]any)); err != nil {
		decoding, ok := errors.AsType[*toml.DecodeError](err)
		if !ok {
			return nil, nil, errors.New("this is not valid TOML")
		}
		line, column := decoding.Position()
		if key := decoding.Key(); len(key) > 0 && strings.Contains(err.Error(), "already") {
			return nil, nil, lineError{line, fmt.Sprintf("%.80q is there twice; keep one", strings.Join(key, "."))}
		}
		return nil, nil, syntaxError("TOML", text, line, column)
	}
	s, root := &tomlSyntax{text, []statement{{header: true}}}, &node{kind: table}
	var parser unstable.Parser
	parser.Reset(data)
	current, section := root, 0
	for parser.NextExpression() {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			s.assign(current, expression, statement{path: s.statements[section].path, section: section})
			s.statements[section].end = rawSpan(expression).end
		} else {
			header := statement{header: true, section: len(s.statements)}
			current, section = header.descend(root, expression), header.section
			header.start = strings.LastIndexByte(text[:header.keys[0]], '[')
			header.end += strings.IndexByte(text[header.end:], ']') + 1
			s.statements = append(s.statements, header)
		}
	}
	return root, s, parser.Error()
}

func rawSpan(n *unstable.Node) span { return span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)} }

// descend follows an expression's dotted key, making the tables on the way.
func (st *statement) descend(n *node, expression *unstable.Node) *node {
	for keys := expression.Key(); keys.Next(); {
		name, at := string(keys.Node().Data), rawSpan(keys.Node())
		st.path, st.keys, st.end = append(slices.Clip(st.path), name), append(st.keys, at.start), at.end
		child := n.find(name)
		if child == nil {
			child = &node{name: name, kind: table, start: at.start}
			n.children = append(n.children, child)
		}
		n = child
	}
	return n
}

func (s *tomlSyntax) assign(parent *node, expression *unstable.Node, st statement) {
	n := st.descend(parent, expression)
	st.span = rawSpan(expression)
	s.statements = append(s.statements, st)
	s.fill(n, expression.Value(), st)
}

func (s *tomlSyntax) fill(n *node, value *unstable.Node, st statement) {
	switch children := value.Children(); value.Kind {
	case unstable.InlineTable:
		for after := rawSpan(value).end; children.Next(); after = rawSpan(children.Node()).end {
			s.assign(n, children.Node(), statement{path: st.path, section: st.section, after: after})
		}
	case unstable.Array:
		for n.kind = list; children.Next(); {
			element := &node{kind: table, start: n.start}
			n.children = append(n.children, element)
			s.fill(element, children.Node(), st)
		}
	default:
		n.kind, n.text, n.value = scalar, string(value.Data), rawSpan(value)
	}
}

func (s *tomlSyntax) slots(at []string, wanted func(name string) bool) (slots []slot) {
	for _, st := range s.statements {
		within := len(slots) > 0 && st.start < slots[len(slots)-1].end
		if within || len(st.path) <= len(at) || !slices.Equal(st.path[:len(at)], at) || !wanted(st.path[len(at)]) {
			continue
		}
		here := slot{span: st.span, header: st.header, separator: lineBreakBefore(s.text, st.start), sectionEnd: s.lineEnd(s.statements[st.section].end)}
		cut := st.span
		if st.after != 0 {
			cut.start, here.separator = st.after, ", "
		} else if strings.TrimSpace(s.text[st.end:s.lineEnd(st.end)]) == "" { // or a comment keeps the line
			cut.start = spaceBefore(s.text, st.start)
		}
		if here.cuts = []span{cut}; here.separator == "" {
			here.separator = lineEnding(s.text)
		}
		if !st.header {
			here.prefix = s.text[st.start:st.keys[len(at)-(len(st.path)-len(st.keys))]]
		}
		slots = append(slots, here)
	}
	return slots
}

func (s *tomlSyntax) lineEnd(offset int) int {
	if n := strings.IndexAny(s.text[offset:], "\r\n"); n >= 0 {
		return offset + n
	}
	return len(s.text)
}

func (*tomlSyntax) member(name string, value any) string {
	var text strings.Builder
	_ = toml.NewEncoder(&text).SetTablesInline(true).Encode(map[string]any{name: value}) // only strings, and lists and maps of them
	return strings.TrimSpace(text.String())
}

func (s *tomlSyntax) literal(value any) string {
	return strings.TrimPrefix(s.member("v", value), "v = ")
}

func (s *tomlSyntax) add(key, name string, members []string) splice {
	eol, end := lineEnding(s.text), spaceBefore(s.text, len(s.text))
	text := "[" + key + "." + name + "]" + eol + strings.Join(members, eol)
	if end > 0 {
		text = eol + eol + text
	}
	if end == len(s.text) {
		text += eol
	}
	return splice{span{end, end}, text}
}
