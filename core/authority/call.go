package authority

import (
	"path"

	"ambit/core/filetree"
	"ambit/core/grant"
	"ambit/core/guard"
	"ambit/core/node"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/shell"
)

// Call is a tool call, in a form that does not depend on the runtime that makes it.
// No rule applies to a call that has no command, file, URL or MCP tool.
type Call struct {
	Command string
	// PowerShell is set if Command is for PowerShell or cmd, and not for a Unix shell.
	PowerShell bool
	// Dir is the folder in which Command runs. It is empty for the working directory.
	Dir   string
	Files []File
	// URLs lists the addresses that a web tool is to fetch.
	URLs []string
	// Server is the runtime's name for an MCP server.
	Server string
	// Tool is the name of an MCP tool. If Server and Launch are empty, it starts with the server's name.
	Tool string
	// Launch is the server's command line or URL, from a runtime that does not give the server's name.
	Launch string
	// Arguments lists the texts in the input of an MCP call.
	Arguments []Argument
	// DeclaredUse is the capability or action that the caller declares for the call, or nil.
	DeclaredUse *grant.Use
	// Target is what the caller declares that the call acts on. The scope of a grant may name it.
	Target string
}

// IsEmpty reports whether the call has nothing that a rule could be about.
func (c Call) IsEmpty() bool {
	return c.Command == "" && c.Files == nil && c.URLs == nil && c.Tool == ""
}

func (c Call) argumentValues() []string {
	var values []string
	for _, argument := range c.Arguments {
		values = append(values, argument.Value)
	}
	return values
}

// Argument is one text in the input of an MCP call. A list gives several under one name.
type Argument struct {
	Name  string
	Value string
}

// File is a file that a file tool reads or changes.
type File struct {
	Path   string
	Effect shell.Effect
	// Recursive is set if the effect also applies to everything under Path.
	Recursive bool
	// Destroys is set if the file is deleted, or all of it is replaced.
	Destroys bool
	// Selection is set for a search of the files under Path, and says which of them are read.
	Selection *shell.Selection `json:"-"`
	// Patch is the text of a change whose result Ambit does not work out.
	Patch string
	// Content is the whole file after the change, or nil if the call does not give it.
	Content *string
	// Replacements lists the replacements that the change makes, if the call gives them.
	Replacements []Replacement
}

// Replacement is an edit that replaces one text in a file with another.
type Replacement struct {
	Old string
	New string
}

// World describes the machine on which a call would run. Its paths are absolute and use "/".
type World struct {
	shell.Environment
	// ProjectRoots lists the root folders of the projects that the call is made in. There is at least one.
	ProjectRoots []string
	OwnFiles     OwnFiles
	// KeyFiles returns the files in which the runtimes keep their keys.
	KeyFiles func() []string
	// CaseInsensitive is set if the file system ignores case.
	CaseInsensitive bool
	// Resolve follows the links and ".." in a path, which need not exist.
	Resolve func(path string) string
	// Glob returns the files that a shell would expand a pattern to. They
	// are not complete if there are too many, or a folder cannot be read.
	Glob func(pattern string) (found []string, isComplete bool)
	// ReadFile returns the text of a small file, or "" if it cannot be read.
	ReadFile func(path string) string
	// Exists reports whether there is a file or a folder at a path.
	Exists func(path string) bool
	// Branch returns the branch that is checked out in the repository that holds dir, or "".
	Branch func(dir string) string
	// FindServer returns the server that an MCP call goes to, or nil.
	FindServer func(Call) *Server
	// Tasks, if set, returns the tasks that the project defines in a folder for a runner such as make.
	Tasks func(runner, dir string) []string

	// The fields below are as those of a guard.Machine.

	NoteFolders []string
	Disk        filetree.Disk
	Git         guard.Git
	FindProgram func(name string) *guard.Program
}

// EmptyWorld returns a machine with no files, on which a server is known only by the name that a call gives it.
func EmptyWorld(environment shell.Environment) World {
	return World{
		Environment:  environment,
		ProjectRoots: []string{environment.RepoRoot},
		KeyFiles:     func() []string { return nil },
		Resolve:      path.Clean,
		Glob:         func(string) ([]string, bool) { return nil, true },
		ReadFile:     func(string) string { return "" },
		Exists:       func(string) bool { return false },
		Branch:       func(string) string { return "" },
		FindServer:   func(call Call) *Server { return &Server{Names: []string{call.Server}, Tool: call.Tool} },
	}
}

// CallOf returns a call of a runtime's as the gate takes it.
func CallOf(call permission.Call) Call {
	switch call.Kind {
	case rule.Read:
		return Call{Files: []File{{Path: call.Subject, Effect: shell.Reads}}}
	case rule.Edit:
		return Call{Files: []File{{Path: call.Subject, Effect: shell.Writes}}}
	case rule.Fetch:
		return Call{URLs: []string{call.Subject}}
	case rule.Server:
		return Call{Server: call.Server, Tool: call.Subject}
	}
	return Call{Command: call.Subject}
}

// OwnFiles lists the files that hold and enforce an agent's limits. The floor keeps an agent from changing them.
type OwnFiles struct {
	// ConfigDir is the folder of the user's ambit.toml.
	ConfigDir string
	// StateDir is the folder in which Ambit keeps its state.
	StateDir string
	// BackupsDir is the folder with the backups of configs, which may hold keys.
	BackupsDir string
	// AgentDir is the folder with the saved keys, chats and notes of Ambit's own agent. An agent may not read it.
	AgentDir string
	// Database is the file that holds the grants and other records.
	Database string
	// KeyFile is the file with the key that seals those records. An agent may not even read it.
	KeyFile string
	// Programs holds the paths of ambit and ambit-hook.
	Programs []string
	// Hooks has an item for each runtime that has hooks.
	Hooks []HookGuard
}

// Server describes the server and the tool that an MCP call goes to.
type Server struct {
	// ID is empty for a server that no config declares.
	ID node.ID
	// Names lists every name that a runtime gives the server. There is at least one.
	Names []string
	// Tool is the tool's own name, without the server's.
	Tool string
	// Uses lists the capabilities and actions that the tool uses, the most specific last.
	Uses []grant.Use
	// Failure is the cause of the server's last check if that failed, and empty otherwise.
	Failure string
}
