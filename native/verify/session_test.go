package verify

import (
	"net/http/httptest"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"ambit/core/probe"
	"ambit/core/setup"
)

func TestASessionOpensInTheTransportThatTheServerSpeaks(t *testing.T) {
	notes := server.NewMCPServer("notes", "1")
	notes.AddTool(mcp.NewTool("search"), nil)
	onlySSE := httptest.NewServer(server.NewSSEServer(notes))
	defer onlySSE.Close()

	entry := &probe.Server{Transport: setup.HTTP, URL: onlySSE.URL + "/sse", Timeout: time.Minute}
	session, err := OpenSession(t.Context(), &probe.Attempt{Server: entry})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if len(session.Tools) != 1 {
		t.Errorf("got the tools %s, want one", session.Tools)
	}
}
