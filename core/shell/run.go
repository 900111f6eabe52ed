package shell

import (
	"path"
	"slices"
	"strings"

	"ambit/core/words"
)

const unixShells = "sh bash zsh dash ksh ash mksh fish csh tcsh rbash"

// A follower knows one family of programs. If command belongs to the family, it
// walks whatever the command runs, and returns the command's output and true.
type follower func(command *Command, stdin string) (stdout string, ok bool)

// runCommand records one command, and follows it into whatever it runs.
func (w *walker) runCommand(argv []string, stdin string) string {
	if len(argv) == 0 || !w.spendSteps(1) {
		return ""
	}
	w.depth++
	defer func() { w.depth-- }()

	w.checkCodeOrigin(argv[0])
	isTest := argv[0] == "[" || argv[0] == "[["
	if hasWildcard(argv[0]) && !isTest {
		argv = slices.Concat([]string{programOfPattern(argv[0])}, argv[1:])
	}
	command := w.newCommand(argv)
	command.EnvAltered = w.envAltered
	command.Input = w.inputOf(argv, stdin)
	w.Commands = append(w.Commands, command)
	if putsWritesInDoubt(command) {
		w.writesInDoubt = true
	}

	w.followContainer(command, stdin)
	followers := []follower{
		w.followScriptDefinition,
		w.followBuiltin,
		w.followShell,
		w.followWrapper,
		w.followBatchRunner,
		w.followGit,
		w.followInterpreter,
	}
	for _, follow := range followers {
		if stdout, ok := follow(command, stdin); ok {
			return stdout
		}
	}
	w.recordFileArguments(command, stdin)
	return w.predictOutput(command, stdin)
}

// programOfPattern marks what is unknown of a program whose path has wildcards.
// Which program "/bin/r?" is depends on the files on disk, but "/opt/*/bin/java" is java.
func programOfPattern(pattern string) string {
	if name := path.Base(pattern); !hasWildcard(name) {
		return Unknown + "/" + name
	}
	return Unknown
}

// inputOf returns the Input of a command.
func (w *walker) inputOf(argv []string, stdin string) string {
	for _, arg := range argv[1:] {
		for _, text := range w.fileTexts(arg) {
			stdin = limitLength(stdin + "\n" + text)
		}
	}
	return stdin
}

// followScriptDefinition follows a function, an alias or a script file that the script itself defined.
func (w *walker) followScriptDefinition(command *Command, stdin string) (string, bool) {
	program := command.Argv[0]
	if callee, ok := w.functions[program]; ok {
		command.PassThrough = !callee.isRunning
		return w.callFunction(callee, command.Argv, stdin), true
	}
	if alias, ok := w.aliases[program]; ok {
		// An alias is not expanded inside itself, as in "alias ls='ls -l'".
		delete(w.aliases, program)
		defer func() { w.aliases[program] = alias }()
		return w.walkScript(alias+" "+Quote(command.Argv[1:]), stdin), true
	}
	if !strings.Contains(program, "/") {
		return "", false
	}
	texts := w.fileTexts(program)
	if len(texts) == 0 {
		return "", false
	}
	stdout := w.inSubshell(func() string {
		w.arguments = command.Argv
		var scripts []string
		for _, text := range texts {
			if program != w.sourceFile && isShellScript(text) {
				scripts = append(scripts, text)
			} else {
				w.scanInlineCode(command, text)
			}
		}
		if scripts == nil {
			return unknownFrom(stdin)
		}
		return w.walkFileTexts(scripts, stdin)
	})
	return stdout, true
}

// isShellScript reports whether a shell would read a file that is run as a program.
// Without a "#!" line, a shell reads the file whatever its name.
func isShellScript(text string) bool {
	firstLine, _, _ := strings.Cut(text, "\n")
	return !strings.HasPrefix(firstLine, "#!") || words.AnyInList(unixShells, words.Split(firstLine))
}

