package shell

import (
	"slices"
	"strings"
)

// followBuiltin follows the commands that change the shell's own state or run text in it.
func (w *walker) followBuiltin(command *Command, stdin string) (string, bool) {
	args := command.Argv[1:]
	stdout := ""
	switch command.Argv[0] {
	case "source", ".":
		// These run a file that may be unknown, so unlike the others they need a verdict of their own.
		if len(args) == 0 {
			return "", true
		}
		return w.runScriptFile(command, args[0], stdin), true
	case "eval":
		stdout = w.walkScript(strings.Join(skipOptions(args), " "), stdin)
	case "cd":
		w.runChangeDir(skipOptions(args))
	case "pushd":
		w.pushDir(args)
	case "popd":
		w.popDir(args)
	case "dirs":
		if slices.Contains(args, "-c") {
			w.dirStack = nil
		}
		return Unknown, true
	case "trap":
		w.runTrap(args)
	case "alias":
		w.defineAliases(args)
	case "read", "mapfile", "readarray":
		w.readVariables(args, stdin)
	case "set":
		w.setArguments(args)
		w.setExitOnError(args)
	case "shift":
		w.arguments = w.positionalArguments()
	case "unset":
		w.unsetVariables(args)
	case ":", "true", "false", "exit", "return", "wait", "break", "continue", "shopt":
		// Every branch is walked anyway, so control flow changes nothing.
	default:
		return "", false
	}
	command.PassThrough = true
	return stdout, true
}

// runTrap walks the handler in "trap HANDLER SIGNAL" as if the signal came at once.
func (w *walker) runTrap(args []string) {
	operands := skipOptions(args)
	if len(operands) > 1 && operands[0] != "-" {
		w.walkScript(operands[0], "")
	}
}

func (w *walker) defineAliases(args []string) {
	for _, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok {
			w.aliases[name] = value
		}
	}
}

func (w *walker) unsetVariables(names []string) {
	for _, name := range names {
		if name == "IFS" {
			// An empty IFS turns splitting off, but an unset one splits as the default does.
			w.setVariable(name, defaultSeparators)
		} else {
			w.setVariable(name, "")
		}
	}
}

// readVariables does what "read" does. The value is known only if a single line goes into a single variable.
func (w *walker) readVariables(args []string, stdin string) {
	names := ParseOptions(args, "-p -d -n -t -u").Operands
	line := strings.TrimSuffix(stdin, "\n")
	isOneLine := line != "" && !strings.Contains(line, "\n")
	if len(names) == 1 && isOneLine {
		w.variables[names[0]] = []string{line}
		return
	}
	names = append(names, "REPLY")
	for _, name := range names {
		w.variables[name] = []string{unknownFrom(stdin)}
	}
}

// setArguments does what "set -- a b" and "set a b" do. Shell options, as in "set -e", are ignored.
func (w *walker) setArguments(args []string) {
	if len(args) == 0 {
		return
	}
	setsOptions := args[0] != "--" && startsWithAny(args[0], "-+")
	if !setsOptions {
		w.arguments = slices.Concat([]string{"sh"}, skipOptions(args))
	}
}

// setExitOnError does what "set -e" and "set +e" do.
func (w *walker) setExitOnError(args []string) {
	switch {
	case slices.Contains(args, "+e"):
		w.exitsOnError = false
	case ParseOptions(args, "").Has("-e"):
		w.exitsOnError = true
	}
}

func startsWithAny(text, characters string) bool { return strings.IndexAny(text, characters) == 0 }
