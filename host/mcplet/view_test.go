package mcplet

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAnAuthorsView(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "sums"}, nil)
	AddDualTool(server, Tool{Name: "double", Description: "Doubles.", Type: Read, View: &View{
		HTML: "twice", DisplayMode: "llm-pip", Domains: Domains{Connect: []string{"https://sums.example"}},
	}}, double)
	session := connect(t, server)

	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	ui, _ := json.Marshal(list.Tools[0].Meta["ui"])
	if want := `{"displayMode":"llm-pip","resourceUri":"ui://views/double","visibility":["model","app"]}`; string(ui) != want {
		t.Errorf("the tool's ui is %s, want %s", ui, want)
	}
	read, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "ui://views/double"})
	if err != nil {
		t.Fatal(err)
	}
	content := read.Contents[0]
	meta, _ := json.Marshal(content.Meta)
	if content.Text != "twice" || content.MIMEType != "text/html;profile=mcp-app" || string(meta) != `{"ui":{"csp":{"connectDomains":["https://sums.example"]}}}` {
		t.Errorf("the view is %+v", content)
	}
}

func TestAViewThatNoHostCouldShowPanics(t *testing.T) {
	for want, view := range map[string]*View{"no HTML": {}, "display mode": {HTML: "twice", DisplayMode: "llm-"}} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if text, _ := recover().(string); !strings.Contains(text, want) {
					t.Errorf("got %q", text)
				}
			}()
			AddDualTool(mcp.NewServer(&mcp.Implementation{}, nil), Tool{Name: "double", Type: Read, View: view}, double)
		})
	}
}
