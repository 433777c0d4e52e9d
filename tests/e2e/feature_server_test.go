//nolint:staticcheck // roots, sampling and logging are deprecated, and still in use
package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/tests/harness"
)

const (
	featureArgument = "play-features"
	noteURI         = "note://today"
	clockURI        = "note://clock"  // updated all the time
	sealedURI       = "note://sealed" // to which nobody may subscribe
)

// A host starts the test binary as a go-sdk server with the arguments NAME VERSION FOLDER.
func init() {
	if len(os.Args) == 5 && os.Args[1] == featureArgument {
		featurePlayer{name: os.Args[2], folder: os.Args[4], key: os.Getenv("KEY")}.play(os.Args[3])
		syscall.Exit(0)
	}
}

// A featurePlayer has every feature, in one generation. It puts its secret in all that it says.
type featurePlayer struct{ name, folder, key string }

type featureInput struct {
	Text string `json:"text,omitempty"`
	Ask  string `json:"ask,omitempty"` // the capability to use
}

func (p featurePlayer) say(text string) string { return p.name + " " + text + " " + p.key }

// note tells the test of something that no reply shows.
func (p featurePlayer) note(event string) {
	file, _ := os.OpenFile(filepath.Join(p.folder, "events"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	defer file.Close()
	fmt.Fprintln(file, event)
}

// noteRoots asks for roots outside any call.
func (p featurePlayer) noteRoots(session *mcp.ServerSession) {
	if listed, err := session.ListRoots(context.Background(), nil); err == nil {
		p.note(fmt.Sprint("roots=", len(listed.Roots)))
	}
}

func (p featurePlayer) play(version string) {
	p.note("start")
	server := mcp.NewServer(&mcp.Implementation{Name: p.name}, &mcp.ServerOptions{
		SupportedProtocolVersions: []string{version},
		SubscribeHandler: func(_ context.Context, r *mcp.SubscribeRequest) error {
			if r.Params.URI == sealedURI {
				return errors.New("sealed")
			}
			time.Sleep(50 * time.Millisecond) // in which an update would be lost
			p.note("subscribe")
			return nil
		},
		RootsListChangedHandler: func(_ context.Context, r *mcp.RootsListChangedRequest) {
			p.note("roots")
			go p.noteRoots(r.Session)
		},
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { p.note("unsubscribe"); return nil },
		CompletionHandler: func(_ context.Context, r *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
			return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: []string{p.say(r.Params.Ref.Name + r.Params.Ref.URI)}}}, nil
		},
	})
	read := func(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: r.Params.URI, Text: p.say(r.Params.URI)}}}, nil
	}
	server.AddResource(&mcp.Resource{URI: noteURI, Name: "today", Description: p.say("today")}, read)
	server.AddResource(&mcp.Resource{URI: clockURI, Name: "clock"}, read)
	server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: p.name + "://day/{day}", Name: "day", Description: p.say("day")}, read)
	server.AddPrompt(&mcp.Prompt{Name: "say.hi", Description: p.say("hi")}, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: p.say(r.Params.Arguments["to"])}}}}, nil
	})
	p.addTools(server)
	go func() {
		for range time.Tick(50 * time.Millisecond) {
			_ = server.ResourceUpdated(context.Background(), &mcp.ResourceUpdatedNotificationParams{URI: clockURI})
		}
	}()
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}

func (p featurePlayer) addTools(server *mcp.Server) {
	add := func(name, meta string, run func(context.Context, *mcp.CallToolRequest, featureInput) *mcp.CallToolResult) {
		tool := &mcp.Tool{Name: name, Description: "A tool."}
		_ = json.Unmarshal([]byte(meta), &tool.Meta)
		mcp.AddTool(server, tool, func(ctx context.Context, r *mcp.CallToolRequest, in featureInput) (*mcp.CallToolResult, any, error) {
			if r.Params.InputResponses == nil {
				p.note(name)
			}
			return run(ctx, r, in), nil, nil
		})
	}
	add("ask", harness.Read, p.ask)
	add("pay", harness.Action, p.ask)
	add("work", harness.Read, func(ctx context.Context, r *mcp.CallToolRequest, in featureInput) *mcp.CallToolResult {
		_ = r.Session.Log(ctx, &mcp.LoggingMessageParams{Level: "debug", Data: "detail"})
		_ = r.Session.Log(ctx, &mcp.LoggingMessageParams{Level: "error", Data: p.say(in.Text)})
		_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1, Message: p.say(in.Text)})
		return nil
	})
	add("block", harness.Read, func(ctx context.Context, _ *mcp.CallToolRequest, _ featureInput) *mcp.CallToolResult {
		<-ctx.Done()
		p.note("cancelled")
		return nil
	})
	add("flood", harness.Read, func(ctx context.Context, r *mcp.CallToolRequest, _ featureInput) *mcp.CallToolResult {
		for range 24 {
			_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Message: strings.Repeat("x", 1<<20)})
		}
		p.note("flooded")
		return nil
	})
	add("touch", harness.Read, func(ctx context.Context, _ *mcp.CallToolRequest, _ featureInput) *mcp.CallToolResult {
		_ = server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: noteURI})
		return nil
	})
	add("grow", harness.Read, func(context.Context, *mcp.CallToolRequest, featureInput) *mcp.CallToolResult {
		server.AddPrompt(&mcp.Prompt{Name: "added"}, nil)
		server.AddResource(&mcp.Resource{URI: "note://added", Name: "added"}, nil)
		return nil
	})
	add("wonder", harness.Read, func(_ context.Context, r *mcp.CallToolRequest, _ featureInput) *mcp.CallToolResult {
		time.AfterFunc(300*time.Millisecond, func() { p.noteRoots(r.Session) })
		return nil
	})
	add("die", harness.Read, func(context.Context, *mcp.CallToolRequest, featureInput) *mcp.CallToolResult {
		syscall.Exit(1)
		return nil
	})
}

// ask answers with the client's answer. For a legacy client the SDK makes a request of the question.
func (p featurePlayer) ask(_ context.Context, r *mcp.CallToolRequest, in featureInput) *mcp.CallToolResult {
	if r.Params.InputResponses != nil {
		answer, _ := json.Marshal(r.Params.InputResponses)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: in.Text + string(answer)}}}
	}
	question := map[string]mcp.InputRequest{
		"roots":       &mcp.ListRootsParams{},
		"sampling":    &mcp.CreateMessageParams{MaxTokens: 1, SystemPrompt: p.say(in.Text), Messages: []*mcp.SamplingMessage{}},
		"elicitation": &mcp.ElicitParams{Message: p.say(in.Text), RequestedSchema: json.RawMessage(`{"type":"object","properties":{"who":{"type":"string"}}}`)},
	}[in.Ask]
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"question": question}}
}
