// Package wire reads and writes JSON-RPC without decoding what it carries, so that
// unknown fields, key order and big integers pass through unchanged.
package wire

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Member is one key of an object, with its value as it was written.
type Member struct {
	Name    string
	Value   jsontext.Value
	Members Object // for an object, where Split was asked to go that deep
}

// An Object is the members of a JSON object, in order.
type Object []Member

// Find returns the member with exactly that name, or the zero Member.
func (o Object) Find(name string) Member {
	for _, member := range o {
		if member.Name == name {
			return member
		}
	}
	return Member{}
}

var delimiters = strings.NewReplacer("_", "", "-", "")

// Alike reports whether a lenient JSON decoder could take one key for the other.
func Alike(a, b string) bool { return strings.EqualFold(delimiters.Replace(a), delimiters.Replace(b)) }

// Text returns the named member where it is a string, and otherwise "".
func (o Object) Text(name string) string {
	value := o.Find(name).Value
	if value.Kind() != '"' {
		return ""
	}
	return Unquote(value)
}

// With returns a copy of the object in which name has that value. An existing member keeps its place.
func (o Object) With(name string, value jsontext.Value) Object {
	with := append(make(Object, 0, len(o)+1), o...)
	for i := range with {
		if with[i].Name == name {
			with[i] = Member{Name: name, Value: value}
			return with
		}
	}
	return append(with, Member{Name: name, Value: value})
}

// Without returns a copy of the object that lacks the named members.
func (o Object) Without(names ...string) Object {
	var rest Object
	for _, member := range o {
		if !slices.Contains(names, member.Name) {
			rest = append(rest, member)
		}
	}
	return rest
}

// AppendTo appends the object as JSON.
func (o Object) AppendTo(to []byte) []byte {
	to = append(to, '{')
	for i, member := range o {
		if i > 0 {
			to = append(to, ',')
		}
		to = append(append(AppendQuote(to, member.Name), ':'), member.Value...)
	}
	return append(to, '}')
}

// AppendQuote appends text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendQuote(to []byte, text string) []byte {
	to, _ = jsontext.AppendQuote(to, text)
	return to
}

// Quote returns text as a JSON string.
func Quote(text string) jsontext.Value { return AppendQuote(nil, text) }

// Unquote returns the text of a JSON string. Invalid UTF-8 becomes U+FFFD.
func Unquote(quoted []byte) string {
	var room [64]byte
	text, _ := jsontext.AppendUnquote(room[:0], quoted)
	return string(text)
}

// Canonical returns value with its keys sorted and its strings in one spelling, so
// that equal values have equal bytes. Numbers stay as they are written.
func Canonical(value jsontext.Value) (jsontext.Value, error) {
	return jsontext.AppendFormat(nil, value, jsontext.ReorderRawObjects(true))
}
