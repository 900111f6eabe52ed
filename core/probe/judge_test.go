package probe

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
)

// checkResult checks a result's verdict, that it mentions wantText, and that it does not show the password.
func checkResult(t *testing.T, result health.Result, wantVerdict, wantText string) {
	t.Helper()
	if got := verdictOf(result); got != wantVerdict {
		t.Errorf("got %q, want %q", got, wantVerdict)
	}
	text := fmt.Sprint(result.Detail, "\n", result.Fix, "\n", result.Findings)
	if !strings.Contains(text, wantText) {
		t.Errorf("%q is not in:\n%s", wantText, text)
	}
	if strings.Contains(text, password) {
		t.Errorf("the password is in:\n%s", text)
	}
	if result.Outcome == health.Failed && result.Fix == "" {
		t.Error("the failure has no fix")
	}
}

func TestJudgeStdioServer(t *testing.T) {
	const limit = 10 * time.Second
	exited := func(stderr string) Observation {
		return Observation{Cause: health.Exited, Error: "status 1", Output: stderr}
	}
	notFound := func(reason string) Observation { return Observation{Cause: health.CommandNotFound, Error: reason} }
	noFolder := Observation{Cause: health.CommandNotFound, MissingDir: true}
	longLog := "TypeError: bad path\n    at main.js:1\n" + strings.Repeat("more\n", 9)
	tests := []struct {
		name           string
		observed       Observation
		want, wantText string
	}{
		{"an answer at the limit", Observation{Duration: limit}, "passed", "0 tools"},
		{"an answer past the limit", Observation{Duration: limit + time.Second}, "failed timeout", "11s"},
		{"a slow first start", Observation{FirstDuration: 2 * limit}, "passed +slow-start", "20s"},
		{"noise and an answer", Observation{Noise: "ready"}, "passed +stdout-noise", "ready"},
		{"a stuck cursor", Observation{StuckCursor: true}, "passed +stuck-cursor", "cursor"},
		{"no program", notFound("npx is not on PATH"), "failed command-not-found", "Node.js"},
		{"no folder", noFolder, "failed command-not-found", `"cwd"`},
		{"an exit", exited("\x1b[31mno database\x1b[0m"), "failed exited", ": no database\n"},
		{"an exit for a withheld variable", exited("set DB_PASSWORD"), "failed exited", "does not pass DB_PASSWORD"},
		{"an exit that prints a secret", exited("tried " + password), "failed exited", "tried"},
		{"an exit with a long log", exited(longLog), "failed exited", "TypeError: bad path | … | more"},
		{"silence", Observation{Cause: health.Timeout}, "failed timeout", "25s"},
		{"noise and no answer", Observation{Cause: health.Timeout, Noise: "usage:"}, "failed protocol", "usage:"},
		{
			"a sign-in", Observation{Cause: health.Timeout, Output: "Please authorize"},
			"skipped needs-sign-in", "Minimal",
		},
		{"a wrong answer", Observation{Cause: health.Protocol, Error: "bad id"}, "failed protocol", "bad id"},
	}
	declaration := stdioServer(minimal, "npx", "notes")
	declaration.Launch.StartupTimeout = limit
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			checkResult(t, plannedServer(t, declaration).Judge(test.observed), test.want, test.wantText)
		})
	}
}

func TestJudgeHTTPServer(t *testing.T) {
	const url = "http://localhost:8080/mcp"
	plain := httpServer(url)
	keyInHeader := edited(httpServer(url), func(d *setup.Declaration) { d.Launch.BearerVariable = "DB_PASSWORD" })
	keyInURL := httpServer(url + "?api_key=abcd1234")
	eitherTransport := edited(httpServer(url), func(d *setup.Declaration) { d.Launch.TransportGuessed = true })
	refused := Observation{Cause: health.CredentialRejected, HTTPStatus: 401}
	tests := []struct {
		name           string
		server         *setup.Declaration
		observed       Observation
		want, wantText string
	}{
		{"refused with no key", plain, refused, "skipped needs-sign-in", "Terminal"},
		{"refused with a key in a header", keyInHeader, refused, "failed credential-rejected", "401"},
		{"refused with a key in the URL", keyInURL, refused, "failed credential-rejected", "localhost:8080 "},
		{"down", plain, Observation{Cause: health.Unreachable}, "failed unreachable", "/config.json:4"},
		{"the other transport", plain, Observation{WorkingTransport: setup.SSE}, "failed protocol", "to sse"},
		{
			"the other transport, where both are tried", eitherTransport, Observation{WorkingTransport: setup.SSE},
			"passed", "",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			checkResult(t, plannedServer(t, test.server).Judge(test.observed), test.want, test.wantText)
		})
	}
}

func TestJudgeAProgramFromAVersionManager(t *testing.T) {
	const managed = "/home/ada/.nvm/bin/npx"
	tests := []struct {
		runtime setup.RuntimeID
		files   []string
		want    string
	}{
		{editor, []string{managed}, "passed +version-manager"},
		{editor, []string{managed, "/usr/bin/npx"}, "passed"},
		{terminal, []string{managed}, "passed"},
	}
	for _, test := range tests {
		server := plannedServer(t, stdioServer(test.runtime, "npx", "notes"))
		result := server.Judge(Observation{FoundOnPath: map[string][]string{"npx": test.files}})
		if got := verdictOf(result); got != test.want {
			t.Errorf("%v in %s: got %q, want %q", test.files, test.runtime, got, test.want)
		}
	}
}

