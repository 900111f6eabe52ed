package shell

import (
	"strings"
)

// findCall is the arguments of find, as far as they decide which files it uses and what it runs.
type findCall struct {
	startDirs  []string
	expression findExpression
	// names holds the patterns of the -name and -iname tests.
	names []string
	// filtered is set if some other test, such as -mtime, leaves files out.
	filtered bool
	actions  []findAction
	// outputFiles holds the files of -fprint and similar actions.
	outputFiles []string
}

// findAction is a -delete, or an -exec or its like.
type findAction struct {
	// index is the action's place among the words of the expression.
	index int
	// command is nil for -delete.
	command []string
}

// runFind records what find deletes and walks what it runs. The files on disk
// are not known here, so wildcard patterns stand for those that it finds.
func (w *walker) runFind(command *Command) string {
	call := parseFind(command.Argv[1:])
	w.recordOverwrites(command, call.outputFiles...)
	var printed []string
	for _, dir := range call.startDirs {
		for _, pattern := range call.foundPatterns(dir) {
			for _, action := range call.actions {
				w.findSelections[pattern] = w.selectionOf(call, dir, action.index)
				if action.command == nil {
					w.recordAccess(command, FileAccess{Path: pattern, Effect: Removes, Destroys: true})
				} else {
					w.runCommand(replacePlaceholder(action.command, defaultPlaceholder, pattern), "")
				}
			}
			w.findSelections[pattern] = w.selectionOf(call, dir, printAction)
			printed = append(printed, pattern)
		}
	}
	return strings.Join(printed, "\n")
}

func (w *walker) selectionOf(call findCall, dir string, action int) *Selection {
	return &Selection{
		Folder:        AbsolutePath(w.dir, dir),
		Filter:        call.expression.filter(dir, action),
		ExcludeOption: "! -name %s",
	}
}

func parseFind(args []string) findCall {
	var call findCall
	args = without(args, "-H", "-L", "-P", "-E", "-x")
	for len(args) > 0 && !startsWithAny(args[0], "-(!") {
		call.startDirs = append(call.startDirs, args[0])
		args = args[1:]
	}
	if len(call.startDirs) == 0 {
		call.startDirs = []string{"."}
	}

	call.expression = parseFindExpression(args)
	wordCount := len(args)
	negated := false
	for len(args) > 0 {
		index := wordCount - len(args)
		word := args[0]
		args = args[1:]
		switch word {
		case "-exec", "-execdir", "-ok", "-okdir":
			execCommand, rest := cutExecCommand(args)
			call.actions = append(call.actions, findAction{index: index, command: execCommand})
			args = rest
		case "-delete":
			call.actions = append(call.actions, findAction{index: index})
		case "-fprint", "-fprintf", "-fls", "-fprint0":
			if len(args) > 0 {
				call.outputFiles = append(call.outputFiles, args[0])
			}
		default:
			// A negated test still matches nearly every file.
			if !negated {
				call.addTest(word, args)
			}
		}
		negated = word == "!" || word == "-not"
	}
	return call
}

// cutExecCommand splits args at the ";" or "+" that ends the command of an -exec.
func cutExecCommand(args []string) (command, rest []string) {
	for i, arg := range args {
		if arg == ";" || arg == "+" {
			return args[:i], args[i+1:]
		}
	}
	return args, nil
}

// addTest notes a test that narrows the search. following holds the words after it.
func (c *findCall) addTest(test string, following []string) {
	switch test {
	case "-name", "-iname":
		if len(following) > 0 && following[0] != "*" {
			c.names = append(c.names, following[0])
		}
	case "-path", "-ipath", "-regex", "-mtime", "-mmin", "-atime", "-ctime", "-newer", "-size", "-empty",
		"-user", "-perm", "-lname", "-xtype", "-inum":
		c.filtered = true
	}
}

// foundPatterns returns wildcard patterns for the files that find would find under one of its folders.
func (c *findCall) foundPatterns(dir string) []string {
	names := c.names
	if len(names) == 0 && c.filtered {
		// Any name will do here that means some of the files, and not the whole tree.
		names = []string{"*~"}
	}
	if len(names) == 0 {
		return []string{dir + "/**"}
	}
	var patterns []string
	for _, name := range names {
		patterns = append(patterns, dir+"/**/"+name)
	}
	return patterns
}
