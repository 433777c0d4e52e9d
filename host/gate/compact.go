package gate

import (
	"strings"

	"github.com/go-json-experiment/json"

	"wicket/host/catalog"
	"wicket/host/mcplet"
	"wicket/host/wire"
	"wicket/store"
)

// unwrap turns a compact client's call_tool into the call that it names, which then takes the path
// of any other. It reports whether the call is instead a search.
func (g *Gate) unwrap(p *passage) (search bool) {
	name := p.Params.Text("name")
	if name != catalog.CallTool && name != catalog.SearchTool || p.Refused != nil || g.identify(p) != nil || !p.client.Compact && p.Inside == nil {
		return false
	}
	if name == catalog.SearchTool {
		return true
	}
	p.wrapped = true
	inner, _ := wire.Split(p.Params.Find("arguments").Value, 1)
	p.Params = p.Params.Without("arguments").With("name", wire.Quote(inner.Text("name")))
	if arguments := inner.Find("arguments").Value; arguments != nil {
		p.Params = p.Params.With("arguments", arguments)
	}
	if len(inner.Without("name", "arguments")) > 0 { // or the tool would run without them
		p.Refused = mcplet.Errorf(mcplet.ValidationError, `Not run: %s takes only "name" and "arguments". Put the tool's own arguments within "arguments".`, catalog.CallTool)
	}
	return false
}

func (g *Gate) search(p *passage) wire.Reply {
	p.request, _ = readRequest(p.Params)
	in := struct {
		Query string `json:"query"`
		Limit int    `json:"limit"`
	}{Limit: 8}
	if json.Unmarshal(p.arguments, &in) != nil || in.Limit < 1 || in.Limit > 50 {
		return g.refuse(p, refuse(mcplet.ValidationError, "Not run: query is text, and limit a number from 1 to 50."))
	}
	found, err := g.Catalog.Search(p.view(), p.Caller.Conns(), strings.TrimSpace(in.Query), in.Limit)
	if err != nil {
		return g.refuse(p, refuse(mcplet.UnknownError, "The search failed: %v.", err))
	}
	return g.answerOwn(p, catalog.SearchTool, string(found))
}

// answerOwn records and answers a call of one of the host's own tools.
func (g *Gate) answerOwn(p *passage, tool, text string) wire.Reply {
	r := p.record(store.OK)
	r.Tool, r.Detail = tool, ""
	if err := g.Write(r, false); err != nil {
		return p.answer(notRecorded("The result is withheld", err))
	}
	return wire.Reply{Result: wire.TextResult(false, text)}
}
