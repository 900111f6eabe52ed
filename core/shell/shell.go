// Package shell works out which programs a command line would run and which
// files it would use, without running any of it. The gate decides by the result.
//
// It follows a command line as a shell would: through variables, functions,
// wrappers such as sudo, and scripts that are handed to another shell. It takes
// every branch. A value that only running would reveal stays in the text as a
// mark, which is a private-use character such as Unknown.
package shell

import (
	"strings"

	"ambit/core/words"
)

// Environment describes the machine and the folder in which a command line would run.
type Environment struct {
	Dir  string
	Home string
	Env  map[string]string
	// RepoRoot is the top folder of the repository that holds Dir, if there is one.
	RepoRoot string
	// AmbitPath is the path of the ambit program.
	AmbitPath string
	// MissingDirs lists those of a script's UncheckedDirs that do not exist, so that a "cd" to one fails.
	MissingDirs []string
}

// Script is everything that a command line would do.
type Script struct {
	Commands []*Command
	// Hazards maps each hazard that was found to the part of the command line that shows it.
	Hazards map[Hazard]string
	// UncheckedDirs lists the folders of each "cd" after which the script goes on even if it fails.
	// It leaves out those that the script itself may have made.
	UncheckedDirs []string
}

// Hazard is a danger that lies in how commands are combined, and not in any one of them.
type Hazard uint8

// The hazards.
const (
	// ForkBomb is code that starts copies of itself without end.
	ForkBomb Hazard = iota
	// RunsDownload is code that comes from the network, as in "curl URL | sh".
	RunsDownload
	// RunsDecoded is code that comes out of a decoder, as in "base64 -d | sh".
	RunsDecoded
	// TooComplex means that the script is too long or too deeply nested to follow to its end.
	TooComplex
	// OpenShell is a shell or an interpreter that is given no code, and so runs whatever is typed into it later.
	OpenShell
)

// Command is one run of a program. "sudo ls" is two commands, the wrapper and
// the program that it runs. The redirects of a statement are a command of their
// own, which has no Argv.
type Command struct {
	Argv []string
	// Source is the statement as it was written.
	Source string
	// Dir is the working directory, after any earlier "cd".
	Dir string
	// Branch is, for a git command, the branch that the script checked out earlier, if any.
	Branch   string
	Accesses []FileAccess
	// Copies says where a program such as cp or mv puts each of its files.
	Copies []Copy
	// Input is the command's standard input, and the text of each file in its arguments that the script wrote.
	Input string
	Place Place
	// Contained lists what the command runs in a container. Those are not among the script's commands.
	Contained []*Command
	// PassThrough is set if the command only runs another command or changes the
	// shell's own state, as "nice" and "cd" do.
	PassThrough bool
	// EnvAltered is set if the script changed a setting, such as PATH, that can
	// make the command run other code.
	EnvAltered bool
	// Pipeline is the source of the outermost pipeline that the command is in, if any.
	Pipeline string
	// NamesRepository is set for a git command whose repository is given by an option or a variable.
	NamesRepository bool
	// InEachSubmodule is set for a command that "git submodule foreach" runs.
	InEachSubmodule bool

	// conditions tell how earlier commands must have ended for this one to run.
	conditions []condition
	// exitsOnError is set after "set -e".
	exitsOnError bool
}

// Name returns the program's name without its folder or a Windows extension. It
// is in lower case, because a file system that ignores case runs "RM" as "rm".
func (c *Command) Name() string {
	if len(c.Argv) == 0 {
		return ""
	}
	program := c.Argv[0]
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	name = strings.ToLower(name)
	name = strings.TrimSuffix(name, ".exe")
	return strings.TrimSuffix(name, ".cmd")
}

// FileAccess is one use of a file by a command.
type FileAccess struct {
	// Path is absolute, and may hold "..", marks and wildcards.
	Path   string
	Effect Effect
	// Recursive is set if the effect also applies to everything under Path.
	Recursive bool
	// Redirect is set if the shell opens the file, and not the program.
	Redirect bool
	// Destroys is set if what the file held is gone afterwards. That is so for "rm" and ">", and not
	// for ">>", "sed -i" or the source of "mv". What a copy writes over is told by the command's Copies.
	Destroys bool
	// Selection, if set, narrows the access to some of the files under a folder.
	Selection *Selection
}

// Effect is what a command does to a file.
type Effect uint8

// The effects, from the weakest to the strongest.
const (
	// Mentions is the effect on an argument of a program that this package does not know.
	Mentions Effect = iota
	Reads
	Writes
	Removes
)

// Changes reports whether the file is written or removed.
func (t FileAccess) Changes() bool { return t.Effect >= Writes }

// Analyze returns what a POSIX, bash or zsh command line would do.
func Analyze(source string, environment Environment) *Script {
	w := newWalker(environment)
	w.walkScript(source, "")
	w.walkUncalledFunctions()
	return w.Script
}

// AbsolutePath joins a relative path to dir. It keeps "..", because only a caller
// that can resolve symbolic links knows where that leads.
func AbsolutePath(dir, file string) string {
	// A leading mark may stand for an absolute path.
	if words.IsAbsolutePath(file) || startsWithMark(file) {
		return file
	}
	return strings.TrimSuffix(dir, "/") + "/" + file
}

// Quote returns a command line that a shell splits into exactly these arguments.
func Quote(argv []string) string {
	quoted := make([]string, len(argv))
	for i, word := range argv {
		if i == 0 && strings.Contains(word, "=") {
			// A shell takes an unquoted first word such as "A=1" for an assignment.
			quoted[i] = words.SingleQuote(word)
		} else {
			quoted[i] = words.ShellQuote(word)
		}
	}
	return strings.Join(quoted, " ")
}
