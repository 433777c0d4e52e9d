package gate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// owners says which server each URI that a session has been shown belongs to.
type owners struct {
	listed map[string]string
	linked []link // oldest first
}

// A link is a URI that a server's result named. One can be as long as a message, so its hash is kept.
type link struct {
	uri    [32]byte
	server string
}

const maxLinks = 1024

// withOwners runs use on the owners of the caller's session, if it has a session.
func (g *Gate) withOwners(p *passage, use func(*owners)) {
	session := p.Caller.Session
	if session == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.owners[session] == nil {
		g.owners[session] = &owners{}
		forget := context.AfterFunc(session.Life, func() {
			g.mu.Lock()
			defer g.mu.Unlock()
			delete(g.owners, session)
		})
		context.AfterFunc(g.life, func() { forget() })
	}
	use(g.owners[session])
}

func (g *Gate) owner(p *passage, uri string) (server string) {
	hash := sha256.Sum256([]byte(uri))
	g.withOwners(p, func(o *owners) {
		server = o.listed[uri]
		for _, l := range slices.Backward(o.linked) {
			if server == "" && l.uri == hash {
				server = l.server
			}
		}
	})
	return server
}

// noteLinks remembers the resources that a result links to or embeds, which their server need not list.
func (g *Gate) noteLinks(p *passage, result jsontext.Value) {
	if p.Server != "" || !bytes.Contains(result, []byte(`"uri"`)) {
		return
	}
	type block struct {
		URI      string `json:"uri"`
		Resource struct {
			URI string `json:"uri"`
		} `json:"resource"`
	}
	var read struct {
		Content  []block `json:"content"`  // a tool's
		Contents []block `json:"contents"` // a resource's, which may have parts
		Messages []struct {
			Content block `json:"content"`
		} `json:"messages"` // a prompt's
	}
	_ = json.Unmarshal(result, &read, jsontext.AllowInvalidUTF8(true)) // what cannot be read links to nothing
	blocks := slices.Concat(read.Content, read.Contents)
	for _, message := range read.Messages {
		blocks = append(blocks, message.Content)
	}
	var links []link
	for _, b := range blocks {
		if uri := b.URI + b.Resource.URI; uri != "" && len(links) < maxLinks {
			links = append(links, link{sha256.Sum256([]byte(uri)), p.server})
		}
	}
	g.withOwners(p, func(o *owners) {
		o.linked = append(o.linked[max(0, len(o.linked)+len(links)-maxLinks):], links...)
	})
}
