package authority

import (
	"slices"
	"strings"

	"ambit/core/node"
	"ambit/core/shell"
	"ambit/core/words"
)

// This file tells which text of a call cannot have been planted, even if a web or MCP result has it too.

// ownWords returns the words of a call that occur only in prose, in a task that the project
// defines, or in a command that has run before in the session.
func (p *Policy) ownWords(call *analysis) map[string]bool {
	isOwn := map[string]bool{}
	var others []string
	hasRun := p.commandsThatRan(call)
	onlyReads := !slices.ContainsFunc(call.parts, func(part part) bool { return !part.isReadOnly() })
	for _, part := range call.parts {
		// A wrapper's words are also those of the command that it runs.
		if !part.runsProgram() || part.command.PassThrough && !hasRun[p.hashOfRun(part.command)] {
			continue
		}
		argv := part.command.Argv
		ownArguments := slices.Concat(proseOf(part.command, onlyReads), p.taskOf(part.command))
		if hasRun[p.hashOfRun(part.command)] {
			ownArguments = argv
		}
		for _, argument := range argv {
			for _, word := range p.wordsOfArgument(argument) {
				if slices.Contains(ownArguments, argument) {
					isOwn[word] = true
				} else {
					others = append(others, word)
				}
			}
		}
	}
	for _, word := range others {
		delete(isOwn, word)
	}
	return isOwn
}

// wordsOfArgument returns the words of an argument, and those that it may have been written with.
func (p *Policy) wordsOfArgument(argument string) []string {
	withTilde := strings.ReplaceAll(argument, p.Home+"/", "~/")
	// In --title="a b", the quote parts the option from its value.
	withValueApart := strings.Replace(argument, "=", "= ", 1)
	return splitWords(argument + " " + withTilde + " " + withValueApart)
}

// proseOf returns the arguments of a command that are text for people, or a text to search for. What
// echo prints is prose only if the whole call only reads, since it could otherwise end in a file.
func proseOf(command *shell.Command, callOnlyReads bool) []string {
	args := command.Argv[1:]
	proseOptions := "--message --body --title --description --notes --subject --comment --grep"
	switch name := command.Name(); {
	case words.InList("echo printf", name) && callOnlyReads, words.InList("grep egrep fgrep rg", name):
		return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !strings.Contains(arg, " ") })
	case words.InList("git jj hg svn", name):
		proseOptions += " -m"
	case words.InList("gh glab", name):
		// The last two are fields of "gh api", as in "-f body=TEXT".
		proseOptions += " -m -b -t -d -n body title"
	}
	var prose []string
	for i, arg := range args {
		option, _, hasValue := strings.Cut(arg, "=")
		isValue := i > 0 && words.InList(proseOptions, lastOptionIn(args[i-1]))
		if isValue || hasValue && words.InList(proseOptions, option) {
			prose = append(prose, arg)
		}
	}
	return prose
}

// lastOptionIn returns the option that a value would belong to: "-m" for "-qam". It is "" for a word that is no option.
func lastOptionIn(word string) string {
	switch {
	case strings.HasPrefix(word, "--"):
		return word
	case strings.HasPrefix(word, "-"):
		return "-" + word[len(word)-1:]
	}
	return ""
}

// taskOf returns the runner and the tasks in a command such as "mise run lint", as far as the project defines them.
func (p *Policy) taskOf(command *shell.Command) []string {
	if p.Tasks == nil || !shell.IsKnown(command.Dir) || !p.isInProject(p.Resolve(command.Dir)) {
		return nil
	}
	defined := p.Tasks(command.Name(), command.Dir)
	var tasks []string
	for _, argument := range command.Argv[1:] {
		if slices.Contains(defined, argument) {
			tasks = append(tasks, argument)
		}
	}
	if tasks == nil {
		return nil
	}
	return append(tasks, command.Argv[0], "run-script", "task")
}

// hashOfRun returns the hash under which it is recorded that a command has run. No phrase has that hash.
func (p *Policy) hashOfRun(command *shell.Command) uint64 {
	return hashWords(hashWords(fnvOffsetBasis, []string{p.Session, "\x00"}), command.Argv)
}

// commandsThatRan returns the hashes of those of a call's commands that have run in the session.
func (p *Policy) commandsThatRan(call *analysis) map[uint64]bool {
	// If the record cannot be read, no command counts as having run.
	found, _ := p.FindTainted(p.hashesOfRuns(call.commands))
	hasRun := map[uint64]bool{}
	for _, hash := range found {
		hasRun[hash] = true
	}
	return hasRun
}

func (p *Policy) hashesOfRuns(commands []*shell.Command) []uint64 {
	var hashes []uint64
	for _, command := range commands {
		if command.Argv != nil && shell.IsKnown(strings.Join(command.Argv, "")) {
			hashes = append(hashes, p.hashOfRun(command))
		}
	}
	return hashes
}

// RunHashes returns the hashes by which to remember that a call's commands
// have run. The caller stores them for FindTainted, with those of phrases.
func (p *Policy) RunHashes(call Call) []uint64 {
	return p.hashesOfRuns(p.analyzeCommand(call, nil).Commands)
}

// IsAboutProjectFiles reports whether a call goes to a server for files, and names
// only files of the project. Its result is then no more foreign than that of "cat".
func (p *Policy) IsAboutProjectFiles(call Call) bool {
	hasPath := false
	for _, argument := range call.Arguments {
		if !words.InList(pathArguments, argument.Name) {
			continue
		}
		file := p.Resolve(p.absolutePath(argument.Value))
		if !p.isInProject(file) || !p.Exists(file) {
			return false
		}
		hasPath = true
	}
	// Finding the server reads the configs, so it comes last.
	return hasPath && call.Tool != "" && p.FindServer(call).uses(node.FileEditing)
}
