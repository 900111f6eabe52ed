package verify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"
)

// firstProtocolVersion is the draft that came before 2024-11-05. The official SDK accepts it, and mcp-go does not.
const firstProtocolVersion = "2024-10-07"

// lenientTransport rewrites the answers that mcp-go's client would refuse although a runtime does not.
type lenientTransport struct {
	transport.Interface
	// lastToolList is the last answer to tools/list, as the server sent it.
	lastToolList json.RawMessage
	// speaksFirstVersion is set if the server chose firstProtocolVersion.
	speaksFirstVersion bool
}

func (t *lenientTransport) SendRequest(
	ctx context.Context, request transport.JSONRPCRequest,
) (*transport.JSONRPCResponse, error) {
	response, err := t.Interface.SendRequest(ctx, request)
	if err != nil {
		return response, err
	}
	switch request.Method {
	case string(mcp.MethodInitialize):
		response.Result = t.withKnownVersion(response.Result)
	case string(mcp.MethodToolsList):
		// The client would drop or refuse the very schemas that a check is meant to find.
		t.lastToolList = response.Result
		response.Result = json.RawMessage(`{"tools":[]}`)
	}
	return response, nil
}

// withKnownVersion returns an answer to "initialize" with firstProtocolVersion replaced by the version after it.
func (t *lenientTransport) withKnownVersion(answer json.RawMessage) json.RawMessage {
	t.speaksFirstVersion = gjson.GetBytes(answer, "protocolVersion").Str == firstProtocolVersion
	if !t.speaksFirstVersion {
		return answer
	}
	return bytes.ReplaceAll(answer, []byte(firstProtocolVersion), []byte(mcp.ProtocolVersion20241105))
}

func (t *lenientTransport) lastToolPage() (toolPage, error) {
	var page toolPage
	if err := json.Unmarshal(t.lastToolList, &page); err != nil || page.Tools == nil {
		return toolPage{}, errors.New("its answer to tools/list holds no list of tools")
	}
	return page, nil
}

// SetProtocolVersion passes on an optional method, which embedding the transport would hide from the client.
func (t *lenientTransport) SetProtocolVersion(version string) {
	if t.speaksFirstVersion {
		version = firstProtocolVersion
	}
	if connection, ok := t.Interface.(transport.HTTPConnection); ok {
		connection.SetProtocolVersion(version)
	}
}

// SetRequestHandler passes on an optional method, which embedding the transport would hide from the client.
func (t *lenientTransport) SetRequestHandler(handler transport.RequestHandler) {
	if connection, ok := t.Interface.(transport.BidirectionalInterface); ok {
		connection.SetRequestHandler(handler)
	}
}
