package cli_test

import (
	"math/rand/v2"
	"net"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ambit/native/fake"
)

// serve VARIABLE server|model FLAGS… starts a fake on loopback, and sets VARIABLE to its URL.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	server := httptest.NewServer(fake.Handler(args[1:]))
	ts.Defer(server.Close)
	ts.Setenv(args[0], server.URL)
}

// port VARIABLE sets the variable to a port that nothing listens on.
func port(ts *testscript.TestScript, _ bool, args []string) {
	// The system gives ports from 32768 up to any connection, so one of those could be taken before it is used.
	for range 100 {
		candidate := strconv.Itoa(10000 + rand.IntN(20000))
		listener, err := net.Listen("tcp", "127.0.0.1:"+candidate)
		if err == nil {
			ts.Setenv(args[0], candidate)
			ts.Check(listener.Close())
			return
		}
	}
	ts.Fatalf("no port is free")
}

// await port N waits until the port answers, and await FILE until the file holds something.
func await(ts *testscript.TestScript, _ bool, args []string) {
	isReady := func() bool { return hasContent(ts.MkAbs(args[0])) }
	if args[0] == "port" {
		isReady = func() bool { return isListening(args[1]) }
	}
	for range 3000 {
		if isReady() {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Fatalf("%s was never ready", strings.Join(args, " "))
}

func hasContent(file string) bool {
	data, _ := os.ReadFile(file)
	return len(data) > 0
}

func isListening(port string) bool {
	connection, err := net.Dial("tcp", "127.0.0.1:"+port)
	if err != nil {
		return false
	}
	_ = connection.Close()
	return true
}

// gone FILE COUNT checks that the file lists that many process ids, and that none of them is still running.
func gone(ts *testscript.TestScript, _ bool, args []string) {
	pids := strings.Fields(ts.ReadFile(args[0]))
	if strconv.Itoa(len(pids)) != args[1] {
		ts.Fatalf("%d processes were started", len(pids))
	}
	for _, text := range pids {
		pid, err := strconv.Atoi(text)
		ts.Check(err)
		if isRunning(pid) {
			ts.Fatalf("process %d is left", pid)
		}
	}
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && process.Signal(syscall.Signal(0)) == nil
}
