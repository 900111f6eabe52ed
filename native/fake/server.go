package fake

import (
	"bufio"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// server is a fake MCP server. Each field is set by a flag, which newServer describes.
type server struct {
	toolNames    string
	toolListFile string
	callResult   string
	stdoutLine   string
	stderrLine   string
	logFile      string
	pidFile      string
	onceFile     string
	bearerToken  string
	protocol     string
	location     string
	httpStatus   int
	exitStatus   int
	startDelay   time.Duration
	hang         bool
	flood        bool
	fork         bool
	paged        bool
	stuckCursor  bool
	garble       bool
	logEnv       bool
	noTools      bool
}

func newServer(args []string) *server {
	s := &server{}
	flags := flag.NewFlagSet("server", flag.ExitOnError)
	flags.StringVar(&s.toolNames, "tools", "ping", "the tools' names, separated by commas")
	flags.StringVar(&s.toolListFile, "list", "", "a JSON file with the tool list, in place of -tools")
	flags.StringVar(&s.callResult, "result", "done", "the text that a tool call returns")
	flags.StringVar(&s.stdoutLine, "stdout", "", "a line to print first on stdout, with $VARIABLES filled in")
	flags.StringVar(&s.stderrLine, "stderr", "", "a line to print first on stderr, with $VARIABLES filled in")
	flags.StringVar(&s.logFile, "log", "", "a file to log each tool call in")
	flags.StringVar(&s.pidFile, "pids", "", "a file to log each process id in")
	flags.StringVar(&s.onceFile, "once", "", "a file that the first start creates, so that only that start is delayed")
	flags.StringVar(&s.bearerToken, "token", "", "the bearer token to require over HTTP")
	flags.StringVar(&s.protocol, "protocol", "", "the only protocol version to speak, in place of the client's")
	flags.StringVar(&s.location, "location", "", "the Location header that goes with -status")
	flags.IntVar(&s.httpStatus, "status", 0, "answer every HTTP request with this status")
	flags.BoolVar(&s.noTools, "no-tools", false, "declare no tools; if asked for them, exit or answer HTTP 400")
	flags.IntVar(&s.exitStatus, "exit", 0, "exit with this status instead of serving")
	flags.DurationVar(&s.startDelay, "delay", 0, "how long the server takes to start")
	flags.BoolVar(&s.hang, "hang", false, "never answer, and ignore SIGTERM")
	flags.BoolVar(&s.flood, "flood", false, "print without end")
	flags.BoolVar(&s.fork, "fork", false, "leave behind a daemon in a session of its own")
	flags.BoolVar(&s.paged, "paged", false, "list one tool to a page")
	flags.BoolVar(&s.stuckCursor, "stuck", false, "give the same cursor on every page")
	flags.BoolVar(&s.garble, "garble", false, "refuse to initialize over stdio, and answer with HTML over HTTP")
	flags.BoolVar(&s.logEnv, "env", false, "write the environment to the -log file")
	_ = flags.Parse(args) // exits on an error
	return s
}

// serveStdio answers requests until stdin ends, and returns the exit status.
func (s *server) serveStdio() int {
	s.startUp()
	if s.exitStatus != 0 {
		return s.exitStatus
	}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		var request rpcRequest
		err := json.Unmarshal(lines.Bytes(), &request)
		if s.refuses(request) {
			return 1
		}
		if err == nil && !request.isNotification() {
			_ = json.NewEncoder(os.Stdout).Encode(s.respond(request))
		}
	}
	return 0
}

// startUp does everything that the flags ask for before the first request is read.
func (s *server) startUp() {
	appendLine(s.pidFile, "%d", os.Getpid())
	if s.logEnv {
		appendLine(s.logFile, "%s", strings.Join(os.Environ(), "\n"))
	}
	if s.stdoutLine != "" {
		fmt.Fprintln(os.Stdout, os.ExpandEnv(s.stdoutLine))
	}
	if s.stderrLine != "" {
		fmt.Fprintln(os.Stderr, os.ExpandEnv(s.stderrLine))
	}
	if s.fork {
		s.startDaemon()
	}
	if _, err := os.Stat(s.onceFile); err != nil {
		appendLine(s.onceFile, "")
		time.Sleep(s.startDelay)
	}
	for s.flood {
		fmt.Println(strings.Repeat("noise ", 1000))
	}
	if s.hang {
		signal.Ignore(syscall.SIGTERM, syscall.SIGINT)
		time.Sleep(time.Minute)
	}
}

