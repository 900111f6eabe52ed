package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"ambit/core/probe"
	"ambit/core/setup"
)

// Session is a connection to an MCP server that stays open, so that its tools can be called.
type Session struct {
	// Tools are the tools as the server listed them.
	Tools []json.RawMessage
	// Close ends the connection, and a stdio server with all its children.
	Close func()

	client *client.Client
}

// OpenSession connects to a server as a check would. Secrets in its error are not masked.
func OpenSession(ctx context.Context, attempt *probe.Attempt) (*Session, error) {
	server := attempt.Server
	if server.Transport == setup.Stdio {
		return openSession(ctx, server, setup.Stdio, server.Timeout)
	}
	failedHelper := runHeadersHelper(ctx, attempt)
	session, err := openSession(ctx, server, server.Transport, server.Timeout)
	if err == nil {
		return session, nil
	}
	session, otherErr := openSession(ctx, server, otherTransport(server.Transport), otherTransportTimeout)
	switch {
	case otherErr == nil:
		return session, nil
	case failedHelper != nil:
		return nil, fmt.Errorf("its headersHelper failed, and without those headers: %w", err)
	}
	return nil, err
}

// openSession connects in one transport, and waits up to timeout for the handshake and the list of tools.
func openSession(
	ctx context.Context, server *probe.Server, kind setup.Transport, timeout time.Duration,
) (*Session, error) {
	connection, disconnect, err := openConnection(server, kind)
	if err != nil {
		return nil, err
	}
	// The connection lives only as long as its context, so that can have no
	// deadline. A timer that is stopped afterwards limits the handshake instead.
	ctx, cancel := context.WithCancel(ctx)
	closeSession := func() {
		disconnect()
		cancel()
	}
	handshakeTimer := time.AfterFunc(timeout, cancel)
	var observed probe.Observation
	mcpClient, err := connectAndListTools(ctx, connection, &observed)
	handshakeTimer.Stop()
	if err != nil {
		closeSession()
		return nil, errors.New(DescribeNetworkError(err))
	}
	return &Session{Tools: observed.Tools, Close: closeSession, client: mcpClient}, nil
}

// openConnection returns a connection to a server, and the function that ends it.
func openConnection(server *probe.Server, kind setup.Transport) (transport.Interface, func(), error) {
	if kind == setup.Stdio {
		return openStdioConnection(server)
	}
	connection, err := newHTTPConnection(server, kind, nil)
	if err != nil {
		return nil, nil, errMalformedURL
	}
	disconnect := func() { _ = connection.Close() }
	return connection, disconnect, nil
}

func openStdioConnection(server *probe.Server) (transport.Interface, func(), error) {
	child, _, err := startProgram(server.Program)
	if err != nil {
		return nil, nil, err
	}
	// The server would block once the pipe of an unread stderr is full.
	go func() { _, _ = io.Copy(io.Discard, child.Stderr) }()
	stdout := filterStdout(child.Stdout)
	disconnect := func() {
		stdout.close()
		child.Stop()
	}
	return transport.NewIO(stdout.messages, child.Stdin, nil), disconnect, nil
}

// CallTool calls a tool. It returns the texts of the result, and whether the tool says that it failed.
func (s *Session) CallTool(
	ctx context.Context, tool string, arguments json.RawMessage,
) (texts []string, failed bool, err error) {
	request := mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments}}
	result, err := s.client.CallTool(ctx, request)
	if err != nil {
		return nil, true, errors.New(DescribeNetworkError(err))
	}
	for _, content := range result.Content {
		texts = append(texts, textOf(content))
	}
	if len(texts) == 0 && result.StructuredContent != nil {
		data, _ := json.Marshal(result.StructuredContent) // it was decoded from JSON, so this cannot fail
		texts = []string{string(data)}
	}
	return texts, result.IsError, nil
}

func textOf(content mcp.Content) string {
	switch content := content.(type) {
	case mcp.TextContent:
		return content.Text
	case mcp.EmbeddedResource:
		if resource, ok := content.Resource.(mcp.TextResourceContents); ok {
			return resource.Text
		}
	}
	return "[content that is not text]"
}
