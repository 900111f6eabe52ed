package shell

import (
	"slices"
	"strings"

	"ambit/core/words"
)

// IsReadOnly reports whether the command is known to change nothing.
func (c *Command) IsReadOnly() bool {
	if c.EnvAltered || slices.ContainsFunc(c.Accesses, FileAccess.Changes) {
		return false
	}
	plain := c.NormalizedArgv()
	// A program that is given by its path may be anything, whatever its name.
	givenByPath := len(c.Argv) > 0 && strings.Contains(c.Argv[0], "/")
	if givenByPath || !IsKnown(strings.Join(plain, "")) {
		return false
	}
	if c.PassThrough {
		return true
	}
	return isReadOnlyProgram(plain[0], ParseOptions(plain[1:], ""))
}

func isReadOnlyProgram(program string, options Options) bool {
	switch program {
	case "git":
		return isReadOnlyGit(options)
	case "sed":
		// A sed script can write files and run commands, but one that prints a range of lines cannot.
		printsLines := strings.Trim(options.Operand(0), "0123456789,$") == "p"
		return printsLines && options.Has("-n") && !options.Has("-e -f --expression --file")
	case "date", "hostname":
		// An operand sets the date or the name, unless it is a format such as "+%F".
		onlyPrints := len(options.Operands) == 0 || strings.HasPrefix(options.Operand(0), "+")
		return onlyPrints && !options.Has("-s --set")
	case "tree", "file", "printf":
		// "tree -o" and "file -C" write a file, and "printf -v" sets a variable.
		return !options.Has("-o -C -v")
	case "find":
		// What find deletes is among its file accesses, and what it runs is a command of its own.
		return true
	default:
		const readOnlyPrograms = nonOpeningPrograms + " " + readingPrograms + " grep egrep fgrep rg jq"
		runsHelper := options.Has("--pre --compress-program --pager --hostname-bin")
		return words.InList(readOnlyPrograms, program) && !runsHelper
	}
}

func isReadOnlyGit(options Options) bool {
	switch options.Operand(0) {
	case "branch", "tag", "remote":
		// Without a further operand, these subcommands print a list.
		changesBranch := options.Has("--unset-upstream --set-upstream-to --edit-description -u")
		return len(options.Operands) == 1 && !changesBranch
	case "status", "diff", "log", "show", "blame", "rev-parse", "ls-files", "ls-tree", "describe", "shortlog",
		"grep", "cat-file", "merge-base":
		runsHelper := options.Has("-O --open-files-in-pager --ext-diff")
		return !runsHelper
	}
	return false
}
