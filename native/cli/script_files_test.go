package cli_test

import (
	"encoding/binary"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/ncruces/go-sqlite3"
	"github.com/rogpeppe/go-internal/testscript"
)

// ago NAME=SPAN… sets each variable to the time that long ago. All are counted from the same moment.
func ago(ts *testscript.TestScript, _ bool, args []string) {
	now := time.Now().UTC()
	for _, arg := range args {
		name, text, _ := strings.Cut(arg, "=")
		span, err := time.ParseDuration(text)
		ts.Check(err)
		ts.Setenv(name, now.Add(-span).Format(time.RFC3339))
	}
}

var placeholder = regexp.MustCompile(`@[A-Z_]+@`)

// fill FILE… replaces each @NAME@ in the files with that variable.
func fill(ts *testscript.TestScript, _ bool, args []string) {
	for _, file := range args {
		text := placeholder.ReplaceAllStringFunc(ts.ReadFile(file), func(name string) string {
			return ts.Getenv(strings.Trim(name, "@"))
		})
		writeScriptFile(ts, file, text)
	}
}

// replace FILE OLD NEW edits a file.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	file := args[0]
	old := args[1]
	text := ts.ReadFile(file)
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", file, old)
	}
	writeScriptFile(ts, file, strings.ReplaceAll(text, old, args[2]))
}

// encode FILE bom|crlf|utf16|unended saves a file as a program on Windows might, or without its last line end.
func encode(ts *testscript.TestScript, _ bool, args []string) {
	const byteOrderMark = "\uFEFF"
	file := args[0]
	text := ts.ReadFile(file)
	switch args[1] {
	case "bom":
		text = byteOrderMark + text
	case "crlf":
		text = strings.ReplaceAll(text, "\n", "\r\n")
	case "utf16":
		data, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(byteOrderMark+text)))
		ts.Check(err)
		text = string(data)
	case "unended":
		text = strings.TrimSuffix(text, "\n")
	default:
		ts.Fatalf("no encoding %q", args[1])
	}
	writeScriptFile(ts, file, text)
}

// sql DATABASE FILE runs a file's statements.
func sql(ts *testscript.TestScript, _ bool, args []string) {
	db, err := sqlite3.Open(ts.MkAbs(args[0]))
	ts.Check(err)
	defer db.Close()
	ts.Check(db.Exec(ts.ReadFile(args[1])))
}

// lock DATABASE keeps every other process out of a database until the script ends.
func lock(ts *testscript.TestScript, _ bool, args []string) {
	db, err := sqlite3.Open(ts.MkAbs(args[0]))
	ts.Check(err)
	ts.Defer(func() { _ = db.Close() })
	ts.Check(db.Exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE"))
}

func writeScriptFile(ts *testscript.TestScript, file, text string) {
	ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
}

// build FILE builds ambit as it is shipped. The test's own has the race detector, which makes it ten times slower.
func build(ts *testscript.TestScript, _ bool, args []string) {
	output, err := exec.Command("go", "build", "-o", ts.MkAbs(args[0]), "../ambit").CombinedOutput()
	if err != nil {
		ts.Fatalf("%v:\n%s", err, output)
	}
}
