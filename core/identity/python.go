package identity

import (
	"slices"
	"strings"

	"ambit/core/secret"
)

// pythonToolSyntax covers the options of uv, uvx, pipx and similar tools.
var pythonToolSyntax = optionSyntax{
	switches: "--quiet --verbose --refresh --isolated --offline --native-tls --system-certs --reinstall --upgrade " +
		"--frozen --locked --active --all-extras --all-groups --managed-python --compile-bytecode --preview " +
		"--script --module --exact --dev --system-site-packages",
	switchLetters: "qvnUms",
}

// resolveUvx handles uvx, and the arguments of "uv tool run" and "pipx run".
func (r *resolver) resolveUvx(args []string) (Server, bool) {
	options, argv := pythonToolSyntax.parse(args)
	if len(argv) == 0 {
		return Server{}, false
	}
	var spec string
	for _, option := range options {
		if option.name == "--from" || option.name == "--spec" {
			spec = option.value
		}
	}
	if spec == "" {
		spec = argv[0]
	}
	if isLocalPath(spec) {
		return localServer(argv[0], slices.Concat([]string{spec}, argv), argv[1:]), true
	}
	return r.resolvePyPIPackage(spec, argv[1:])
}

func (r *resolver) resolvePipx(args []string) (Server, bool) {
	rest := pythonToolSyntax.skip(args)
	if len(rest) == 0 || rest[0] != "run" {
		return Server{}, false
	}
	return r.resolveUvx(rest[1:])
}

// resolvePythonProjectTool handles uv, poetry, pipenv and pdm, which run a package or a command of a project.
func (r *resolver) resolvePythonProjectTool(args []string) (Server, bool) {
	rest := pythonToolSyntax.skip(args)
	if len(rest) < 2 {
		return Server{}, false
	}
	actsLikeUvx := rest[0] == "tool" && (rest[1] == "run" || rest[1] == "uvx")
	if actsLikeUvx {
		return r.resolveUvx(rest[2:])
	}
	if rest[0] != "run" {
		return Server{}, false
	}
	options, argv := pythonToolSyntax.parse(rest[1:])
	if len(argv) == 0 {
		return Server{}, false
	}
	// The "mcp" package is the SDK, whose program runs the script that it is given.
	if argv[0] != "mcp" && installsPackage(options, argv[0]) {
		return r.resolvePyPIPackage(argv[0], argv[1:])
	}
	if runsModule(options) {
		argv = slices.Concat([]string{"python", "-m"}, argv)
	}
	server := r.resolveCommand(argv)
	// "uv --directory A run main.py" and the same in B are two programs.
	if server.location.Reveal() != "" {
		server.location = locationOf(args)
	}
	return server, true
}

// installsPackage reports whether options hold a "--with" for the package that program is named after.
func installsPackage(options []option, program string) bool {
	return slices.ContainsFunc(options, func(given option) bool {
		return given.name == "--with" && pypiName(given.value) == pypiName(program)
	})
}

func runsModule(options []option) bool {
	return slices.ContainsFunc(options, func(given option) bool {
		return given.name == "-m" || given.name == "--module"
	})
}

// resolvePython takes "python -m MODULE" for the PyPI package of that name.
func (r *resolver) resolvePython(args []string) (Server, bool) {
	flag := slices.Index(args, "-m")
	// A "-m" after a script is an option of that script.
	if flag < 0 || flag == len(args)-1 || slices.ContainsFunc(args[:flag], isScriptFile) {
		return r.resolveInterpreter(args)
	}
	module := args[flag+1]
	moduleArgs := args[flag+2:]
	if module == "uv" || module == "pipx" {
		return r.resolveCommand(args[flag+1:]), true
	}
	packageName, _, _ := strings.Cut(module, ".")
	switch packageName {
	case "awslabs":
		// This is a namespace that many packages share.
		packageName = strings.TrimSuffix(module, ".server")
	case "src", "app", "main", "server", "mcp", "mcp_server", "tools", "scripts", "backend":
		// A module with such a name is the project's own, even if PyPI has a package of that name.
		return localServer(module, args, moduleArgs), true
	}
	return r.resolvePyPIPackage(packageName, moduleArgs)
}

// resolvePyPIPackage returns the server for a requirement such as "notes>=2" or "notes @ git+https://…".
func (r *resolver) resolvePyPIPackage(spec string, args []string) (Server, bool) {
	source := spec
	gitURL := strings.Index(spec, "git+")
	if gitURL > 0 {
		source = spec[gitURL:]
	}
	if id, ok := repositoryID(source); ok {
		return Server{ID: id, args: secret.HideAll(args)}, true
	}
	name := pypiName(spec)
	if !isWellFormed(name, "") || secret.HasKeyFormat(spec) {
		return Server{}, false
	}
	return r.resolvePackage(PyPI.ID(name), name, args), true
}

// pypiName returns the name in a requirement as PyPI spells it: without a
// version or extras, in lower case, and with "-" for "_".
func pypiName(spec string) string {
	end := strings.IndexAny(spec, "@=<>~![; ")
	if end >= 0 {
		spec = spec[:end]
	}
	return strings.ReplaceAll(strings.ToLower(spec), "_", "-")
}
