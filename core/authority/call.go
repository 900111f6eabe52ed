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

// Call is a tool call, whichever runtime makes it. One that has no command,
// file or server is of no concern to the policy.
type Call struct {
	Command string
	// PowerShell marks a Command that is not for a Unix shell.
	PowerShell bool
	// Dir is where the command runs, if not in the working directory.
	Dir   string
	Files []File
	// Tool is an MCP tool. Where Server is empty, its name starts with the server's.
	Server, Tool string
	// Launch is its command line or URL, where the runtime gives no name.
	Launch string
	// Arguments are an MCP call's texts, by name.
	Arguments []Argument
	// Uses is what the caller says that the call is for, and Target on what.
	Uses   *grant.Use
	Target string
}

// File is what a file tool reads or changes.
type File struct {
	Path   string
	Effect shell.Effect
	Tree   bool
	// Patch is the text of a change whose result is not worked out.
	Patch string
	// Content is all of the file afterwards, or else Swaps are old and new texts, where known.
	Content *string
	Swaps   []Swap
}

// Argument is one text in the input of an MCP call. A list gives several under one name.
type Argument struct {
	Name  string
	Value string
}

// Swap is an edit that replaces one text in a file with another.
type Swap struct {
	Old string
	New string
}

// World is where the call would run. Paths are absolute and use "/".
type World struct {
	shell.Environment
	// Roots are the projects that the call is made in.
	Roots []string
	Own   Own
	// KeyFiles returns the files in which the runtimes keep their keys.
	KeyFiles func() []string
	// Caseless is set where the file system ignores case.
	Caseless bool
	// Resolve follows links and "..", as far as the path is there.
	Resolve func(path string) string
	Glob    func(pattern string) []string
	// Read returns a small file's text. Exists is for folders too.
	Read   func(path string) string
	Exists func(path string) bool
	// Branch is the branch that is checked out in the repository that a folder is in, or "".
	Branch func(dir string) string
	// FindServer says what an MCP call goes to.
	FindServer func(Call) *Server
}

// Own is the files that hold an agent's limits.
type Own struct {
	Config, State, Database, Key string
	// Programs are ambit and ambit-hook.
	Programs []string
	// Hooks has an item for each runtime that has hooks.
	Hooks []HookGuard
}

// Server is what an MCP call goes to.
type Server struct {
	ID node.ID
	// Names are all that any runtime calls it.
	Names []string
	Tool  string
	Uses  []grant.Use
	// Failure is the cause of its last check, if that failed.
	Failure string
}

// examined is a call, taken apart.
type examined struct {
	Call
	parts   []part
	hazards map[shell.Hazard]string
	server  *Server
	// known is false where some of it shows only when it runs.
	known bool
}

// part is one thing that a call does: a command, a use of a file, or an MCP call.
type part struct {
	text    string
	command *shell.Command
	// source is the whole script that the command is in.
	source string
	// spellings are the command as it stands, and as plain as it can be put.
	spellings []string
	touches   []touch
	file      *File
	server    *Server
	// uses come with the most telling last. mayUse is for a command that is not known.
	uses, mayUse []grant.Use
	targets      []string
}

// touch is a use of a file, under every path that leads to it.
type touch struct {
	shell.FileAccess
	// paths start with the one as written, and have what its wildcards find.
	paths []string
	// real is the path with its links followed.
	real string
}

func (e *examined) whole() part {
	if len(e.parts) == 0 {
		return part{text: e.Command}
	}
	whole := e.parts[0]
	if e.Command != "" {
		whole.text = e.Command
	}
	return whole
}

func (p part) passes() bool {
	return p.command != nil && p.command.PassThrough && !slices.ContainsFunc(p.touches, touch.Changes)
}

func (p part) onlyReads() bool {
	switch {
	case p.command != nil:
		return p.command.IsReadOnly()
	case p.server != nil:
		return grant.Looks(p.server.Tool)
	}
	return !slices.ContainsFunc(p.touches, touch.Changes)
}

// onlyEdits reports whether a part is a file tool or a redirect, inside a project.
func (p *Policy) onlyEdits(part part) bool {
	return part.server == nil && (part.command == nil || part.command.Argv == nil) && !slices.ContainsFunc(part.touches, func(t touch) bool {
		return !shell.IsKnown(t.real) || !slices.ContainsFunc(p.Roots, func(root string) bool { return Within(t.real, p.Resolve(root)) })
	})
}

func (p *Policy) examine(call Call) *examined {
	e := &examined{Call: call, known: true}
	if call.Tool != "" {
		p.examineServer(e)
	}
	if e.Command != "" {
		p.examineCommand(e)
	}
	for i, file := range e.Files {
		t := p.locate(shell.FileAccess{Path: p.absolute(file.Path), Effect: file.Effect, Recursive: file.Tree}, file.Effect == shell.Reads)
		verb := map[shell.Effect]string{shell.Reads: "read ", shell.Writes: "edit ", shell.Removes: "delete "}[file.Effect]
		e.parts = append(e.parts, part{text: verb + file.Path, touches: []touch{t}, file: &e.Files[i], uses: fileUses([]touch{t})})
	}
	for i := range e.parts {
		part := &e.parts[i]
		if call.Uses != nil {
			part.uses = append(part.uses, *call.Uses)
		}
		part.targets = append(part.targets, call.Target, p.Dir)
		for _, t := range part.touches {
			part.targets = append(part.targets, t.real, strings.TrimPrefix(t.paths[0], p.Roots[0]+"/"))
			e.known = e.known && shell.IsKnown(t.Path)
		}
	}
	return e
}

