package gate

import (
	"bytes"
	"encoding/json"
	"testing"

	"wicket/host/wire"
)

// A server that matches keys in any case, as encoding/json does, reads the call that the gate checked, and no caller's assertion.
func FuzzRequest(f *testing.F) {
	f.Add([]byte(`{"name":"a","arguments":{"b":1},"_meta":{"Mcplet_Auth":{},"progressToken":1,"x":2}}`))
	f.Add([]byte(`{"name":"a","argumentſ":{"b":1},"NAME":"c"}`))
	f.Fuzz(func(t *testing.T, params []byte) {
		members, err := wire.Split(params, 1)
		if err != nil {
			return
		}
		r, err := readRequest(members)
		if err != nil {
			return
		}
		read := struct {
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments"`
			Meta      struct {
				Auth json.RawMessage `json:"mcplet_auth"`
			} `json:"_meta"`
		}{Arguments: []byte("{}")}
		sent := r.params.With("name", wire.Quote(r.name)).With("_meta", r.meta.AppendTo(nil)).AppendTo(nil)
		if err := json.Unmarshal(sent, &read); err != nil || read.Name != r.name || !bytes.Equal(read.Arguments, r.arguments) || read.Meta.Auth != nil {
			t.Fatalf("%s is sent as %s (%v)", params, sent, err)
		}
	})
}
