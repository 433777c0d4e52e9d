package wire

import (
	"bufio"
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Whatever arrives, the answer to it is one line of JSON. A message that is accepted is one line too.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"{\"jsonrpc\":\"2.0\",\r\n\"id\":1,\"method\":\"a\",\"params\":{\"b\":\n[]}}", `{"result":{"a":1,"a":2},"id":"x","jsonrpc":"2.0"}`,
		`{"a":,"id":007}`, "{\"a\":,\"id\":\"x\ny\"}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = bytes.Clone(data)
		message, err := Parse(data)
		answer := jsontext.Value(bytes.Join(Failure(1, message.Method).To(message.ID), nil))
		if !answer.IsValid(jsontext.AllowInvalidUTF8(true)) || bytes.ContainsAny(answer, "\r\n") || err == nil && bytes.ContainsAny(data, "\r\n") {
			t.Fatalf("%q is answered by %q", data, answer)
		}
	})
}

// Lines come out as they went in, however the reader's buffer cuts them.
func FuzzReadLine(f *testing.F) {
	f.Add("one\r\n\n" + strings.Repeat("long", 9) + "\nlast")
	f.Fuzz(func(t *testing.T, text string) {
		reader := bufio.NewReaderSize(strings.NewReader(text), 16)
		for want := range strings.Lines(text) {
			if got, err := ReadLine(reader); err != nil || string(got) != strings.TrimRight(want, "\r\n") {
				t.Fatalf("got %q, %v; want %q", got, err, want)
			}
		}
		if got, err := ReadLine(reader); err == nil {
			t.Fatalf("there was also %q", got)
		}
	})
}

// The canonical form means what the value does, and is the same for another spelling of it.
func FuzzCanonical(f *testing.F) {
	f.Add([]byte(`{"b":[1.0,9007199254740993,-0], "\u0061":{"é":"\/","\ud83d\ude00":null,"\uffff":true}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		canonical, err := Canonical(data)
		if err != nil {
			return
		}
		var before, after any
		if json.Unmarshal(data, &before) == nil && (json.Unmarshal(canonical, &after) != nil || !reflect.DeepEqual(before, after)) {
			t.Fatalf("%s became %s", data, canonical)
		}
		respelled, _ := jsontext.AppendFormat(nil, data, jsontext.EscapeForHTML(true), jsontext.Multiline(true))
		for _, other := range [][]byte{canonical, respelled} {
			if again, _ := Canonical(other); !bytes.Equal(again, canonical) {
				t.Fatalf("%s became %s, and %s became %s", data, canonical, other, again)
			}
		}
	})
}

// Any value travels in a header as printable ASCII, and comes back unchanged.
func FuzzHeader(f *testing.F) {
	for _, seed := range []string{"plain", " a\r\nB: é", "=?base64?YQ==?=", "=?base64?="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		header := ToHeader(value)
		if FromHeader(header) != value || header != strings.TrimSpace(header) || strings.ContainsFunc(header, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Fatalf("%q travels as %q", value, header)
		}
	})
}
