package catalog

import (
	"crypto/sha256"
	"regexp"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/upstream"
	"wicket/store"
)

// The two tools that a compact client is shown in place of all others.
const (
	SearchTool = "search_tools"
	CallTool   = "call_tool"
)

var compactList = func() *List {
	result := jsontext.Value(`{"tools":[{"name":"` + SearchTool + `",` +
		`"description":"Finds tools by what they do, and returns their definitions. Search before you use ` + CallTool + `.",` +
		`"inputSchema":{"type":"object","properties":{` +
		`"query":{"type":"string","description":"A few words, such as: create issue. Leave it empty to browse."},` +
		`"limit":{"type":"integer","minimum":1,"maximum":50,"default":8}}},"annotations":{"readOnlyHint":true}},` +
		`{"name":"` + CallTool + `","description":"Calls a tool that ` + SearchTool + ` returned.",` +
		`"inputSchema":{"type":"object","properties":{"name":{"type":"string"},` +
		`"arguments":{"type":"object","description":"As the tool's inputSchema asks."}},"required":["name"]}}]}`)
	return &List{result, sha256.Sum256(result)}
}()

// index is the tools of one directory, made searchable on first use.
type index struct {
	mu    sync.Mutex
	of    *Directory
	tools []*Listed
	text  *store.Index
}

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// Search returns a list of the view's tools that best fit a query, or of its first ones for an empty query.
func (c *Catalog) Search(v View, conns map[string]*upstream.Conn, query string, limit int) (jsontext.Value, error) {
	directory := c.Directory()
	v.Client.Apps = false // it is a model that searches
	found, _ := directory.choose(v, conns)
	if query != "" {
		ranked, err := c.index.search(directory, query)
		if err != nil {
			return nil, err
		}
		shown := map[*Listed]bool{}
		for _, tool := range found {
			shown[tool] = true
		}
		found = found[:0]
		for _, tool := range ranked {
			if shown[tool] {
				found = append(found, tool)
			}
		}
	}
	return newList(found[:min(len(found), limit)], v).Result, nil
}

func (x *index) search(directory *Directory, query string) (ranked []*Listed, err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.of != directory {
		x.drop()
		documents := []store.Document{{Title: OwnServer + " " + AskTool, Text: description(askListed.Definition)}}
		x.tools = []*Listed{&askListed}
		for server, shelf := range directory.Shelves {
			for i, tool := range shelf.Tools {
				title := server + " " + tool.Name + " " + camelHump.ReplaceAllString(tool.Name, "$1 $2")
				x.tools, documents = append(x.tools, &shelf.Tools[i]), append(documents, store.Document{Title: title, Text: description(tool.Definition)})
			}
		}
		if x.text, err = store.NewIndex(documents); err != nil {
			return nil, err
		}
		x.of = directory
	}
	places, err := x.text.Search(query)
	for _, place := range places {
		ranked = append(ranked, x.tools[place])
	}
	return ranked, err
}

// drop is called with x.mu held.
func (x *index) drop() {
	if x.text != nil {
		x.text.Close()
	}
	x.of, x.tools, x.text = nil, nil, nil
}

// Close frees what searching has built.
func (c *Catalog) Close() {
	c.index.mu.Lock()
	defer c.index.mu.Unlock()
	c.index.drop()
}
