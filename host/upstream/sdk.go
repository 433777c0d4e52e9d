package upstream

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// sdkSide is the SDK's view of a Conn: everything but the raw requests and their responses.
type sdkSide struct {
	conn  *Conn
	inbox chan jsonrpc.Message
}

// greet has the SDK negotiate, and returns what the server said of itself.
func (s *sdkSide) greet(ctx context.Context, version string) (*mcp.InitializeResult, error) {
	// A server may hide its tools with views from a host that does not declare MCP Apps.
	capabilities := &mcp.ClientCapabilities{}
	capabilities.AddExtension("io.modelcontextprotocol/ui", map[string]any{"mimeTypes": []string{"text/html;profile=mcp-app"}})
	client := mcp.NewClient(&mcp.Implementation{Name: "wicket", Version: version}, &mcp.ClientOptions{Capabilities: capabilities})
	session, err := client.Connect(ctx, s, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	if err != nil {
		return nil, err
	}
	return session.InitializeResult(), nil
}

func (s *sdkSide) deliver(line []byte) {
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		s.conn.logLine(line)
		return
	}
	select {
	case s.inbox <- message:
	case <-s.conn.life.Done():
	}
}

func (s *sdkSide) Connect(context.Context) (mcp.Connection, error) { return s, nil }

func (s *sdkSide) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-s.inbox:
		return message, nil
	case <-s.conn.life.Done():
		return nil, io.EOF
	}
}

func (s *sdkSide) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return s.conn.write(line)
}

func (s *sdkSide) Close() error { return s.conn.stream.Close() }

func (s *sdkSide) SessionID() string { return "" }
