package shell

import (
	"slices"
	"strings"
)

// wrapper describes how a program such as sudo or env takes the command that it runs.
type wrapper struct {
	// valueOptions lists the options that take a value.
	valueOptions string
	// chdirOption is the short form of --chdir, if the wrapper has one.
	chdirOption string
	// scriptOptions lists the options whose value is a command line.
	scriptOptions string
	// shellOptions lists the options that start a shell on standard input when there is no command.
	shellOptions string
	// lookupOptions lists the options that print where the command is, and do not run it.
	lookupOptions string
	// ownOperands is how many operands come before the command, such as the duration in "timeout 5 ls".
	ownOperands int

	// transparent is set if the wrapper changes nothing that a rule would care about.
	transparent bool
	// inSameShell is set if the wrapper is part of the shell, so that "builtin cd" changes that shell's folder.
	inSameShell bool
	// joinsWords is set if the wrapper joins the command's words and hands them to a shell.
	joinsWords bool
	// remote is set if the command runs on another machine.
	remote bool
	// runsPackage is set if the command may be a package with a version, as in "npx rimraf@5".
	runsPackage bool
	// sourceExtension is that of the source files that the wrapper runs by itself, as "go run" does.
	sourceExtension string
	// commandAfterDashes is set if any number of operands may come before "--" and the command.
	commandAfterDashes bool
}

// lookupWrapper describes the wrapper called name, which may include a subcommand, as "uv run" does.
func lookupWrapper(name string) (wrapper, bool) {
	if found, ok := lookupTransparentWrapper(name); ok {
		found.transparent = true
		return found, true
	}
	if found, ok := lookupPackageRunner(name); ok {
		found.runsPackage = true
		return found, true
	}
	if valueOptions, ok := launcherValueOptions(name); ok {
		return wrapper{valueOptions: valueOptions}, true
	}
	switch name {
	case "sudo":
		return wrapper{
			valueOptions: "-a -C -c -D -g -h -p -R -r -T -t -U -u --auth-type --close-from --login-class --chdir " +
				"--group --host --prompt --chroot --role --command-timeout --type --other-user --user",
			chdirOption:  "-D",
			shellOptions: "-s -i --shell --login",
		}, true
	case "chroot", "flock", "taskset", "chrt", "gosu", "su-exec", "direnv exec", "setarch":
		return wrapper{valueOptions: "-w -E --timeout --userspec", ownOperands: 1}, true
	case "ssh":
		return wrapper{
			valueOptions: "-p -i -o -l -F -J -L -R -D -b -c -E -S -W -B -e -I -m -O -P -Q -w",
			ownOperands:  1,
			joinsWords:   true,
			remote:       true,
		}, true
	}
	return wrapper{}, false
}

// launcherValueOptions lists the options that take a value, for the wrappers
// that need no other description. It reports false for any other program.
func launcherValueOptions(name string) (string, bool) {
	switch name {
	case "doas":
		return "-a -C -u", true
	case "pkexec", "runuser":
		return "-u -g -G -w --user --group --supp-group --whitelist-environment", true
	case "run0":
		return "-u -g -D --user --group --chdir --unit --property --description --slice --nice --setenv --machine", true
	case "systemd-run":
		return "-u -p -E -H -M --unit --property --setenv --host --machine --description --slice --uid --gid", true
	case "strace":
		return "-a -b -e -E -I -o -O -p -P -s -S -u -U -X --output", true
	case "ltrace":
		return "-a -A -D -e -F -l -n -o -p -s -u -x --output", true
	case "unshare":
		return "-R -w -S -G --root --wd --setuid --setgid --map-user --map-group --propagation", true
	case "nsenter":
		return "-t -S -G --target --setuid --setgid", true
	case "xvfb-run":
		return "-e -f -n -p -s -w --error-file --auth-file --server-num --server-args --wait", true
	case "fakeroot":
		return "-l -i -s -b --lib --faked", true
	case "proxychains", "proxychains4":
		return "-f", true
	case "torsocks":
		return "-u -p -a -P --user --pass --address --port", true
	case "dotenv":
		return "-e -f -v", true
	case "cross-env", "valgrind":
		return "", true
	}
	return "", false
}

func lookupTransparentWrapper(name string) (wrapper, bool) {
	switch name {
	case "env":
		return wrapper{
			valueOptions:  "-u -C -S -P --unset --chdir --split-string",
			chdirOption:   "-C",
			scriptOptions: "-S --split-string",
		}, true
	case "timeout", "gtimeout":
		return wrapper{valueOptions: "-s -k --signal --kill-after", ownOperands: 1}, true
	case "watch":
		return wrapper{valueOptions: "-n --interval", joinsWords: true}, true
	case "command":
		return wrapper{lookupOptions: "-v -V", inSameShell: true}, true
	case "builtin", "noglob", "nocorrect":
		return wrapper{inSameShell: true}, true
	case "nice":
		return wrapper{valueOptions: "-n --adjustment"}, true
	case "ionice":
		return wrapper{valueOptions: "-c -n --class --classdata"}, true
	case "stdbuf":
		return wrapper{valueOptions: "-i -o -e --input --output --error"}, true
	case "time":
		return wrapper{valueOptions: "-f -o --format --output"}, true
	case "exec":
		return wrapper{valueOptions: "-a"}, true
	case "caffeinate":
		return wrapper{valueOptions: "-t -w"}, true
	case "nohup", "setsid", "unbuffer", "chronic", "busybox":
		return wrapper{}, true
	}
	return wrapper{}, false
}

