package released_test

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/rogpeppe/go-internal/testscript"
)

// Each script starts in the repository $WORK/app, with $WORK/home as its home folder.
func TestScripts(t *testing.T) {
	t.Parallel()
	must(t, buildPrograms())
	shapes := pinnedShapes(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/scripts",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			m := machineIn(t, env.WorkDir)
			env.Cd = m.project
			env.Vars = append(env.Vars, m.env()...)
			env.Setenv("SYSTEM_PATH", os.Getenv("PATH"))
			env.Setenv("YESTERDAY", time.Now().UTC().AddDate(0, 0, -1).Format(time.DateOnly))
			env.Setenv("HOUR", strconv.FormatInt(time.Now().Unix()/3600, 10))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"database":    database,
			"exits":       exits,
			"fields":      fieldsCommand(shapes),
			"fill":        fill,
			"has":         has,
			"interrupted": interrupted,
			"port":        port,
			"unhex":       unhex,
		},
	})
}

// exits CODE COMMAND… runs a command that must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	var exit *exec.ExitError
	if !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("it should exit %s, and ended with %v", args[0], err)
	}
}

func stdoutJSON(ts *testscript.TestScript) any {
	var answer any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &answer))
	return answer
}

// fieldsCommand makes "fields NAME", which checks the JSON on stdout against the shape of that name.
func fieldsCommand(shapes map[string]shape) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		if faults := shapes[strings.Join(args, " ")].check(stdoutJSON(ts)); len(faults) > 0 {
			ts.Fatalf("%s", strings.Join(faults, "\n"))
		}
	}
}

// has PATH WORD… checks that each word is among the values at a path in the JSON on stdout, or with "!" that none is.
func has(ts *testscript.TestScript, negated bool, args []string) {
	values := valuesAt(stdoutJSON(ts), args[0])
	for _, word := range args[1:] {
		if slices.Contains(values, word) == negated {
			ts.Fatalf("%s is %q; see %q", args[0], values, word)
		}
	}
}

var placeholder = regexp.MustCompile(`@[A-Z_]+@`)

// fill FILE… replaces each @NAME@ in the files with that variable.
func fill(ts *testscript.TestScript, _ bool, args []string) {
	for _, file := range args {
		text := placeholder.ReplaceAllStringFunc(ts.ReadFile(file), func(name string) string {
			return ts.Getenv(strings.Trim(name, "@"))
		})
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
	}
}

// unhex FROM TO writes the bytes that a file holds in hexadecimal.
func unhex(ts *testscript.TestScript, _ bool, args []string) {
	data, err := hex.DecodeString(strings.Join(strings.Fields(ts.ReadFile(args[0])), ""))
	ts.Check(err)
	file := ts.MkAbs(args[1])
	ts.Check(os.MkdirAll(filepath.Dir(file), 0o700))
	ts.Check(os.WriteFile(file, data, 0o600))
}

// database DUMP FILE makes a SQLite database from its dump. A dump, unlike the file, can have its paths filled in.
func database(ts *testscript.TestScript, _ bool, args []string) {
	connection, err := sqlite3.Open(ts.MkAbs(args[1]))
	ts.Check(err)
	ts.Check(errors.Join(connection.Exec(ts.ReadFile(args[0])), connection.Close()))
}

// port VARIABLE sets it to a loopback port that nothing listens on.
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

// interrupted FILE COMMAND… starts a command, and sends it Ctrl-C once the file holds something. It must exit 130.
func interrupted(ts *testscript.TestScript, _ bool, args []string) {
	file := ts.MkAbs(args[0])
	ts.Check(os.RemoveAll(file))
	command := exec.Command(filepath.Join(buildDir, "shipped", args[1]), args[2:]...)
	command.Dir = ts.MkAbs(".")
	for _, name := range []string{"HOME", "PATH", "AMBIT_CEILING", "GORACE"} {
		command.Env = append(command.Env, name+"="+ts.Getenv(name))
	}
	ts.Check(command.Start())
	awaitFile(file)
	ts.Check(command.Process.Signal(os.Interrupt))
	err := command.Wait()
	if command.ProcessState.ExitCode() != 130 {
		ts.Fatalf("it should exit 130, and ended with %v", err)
	}
}

func awaitFile(file string) {
	deadline := time.Now().Add(30 * time.Second)
	for time.Now().Before(deadline) {
		if data, _ := os.ReadFile(file); len(data) > 0 {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}
