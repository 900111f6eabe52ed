package identity

import (
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/core/words"
)

// resolveNpx handles npx and the programs that copy its options.
func (r *resolver) resolveNpx(args []string) (Server, bool) {
	syntax := optionSyntax{
		switches: "--yes --y --no --quiet --silent --bun --verbose --offline --prefer-offline --prefer-online " +
			"--ignore-existing --ignore-scripts --legacy-peer-deps --force --global",
		switchLetters: "yqsfg",
	}
	options, rest := syntax.parse(args)
	var spec, script string
	for _, option := range options {
		switch option.name {
		case "--package", "-p":
			// Of several packages, the server is one with "mcp" in its name, or else the first.
			if spec == "" || strings.Contains(option.value, "mcp") {
				spec = option.value
			}
		case "--call", "-c":
			script = option.value
		}
	}
	switch {
	case spec != "":
		return r.resolveNpmPackage(spec, rest)
	case script != "":
		return r.resolveScript(script)
	case len(rest) > 0:
		return r.resolveNpmPackage(rest[0], rest[1:])
	default:
		return Server{}, false
	}
}

// resolveNodePackageManager handles npm, pnpm, yarn and bun, which act like npx or run a file.
func (r *resolver) resolveNodePackageManager(args []string) (Server, bool) {
	syntax := optionSyntax{switches: "--silent --quiet --bun --yes --smol --watch --hot", switchLetters: "sqy"}
	rest := syntax.skip(args)
	actsLikeNpx := len(rest) > 0 && slices.Contains([]string{"dlx", "x", "exec"}, rest[0])
	if !actsLikeNpx {
		return r.resolveInterpreter(args)
	}
	leadingOptions := args[:len(args)-len(rest)]
	return r.resolveNpx(slices.Concat(leadingOptions, rest[1:]))
}

// resolveNodeModule recognises a file of an npm package by the node_modules folder in its path.
func (r *resolver) resolveNodeModule(file string, args []string) (Server, bool) {
	parts := strings.Split(strings.ReplaceAll(file, `\`, "/"), "/")
	for i := len(parts) - 2; i >= 0; i-- {
		name := parts[i+1]
		if parts[i] != "node_modules" || name == ".bin" {
			continue
		}
		isScoped := strings.HasPrefix(name, "@") && i+2 < len(parts)
		if isScoped {
			name += "/" + parts[i+2]
		}
		return r.resolveNpmPackage(name, args)
	}
	return Server{}, false
}

// resolveNpmPackage returns the server for anything that npm can install: a
// name with or without a version, a git repository or a path.
func (r *resolver) resolveNpmPackage(spec string, args []string) (Server, bool) {
	if id, ok := repositoryID(spec); ok {
		return Server{ID: id, args: secret.HideAll(args)}, true
	}
	if isLocalPath(spec) {
		return localServer(spec, slices.Concat([]string{spec}, args), args), true
	}
	name := withoutVersion(strings.TrimPrefix(spec, "npm:"))
	if !isWellFormed(name, "@/") || secret.HasKeyFormat(name) {
		return Server{}, false
	}
	isGitHubShorthand := strings.Contains(name, "/") && !strings.HasPrefix(name, "@")
	if isGitHubShorthand {
		return r.resolveNpmPackage("github:"+name, args)
	}
	program := name
	switch name {
	case "@smithery/cli":
		program = "smithery"
	case "@dotenvx/dotenvx":
		program = "dotenvx"
	}
	return r.resolvePackage(NPM.ID(name), program, args), true
}

// resolvePackage returns the package called id, or, if its program is a launcher, the server that it starts.
func (r *resolver) resolvePackage(id ID, program string, args []string) Server {
	r.depth++
	if isPackagedLauncher(program) && r.depth <= maxDepth {
		// After --package or --from, the arguments start with the program's name.
		launcherArgs := args
		if len(args) > 0 && args[0] == program {
			launcherArgs = args[1:]
		}
		resolve := launcherOf(program)
		if server, ok := resolve(r, launcherArgs); ok {
			return server
		}
	}
	return Server{ID: id, args: secret.HideAll(args)}
}

// isPackagedLauncher reports whether the package of this name is the launcher
// of this name. A package called "docker" or "python" is not that program.
func isPackagedLauncher(program string) bool {
	switch program {
	case "mcp-remote", "mcp-proxy", "mcp-proxy-for-aws", "supergateway", "smithery",
		"tsx", "ts-node", "bun", "fastmcp", "cross-env", "dotenv-cli", "dotenvx":
		return true
	}
	return false
}

// withoutVersion turns "@acme/notes@1.2" into "@acme/notes".
func withoutVersion(spec string) string {
	// An "@" in the first place starts a scope, and not a version.
	for i := 1; i < len(spec); i++ {
		if spec[i] == '@' {
			return spec[:i]
		}
	}
	return spec
}

// isLocalPath reports whether a package spec names a file or a folder on this machine.
func isLocalPath(spec string) bool {
	isRelativeScript := strings.Contains(spec, "/") && isScriptFile(spec) && !strings.HasPrefix(spec, "@")
	return startsWithAny(spec, `./~\$`) || words.StartsWithDrive(spec) || isRelativeScript
}

// resolveGoRun handles "go run MODULE@VERSION". Without a version, go runs code on this machine.
func (r *resolver) resolveGoRun(args []string) (Server, bool) {
	if len(args) < 2 || args[0] != "run" || !strings.Contains(args[1], "@") {
		return Server{}, false
	}
	id, ok := repositoryID("git+https://" + args[1])
	if !ok {
		return Server{}, false
	}
	return Server{ID: id, args: secret.HideAll(args[2:])}, true
}
