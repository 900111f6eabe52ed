package web_test

import (
	"os"
	"testing"
)

func TestAnAnswerNamesWhatCouldNotBeRead(t *testing.T) {
	s := startServer(t)
	s.must(os.WriteFile(s.config, []byte("[mcp_servers.pay"), 0o600))
	s.post("/api/ask/status", struct{}{}, 200, `"warnings":["`+s.config+":1")
}
