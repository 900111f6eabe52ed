package authority

import (
	"path"
	"slices"
	"strings"

	"ambit/core/grant"
	"ambit/core/node"
	"ambit/core/shell"
	"ambit/core/words"
)

// analysis is a call, split into the parts that the layers judge.
type analysis struct {
	// Call also holds the command and files that were found in the arguments of an MCP call.
	Call
	parts []part
	// commands lists the command of each part that has one.
	commands []*shell.Command
	hazards  map[shell.Hazard]string
	server   *Server
	// uncheckedDirs is as in a shell.Script, and missingDirs as in a shell.Environment.
	uncheckedDirs []string
	missingDirs   []string

	denyRules  *ruleIndex
	askRules   *ruleIndex
	allowRules *ruleIndex
	// names is what namesInLine returns, once it has been called.
	names []string
}

// part is one thing that a call does. One of command, file and server is set, unless the part is a web tool's fetch.
type part struct {
	// text is how a verdict names the part.
	text    string
	command *shell.Command
	file    *File
	server  *Server
	// script is the whole command line that the command is in.
	script string
	// sources has the command's statement as it is written, on one line. For the first command it also has the script.
	sources []string
	// spellings lists ways to write the command, from the one in the script to the normalized one.
	spellings []string
	accesses  []fileAccess
	// hosts lists the hosts of the addresses that the part fetches.
	hosts []string
	// uses lists the capabilities and actions that the part uses, the most specific last.
	uses []grant.Use
	// possibleUses lists what a command might turn out to use, if it is not known until it runs.
	possibleUses []grant.Use
	// targets lists what the scope of a grant may name about the part, beside the commandTargets of its command.
	targets []string
	// declaredTarget is the target that the caller named for the whole call, if any.
	declaredTarget string
}

// whole returns a part that stands for the whole call in a verdict.
func (a *analysis) whole() part {
	var whole part
	if len(a.parts) > 0 {
		whole = a.parts[0]
	}
	if a.Command != "" {
		whole.text = a.Command
	}
	return whole
}

// isKnown reports whether the part's tool, words and paths can all be told without running it.
func (p part) isKnown() bool {
	if p.server != nil && isCutShort(p.server.Tool) {
		return false
	}
	if p.command != nil && !shell.IsKnown(strings.Join(p.command.Argv, "")) {
		return false
	}
	for _, access := range p.accesses {
		if !shell.IsKnown(access.Path) {
			return false
		}
	}
	return true
}

// runsProgram reports whether the part is a command, other than the redirects of a statement.
func (p part) runsProgram() bool {
	return p.command != nil && p.command.Argv != nil
}

// isPassThrough reports whether the part has no effect of its own, like "nice" or "cd".
func (p part) isPassThrough() bool {
	return p.command != nil && p.command.PassThrough && !p.changesFiles()
}

func (p part) changesFiles() bool {
	return slices.ContainsFunc(p.accesses, fileAccess.Changes)
}

func (p part) isReadOnly() bool {
	switch {
	case p.command != nil:
		return p.command.IsReadOnly()
	case p.server != nil:
		return grant.IsReadOnlyTool(p.server.Tool)
	}
	return !p.changesFiles()
}

func (p part) mostSpecificUse() (use grant.Use, ok bool) {
	if len(p.uses) == 0 {
		return grant.Use{}, false
	}
	return p.uses[len(p.uses)-1], true
}

func (p part) normalizedSpelling() string {
	return p.spellings[len(p.spellings)-1]
}

func (p *Policy) analyze(call Call) *analysis { return p.complete(&analysis{Call: call}) }

// complete fills in the parts of an analysis that has only its call.
func (p *Policy) complete(analyzed *analysis) *analysis {
	call := analyzed.Call
	if call.Tool != "" {
		analyzed.server = p.FindServer(call)
	}
	// The server comes first, because its arguments may add a command or files to the call.
	if analyzed.server != nil {
		analyzed.addServerPart()
		analyzed.addCommandAndFilesFromArguments()
	}
	if analyzed.Command != "" {
		p.addCommandParts(analyzed)
	}
	for i := range analyzed.Files {
		analyzed.parts = append(analyzed.parts, p.filePart(&analyzed.Files[i]))
	}
	for _, url := range call.URLs {
		analyzed.parts = append(analyzed.parts, fetchPart(url))
	}
	for i := range analyzed.parts {
		part := &analyzed.parts[i]
		if call.DeclaredUse != nil {
			part.uses = append(part.uses, *call.DeclaredUse)
		}
		part.declaredTarget = call.Target
		part.targets = append(part.targets, call.Target, p.Dir)
		for _, access := range part.accesses {
			part.targets = append(part.targets, p.scopeNames(access)...)
		}
	}
	return analyzed
}

func (a *analysis) addServerPart() {
	targets := append([]string{string(a.server.ID)}, a.server.Names...)
	var owner, repo string
	var urls []string
	for _, argument := range a.Arguments {
		targets = append(targets, argument.Value)
		switch argument.Name {
		case "owner":
			owner = argument.Value
		case "repo":
			repo = argument.Value
		case "url", "urls", "uri":
			urls = append(urls, argument.Value)
		}
	}
	a.parts = append(a.parts, part{
		text:    a.server.Names[0] + "/" + a.server.Tool,
		server:  a.server,
		hosts:   hostsOf(urls),
		uses:    a.server.Uses,
		targets: append(targets, owner+"/"+repo),
	})
}