// lookupPackageRunner describes the tools that run a command from a package or in a project's environment.
func lookupPackageRunner(name string) (wrapper, bool) {
	const valueOptions = "-p --package --from --with --python -n --name --capability --adapter --approval " +
		"--sandbox --target --timeout --dir -c --call"
	switch name {
	case "npx", "npm exec":
		return wrapper{valueOptions: valueOptions, scriptOptions: "-c --call"}, true
	case "mise exec", "mise x":
		return wrapper{valueOptions: valueOptions, commandAfterDashes: true}, true
	case "go run":
		return wrapper{valueOptions: valueOptions, sourceExtension: ".go"}, true
	case "uv run", "pipx run", "pdm run":
		return wrapper{valueOptions: valueOptions, sourceExtension: ".py"}, true
	case "bunx", "pnpx", "uvx", "npm x", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x",
		"poetry run", "pipenv run", "bundle exec", "conda run", "op run", "doppler run", "ambit exec":
		return wrapper{valueOptions: valueOptions}, true
	}
	return wrapper{}, false
}

// wrapperCall is one use of a wrapper.
type wrapperCall struct {
	wrapper
	options Options
	// inner is the wrapped command, with any assignments that come before it.
	inner []string
}

// parseWrapperCall reports false if command is not a wrapper.
func parseWrapperCall(command *Command) (wrapperCall, bool) {
	found, ok := lookupWrapper(command.Name())
	if ok {
		return newWrapperCall(found, command.Argv[1:]), true
	}
	plain := command.NormalizedArgv()
	if len(plain) < 2 {
		return wrapperCall{}, false
	}
	found, ok = lookupWrapper(plain[0] + " " + plain[1])
	if !ok {
		return wrapperCall{}, false
	}
	return newWrapperCall(found, plain[2:]), true
}

func newWrapperCall(program wrapper, args []string) wrapperCall {
	options := parseLeadingOptions(args, program.valueOptions)
	inner := skipOptions(options.operandsFrom(program.ownOperands))
	dashes := slices.Index(args, "--")
	if program.commandAfterDashes && dashes >= 0 {
		inner = args[dashes+1:]
	}
	return wrapperCall{wrapper: program, options: options, inner: inner}
}

// followWrapper follows the programs that run the command in their arguments.
func (w *walker) followWrapper(command *Command, stdin string) (string, bool) {
	call, ok := parseWrapperCall(command)
	if !ok {
		return "", false
	}
	if call.options.Has(call.lookupOptions) {
		return w.programPath(call.options.Operand(0)), true
	}
	// "./env" may be any program. "time -o" writes a file, and "env -S" builds a command line.
	isSystemProgram := strings.HasPrefix(command.Argv[0], "/usr/bin/") || !strings.Contains(command.Argv[0], "/")
	command.PassThrough = call.transparent && isSystemProgram && !call.options.Has("-o --output -S --split-string")
	if call.inSameShell {
		return w.runWrapped(command, call, stdin), true
	}
	return w.inSubshell(func() string { return w.runWrapped(command, call, stdin) }), true
}

// runWrapped sets the variables and the folder that the wrapper asks for, and walks what it runs.
func (w *walker) runWrapped(command *Command, call wrapperCall, stdin string) string {
	argv := w.applyWrapperAssignments(call)
	for _, dir := range call.options.Values("--chdir " + call.chdirOption) {
		w.changeDir([]string{dir})
	}
	scripts := call.options.Values(call.scriptOptions)
	startsShell := call.remote || call.options.Has(call.shellOptions)
	if call.remote {
		w.place = Remote
		w.dir = RemoteDir
	}
	switch {
	case len(scripts) > 0:
		return w.walkScript(scripts[0]+" "+Quote(argv), stdin)
	case len(argv) == 0 && startsShell:
		if !call.remote || opensRemoteShell(call.options) {
			w.checkWaitsForInput(stdin)
		}
		return w.walkScript(stdin, "")
	case len(argv) == 0:
		// With no command to run, the wrapper does something of its own, as "env" prints the environment.
		command.PassThrough = false
		return Unknown
	case call.joinsWords:
		return w.walkScript(strings.Join(argv, " "), stdin)
	case call.sourceExtension != "" && strings.HasSuffix(argv[0], call.sourceExtension):
		w.sourceFile = argv[0]
		return w.runCommand(argv, stdin)
	case call.runsPackage:
		return w.runCommand(withoutPackageVersion(argv), stdin)
	default:
		return w.runCommand(argv, stdin)
	}
}

// opensRemoteShell reports whether an ssh with no command gets a shell. It does not where
// it only forwards ports, prints something, or tries a key on a host of repositories.
func opensRemoteShell(options Options) bool {
	triesKey := options.Has("-T") && strings.HasPrefix(options.Operand(0), "git")
	return !triesKey && !options.Has("-N -V -G -O -Q -W")
}

// applyWrapperAssignments sets the variables in "env A=1 program", and returns
// the words after them. It also skips the "-" in "env - program".
func (w *walker) applyWrapperAssignments(call wrapperCall) []string {
	for i, word := range call.inner {
		name, value, hasEquals := strings.Cut(word, "=")
		// Words that go to a shell are left for that shell to read.
		isAssignment := hasEquals && name != "" && !call.joinsWords
		if !isAssignment && word != "-" {
			return call.inner[i:]
		}
		w.setVariable(name, value)
	}
	return nil
}

// withoutPackageVersion turns "rimraf@5 dist" into "rimraf dist", because the
// program in a package has no version in its name.
func withoutPackageVersion(argv []string) []string {
	at := strings.LastIndexByte(argv[0], '@')
	if at <= 0 {
		return argv
	}
	return slices.Concat([]string{argv[0][:at]}, argv[1:])
}
