package guard

import (
	"slices"
	"strings"

	"ambit/core/shell"
	"ambit/core/words"
)

// Program holds the destructive commands of one program, or of several with the same arguments.
type Program struct {
	// RunsOperand is set for a program whose first operand may be the one that matters, as in "php artisan".
	RunsOperand bool `json:"runsOperand"`
	// TakesSQL is set if the program runs the SQL in its arguments and its input.
	TakesSQL bool             `json:"sql"`
	Commands []ProgramCommand `json:"commands"`
	Examples
}

// Examples are command lines by which a test holds the data to its meaning.
type Examples struct {
	Matches []string `json:"matches"`
	Passes  []string `json:"passes"`
}

// ProgramCommand is one way in which a program destroys something. It matches if all of its fields do.
type ProgramCommand struct {
	// Words are the first operands, in any case. "|" parts alternatives, "*" is any text, and "..." any operands.
	Words string `json:"words"`
	// With lists sets of options. One of each set must be given.
	With []string `json:"with"`
	// Unless lists the options and operands that make the command harmless, beside the usual ones for a dry run.
	Unless string `json:"unless"`
	// Text lists patterns, of which one must be in the arguments or the input, in lower case and without spaces.
	Text []string `json:"text"`
	// UnlessText lists such patterns that make the command harmless.
	UnlessText []string `json:"unlessText"`

	Kind Kind `json:"kind"`
	// Stake is as that of a Loss.
	Stake string `json:"stake"`
	Examples
}

const dryRunOptions = `--dry-run --dryrun --dry_run --dry --what-if -whatif --pretend --preview-only --validate-only
	--generate-cli-skeleton --help -help`

// programLoss returns what a command of a known program destroys, or nil.
func (i *Inspector) programLoss(command *shell.Command) *Loss {
	argv := command.Argv
	for len(argv) > 0 && i.FindProgram != nil {
		name := (&shell.Command{Argv: argv}).Name()
		args := argv[1:]
		program := i.FindProgram(name)
		if program == nil || isDryRun(args) {
			return nil
		}
		for _, known := range program.Commands {
			if names, ok := known.match(args, command.Input); ok {
				return &Loss{Kind: known.Kind, Stake: known.Stake, Names: append([]string{name}, names...)}
			}
		}
		if program.TakesSQL {
			return i.sqlLoss(command, name, args)
		}
		start := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		if !program.RunsOperand || start < 0 {
			return nil
		}
		argv = args[start:]
	}
	return nil
}

func isDryRun(args []string) bool {
	// Before its last word, -h may name a host.
	asksForHelp := len(args) > 0 && (args[0] == "help" || words.InList("-h help", args[len(args)-1]))
	return asksForHelp || givenOption(args, dryRunOptions) != ""
}

// match returns the arguments that make the command what it is.
func (c ProgramCommand) match(args []string, input string) (names []string, ok bool) {
	names, ok = matchOperands(strings.Fields(c.Words), args)
	if !ok || givenOption(args, c.Unless) != "" || words.AnyInList(c.Unless, args) {
		return nil, false
	}
	for _, options := range c.With {
		given := givenOption(args, options)
		if given == "" {
			return nil, false
		}
		if c.Words == "" {
			names = append(names, given)
		}
	}
	if c.Text == nil {
		return names, true
	}
	text := strings.ToLower(strings.Join(strings.Fields(strings.Join(args, "")+input), ""))
	isInText := func(pattern string) bool { return words.MatchWildcard("*"+pattern+"*", text) }
	return names, slices.ContainsFunc(c.Text, isInText) && !slices.ContainsFunc(c.UnlessText, isInText)
}

// matchOperands matches patterns against the first operands in args, and returns those operands. No program's
// options need be known, because a word after an option is tried both as its value and as an operand.
func matchOperands(patterns, args []string) (matched []string, ok bool) {
	if len(patterns) == 0 {
		return nil, true
	}
	skipsAny := patterns[0] == "..."
	wanted := patterns
	if skipsAny {
		wanted = patterns[1:]
	}
	// Each pattern is tried against a bounded number of words, so that a huge command takes no long time.
	const maxArguments = 64
	followsOption := false
	for index, arg := range args[:min(len(args), maxArguments)] {
		if strings.HasPrefix(arg, "-") {
			followsOption = !strings.Contains(arg, "=")
			continue
		}
		if matchesWord(wanted[0], arg) {
			if rest, ok := matchOperands(wanted[1:], args[index+1:]); ok {
				return append(nameOf(wanted[0], arg), rest...), true
			}
		}
		// An assignment, as in "rake RAILS_ENV=test db:drop", is no operand either.
		if !skipsAny && !followsOption && !strings.Contains(arg, "=") {
			break
		}
		followsOption = false
	}
	return nil, false
}

// nameOf returns an operand as one of a loss's names, unless its pattern matches any word.
func nameOf(pattern, operand string) []string {
	if pattern == "*" {
		return nil
	}
	return []string{operand}
}

func matchesWord(alternatives, word string) bool {
	word = strings.ToLower(word)
	for pattern := range strings.SplitSeq(alternatives, "|") {
		if words.MatchWildcard(pattern, word) {
			return true
		}
	}
	return false
}

// givenOption returns the first argument that is one of the options in a list, or "". A short option
// may be in a cluster. An option with a value such as "=false" counts as not given.
func givenOption(args []string, list string) string {
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		if !strings.HasPrefix(name, "-") || words.InList("false none 0", value) {
			continue
		}
		// PowerShell's long options may be in any case.
		isLongInOtherCase := len(name) > 2 && words.InList(list, strings.ToLower(name))
		if words.InList(list, name) || isLongInOtherCase || isInCluster(name, list) {
			return arg
		}
	}
	return ""
}

// isInCluster reports whether a word such as "-fv" has a letter that is in a list of options.
func isInCluster(word, list string) bool {
	const longestCluster = len("-abcd")
	if strings.HasPrefix(word, "--") || len(word) > longestCluster {
		return false
	}
	return strings.ContainsFunc(word[1:], func(letter rune) bool { return words.InList(list, "-"+string(letter)) })
}