// pathArguments lists the names that servers give to an argument with a file's path.
const pathArguments = "path paths file_path filePath source destination"

// addCommandAndFilesFromArguments makes the rules for commands and files apply to
// a server's shell and file tools too, so that a server is no way around them.
func (a *analysis) addCommandAndFilesFromArguments() {
	toolWords := words.SplitIdentifier(a.server.Tool)
	isShellTool := a.server.uses(node.ShellExecution) ||
		words.AnyInList("command shell bash process exec terminal", toolWords)
	for _, argument := range a.Arguments {
		switch {
		case argument.Name == "command" || argument.Name == "cmd":
			if isShellTool {
				a.Command = argument.Value
			}
		case words.InList(pathArguments, argument.Name):
			// For any other server, a relative path may be in a repository or a bucket, and not on this machine.
			isLocal := strings.HasPrefix(argument.Value, "/") || strings.HasPrefix(argument.Value, "~")
			if !isLocal && !a.server.uses(node.FileEditing) {
				continue
			}
			if file, ok := fileOfArgument(toolWords, argument); ok {
				a.Files = append(a.Files, file)
			}
		}
	}
}

func (s *Server) uses(capability node.ID) bool {
	return slices.ContainsFunc(s.Uses, func(use grant.Use) bool { return use.Capability == capability })
}

// fileOfArgument tells from the words of an MCP tool's name what the tool does to the path in an argument.
func fileOfArgument(toolWords []string, argument Argument) (file File, ok bool) {
	isMovedAway := argument.Name == "source" && slices.Contains(toolWords, "move")
	switch {
	case isMovedAway, slices.Contains(toolWords, "delete"):
		return File{Path: argument.Value, Effect: shell.Removes, Recursive: true, Destroys: !isMovedAway}, true
	case words.AnyInList("write edit create move append replace", toolWords):
		return File{Path: argument.Value, Effect: shell.Writes, Destroys: slices.Contains(toolWords, "write")}, true
	case words.AnyInList("read view open cat load grep head tail content contents upload attach", toolWords):
		return File{Path: argument.Value, Effect: shell.Reads}, true
	}
	return File{}, false
}

// analyzeCommand returns what a call's command line would do. It looks at no file.
func (p *Policy) analyzeCommand(call Call, missingDirs []string) *shell.Script {
	environment := p.Environment
	environment.Dir = path.Clean(p.absolutePath(call.Dir))
	environment.MissingDirs = missingDirs
	if call.PowerShell {
		return shell.AnalyzePowerShell(call.Command, environment)
	}
	return shell.Analyze(call.Command, environment)
}

func (p *Policy) addCommandParts(call *analysis) {
	script := p.analyzeCommand(call.Call, call.missingDirs)
	call.commands = script.Commands
	call.hazards = script.Hazards
	call.uncheckedDirs = script.UncheckedDirs
	for i, command := range script.Commands {
		sources := []string{oneLine(command.Source)}
		if i == 0 {
			sources = append(sources, oneLine(call.Command))
		}
		var accesses []fileAccess
		for _, access := range command.Accesses {
			accesses = append(accesses, p.locatePattern(access))
		}
		call.parts = append(call.parts, part{
			text:      command.Source,
			command:   command,
			script:    call.Command,
			sources:   sources,
			spellings: spellingsOf(command),
			accesses:  accesses,
			hosts:     hostsOf(shell.FetchedURLs(command.Argv)),
		})
		p.addUses(&call.parts[len(call.parts)-1])
	}
}

// spellingsOf returns a command as it is written, with its program's bare name, and normalized.
// For "/bin/git -C app push" the last two are "git -C app push" and "git push".
func spellingsOf(command *shell.Command) []string {
	if command.Argv == nil {
		return nil
	}
	written := strings.Join(command.Argv, " ")
	withBareName := strings.Join(append([]string{command.Name()}, command.Argv[1:]...), " ")
	normalized := strings.Join(command.NormalizedArgv(), " ")
	// Without this, "$DIR/ls" would count as a command that any deny rule may cover.
	onlyFolderIsUnknown := !shell.IsKnown(command.Argv[0]) && shell.IsKnown(command.Name())
	if onlyFolderIsUnknown {
		written = normalized
	}
	return slices.Compact([]string{written, withBareName, normalized})
}

func (p *Policy) filePart(file *File) part {
	access := shell.FileAccess{
		Path:      p.absolutePath(file.Path),
		Effect:    file.Effect,
		Recursive: file.Recursive,
		Destroys:  file.Destroys,
		Selection: file.Selection,
	}
	// A tool that reads may be given a pattern. A tool that changes a file takes its path literally.
	locate := p.locate
	if file.Effect == shell.Reads {
		locate = p.locatePattern
	}
	filePart := part{text: file.Describe(), file: file, accesses: []fileAccess{locate(access)}}
	p.addUses(&filePart)
	return filePart
}

// Describe says what is done to the file, as in "edit a.go".
func (f *File) Describe() string {
	switch f.Effect {
	case shell.Reads:
		return "read " + f.Path
	case shell.Writes:
		return "edit " + f.Path
	case shell.Removes:
		return "delete " + f.Path
	}
	return f.Path
}
