package fake

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"sync"
)

// bridge serves a stdio MCP server over HTTP, one request at a time, because the MCP conformance
// suite speaks only HTTP.
type bridge struct {
	argv   []string
	mutex  sync.Mutex
	stdin  io.WriteCloser
	stdout *bufio.Reader
}

func (b *bridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	body, _ := io.ReadAll(r.Body)
	var request rpcRequest
	if err := json.Unmarshal(body, &request); err != nil {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	if b.stdin == nil || request.Method == "initialize" {
		b.startServer()
	}
	_, _ = b.stdin.Write(append(bytes.TrimSpace(body), '\n'))
	if request.isNotification() {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	response, _ := b.stdout.ReadBytes('\n')
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(response)
}

// startServer starts a new server process. If that fails, every response is empty.
func (b *bridge) startServer() {
	command := exec.Command(b.argv[0], b.argv[1:]...)
	stdout, _ := command.StdoutPipe()
	b.stdout = bufio.NewReader(stdout)
	b.stdin, _ = command.StdinPipe()
	_ = command.Start()
}
