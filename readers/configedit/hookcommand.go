package configedit

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/identity"
	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/runtimes"
)

// hookCommand is one of Ambit's commands, as a runtime's settings run it.
type hookCommand struct {
	program    string
	subcommand string
	flags      string
}

func (h hookCommand) forEntry() runtimes.HookCommand {
	return runtimes.HookCommand{Program: h.program, Arguments: strings.TrimSpace(h.subcommand + " " + h.flags)}
}

// callOperator starts a line for PowerShell.
const callOperator = "& "

// commandIn returns the command of a handler that runs Ambit and nothing else, and otherwise the zero value.
func (c Connection) commandIn(handler *doc.Node) hookCommand {
	return c.parseHookLine(handler.GetFirst("command", "bash").Text())
}

// cutKnownProgram takes the path of one of the running programs off a line, as either kind of shell quotes it.
func (c Connection) cutKnownProgram(line string) (program, rest string) {
	for _, program := range []string{c.Program, c.HookProgram} {
		bare := runtimes.HookCommand{Program: program}
		for _, start := range []string{bare.UnixLine(), callOperator + bare.UnixLine(), bare.PowerShellLine()} {
			if rest, startsWithIt := strings.CutPrefix(line, start); startsWithIt {
				return program, rest
			}
		}
	}
	return "", line
}

func (c Connection) parseHookLine(line string) hookCommand {
	var command hookCommand
	// The paths of the running programs are known, so a ";" or a "&" in them is not taken for a second command.
	command.program, line = c.cutKnownProgram(line)
	if command.program != "" {
		line = "ambit " + line
	}
	line = strings.TrimPrefix(line, callOperator)
	argv := identity.SplitProgram(line)
	if len(argv) < 2 || !c.isAmbit(argv[0]) || strings.ContainsAny(line, "|;&") {
		return hookCommand{}
	}
	command.program = cmp.Or(command.program, argv[0])
	command.subcommand = argv[1]
	if start := strings.LastIndex(line, " "+command.subcommand); start >= 0 {
		command.flags = strings.TrimSpace(line[start+len(" "+command.subcommand):])
	}
	return command
}

// repoint gives an installed handler the command lines of a fresh one, where they are outdated.
// Any field that the person has added stays.
func (c Connection) repoint(config *edit.File, handlerPath []string, fresh *doc.Node) (*edit.File, error) {
	handler := config.Root.At(handlerPath...)
	var keys []string
	// A handler may hold the line more than once, for different shells.
	for _, member := range fresh.Members() {
		if c.isOutdated(handler.Get(member.Key).Text(), member.Value.Text()) {
			keys = append(keys, member.Key)
		}
	}
	if keys != nil && fresh.Get("shell") != nil {
		keys = append(keys, "shell")
	}
	for _, key := range keys {
		var err error
		config, err = config.Set(slices.Concat(handlerPath, []string{key}), doc.NodeOf(fresh.Get(key).Text()))
		if err != nil {
			return nil, err
		}
	}
	return config, nil
}

// isOutdated reports whether a line runs Ambit from another path or with other flags than freshLine, or is not quoted
// for PowerShell where that is needed. A bare name that is looked up on PATH needs neither a path nor quotes.
func (c Connection) isOutdated(line, freshLine string) bool {
	installed := c.parseHookLine(line)
	fresh := c.parseHookLine(freshLine)
	switch {
	case installed.program == "", line == freshLine:
		return false
	case installed.flags != fresh.flags:
		return true
	case !strings.Contains(installed.program, "/"):
		return false
	}
	return installed.program != fresh.program || strings.HasPrefix(freshLine, callOperator)
}