func (p *Policy) absolute(file string) string {
	if p.Caseless {
		file = strings.ReplaceAll(file, `\`, "/")
	}
	if file == "~" || strings.HasPrefix(file, "~/") {
		return p.Home + file[1:]
	}
	return shell.AbsolutePath(p.Dir, file)
}

func (p *Policy) examineCommand(e *examined) {
	read := shell.Analyze
	if e.PowerShell {
		read = shell.AnalyzePowerShell
	}
	world := p.World.Environment
	world.Dir = path.Clean(p.absolute(e.Dir))
	script := read(e.Command, world)
	e.hazards = script.Hazards
	for _, c := range script.Commands {
		part := part{text: c.Source, command: c, spellings: spellings(c), targets: p.targetsOf(c), source: e.Command}
		for _, t := range c.Accesses {
			part.touches = append(part.touches, p.locate(t, true))
		}
		part.uses, part.mayUse = p.commandUses(c, part.touches)
		e.parts, e.known = append(e.parts, part), e.known && shell.IsKnown(strings.Join(c.Argv, ""))
	}
}

func spellings(c *shell.Command) []string {
	if c.Argv == nil {
		return nil
	}
	written, plain := strings.Join(c.Argv, " "), strings.Join(c.NormalizedArgv(), " ")
	if !shell.IsKnown(c.Argv[0]) && shell.IsKnown(c.Name()) {
		written = plain // only its folder is unknown
	}
	return slices.Compact([]string{written, strings.Join(append([]string{c.Name()}, c.Argv[1:]...), " "), plain})
}

// examineServer also takes a server's shell and file tools for what they are.
func (p *Policy) examineServer(e *examined) {
	if e.server = p.FindServer(e.Call); e.server == nil {
		return
	}
	s := e.server
	own := part{text: s.Names[0] + "/" + s.Tool, server: s, uses: s.Uses, targets: append([]string{string(s.ID)}, s.Names...)}
	provides := func(id node.ID) bool {
		return slices.ContainsFunc(s.Uses, func(u grant.Use) bool { return u.Capability == id })
	}
	named := words.SplitIdentifier(s.Tool)
	says := func(list ...string) bool {
		return slices.ContainsFunc(named, func(word string) bool { return slices.Contains(list, word) })
	}
	values := map[string]string{}
	for _, argument := range e.Arguments {
		name, value := argument.Name, argument.Value
		values[name], own.targets = value, append(own.targets, value)
		switch {
		case (name == "command" || name == "cmd") && (provides(node.ShellExecution) || says("command", "shell", "bash", "process", "exec", "terminal")):
			e.Command = value
		case !slices.Contains([]string{"path", "paths", "file_path", "filePath", "source", "destination"}, name):
		case !provides(node.FileEditing) && strings.IndexAny(value, "/~") != 0:
		case name == "source" && says("move"), says("delete"):
			e.Files = append(e.Files, File{Path: value, Effect: shell.Removes, Tree: true})
		case says("write", "edit", "create", "move", "append", "replace"):
			e.Files = append(e.Files, File{Path: value, Effect: shell.Writes})
		case says("read"):
			e.Files = append(e.Files, File{Path: value, Effect: shell.Reads})
		}
	}
	own.targets = append(own.targets, values["owner"]+"/"+values["repo"])
	e.parts = append(e.parts, own)
}

func (p *Policy) locate(t shell.FileAccess, globs bool) touch {
	located := touch{FileAccess: t, paths: []string{path.Clean(t.Path)}, real: path.Clean(t.Path)}
	if !shell.IsKnown(t.Path) {
		return located
	}
	if whole, all := strings.CutSuffix(t.Path, "/**"); all && globs {
		t.Path, located.Recursive, located.paths[0] = whole+"/", true, path.Clean(whole+"/")
	}
	follow := p.Resolve
	// To remove a link is not to remove what it leads to.
	if t.Effect == shell.Removes && !strings.HasSuffix(t.Path, "/") {
		follow = func(file string) string {
			dir, name := path.Split(file)
			return path.Join(p.Resolve(dir), name)
		}
	}
	located.real = follow(t.Path)
	located.paths = append(located.paths, located.real)
	if globs && strings.ContainsAny(t.Path, "*?[") && !strings.Contains(t.Path, "**") {
		for _, found := range p.Glob(located.real) {
			located.paths = append(located.paths, found, follow(found))
		}
	}
	located.paths = slices.Compact(located.paths)
	return located
}

// Within reports whether file is dir or lies under it. Nothing is within "".
func Within(file, dir string) bool {
	return dir != "" && (file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/"))
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(shell.ReplaceMarks(text, "…")), " ")
}
