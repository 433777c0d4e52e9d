package gate

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/mcplet"
	"wicket/host/wire"
)

// request is a call's params, sorted into what the gate checks and what it only carries.
type request struct {
	name      string
	arguments jsontext.Value // {} where the caller sent none
	params    wire.Object    // all but _meta
	meta      wire.Object    // what may go upstream of _meta
	progress  bool           // whether the caller asked for it
}

func readRequest(params wire.Object) (request, error) {
	r := request{name: params.Text("name"), arguments: params.Find("arguments").Value, params: params.Without("_meta")}
	if r.arguments == nil || r.arguments.Kind() == 'n' {
		r.arguments, r.params = jsontext.Value("{}"), r.params.Without("arguments")
	}
	if r.arguments.Kind() != '{' {
		return r, errors.New("the arguments are not a JSON object")
	}
	// Some servers match keys in any case, and would run "Name" where the gate checked "name".
	for _, member := range params {
		for _, key := range [...]string{"name", "arguments", "_meta"} {
			if member.Name != key && wire.Alike(member.Name, key) {
				return r, fmt.Errorf("the key %.40q could be taken for %q", member.Name, key)
			}
		}
	}
	meta := params.Find("_meta").Value
	if meta == nil || meta.Kind() == 'n' {
		return r, nil
	}
	members, err := wire.Split(meta, 1)
	if err != nil {
		return r, errors.New("_meta is not a JSON object")
	}
	for _, member := range members {
		switch {
		case strings.HasPrefix(member.Name, "io.modelcontextprotocol/"): // describes the caller's connection, not the server's
		case wire.Alike(member.Name, "progressToken"):
			r.progress = true
		case wire.Alike(member.Name, mcplet.AuthKey): // only the host may say that the owner confirmed
		default:
			r.meta = append(r.meta, member)
		}
	}
	return r, nil
}

// extras returns all that goes to the server beside the name and the arguments.
func (r request) extras() jsontext.Value {
	extras := r.params.Without("name", "arguments")
	if len(r.meta) > 0 {
		extras = extras.With("_meta", r.meta.AppendTo(nil))
	}
	return extras.AppendTo(nil)
}
