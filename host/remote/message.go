package remote

import (
	"bytes"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/wire"
)

// outline returns as much of a message as the SDK needs to choose its headers and
// know its response. The body that the SDK makes of it is replaced by the real bytes.
func (m outgoing) outline() (jsonrpc.Message, error) {
	if m.Method == "" {
		return jsonrpc.DecodeMessage(response(m.ID, wire.Reply{Result: jsontext.Value("{}")}))
	}
	params := slices.DeleteFunc(slices.Clone(m.Params.Members), func(member wire.Member) bool {
		return member.Name != "name" && member.Name != "uri" && member.Name != "_meta"
	})
	return jsonrpc.DecodeMessage(wire.Request(m.ID, m.Method, params))
}

func response(id jsontext.Value, reply wire.Reply) []byte { return bytes.Join(reply.To(id), nil) }

// encode is [jsonrpc.EncodeMessage], but leaves params and results as the server wrote them.
// Its error is the SDK's own, where that has made up a response to end a request.
func encode(message jsonrpc.Message) ([]byte, error) {
	var payload wire.Member
	switch m := message.(type) {
	case *jsonrpc.Request:
		payload, message = wire.Member{Name: "params", Value: jsontext.Value(m.Params)}, &jsonrpc.Request{ID: m.ID, Method: m.Method}
	case *jsonrpc.Response:
		if _, sent := errors.AsType[*jsonrpc.Error](m.Error); m.Error != nil && !sent {
			return nil, m.Error
		}
		payload, message = wire.Member{Name: "result", Value: jsontext.Value(m.Result)}, &jsonrpc.Response{ID: m.ID, Error: m.Error}
	}
	envelope, err := jsonrpc.EncodeMessage(message)
	if err != nil || len(payload.Value) == 0 {
		return envelope, err
	}
	return slices.Concat(envelope[:len(envelope)-1], []byte(`,"`+payload.Name+`":`), payload.Value, []byte("}")), nil
}