// startDaemon leaves a hanging server behind, in a new session where the system has setsid.
func (s *server) startDaemon() {
	const script = `PATH=/usr/bin:/bin; $(command -v setsid) "$0" server -hang & echo $! >>"$1"`
	self, _ := os.Executable()
	_ = exec.Command("/bin/sh", "-c", script, self, s.pidFile).Run()
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.httpStatus != 0 {
		w.Header().Set("Location", s.location)
		w.WriteHeader(s.httpStatus)
		return
	}
	if s.bearerToken != "" && r.Header.Get("Authorization") != "Bearer "+s.bearerToken {
		w.Header().Set("WWW-Authenticate", "Bearer")
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	if s.garble {
		fmt.Fprint(w, "<html>Welcome</html>")
		return
	}
	var request rpcRequest
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	version := r.Header.Get("Mcp-Protocol-Version")
	hasWrongVersion := s.protocol != "" && request.Method == "tools/list" && version != s.protocol
	if s.refuses(request) || hasWrongVersion {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	if request.isNotification() {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s.respond(request))
}

// rpcRequest holds the fields of an MCP request that the fakes read.
type rpcRequest struct {
	ID     json.RawMessage
	Method string
	Params struct{ ProtocolVersion, Cursor, Name string }
}

func (r rpcRequest) isNotification() bool { return r.ID == nil }

func (s *server) refuses(request rpcRequest) bool { return s.noTools && request.Method == "tools/list" }

func (s *server) capabilities() object {
	if s.noTools {
		return object{}
	}
	return object{"tools": object{}}
}

func (s *server) respond(request rpcRequest) object {
	const methodNotFound = -32601
	response := object{"jsonrpc": "2.0", "id": request.ID}
	switch {
	case request.Method == "initialize" && !s.garble:
		response["result"] = object{
			"protocolVersion": cmp.Or(s.protocol, request.Params.ProtocolVersion),
			"capabilities":    s.capabilities(),
			"serverInfo":      object{"name": "fake", "version": "1"},
		}
	case request.Method == "tools/list":
		response["result"] = s.toolPage(request.Params.Cursor)
	case request.Method == "tools/call":
		appendLine(s.logFile, "called %s", request.Params.Name)
		response["result"] = object{"content": []object{{"type": "text", "text": s.callResult}}}
	default:
		response["error"] = object{"code": methodNotFound, "message": "no such method"}
	}
	return response
}

// toolPage returns the result of tools/list. A cursor is the index of the page's first tool.
func (s *server) toolPage(cursor string) object {
	tools := s.tools()
	if s.stuckCursor {
		return object{"tools": tools, "nextCursor": "again"}
	}
	first, _ := strconv.Atoi(cursor) // 0 for the first page, which has no cursor
	next := first + 1
	if s.paged && next < len(tools) {
		return object{"tools": tools[first:next], "nextCursor": strconv.Itoa(next)}
	}
	return object{"tools": tools[first:]}
}

// tools returns the tools in the -list file or, if that cannot be read, the tools that -tools names.
func (s *server) tools() []object {
	if tools, err := readToolList(s.toolListFile); err == nil {
		return tools
	}
	var tools []object
	for name := range strings.SplitSeq(s.toolNames, ",") {
		tools = append(tools, object{
			"name":        name,
			"description": "Does " + name + ".",
			"inputSchema": object{"type": "object", "properties": object{}},
		})
	}
	return tools
}

func readToolList(file string) ([]object, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var tools []object
	err = json.Unmarshal(text, &tools)
	return tools, err
}
