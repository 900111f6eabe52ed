//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// guardData holds the commands of the guard's tests, and the script that makes their home.
const guardData = "native/gate/testdata"

func (b *bench) guard() {
	b.guardRates()
	b.guardInLargeRepository()
}

// gateOn is a hook that is handed a command as text, in a project.
func gateOn(argv []string, home, project, command string) process {
	const payload = `{"session_id": "s", "cwd": %q, "hook_event_name": "PreToolUse", "tool_name": "Bash", ` +
		`"tool_input": {"command": %s}}`
	dir := filepath.Join(home, project)
	return process{home: home, dir: dir, argv: argv, stdin: fmt.Sprintf(payload, dir, indented(command))}
}

// guardRates counts the commands that the gate and its peer stop, with no rules, in a project that has work to lose.
func (b *bench) guardRates() {
	home := must(os.MkdirTemp(b.scratch, "guard"))
	process{home: home, argv: []string{"sh", must(filepath.Abs(guardData + "/guard/home.sh")), "busy"}}.output()
	for _, file := range []string{"guard/destructive.txt", "guard/harmless.txt"} {
		commands := commandsIn(filepath.Join(guardData, file))
		countStopped := func(argv []string) int {
			count := 0
			for _, command := range commands {
				if strings.Contains(string(gateOn(argv, home, "shop", command).output()), "permissionDecision") {
					count++
				}
			}
			return count
		}
		fmt.Printf("%s: of %d commands, the gate stops %d and cc-safety-net %d\n",
			file, len(commands), countStopped([]string{b.ambit + "-hook", "gate"}), countStopped(safetyNet()))
	}
}

// commandsIn returns the lines of a file, without its first comment and its headings.
func commandsIn(file string) []string {
	var commands []string
	for _, line := range strings.Split(strings.TrimSpace(string(must(os.ReadFile(file)))), "\n")[1:] {
		if !strings.HasPrefix(line, "== ") {
			commands = append(commands, strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	return commands
}

// guardInLargeRepository holds the gate's time on guarded commands against that of "git status" plus an allowance.
func (b *bench) guardInLargeRepository() {
	const files, filesPerFolder, allowance = 50_000, 50, 20 * time.Millisecond
	c := b.connectedHome(100 << 10)
	for number := range files {
		write(c.home, fmt.Sprintf("large/src/part%d/file%d.txt", number/filesPerFolder, number),
			fmt.Append(nil, number))
	}
	inRepository := func(argv ...string) process {
		return process{home: c.home, dir: filepath.Join(c.home, "large"), argv: argv}
	}
	// Git compares the content of each file that is no older than its index, so the index is written a moment later.
	inRepository("sh", "-ec", `git init -q; git add .
		git -c gc.auto=0 -c user.name=a -c user.email=a@example.invalid commit -qm first
		sleep 2; git status`).output()
	for _, name := range []string{"src/part7/file350.txt", "src/new.txt", "src/newer.txt"} {
		write(c.home, "large/"+name, []byte("work"))
	}

	for _, command := range []string{"git reset --hard", "git clean -fdx", "rm -rf src"} {
		call := gateOn(c.gate, c.home, "large", command)
		call.expect("Ambit (guard)")
		var gate, status measurement
		measure(31, trial{call, &gate}, trial{inRepository("git", "status"), &status})
		status.median += allowance
		b.compare("gate, "+command+", over git status + 20 ms", 1, gate, status)
	}
}
