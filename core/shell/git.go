package shell

import (
	"slices"
	"strings"
)

// gitValueOptions lists the options that take a value and come before git's subcommand.
const gitValueOptions = "-C -c --git-dir --work-tree --namespace --config-env"

// gitCall is a git subcommand with the arguments that follow it.
type gitCall struct {
	subcommand string
	args       []string
	options    Options
}

// followGit records the files that git uses, and follows the aliases, settings
// and subcommands that make it run other commands.
func (w *walker) followGit(command *Command, stdin string) (string, bool) {
	if command.Name() != "git" {
		return "", false
	}
	global := parseLeadingOptions(command.Argv[1:], gitValueOptions)
	outerDir := w.dir
	defer func() { w.dir = outerDir }()
	for _, dir := range global.Values("-C") {
		w.dir = w.cleanPath(dir)
	}
	command.Dir = w.dir
	hasVariable := w.variables["GIT_DIR"] != nil || w.variables["GIT_WORK_TREE"] != nil
	command.NamesRepository = hasVariable || global.Has("--git-dir --work-tree")
	if global.Has("-c --config-env --exec-path") {
		command.EnvAltered = true
	}

	args := global.operandsFrom(1)
	call := gitCall{
		subcommand: global.Operand(0),
		args:       args,
		options:    ParseOptions(args, gitSubcommandValueOptions(global.Operand(0))),
	}
	for _, setting := range global.Values("-c") {
		key, value, _ := strings.Cut(setting, "=")
		if key == "alias."+call.subcommand {
			return w.runInNewShell(gitAliasScript(value, args), nil, stdin), true
		}
		if isGitCommandSetting(key) {
			w.runInNewShell(value, nil, "")
		}
	}

	command.Branch = w.gitBranches[w.dir]
	if branch, ok := call.checkedOutBranch(); ok {
		w.gitBranches[w.dir] = branch
	}
	w.recordGitFiles(command, call)
	w.runGitSubcommands(call)
	return w.gitOutput(call), true
}

// gitSubcommandValueOptions lists the options of a subcommand that take a value.
// They differ: -s names a commit for "git restore", and takes no value for "git blame".
func gitSubcommandValueOptions(subcommand string) string {
	switch subcommand {
	case "rebase":
		return "-x --exec -s -X --onto"
	case "checkout":
		return "-b -B"
	case "restore":
		return "-s --source"
	case "grep":
		return "-e -f -A -B -C -m"
	case "blame":
		return "-L --output"
	case "diff", "show":
		return "-S -G -I -n --output"
	case "commit", "tag", "merge", "stash", "notes":
		return "-m --output"
	}
	return "--output"
}

// gitAliasScript returns the command line that a git alias runs. An alias that starts with "!" is a shell command.
func gitAliasScript(alias string, args []string) string {
	if script, isShell := strings.CutPrefix(alias, "!"); isShell {
		return script + " " + Quote(args)
	}
	return "git " + alias + " " + Quote(args)
}

// isGitCommandSetting reports whether git runs the value of a setting as a command.
func isGitCommandSetting(key string) bool {
	switch strings.ToLower(key) {
	case "core.pager", "core.editor", "core.sshcommand", "core.fsmonitor", "sequence.editor":
		return true
	}
	return false
}

// checkedOutBranch returns the branch that the call creates or switches to.
func (c gitCall) checkedOutBranch() (string, bool) {
	const createOptions = "-b -B -c -C"
	if c.subcommand != "checkout" && c.subcommand != "switch" {
		return "", false
	}
	created := ParseOptions(c.args, createOptions).Values(createOptions)
	if len(created) > 0 {
		return created[0], true
	}
	// An operand that has a dot, or that comes with "--", is taken for a file.
	operand := c.options.Operand(0)
	namesFile := slices.Contains(c.args, "--") || strings.Contains(operand, ".")
	return operand, len(c.options.Operands) == 1 && !namesFile
}

func (w *walker) recordGitFiles(command *Command, call gitCall) {
	options := call.options
	w.recordOverwrites(command, options.Values("--output")...)
	switch call.subcommand {
	case "mv":
		if !options.Has("-n --dry-run") {
			w.recordCopy(command, "mv", call.args)
		}
	case "rm":
		if !options.Has("--cached -n --dry-run") {
			w.recordEach(command, FileAccess{Effect: Removes, Recursive: options.Has("-r")}, options.Operands)
		}
	case "grep":
		w.recordAccess(command, FileAccess{Path: ".", Effect: Reads, Recursive: true, Selection: call.searched()})
	case "restore", "checkout":
		w.recordFiles(command, Writes, call.restoredFiles()...)
	case "diff", "show", "blame":
		for _, operand := range options.Operands {
			if IsKnown(operand) {
				// The file may follow a revision, as in "HEAD:file".
				file := operand[strings.IndexByte(operand, ':')+1:]
				w.recordFiles(command, Reads, file)
			}
		}
	}
}

