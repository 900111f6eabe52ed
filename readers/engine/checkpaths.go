package engine

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ambit/core/identity"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/host"
)

// This file finds the commands, scripts and folders that a config names, and that are not there.

// elsewherePrograms run their arguments on another machine or in a container, whose files Ambit cannot see.
const elsewherePrograms = "docker podman nerdctl container finch kubectl ssh wsl ddev lando sail vagrant " +
	"limactl orb flatpak flatpak-spawn distrobox toolbox chroot bwrap devcontainer docker-compose"

// Interpreters are the programs that run the script which their first operand names.
const Interpreters = "node nodejs bun deno tsx ts-node python python3 ruby php perl sh bash zsh pwsh uv npx java dotnet"

// IsScript reports whether a file's name is that of code which an interpreter runs.
func IsScript(name string) bool {
	return words.InList(".js .mjs .cjs .ts .py .sh .bash .rb .pl .php .ps1 .jar .dll", path.Ext(name))
}

// entryPaths resolves the paths of one server's entry.
type entryPaths struct {
	*Reading
	server *Server
	// dir is the folder that the server starts in. It is empty where that differs from project to project.
	dir string
}

func (r *Reading) checkPaths(server *Server) {
	commandWords := commandWordsOf(FieldsOf(server.Entry))
	if !r.Discovering || server.Launch.Transport != setup.Stdio || len(commandWords) == 0 {
		return
	}
	paths := entryPaths{Reading: r, server: server}
	if server.Source.Scope.IsInProject() {
		paths.dir = r.Project.Root()
	}
	if written := server.Launch.Dir.Reveal(); written != "" {
		paths.dir = paths.resolve(written)
		if paths.check(server.Entry.Get("cwd"), "starts in", paths.dir) {
			return
		}
	}
	paths.checkCommand(commandWords[0])
	if !runsThrough(server, elsewherePrograms) {
		paths.checkScript(commandWords)
	}
}

// fill returns a value with its references filled in, or "" if Ambit cannot tell what the runtime makes of it.
func (p entryPaths) fill(text string) string {
	isKnown := secret.PlaceholderIn(text) == "" && !strings.HasPrefix(text, "~")
	filled := vars.Replace(text, func(ref vars.Ref) string {
		isEditor := p.VariableSyntax&vars.EnvPrefix != 0
		var value string
		switch {
		case isEditor && ref.Name == "userHome":
			value = p.Home
		case isEditor && ref.Name == "workspaceFolder" && p.server.Source.Scope.IsInProject():
			value = p.Project.Root()
		case ref.Syntax&p.VariableSyntax != 0 && !p.server.Launch.Literal:
			value = p.Env[ref.Name]
		}
		isKnown = isKnown && value != ""
		return value
	})
	if !isKnown || strings.ContainsAny(filled, "$%*") {
		return ""
	}
	return p.Slashed(filled)
}

// resolve returns the absolute path that a value stands for, or "" if that cannot be told.
func (p entryPaths) resolve(text string) string {
	file := p.fill(text)
	switch {
	case words.IsAbsolutePath(file):
		return file
	case file == "" || p.dir == "" || strings.Contains(file, "://"):
		return ""
	}
	// The runtime may have been started in any folder of the project.
	if fromHere := path.Join(p.Dir, file); p.Exists(fromHere) {
		return fromHere
	}
	return path.Join(p.dir, file)
}

// check reports a file that is surely not there, and returns whether it did.
func (p entryPaths) check(value *doc.Node, verb, file string) bool {
	if !p.IsSurelyMissing(file) {
		return false
	}
	p.WarnOf(setup.PathMissing, p.server, value, "%q %s %s, which is not there; restore it, or correct the path",
		p.server.Name, verb, secret.MaskSetting("", file))
	return true
}

