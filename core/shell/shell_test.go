package shell

import (
	"slices"
	"strings"
	"testing"
)

// The command lines in these tests are only ever parsed. None of them is run.

var testEnvironment = Environment{
	Dir:       "/app",
	Home:      "/home/me",
	Env:       map[string]string{"USER": "me", "OUT": "build"},
	RepoRoot:  "/repo",
	AmbitPath: "/opt/bin/ambit",
}

// behavior is a command line and what it does. A field that is left out must be empty in the result.
type behavior struct {
	line string
	// runs holds the commands in order, with "; " between them. An argument that is empty or holds a space is in [ ].
	runs string
	// These hold paths in order, with spaces between them. A path that includes all below it ends in "/...".
	reads    string
	writes   string
	removes  string
	mentions string
}

// showMarks makes the marks readable in expectations.
var showMarks = strings.NewReplacer(Unknown, "?", Unset, "<unset>", downloadedMark, "<net>", decodedMark, "<decoded>")

func showArgv(argv []string) string {
	shown := slices.Clone(argv)
	for i, arg := range argv {
		if arg == "" || strings.Contains(arg, " ") {
			shown[i] = "[" + arg + "]"
		}
	}
	return showMarks.Replace(strings.Join(shown, " "))
}

func describe(line string, script *Script) behavior {
	var runs []string
	paths := map[Effect][]string{}
	for _, command := range script.Commands {
		if command.Argv != nil {
			runs = append(runs, showArgv(command.Argv))
		}
		for _, access := range command.Accesses {
			path := showMarks.Replace(access.Path)
			if access.Recursive {
				path += "/..."
			}
			paths[access.Effect] = append(paths[access.Effect], path)
		}
	}
	return behavior{
		line:     line,
		runs:     strings.Join(runs, "; "),
		reads:    strings.Join(paths[Reads], " "),
		writes:   strings.Join(paths[Writes], " "),
		removes:  strings.Join(paths[Removes], " "),
		mentions: strings.Join(paths[Mentions], " "),
	}
}

// checkBehavior compares everything that each command line does.
func checkBehavior(t *testing.T, analyze func(string, Environment) *Script, cases []behavior) {
	t.Helper()
	for _, want := range cases {
		got := describe(want.line, analyze(want.line, testEnvironment))
		if got != want {
			t.Errorf("\n got %+v\nwant %+v", got, want)
		}
	}
}

// checkFiles compares only the files that each command line uses.
func checkFiles(t *testing.T, analyze func(string, Environment) *Script, cases []behavior) {
	t.Helper()
	for _, want := range cases {
		got := describe(want.line, analyze(want.line, testEnvironment))
		got.runs = ""
		if got != want {
			t.Errorf("\n got %+v\nwant %+v", got, want)
		}
	}
}

// checkLastCommand compares the last command that each command line runs, which is the innermost one.
func checkLastCommand(t *testing.T, wantByLine map[string]string) {
	t.Helper()
	for line, want := range wantByLine {
		got := showArgv(lastCommand(line).Argv)
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

// checkFlag checks a property of the last command of each command line.
func checkFlag(t *testing.T, flag func(*Command) bool, wantByLine map[string]bool) {
	t.Helper()
	for line, want := range wantByLine {
		if flag(lastCommand(line)) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func lastCommand(line string) *Command {
	commands := Analyze(line, testEnvironment).Commands
	if len(commands) == 0 {
		return &Command{}
	}
	return commands[len(commands)-1]
}

func TestName(t *testing.T) {
	for program, want := range map[string]string{
		"git":                "git",
		"/usr/bin/RM":        "rm",
		`C:\Git\bin\Git.EXE`: "git",
		"npx.cmd":            "npx",
	} {
		command := Command{Argv: []string{program}}
		if command.Name() != want {
			t.Errorf("%s: got %s, want %s", program, command.Name(), want)
		}
	}
}

func TestAbsolute(t *testing.T) {
	for file, want := range map[string]string{
		"a":            "/app/a",
		"../a":         "/app/../a",
		"/etc/hosts":   "/etc/hosts",
		"C:/Users":     "C:/Users",
		Unknown + "/a": Unknown + "/a",
		"a/" + Unknown: "/app/a/" + Unknown,
	} {
		got := AbsolutePath("/app/", file)
		if got != want {
			t.Errorf("%q: got %q, want %q", file, got, want)
		}
	}
}

func TestQuote(t *testing.T) {
	for want, argv := range map[string][]string{
		`git log --format=short a/b.go`: {"git", "log", "--format=short", "a/b.go"},
		`'A=1' B=2`:                     {"A=1", "B=2"},
		`'a=b'\''c'`:                    {"a=b'c"},
		`echo '' 'a b' 'it'\''s'`:       {"echo", "", "a b", "it's"},
		`echo '$HOME' '~' '#' ';'`:      {"echo", "$HOME", "~", "#", ";"},
		`echo '50%' 'HEAD^' 'é'`:        {"echo", "50%", "HEAD^", "é"},
	} {
		got := Quote(argv)
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		parsed := lastCommand(got).Argv
		if !slices.Equal(parsed, argv) {
			t.Errorf("%s is read back as %q", got, parsed)
		}
	}
}

func TestUnmarked(t *testing.T) {
	got := ReplaceMarks("a"+allMarks+"b", ".")
	if got != "a....b" {
		t.Errorf("got %q", got)
	}
}
