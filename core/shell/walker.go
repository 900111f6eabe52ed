package shell

import (
	"maps"
	"path"
	"strings"
)

// These limits bound the time that any script takes to follow.
const (
	maxSteps = 50_000
	maxDepth = 64

	// Work that grows with the size of its input costs one step for this much of it.
	bytesPerStep       = 100
	itemsPerStep       = 10
	linksPerStep       = 100
	copiedBytesPerStep = 10_000
)

// walker simulates a shell. It goes through a script in order, takes every
// branch, and adds each command that it meets to Script.
//
// A method that takes stdin and returns a string is given the standard input of
// a piece of the script and returns its standard output. Both may hold marks.
type walker struct {
	*Script
	scope
	environment Environment

	functions map[string]*function
	aliases   map[string]string
	// writtenFiles holds the texts that each file written by the script may have, by clean path.
	// The first is its text if every write ran.
	writtenFiles map[string][]string
	// links holds the links that the script may have made, in order.
	links []link
	// gitBranches holds the branch that the script has checked out in each folder.
	gitBranches map[string]string
	// conditions holds those of the enclosing "&&" and "||".
	conditions []condition
	// isChecked is set while the walk is in a statement whose failure decides what runs next.
	isChecked bool
	// pipelineText is the source of the outermost enclosing pipeline.
	pipelineText string
	// absentFiles lists the files that the enclosing branches have tested to be missing.
	absentFiles []string
	// findSelections holds what find selects, by the wildcard pattern that stands for those files.
	findSelections map[string]*Selection
	// assignedAtDepth holds the conditionalDepth at which each variable was last set.
	assignedAtDepth map[string]int

	// scriptText is the script being walked, which may be nested in the command line.
	scriptText string
	// statementText is the source of the statement being walked.
	statementText string

	// steps counts the work done so far.
	steps int
	// depth counts the scripts, commands and function calls that enclose the statement.
	depth int
	// conditionalDepth counts the enclosing branches and loops, which may or may not run.
	conditionalDepth int
	// forkDepth counts the enclosing pipes and background jobs, which each start a process.
	forkDepth int
	// writesInDoubt is set once the script has done something after which a write
	// may fail, be skipped or come out of order, even outside a branch.
	writesInDoubt bool
}

// scope is the state that a subshell gets its own copy of.
type scope struct {
	dir string
	// previousDir is where "cd -" goes.
	previousDir string
	// dirStack holds the folders that "pushd" saved, the latest first. Subshells
	// share the slice, so it is replaced and never changed in place.
	dirStack []string
	// variables holds each variable's values. Only an array has more than one.
	variables map[string][]string
	// arguments holds $0, $1 and so on.
	arguments []string
	// envAltered is set once the script has set a variable that can make a program run other code.
	envAltered bool
	place      Place
	// exitsOnError and inEachSubmodule are as in a Command.
	exitsOnError    bool
	inEachSubmodule bool
	// sourceFile is the file that a wrapper such as "go run" was given, and that no shell reads.
	sourceFile string
}

func newWalker(environment Environment) *walker {
	return &walker{
		Script: &Script{Hazards: map[Hazard]string{}},
		scope: scope{
			dir:         environment.Dir,
			previousDir: Unknown,
			variables:   map[string][]string{"IFS": {defaultSeparators}},
		},
		environment:     environment,
		functions:       map[string]*function{},
		aliases:         map[string]string{},
		writtenFiles:    map[string][]string{},
		gitBranches:     map[string]string{},
		findSelections:  map[string]*Selection{},
		assignedAtDepth: map[string]int{},
	}
}

// newCommand returns a command of the current statement, in the current folder.
func (w *walker) newCommand(argv []string) *Command {
	return &Command{
		Argv:            argv,
		Source:          w.statementText,
		Dir:             w.dir,
		Place:           w.place,
		Pipeline:        w.pipelineText,
		InEachSubmodule: w.inEachSubmodule,
		conditions:      w.conditions,
		exitsOnError:    w.exitsOnError,
	}
}

// recordScriptName adds a command that is named after the script or module that
// an interpreter runs, so that a rule about "deploy.sh" also covers "sh deploy.sh".
func (w *walker) recordScriptName(argv []string) {
	command := w.newCommand(argv)
	command.PassThrough = true
	w.Commands = append(w.Commands, command)
}

// recordHazard attributes a hazard to the current statement, unless an earlier one showed it.
func (w *walker) recordHazard(hazard Hazard) {
	if _, seen := w.Hazards[hazard]; !seen {
		w.Hazards[hazard] = w.statementText
	}
}

// checkCodeOrigin records a hazard if code that is about to run was downloaded or decoded.
func (w *walker) checkCodeOrigin(code string) {
	if strings.Contains(code, downloadedMark) {
		w.recordHazard(RunsDownload)
	}
	if strings.Contains(code, decodedMark) {
		w.recordHazard(RunsDecoded)
	}
}

// checkWaitsForInput records a hazard if a program takes its code from stdin, and the script gives it none.
func (w *walker) checkWaitsForInput(stdin string) {
	if stdin == "" {
		w.recordHazard(OpenShell)
	}
}

// spendSteps counts work and reports whether the walk is still within its
// limits. Past a limit it records a hazard, so that giving up is never silent.
func (w *walker) spendSteps(steps int) bool {
	w.steps += steps
	if w.steps > maxSteps || w.depth > maxDepth {
		w.recordHazard(TooComplex)
		return false
	}
	return true
}

// inSubshell calls walk, and then discards the changes that it made to the scope.
func (w *walker) inSubshell(walk func() string) string {
	outer := w.scope
	defer func() { w.scope = outer }()
	w.variables = maps.Clone(w.variables)
	w.spendSteps(len(w.variables) / itemsPerStep)
	return walk()
}

// withTemporaryVariables calls walk, and then puts the variables back. A change of folder stays.
func (w *walker) withTemporaryVariables(walk func() string) string {
	var inner scope
	stdout := w.inSubshell(func() string {
		defer func() { inner = w.scope }()
		return walk()
	})
	w.dir = inner.dir
	w.previousDir = inner.previousDir
	w.dirStack = inner.dirStack
	return stdout
}

// inFork calls walk in a subshell that runs at the same time as its parent.
func (w *walker) inFork(walk func() string) string {
	w.forkDepth++
	defer func() { w.forkDepth-- }()
	return w.inSubshell(walk)
}

// cleanPath returns the absolute path of file without "." and "..", so that two
// spellings of one file can be compared.
func (w *walker) cleanPath(file string) string { return path.Clean(AbsolutePath(w.dir, file)) }

func isStdin(file string) bool {
	switch file {
	case "-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0":
		return true
	}
	return false
}