// IsSurelyMissing reports whether an absolute path leads nowhere. Where only
// a repository is read, what lies outside it or is built in it is not missing.
func (r *Reading) IsSurelyMissing(file string) bool {
	if file == "" {
		return false
	}
	if _, err := r.Stat(file); err == nil || !host.IsAbsent(err) {
		return false
	}
	if r.OS == host.Windows && r.FindProgram([]string{path.Dir(file)}, path.Base(file)) != "" {
		return false
	}
	return !r.Found.IsProjectAlone || words.IsWithin(file, r.Project.Root()) && r.GitStateOf(file) != host.Ignored
}

// IsNotOnPath reports whether a command's name is surely that of no program. searchPath may be empty for the usual one.
func (r *Reading) IsNotOnPath(command, searchPath string) bool {
	searchPath = cmp.Or(searchPath, r.Env["PATH"])
	isFixed := searchPath != "" && !r.Found.IsProjectAlone && !strings.ContainsAny(searchPath, "$%")
	if !isFixed {
		return false
	}
	search := programSearch{command: command, searchPath: searchPath}
	isMissing, isKnown := r.missingPrograms[search]
	if !isKnown {
		isMissing = r.FindProgram(r.SearchPath(searchPath), command) == ""
		r.missingPrograms[search] = isMissing
	}
	return isMissing
}

// programSearch is a command's name, and the PATH that it is looked for on.
type programSearch struct{ command, searchPath string }

func (p entryPaths) checkCommand(value *doc.Node) {
	command := value.Text()
	if split := identity.SplitProgram(command); p.Servers.SplitsCommand && len(split) > 0 {
		command = split[0]
	}
	filled := p.fill(command)
	var why string
	switch file := p.resolve(command); {
	case filled == "" || isCommandLine(filled):
	case !strings.Contains(filled, "/"):
		launch := p.server.Launch
		searchPath := cmp.Or(launch.Env["PATH"].Reveal(), p.runtimeEnv["PATH"].text.Reveal())
		if p.IsNotOnPath(filled, searchPath) {
			why = "is not on your PATH; install it, or write its whole path"
		}
	case p.IsSurelyMissing(file):
		why = "is not there; install it, or correct the path"
	case file != "" && p.OS != host.Windows && p.Exists(file) && !p.IsProgram(file):
		why = `is not executable; run "chmod +x" on it, or start it with its interpreter`
	}
	if why != "" {
		p.WarnOf(setup.CommandMissing, p.server, value, "%q runs %s, which %s",
			p.server.Name, secret.MaskCommand(filled), why)
	}
}

// checkScript checks the first script among the arguments, and the folder that uv is told to work in.
func (p entryPaths) checkScript(commandWords []*doc.Node) {
	program := programName(commandWords[0].Text())
	// A relative name is a script only before any other operand. After a package's name, it is the server's to read.
	expectsScript := words.InList(Interpreters, program) && program != "npx"
	for i, word := range commandWords[1:] {
		text := word.Text()
		previous := commandWords[i].Text()
		dir, isDir := strings.CutPrefix(text, "--directory=")
		switch {
		case program == "uv" && (isDir || previous == "--directory"):
			p.dir = p.resolve(dir)
			if p.check(word, "starts in", p.dir) {
				return
			}
		case changesWhatRuns(text):
			return
		case strings.HasPrefix(text, "-"), isFlag(previous) && !words.InList("-jar -y", previous):
		case !IsScript(text) || strings.ContainsAny(text, "=@"):
			expectsScript = words.InList(Interpreters+" run", text)
		case expectsScript || words.IsAbsolutePath(p.fill(text)):
			p.check(word, "runs", p.resolve(text))
			return
		}
	}
}

// changesWhatRuns reports whether an interpreter's flag gives it code, a module or another folder.
func changesWhatRuns(argument string) bool {
	flag, _, _ := strings.Cut(argument, "=")
	return slices.Contains([]string{"-c", "-e", "-m", "--cwd", "--project", "--prefix", "-C"}, flag)
}
