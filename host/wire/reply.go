package wire

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// A Reply is the result of a request, or else its JSON-RPC error object.
type Reply struct {
	Result jsontext.Value
	Error  jsontext.Value
	source Member // what Result was made from
}

// Pass returns the reply that has the message's result as edit leaves it. An edit that changes nothing returns what it was given.
func (m Message) Pass(edit func([]byte) []byte) Reply {
	reply := Reply{Result: edit(m.Result.Value)}
	if same(reply.Result, m.Result.Value) {
		reply.source = m.Result
	}
	return reply
}

// Members returns those of the result. One that is still as it arrived is not read again.
func (r Reply) Members() (Object, error) {
	if r.source.Members != nil && same(r.Result, r.source.Value) {
		return r.source.Members, nil
	}
	return Split(r.Result, 1)
}

func same(a, b []byte) bool { return len(a) == len(b) && len(a) > 0 && &a[0] == &b[0] }

// Failure returns the reply that is a JSON-RPC error.
func Failure(code int64, message string) Reply {
	object := strconv.AppendInt([]byte(`{"code":`), code, 10)
	return Reply{Error: append(AppendQuote(append(object, `,"message":`...), message), '}')}
}

// To returns the response to the request with that id, in parts, so that a large result is never copied.
func (r Reply) To(id jsontext.Value) [][]byte {
	if id == nil {
		id = jsontext.Value("null")
	}
	key, value := `,"result":`, r.Result
	if r.Error != nil {
		key, value = `,"error":`, r.Error
	}
	return [][]byte{append(append([]byte(`{"jsonrpc":"2.0","id":`), id...), key...), value, []byte("}")}
}

// To is [Reply.To] for a result that is this object.
func (o Object) To(id jsontext.Value) [][]byte {
	parts := [][]byte{append(Reply{}.To(id)[0], '{')}
	for i, member := range o {
		var name []byte
		if i > 0 {
			name = []byte(",")
		}
		parts = append(parts, append(AppendQuote(name, member.Name), ':'), member.Value)
	}
	return append(parts, []byte("}}"))
}