// runInNewShell walks script as "sh -c" would run it. The arguments start at $0.
func (w *walker) runInNewShell(script string, arguments []string, stdin string) string {
	return w.inSubshell(func() string {
		w.arguments = arguments
		return w.walkScript(script, stdin)
	})
}

// runScriptFile walks the script in file if its text is known: if it is standard
// input, or the command line wrote it. A script on disk is a program like any other.
func (w *walker) runScriptFile(command *Command, file, stdin string) string {
	w.recordFiles(command, Reads, file)
	if isStdin(file) {
		w.checkWaitsForInput(stdin)
		return w.walkScript(stdin, stdin)
	}
	texts := w.fileTexts(file)
	if len(texts) == 0 {
		return unknownFrom(stdin)
	}
	return w.walkFileTexts(texts, stdin)
}

// followShell follows the programs that start another shell.
func (w *walker) followShell(command *Command, stdin string) (string, bool) {
	if words.InList(unixShells, command.Name()) {
		return w.runUnixShell(command, stdin), true
	}
	switch command.Name() {
	case "pwsh", "powershell", "cmd":
		w.checkCodeOrigin(stdin)
		if !slices.ContainsFunc(command.Argv[1:], isWindowsCode) {
			w.checkWaitsForInput(stdin)
		}
		w.scanWords(strings.Join(shellArguments(command), " "))
		return unknownFrom(stdin), true
	case "su", "runuser", "script", "sg", "flock", "nix-shell":
		return w.followShellStarter(command, stdin)
	}
	return "", false
}

// isWindowsCode reports whether an argument of cmd or PowerShell gives it something to do, and is no mere setting.
func isWindowsCode(argument string) bool {
	const settings = "- -i -l -login -interactive -nologo -noprofile -noexit -c -command /k /q"
	return !words.InList(settings, strings.ToLower(argument))
}

// shellArguments returns a shell's arguments without the options that start
// with "+", which would be taken for the name of a script.
func shellArguments(command *Command) []string {
	return without(command.Argv[1:], "+x", "+e", "+u")
}

func (w *walker) runUnixShell(command *Command, stdin string) string {
	options := parseLeadingOptions(shellArguments(command), "-o -O --rcfile --init-file")
	readsStdin := options.Has("-s") || len(options.Operands) == 0 || options.Operand(0) == "-"
	switch {
	case options.Has("-n --version --help"):
		return Unknown // These options run nothing.
	case options.Has("-c --command"):
		command.PassThrough = true
		// The script is the first operand, or is attached as in "fish --command=ls".
		script := options.Operand(0) + strings.Join(options.Values("--command"), "")
		return w.runInNewShell(script, options.operandsFrom(1), stdin)
	case readsStdin:
		w.checkWaitsForInput(stdin)
		command.PassThrough = stdin != ""
		arguments := slices.Concat(command.Argv[:1], options.Operands)
		return w.runInNewShell(stdin, arguments, "")
	default:
		return w.inSubshell(func() string {
			w.arguments = options.Operands
			w.recordScriptName(options.Operands)
			return w.runScriptFile(command, options.Operand(0), stdin)
		})
	}
}

// followShellStarter follows a program that hands the value of an option to a shell, as "su -c" does.
func (w *walker) followShellStarter(command *Command, stdin string) (string, bool) {
	const scriptOptions = "-c --command --run"
	options := ParseOptions(shellArguments(command), scriptOptions)
	scripts := options.Values(scriptOptions)
	if len(scripts) > 0 {
		return w.runInNewShell(scripts[0], nil, stdin), true
	}
	if words.InList("su script nix-shell", command.Name()) && !options.Has("-h --help -V --version") {
		w.checkWaitsForInput(stdin)
	}
	if command.Name() == "su" {
		return w.runInNewShell(stdin, nil, ""), true
	}
	return "", false
}

// without returns a copy of args that lacks the unwanted words.
func without(args []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return slices.Contains(unwanted, arg) })
}
