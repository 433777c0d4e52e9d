package mcplet

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type count struct {
	N int `json:"n"`
}

func double(_ context.Context, in count) (count, error) {
	switch in.N {
	case 0:
		return count{}, Errorf(NotFound, "nothing to double")
	case 13:
		return count{}, errors.New("unlucky")
	}
	return count{2 * in.N}, nil
}

func connect(t *testing.T, server *mcp.Server) *mcp.ClientSession {
	t.Helper()
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func TestAnAuthorsTools(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "sums"}, nil)
	AddModelTool(server, Tool{Name: "double", Description: "Doubles.", Type: Read, ResultVersion: 2}, double)
	AddAppTool(server, Tool{Name: "redraw", Description: "Doubles.", Type: Prepare, Pool: "sums"}, double)
	AddDualTool(server, Tool{Name: "spend", Description: "Doubles.", Type: Action, Auth: StrictAuth("Sure?")}, double)
	session := connect(t, server)

	want := map[string]string{"double": "read, model", "redraw": "prepare, app, pool sums", "spend": "action, model and app, strict"}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		definition, _ := json.Marshal(tool)
		if got := verdict(t, string(definition), ""); got != want[tool.Name] {
			t.Errorf("%s is admitted as %s", tool.Name, got)
		}
		delete(want, tool.Name)
	}
	if len(want) > 0 {
		t.Errorf("not listed: %v", want)
	}
	schema, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "mcplet://tool-result-schema/double/v2"})
	if err != nil || !strings.Contains(schema.Contents[0].Text, `"properties":{"n":{"type":"integer"}}`) {
		t.Errorf("the result schema is %+v, %v", schema, err)
	}

	t.Setenv(VerifyURLVariable, "")
	for _, c := range []struct {
		tool string
		n    int
		meta mcp.Meta
		want string
	}{
		{"double", 4, nil, `{"result":{"n":8},"_meta":{"timestamp":"`},
		{"double", 0, nil, `{"error":{"message":"nothing to double","code":"NOT_FOUND"}`},
		{"double", 13, nil, `{"error":{"message":"unlucky","code":"UNKNOWN_ERROR"}`},
		{"spend", 4, nil, AuthRequired},
		{"spend", 4, mcp.Meta{AuthKey: map[string]any{}}, ServiceUnavailable},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Meta: c.meta, Name: c.tool, Arguments: count{c.n}})
		if err != nil {
			t.Fatal(err)
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if !strings.Contains(text, c.want) || result.IsError != strings.HasPrefix(text, `{"error"`) {
			t.Errorf("%s(%d) gives %s (isError %v), want %s", c.tool, c.n, text, result.IsError, c.want)
		}
	}
}

func TestAToolThatNoHostWouldAdmitPanics(t *testing.T) {
	defer func() {
		if text, _ := recover().(string); !strings.Contains(text, "needs auth") {
			t.Errorf("got %q", text)
		}
	}()
	AddDualTool(mcp.NewServer(&mcp.Implementation{}, nil), Tool{Name: "spend", Type: Action}, double)
}
