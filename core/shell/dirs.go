package shell

import (
	"path"
	"slices"
	"strconv"
)

// runChangeDir is changeDir for the command "cd", which fails for one of the environment's MissingDirs.
func (w *walker) runChangeDir(operands []string) {
	if len(operands) == 1 && w.goesOnIfMissing(operands[0]) {
		dir := w.cleanPath(operands[0])
		w.UncheckedDirs = append(w.UncheckedDirs, dir)
		if slices.Contains(w.environment.MissingDirs, dir) {
			return
		}
	}
	w.changeDir(operands)
}

// goesOnIfMissing reports whether the script would go on after a failed "cd" to a folder that it cannot have made.
func (w *walker) goesOnIfMissing(folder string) bool {
	const maxCommandsBefore = 100
	// The last command is the "cd" itself.
	earlier := w.Commands[:len(w.Commands)-1]
	if w.isChecked || w.exitsOnError || w.place != Local || len(earlier) > maxCommandsBefore {
		return false
	}
	mayMakeFolder := func(command *Command) bool { return !command.IsReadOnly() }
	return folder != "-" && IsKnown(w.cleanPath(folder)) && !slices.ContainsFunc(earlier, mayMakeFolder)
}

// changeDir does what "cd" does with these operands.
func (w *walker) changeDir(operands []string) {
	switch {
	case len(operands) == 0:
		w.enterDir(w.variableValue("HOME"))
	case len(operands) == 1 && operands[0] == "-":
		w.enterDir(w.previousDir)
	default:
		w.enterDir(AbsolutePath(w.dir, operands[0]))
	}
}

func (w *walker) enterDir(dir string) {
	w.previousDir = w.dir
	w.dir = path.Clean(limitLength(dir))
}

// pushDir does what "pushd" does.
func (w *walker) pushDir(args []string) {
	if !w.spendSteps(len(w.dirStack) / itemsPerStep) {
		return
	}
	dirs := w.listDirs()
	operands := without(args, "-n", "-q", "--")
	staysInDir := slices.Contains(args, "-n")
	position, hasPosition := stackPosition(operands, len(dirs))
	switch {
	case hasPosition:
		if position < 0 || position >= len(dirs) {
			return
		}
		dirs = slices.Concat(dirs[position:], dirs[:position])
	case len(operands) > 0 && staysInDir:
		dirs = slices.Insert(dirs, 1, operands[0])
	case len(operands) > 0:
		w.dirStack = dirs
		w.changeDir(skipOptions(args))
		return
	case len(dirs) > 1 && !staysInDir:
		dirs[0], dirs[1] = dirs[1], dirs[0]
	}
	w.dirStack = dirs[1:]
	if !staysInDir {
		w.enterDir(AbsolutePath(w.dir, dirs[0]))
	}
}

// popDir does what "popd" does.
func (w *walker) popDir(args []string) {
	if !w.spendSteps(len(w.dirStack) / itemsPerStep) {
		return
	}
	if len(w.dirStack) == 0 {
		// With an empty stack, popd fails. But a script that has not changed its
		// folder yet must be counting on a stack from an earlier command line.
		if w.previousDir == Unknown {
			w.enterDir(Unknown)
		}
		return
	}
	dirs := w.listDirs()
	position, _ := stackPosition(without(args, "-n", "-q", "--"), len(dirs))
	if position < 0 || position >= len(dirs) {
		return
	}
	if position == 0 && slices.Contains(args, "-n") {
		position = 1
	}
	dirs = slices.Delete(dirs, position, position+1)
	w.dirStack = dirs[1:]
	if position == 0 {
		w.enterDir(AbsolutePath(w.dir, dirs[0]))
	}
}

// listDirs returns a new list of what "dirs" prints: the working directory, and then the stack.
func (w *walker) listDirs() []string { return slices.Concat([]string{w.dir}, w.dirStack) }

// stackPosition returns the index that "+N" or "-N" names in a list of count
// folders, which may be out of range. It reports false for any other operand.
func stackPosition(operands []string, count int) (int, bool) {
	if len(operands) == 0 || !startsWithAny(operands[0], "+-") {
		return 0, false
	}
	offset, err := strconv.Atoi(operands[0][1:])
	if err != nil {
		return 0, false
	}
	if operands[0][0] == '-' {
		return count - 1 - offset, true
	}
	return offset, true
}
