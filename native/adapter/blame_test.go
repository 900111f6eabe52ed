package adapter

import "testing"

func TestBlame(t *testing.T) {
	const lockError = "fatal: Unable to create '/app/.git/index.lock': Read-only file system"
	tests := []struct {
		level  SandboxLevel
		ending Ending
		want   string
	}{
		{Workspace, Ending{lockError, true, true}, "the sandbox keeps .git read-only"},
		{Workspace, Ending{lockError, false, true}, "the sandbox keeps .git read-only"},
		{Workspace, Ending{"", true, true}, "the sandbox keeps .git read-only"},
		{Workspace, Ending{"EROFS: read-only file system", true, false}, "the sandbox keeps that file read-only"},
		{Strict, Ending{"curl: (6) Could not resolve host", true, false}, "the strict sandbox has no network"},
		{Workspace, Ending{"Permission denied (publickey).", true, true}, "the sandbox hides your credentials"},
		{Workspace, Ending{"curl: (6) Could not resolve host", true, false}, ""},
		{Workspace, Ending{lockError, false, false}, ""},
		{Workspace, Ending{"FAIL: TestZerofsMount", true, false}, ""},
		{Strict, Ending{"ModuleNotFoundError: no module", true, false}, ""},
		{Workspace, Ending{"", true, false}, ""},
		{Off, Ending{lockError, true, true}, ""},
	}
	for _, test := range tests {
		if got := Blame(sandbox{level: test.level, goos: "linux"}, test.ending); got != test.want {
			t.Errorf("%s, %+v: got %q, want %q", test.level, test.ending, got, test.want)
		}
	}
}