// searched returns what "git grep" reads. Its first operand is the pattern, unless an option gives that.
func (c gitCall) searched() *Selection {
	if c.options.Has("-e -f") {
		return gitGrepSelection(c.options.Operands)
	}
	return gitGrepSelection(c.options.operandsFrom(1))
}

// restoredFiles returns the files in the working tree that "git restore" or "git checkout" overwrites.
func (c gitCall) restoredFiles() []string {
	if c.options.Has("-S --staged") && !c.options.Has("-W --worktree") {
		return nil
	}
	dashes := slices.Index(c.args, "--")
	if dashes >= 0 {
		return c.args[dashes+1:]
	}
	if c.subcommand == "restore" {
		return c.options.Operands
	}
	return nil
}

// runGitSubcommands walks the commands in "rebase --exec", "submodule foreach" and "bisect run".
func (w *walker) runGitSubcommands(call gitCall) {
	switch call.subcommand {
	case "rebase":
		for _, script := range call.options.Values("-x --exec") {
			w.runInNewShell(script, nil, "")
		}
	case "submodule", "bisect":
		verb := slices.IndexFunc(call.args, func(arg string) bool { return arg == "foreach" || arg == "run" })
		if verb < 0 {
			return
		}
		outer := w.inEachSubmodule
		w.inEachSubmodule = outer || call.subcommand == "submodule"
		defer func() { w.inEachSubmodule = outer }()
		argv := skipOptions(call.args[verb+1:])
		if len(argv) == 1 {
			w.runInNewShell(argv[0], nil, "")
		} else {
			w.runCommand(argv, "")
		}
	}
}

// gitOutput knows the two answers that scripts often pass to another command:
// the repository's top folder, and the current branch, for which "HEAD" stands.
func (w *walker) gitOutput(call gitCall) string {
	switch call.subcommand {
	case "branch", "rev-parse", "symbolic-ref":
		options := call.options
		if options.Has("--show-toplevel") && w.environment.RepoRoot != "" {
			return w.environment.RepoRoot
		}
		abbreviatesHead := options.Has("--abbrev-ref --short") && options.Operand(0) == "HEAD"
		if options.Has("--show-current") || abbreviatesHead {
			return "HEAD"
		}
	}
	return Unknown
}

// Push describes a "git push". In its lists, "HEAD" is the current branch and "*" is every branch.
type Push struct {
	Remote string
	// Branches holds every remote branch that the push affects.
	Branches []string
	// Forced holds the branches that the push overwrites.
	Forced []string
	// Deleted holds the branches that the push removes.
	Deleted []string
}

// Push returns what the command pushes. It returns the zero value for a dry
// run, and for any command other than "git push".
func (c *Command) Push() Push {
	plain := c.NormalizedArgv()
	if len(plain) < 2 || plain[0] != "git" || plain[1] != "push" {
		return Push{}
	}
	options := ParseOptions(plain[2:], "-o --push-option --repo --receive-pack --exec")
	if options.Has("-n --dry-run -h --help") {
		return Push{}
	}
	push := Push{Remote: options.Operand(0)}
	for _, refspec := range pushedRefspecs(options) {
		branch := destinationBranch(refspec)
		push.Branches = append(push.Branches, branch)
		switch {
		case options.Has("-d --delete"), strings.HasPrefix(refspec, ":"):
			push.Deleted = append(push.Deleted, branch)
		case options.Has("-f --force --force-with-lease --mirror"), strings.HasPrefix(refspec, "+"):
			push.Forced = append(push.Forced, branch)
		}
	}
	return push
}

// pushedRefspecs returns the refspecs that "git push" is given, or those that its options imply.
func pushedRefspecs(options Options) []string {
	refspecs := options.operandsFrom(1)
	switch {
	case options.Has("--mirror --all --branches"):
		return []string{"*"}
	case len(refspecs) > 0:
		return refspecs
	case options.Has("--tags"):
		return []string{"refs/tags"}
	default:
		return []string{"HEAD"}
	}
}

// destinationBranch returns the remote branch in a refspec: "main" for "+topic:refs/heads/main".
func destinationBranch(refspec string) string {
	branch := refspec[strings.LastIndexByte(refspec, ':')+1:]
	branch = strings.TrimPrefix(branch, "+")
	branch = strings.TrimPrefix(branch, "refs/")
	branch = strings.TrimPrefix(branch, "heads/")
	if branch == "@" {
		return "HEAD"
	}
	return branch
}
