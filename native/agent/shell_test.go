package agent

import (
	"slices"
	"strings"
	"testing"

	"ambit/readers/host"
)

func TestTheShellOnWindows(t *testing.T) {
	const gitBash = "D:/Tools/Git/bin/bash.exe"
	tests := []struct {
		installed          []string
		wantArgv, wantName string
		isPowerShell       bool
	}{
		{[]string{"git", gitBash, "bash", "pwsh"}, gitBash + " -c", "bash", false},
		{[]string{"C:/Program Files/Git/bin/bash.exe"}, "C:/Program Files/Git/bin/bash.exe -c", "bash", false},
		// The bash on PATH is that of WSL.
		{[]string{"bash", "pwsh", "powershell"}, "pwsh -NoProfile -NonInteractive -Command", "PowerShell 7", true},
		{[]string{"powershell"}, "powershell -NoProfile -NonInteractive -Command", "Windows PowerShell 5", true},
		{nil, "cmd /d /s /c", "cmd.exe", true},
	}
	for _, test := range tests {
		find := func(program string) string {
			switch {
			case !slices.Contains(test.installed, program):
				return ""
			case program == "git":
				return "D:/Tools/Git/cmd/git.exe"
			}
			return program
		}
		a := &Agent{shell: must(shellOf(defaultShell(host.Windows, nil, find)))}
		made := must(a.shellStep(shellArguments{Command: "dir"}))
		argv := strings.Join(made.Argv, " ")
		if argv != test.wantArgv+" dir" || a.shell.Name != test.wantName || made.Call.PowerShell != test.isPowerShell {
			t.Errorf("with %v, %s runs %q, judged as %+v", test.installed, a.shell.Name, argv, made.Call)
		}
	}
}
