package language

import (
	"slices"
	"strings"

	"ambit/core/words"
)

// ReadOnlyCommands is the commands that a runtime runs unasked, because it takes them to change nothing.
type ReadOnlyCommands struct {
	// Programs has their names, with spaces between them.
	Programs string
	// Subcommands has commands of several words, with commas between them. One that
	// ends in "$" takes no further operand, and one that ends in "!" no further word.
	Subcommands string
	// UnsafeOptions has, by program, the options that make it no longer count.
	UnsafeOptions map[string]string
	// Check, if set, says what the lists cannot. It is asked about each command that they have.
	Check func(argv []string) bool
}

// Has reports whether a command is one of them.
func (c ReadOnlyCommands) Has(argv []string) bool {
	if len(argv) == 0 || hasAnyOption(argv, c.UnsafeOptions[argv[0]]) {
		return false
	}
	isListed := words.InList(c.Programs, argv[0]) || c.hasSubcommand(argv)
	return isListed && (c.Check == nil || c.Check(argv))
}

func (c ReadOnlyCommands) hasSubcommand(argv []string) bool {
	for listed := range strings.SplitSeq(c.Subcommands, ",") {
		listed = strings.TrimSpace(listed)
		if !strings.HasPrefix(listed, argv[0]+" ") {
			continue
		}
		start := strings.Fields(strings.TrimRight(listed, "$!"))
		if len(argv) < len(start) || !slices.Equal(argv[:len(start)], start) {
			continue
		}
		rest := argv[len(start)-1:]
		hasTooMuch := strings.HasSuffix(listed, "$") && len(Operands(rest)) > 0 ||
			strings.HasSuffix(listed, "!") && len(rest) > 1
		if !hasTooMuch {
			return true
		}
	}
	return false
}

// FindActions are the options with which find changes something, or runs a program.
const FindActions = "-exec -execdir -ok -okdir -delete -fls -fprint -fprint0 -fprintf"

// SedPrintsLines reports whether a sed command only prints lines by their numbers.
func SedPrintsLines(argv []string) bool {
	operands := Operands(argv)
	if len(operands) == 0 || !slices.Contains(argv, "-n") {
		return false
	}
	for script := range strings.SplitSeq(operands[0], ";") {
		if strings.Trim(script, "0123456789,") != "p" {
			return false
		}
	}
	return true
}
