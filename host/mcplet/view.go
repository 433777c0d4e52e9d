package mcplet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ViewType is the media type of a view's document.
const ViewType = "text/html;profile=mcp-app"

// A View is an MCP App that shows a tool's call. The tool must work as text without it.
type View struct {
	// HTML is the whole document.
	HTML string
	// DisplayMode is inline, fullscreen or pip. With the prefix llm-, a model may choose
	// another. Left empty, the host chooses (§11.2).
	DisplayMode string
	Domains     Domains
}

// Domains are the origins that a view may reach, such as https://api.example.com. With none, it reaches nothing.
type Domains struct {
	Connect  []string `json:"connectDomains,omitempty"`  // by fetch and WebSocket
	Resource []string `json:"resourceDomains,omitempty"` // for scripts, styles, images, fonts and media
	Frame    []string `json:"frameDomains,omitempty"`
}

func (v *View) check() error {
	switch {
	case v == nil:
		return nil
	case v.HTML == "":
		return errors.New("its view has no HTML")
	case v.DisplayMode != "" && !slices.Contains([]string{"inline", "fullscreen", "pip"}, strings.TrimPrefix(v.DisplayMode, "llm-")):
		return fmt.Errorf("its view's display mode %q is not inline, fullscreen or pip, with or without llm-", v.DisplayMode)
	}
	return nil
}

// PublishView adds the resource that holds a tool's view, and returns its URI. The Add functions call it.
func PublishView(server *mcp.Server, tool string, view View) string {
	uri, meta := "ui://views/"+tool, mcp.Meta{"ui": map[string]any{"csp": view.Domains}}
	resource := &mcp.Resource{URI: uri, Name: tool + " view", MIMEType: ViewType, Meta: meta}
	server.AddResource(resource, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		contents := &mcp.ResourceContents{URI: uri, MIMEType: ViewType, Text: view.HTML, Meta: meta}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, nil
	})
	return uri
}
