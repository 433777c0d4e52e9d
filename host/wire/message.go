package wire

import (
	"bufio"
	"bytes"
	"errors"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
)

// A Message is a JSON-RPC request, notification or response.
type Message struct {
	ID     jsontext.Value // nil for a notification
	Method string         // empty for a response
	Params Member
	Result Member
	Error  jsontext.Value
}

// Parse reads one message. It flattens data, so that any part of it can be framed as a line.
// On an error the message still has its ID and Method, where they could be found.
func Parse(data []byte) (Message, error) {
	object, err := Split(data, 2)
	m := Message{
		ID: object.Find("id").Value, Method: object.Text("method"),
		Params: object.Find("params"), Result: object.Find("result"), Error: object.Find("error").Value,
	}
	if m.Error.Kind() == 'n' && m.Result.Value != nil { // some servers write every field of a response
		m.Error = nil
	}
	if kind := m.ID.Kind(); m.ID != nil && kind != '"' && kind != '0' {
		m.ID = nil
		return m, errors.New("the id is neither a string nor a number")
	}
	if err != nil {
		if match := lastID.FindSubmatch(data[max(0, len(data)-edge):]); m.ID == nil && match != nil {
			m.ID = match[1]
		}
		return m, err
	}
	if object.Text("jsonrpc") != "2.0" {
		return m, errors.New(`the message lacks "jsonrpc": "2.0"`)
	}
	Flatten(data)
	return m, nil
}

// Flatten turns the line breaks in valid JSON, which has them only between tokens, into spaces.
func Flatten(data []byte) {
	for _, lineBreak := range []byte("\r\n") {
		for rest := data; ; {
			i := bytes.IndexByte(rest, lineBreak)
			if i < 0 {
				break
			}
			rest[i], rest = ' ', rest[i+1:]
		}
	}
}

// edge is how much of each end of an unreadable message is searched for its id.
const edge = 256

// lastID finds the id where it is written last, as the TypeScript SDK does.
var lastID = regexp.MustCompile(`"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[^"\\\x00-\x1f]*")\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?}\s*$`)

// ReadLine returns the next line, in memory of its own. Of a line past [MaxSize] it
// returns only the two ends, in which [Parse] can find the id, and [ErrTooLarge].
func ReadLine(r *bufio.Reader) ([]byte, error) {
	var parts [][]byte
	for size := 0; ; {
		part, err := r.ReadSlice('\n')
		size += len(part)
		more := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !more && size == 0 {
			return nil, err
		}
		if size > MaxSize+len("\r\n") {
			parts = [][]byte{parts[0][:edge], {0}, parts[len(parts)-1]} // the NUL stops a parser at the cut
			if !more {
				return bytes.Join(append(parts, part), nil), ErrTooLarge
			}
		}
		if !more {
			return bytes.TrimRight(bytes.Join(append(parts, part), nil), "\r\n"), nil
		}
		parts = append(parts, bytes.Clone(part))
	}
}

// Request returns a request, or for a nil id a notification.
func Request(id jsontext.Value, method string, params Object) []byte {
	size := 128
	for _, member := range params {
		size += len(member.Name) + len(member.Value) + 4
	}
	message := append(make([]byte, 0, size), `{"jsonrpc":"2.0",`...)
	if id != nil {
		message = append(append(append(message, `"id":`...), id...), ',')
	}
	message = AppendQuote(append(message, `"method":`...), method)
	return append(params.AppendTo(append(message, `,"params":`...)), '}')
}
