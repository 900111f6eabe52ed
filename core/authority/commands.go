package authority

import (
	"slices"
	"strings"

	"ambit/core/shell"
	"ambit/core/words"
)

// This file has the floor's rules about Ambit's own commands. A test in
// native/cli holds them against the effect that each operation declares.

// isRefusedCommand reports whether an agent may never run one of Ambit's commands, given its first two words.
func isRefusedCommand(command, verb string) bool {
	switch command {
	case "approve", "reject", "apply", "rollback", "trust", "disconnect":
		return true
	case "add", "remove", "enable", "disable", "import":
		return true
	case "chat":
		// Whoever types into a chat answers its questions, and can write rules.
		return true
	case "authority":
		return verb == "grant" || verb == "revoke"
	case "permissions":
		return words.InList("allow ask deny remove import sync accept", verb)
	case "budget":
		return verb == "set" || verb == "clear"
	case "prices":
		return verb == "import" || verb == "clear"
	}
	return false
}

// ambitOptions parses the arguments of a command that runs Ambit. It is false for any other, and for a call for help.
func ambitOptions(command *shell.Command) (shell.Options, bool) {
	if command == nil || !words.InList("ambit ambit-cli", command.Name()) {
		return shell.Options{}, false
	}
	const valueOptions = "--config --runtime --in --by --scope --ttl --to --amount --period --port --mode --kind " +
		"--name --from --env --header --transport --format --out"
	argv := command.Argv
	options := shell.ParseOptions(argv[1:], valueOptions)
	// "--help" is no call for help where it is another flag's value, or where a later word turns it off again.
	last := argv[len(argv)-1]
	endsInHelp := (last == "--help" || last == "-h") && !strings.HasPrefix(argv[len(argv)-2], "-")
	// After "--" it belongs to the command of a server.
	endsInHelp = endsInHelp && !slices.Contains(argv, "--")
	return options, !endsInHelp || !options.Has("-h --help")
}

// isSetOnce reports whether a flag is given once and bare, so that nothing can turn it off.
func isSetOnce(options shell.Options, flag string) bool {
	return slices.Equal(options.Values(flag), []string{""})
}

// changesLimits reports whether a part is one of Ambit's commands that only a person may run.
func changesLimits(p part) bool {
	options, isAmbit := ambitOptions(p.command)
	if !isAmbit {
		return false
	}
	command := options.Operand(0)
	verb := options.Operand(1)
	hasDryRun := words.InList("apply rollback disconnect add remove enable disable import doctor", command) ||
		command == "permissions" && verb == "import"
	isDryRun := hasDryRun && isSetOnce(options, "--dry-run")
	isFix := command == "doctor" && options.Has("--fix")
	return !isDryRun && (isFix || isRefusedCommand(command, verb))
}

// mayChangeLimits reports whether a part is one of Ambit's commands that needs a person's yes.
func mayChangeLimits(p part) bool {
	options, isAmbit := ambitOptions(p.command)
	if !isAmbit {
		return false
	}
	command := options.Operand(0)
	switch command {
	case "authority", "permissions", "budget", "prices":
		return !shell.IsKnown(options.Operand(1))
	case "doctor":
		return !shell.IsKnown(strings.Join(p.command.Argv, " "))
	case "connect":
		// With no runtime named, it only lists what it would do.
		namesRuntime := options.Operand(1) != "" || options.Has("--runtime")
		return namesRuntime && !isSetOnce(options, "--dry-run")
	case "web":
		// Whoever holds the page's link can approve proposals.
		return !isSetOnce(options, "--demo")
	case "run":
		// Its flags can turn the sandbox off and answer every question.
		return true
	default:
		return !shell.IsKnown(command)
	}
}
