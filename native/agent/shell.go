package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ambit/core/authority"
	"ambit/core/words"
	"ambit/native/adapter"
	"ambit/native/control"
	"ambit/native/llm"
	"ambit/native/process"
	"ambit/readers/host"
)

// Shell is the program that runs the model's commands.
type Shell struct {
	// Name is what the model and the person are told.
	Name string
	// program is a name on PATH, or a path.
	program string
	// arguments come between the program and the command.
	arguments []string
	// isPowerShell is as in an authority.Call.
	isPowerShell bool
}

// shellOf describes the shell that a program is. It refuses one whose language the gate cannot read.
func shellOf(program string) (Shell, error) {
	base := strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/")))
	name := strings.TrimSuffix(base, ".exe")
	powerShellArguments := []string{"-NoProfile", "-NonInteractive", "-Command"}
	switch {
	case words.InList("bash zsh sh dash ksh", name):
		return Shell{Name: name, program: program, arguments: []string{"-c"}}, nil
	case name == "pwsh":
		return Shell{Name: "PowerShell 7", program: program, arguments: powerShellArguments, isPowerShell: true}, nil
	case name == "powershell":
		const windowsName = "Windows PowerShell 5"
		return Shell{Name: windowsName, program: program, arguments: powerShellArguments, isPowerShell: true}, nil
	case name == "cmd":
		return Shell{Name: "cmd.exe", program: "cmd", arguments: []string{"/d", "/s", "/c"}, isPowerShell: true}, nil
	}
	return Shell{}, fmt.Errorf(
		"the gate cannot read the commands of %s; choose bash, zsh, sh, dash, ksh, pwsh, powershell or cmd", program)
}

// defaultShell returns the program of the first shell that a system has. find returns a program's path, or "".
func defaultShell(system host.OS, env map[string]string, find func(program string) string) string {
	candidates := []string{"bash", "zsh"}
	last := "sh"
	if system == host.Windows {
		candidates = append(gitBashPaths(env, find("git")), "pwsh", "powershell")
		last = "cmd"
	}
	for _, candidate := range candidates {
		if find(candidate) != "" {
			return candidate
		}
	}
	return last
}

// gitBashPaths returns where Git for Windows keeps its bash. The bash on PATH may be that of WSL, with other files.
func gitBashPaths(env map[string]string, git string) []string {
	var paths []string
	if git != "" {
		// git.exe is in Git/cmd, Git/bin or Git/mingw64/bin.
		paths = []string{path.Join(git, "../../bin/bash.exe"), path.Join(git, "../../../bin/bash.exe")}
	}
	programFiles := cmp.Or(env["ProgramFiles"], env["PROGRAMFILES"], "C:/Program Files")
	return append(paths, path.Join(strings.ReplaceAll(programFiles, `\`, "/"), "Git/bin/bash.exe"))
}

func (a *Agent) findProgram(program string) string {
	found, err := process.FindExecutables(program, a.Plane.Bounds.Env, a.Plane.Bounds.Dir)
	if err != nil {
		return ""
	}
	return filepath.ToSlash(found[0])
}

// Shell returns the shell that runs the model's commands.
func (a *Agent) Shell() Shell { return a.shell }

// SetShell chooses the shell by its name or path. With "" it chooses the system's default.
func (a *Agent) SetShell(program string) error {
	machine := a.Plane.Gate.Machine
	switch {
	case adapter.NameOf(a.Plane.Adapter) == adapter.Docker:
		// What a container's image holds is not known, but every image with a shell has sh.
		program = cmp.Or(program, "sh")
	case program == "":
		program = defaultShell(machine.OS, machine.Env, a.findProgram)
	case a.findProgram(program) == "":
		return fmt.Errorf("%s is not installed", program)
	}
	shell, err := shellOf(program)
	if err != nil {
		return err
	}
	a.shell = shell
	return nil
}

type shellArguments struct {
	Command    string `json:"command"`
	Background bool   `json:"background"`
}

func (a *Agent) shellTool() tool {
	const schema = `{"type":"object",` +
		`"properties":{"command":{"type":"string"},"background":{"type":"boolean"}},` +
		`"required":["command"]}`
	definition := llm.Tool{
		Name: "shell",
		Description: "Run a command line in " + a.shell.Name + ", and get what it printed. " +
			"With background, a server or a watcher keeps running, and you get its id for the process tool.",
		Schema: json.RawMessage(schema),
	}
	return builtInTool(a.Plane, definition, "shell-execution/run_command", a.shellStep)
}

func (a *Agent) shellStep(arguments shellArguments) (step, error) {
	if strings.TrimSpace(arguments.Command) == "" {
		return step{}, errors.New("it has no command")
	}
	made := control.Step{
		Description: arguments.Command,
		Call:        authority.Call{Command: arguments.Command, PowerShell: a.shell.isPowerShell},
		Argv:        slices.Concat([]string{a.shell.program}, a.shell.arguments, []string{arguments.Command}),
	}
	if arguments.Background {
		a.adoptOrphans()
		made.OnJob = a.addJob
		made.Failure = a.checkRoomForJob()
	}
	return step{Step: made}, nil
}
