// Package fake provides fake MCP servers, model APIs and agent logs for the tests and benchmarks.
// Flags make a server or a model misbehave in a chosen way. The package is not linked into ambit.
package fake

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
)

const usage = `usage: fake server [flags]
       fake listen ADDRESS server|model [flags] -- COMMAND…
       fake person [flags] -- CLIENT…`

// Main runs the command line and returns the exit code.
func Main() int {
	args := os.Args[1:]
	if len(args) > 0 && args[0] == "server" {
		return newServer(args[1:]).serveStdio()
	}
	run := runListen
	if len(args) > 0 && args[0] == "person" {
		run = runPerson
		args = args[1:]
	}
	if err := run(args); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// runListen runs "fake listen", which serves a fake over HTTP for as long as a command runs.
func runListen(args []string) error {
	separator := slices.Index(args, "--")
	if len(args) < 4 || args[0] != "listen" || separator < 0 {
		return errors.New(usage)
	}
	address := args[1]
	handler := Handler(args[2:separator])
	argv := args[separator+1:]

	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	defer listener.Close()
	go func() { _ = http.Serve(listener, handler) }()

	command := exec.Command(argv[0], argv[1:]...)
	command.Stdin = os.Stdin
	command.Stdout = os.Stdout
	command.Stderr = os.Stderr
	return command.Run()
}

// Handler returns the fake that args describe: "server" or "model" and its flags, or "bridge" and
// the command of a stdio server.
func Handler(args []string) http.Handler {
	switch args[0] {
	case "model":
		return newModel(args[1:])
	case "bridge":
		return &bridge{argv: args[1:]}
	default:
		return newServer(args[1:])
	}
}

// object is a JSON object.
type object = map[string]any

// appendLine appends a formatted line to file. It does nothing if file is empty or cannot be opened.
func appendLine(file, format string, args ...any) {
	log, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return
	}
	fmt.Fprintf(log, format+"\n", args...)
	_ = log.Close()
}