func TestJudgeTools(t *testing.T) {
	const (
		badName   = "passed +tool-name"
		badSchema = "passed +tool-schema"
	)
	tool := func(name, schema string) []json.RawMessage {
		return []json.RawMessage{fmt.Appendf(nil, `{"name":%q,"inputSchema":%s}`, name, schema)}
	}
	named := func(name string) []json.RawMessage { return tool(name, `{"type":"object"}`) }
	withProperty := func(property string) []json.RawMessage {
		return tool("find", `{"type":"object","properties":{`+property+`}}`)
	}
	longestName := strings.Repeat("a", 64-len("mcp__notes__"))
	tests := []struct {
		name           string
		tools          []json.RawMessage
		want, wantText string
	}{
		{"a sound tool", withProperty(`"a.b":{"type":"array","items":{}}`), "passed", "1 tool"},
		{"the longest name", named(longestName), "passed", ""},
		{"a longer name", named(longestName + "a"), badName, "65"},
		{"a dot in a name", named("notes.find"), badName, `"notes.find"`},
		{"no name", named(""), badName, `""`},
		{"one name twice", append(named("find"), named("find")...), badName, "find twice"},
		{"a tool that the entry leaves out", tool("left.out", "null"), "passed", ""},
		{"no schema", tool("find", "null"), badSchema, `"type": "object"`},
		{"alternatives at the root", tool("find", `{"type":"object","oneOf":[]}`), badSchema, "oneOf"},
		{"a space in a property", withProperty(`"a b":{}`), badSchema, `"a b"`},
		{"a nested bare array", withProperty(`"tags":{"anyOf":[{"type":"array"}]}`), badSchema, "in tags"},
	}
	declaration := stdioServer(terminal, "notes")
	declaration.Launch.ExcludeTools = []string{"left.*"}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := plannedServer(t, declaration).Judge(Observation{Tools: test.tools})
			checkResult(t, result, test.want, test.wantText)
		})
	}
}

func TestJudgeCommand(t *testing.T) {
	tests := []struct {
		observed       Observation
		want, wantText string
	}{
		{Observation{}, "passed", "passes"},
		{Observation{Cause: health.Timeout}, "failed timeout", "3s"},
		{
			Observation{Cause: health.Exited, Error: "status 2", Output: "no " + password},
			"failed exited", "status 2: no",
		},
		{Observation{Cause: health.CommandNotFound, Error: "no make"}, "failed command-not-found", "no make"},
	}
	declared := &setup.CommandCheck{Argv: secret.HideAll([]string{"make"}), Timeout: 3 * time.Second}
	command := newPlanner().Plan(&setup.Check{ID: node.ShellExecution, Command: declared}, false).Attempts[0].Command
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) { checkResult(t, command.Judge(test.observed), test.want, test.wantText) })
	}
}

func TestConclude(t *testing.T) {
	passed := health.Result{Outcome: health.Passed, Tools: []health.Tool{{Name: "find"}}}
	slow := passed
	slow.Findings = []health.Finding{{Kind: health.SlowStart, Detail: "slow with " + password}}
	otherTools := health.Result{Outcome: health.Passed, Tools: []health.Tool{{Name: "save"}}}
	failed := health.Fail(health.Exited, "it printed %s", password).WithFix("change %s", password)
	remote := health.Skip(health.Remote, "remote")
	off := health.Skip(health.Off, "off")
	tests := []struct {
		name                 string
		inTerminal, inEditor health.Result
		want, wantText       string
		wantOtherLists       int
	}{
		{"both pass", passed, passed, "passed", "", 0},
		{"a pass beats a failure", failed, passed, "passed +fails-elsewhere", "in Terminal (exited)", 1},
		{"a failure beats a skip", remote, failed, "failed exited", "it printed", 0},
		{"any skip beats being off", off, remote, "skipped remote", "", 0},
		{"being off is no other tool list", off, passed, "passed", "", 0},
		{"one finding from both", slow, slow, "passed +slow-start", "slow with", 0},
		{"other tools in one runtime", passed, otherTools, "passed", "", 1},
		{"other tools than last time", otherTools, otherTools, "passed +tools-changed", "added save", 0},
	}
	check := checkOf(stdioServer(terminal, "notes"), stdioServer(editor, "notes"))
	check.Record = &health.Record{Tools: passed.Tools}
	job := newPlanner().Plan(check, false)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := job.CombineResults([]health.Result{test.inTerminal, test.inEditor})
			checkResult(t, result, test.want, test.wantText)
			if len(result.ToolsByRuntime) != test.wantOtherLists {
				t.Errorf("got the other tool lists %v, want %d", result.ToolsByRuntime, test.wantOtherLists)
			}
		})
	}
}
