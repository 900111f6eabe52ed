package engine

import (
	"path"
	"slices"
	"strings"
	"time"

	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/readers/doc"
	"ambit/readers/scan"
)

// Table says where one runtime keeps its configs, and how to read them.
type Table struct {
	ID   setup.RuntimeID
	Name string
	// Vendor is the provider whose model the runtime uses when no file names one. A runtime
	// that has neither a vendor nor such a file keeps its choice where Ambit cannot read it.
	Vendor string
	// VariableSyntax is how its configs refer to environment variables.
	VariableSyntax vars.Syntax
	// Behavior is how it treats every server that it starts.
	Behavior setup.ServerBehavior
	Servers  ServerSyntax
	// NewStrictness, if set, returns what it is known to reject or ignore.
	// It is a function so that the gate does not pay for it.
	NewStrictness func() Strictness

	// Files come in order of precedence, highest first.
	Files []File
	// FindFiles replaces Files where the list depends on what is on the disk.
	// Making a table must read nothing, because the gate makes them all for each call.
	FindFiles func() []File
	Folders   []Folder
	// PromptSwitches, if set, returns the settings that turn off one skill, command or agent.
	PromptSwitches func() []PromptSwitch

	// PrefixedModels is set where an agent's file names its model as "provider/model".
	PrefixedModels bool
	// ReadSettings reads whatever is not a list of servers, once all files are open.
	ReadSettings func(*Reading)
	// ReadBuiltIns adds the runtime's own tools and features, and turns off those that its settings do.
	ReadBuiltIns func(*Reading)
	// ReadPermissions reads what the runtime lets run, once its servers are known.
	ReadPermissions func(Permissions)
	// ReadsUTF16 and RejectsByteOrderMark say how its parser differs from one that takes any UTF-8.
	ReadsUTF16, RejectsByteOrderMark bool
	// PermissionFiles are files beside Files that hold only permissions. They too show the runtime to be installed.
	PermissionFiles []string
	// FindProjects, if set, returns the folders of the projects that the runtime has on record.
	FindProjects func(*Reading) []string

	// These tell that a given file or a paste is this runtime's, and the surest
	// comes first: the file's name, a top-level key that no other runtime has, the
	// document's shape, or the fields of one server. A fork of another runtime
	// needs UniqueKeys, because its documents have that runtime's shape too.
	FileNames    []string
	UniqueKeys   []string
	OwnsDocument func(root *doc.Node) bool
	OwnsEntry    func(entry *doc.Node) bool
	// OwnsSettings tells the same of a file with no servers, such as one that has only permissions or hooks.
	OwnsSettings func(root *doc.Node) bool
	// OwnsText tells the same of a text that is in none of the syntaxes of package doc.
	OwnsText func(text string) bool
}

// ConfigFiles returns the runtime's files, highest precedence first.
func (t *Table) ConfigFiles() []File {
	if t.FindFiles != nil {
		return t.FindFiles()
	}
	return t.Files
}

// MainFile returns the file in which a user's servers usually stand.
func (t *Table) MainFile() File {
	for _, file := range t.ConfigFiles() {
		if file.Main {
			return file
		}
	}
	return File{}
}

// RulesFile returns the file in which a user's permission rules usually stand, or "" if that is the main file.
func (t *Table) RulesFile() string {
	if len(t.PermissionFiles) > 0 && !strings.Contains(t.PermissionFiles[0], "*") {
		return t.PermissionFiles[0]
	}
	settings, _ := t.settingsFile()
	return settings.Pattern
}

// settingsFile returns the user's settings.json, if the runtime has one and reads no servers from it.
func (t *Table) settingsFile() (File, bool) {
	for _, file := range t.ConfigFiles() {
		isUsers := file.Scope == "" && !scan.IsInProject(file.Pattern)
		if isUsers && file.Role == SettingsOnly && path.Base(file.Pattern) == "settings.json" {
			return file, true
		}
	}
	return File{}, false
}

// File is one config file of a runtime.
type File struct {
	// Pattern is its path, as scan.Expand takes it.
	Pattern string
	// Scope is needed only for System and Local. The pattern tells the others.
	Scope   setup.Scope
	Grammar Grammar
	Role    Role
	// Main marks the file that a new server goes in.
	Main bool
	// Borrowed marks a file that other runtimes read too, and that therefore does
	// not show that this one is installed.
	Borrowed bool
	// When, if set, leaves out a file that is not about the runtime's agent.
	When func(root *doc.Node) bool
	// LastWins is set where, of the files that Pattern names, the last by name has the highest precedence.
	LastWins bool
	// Apart keeps the file's servers from replacing those of the same name in other files.
	Apart bool
	// StoresKeys marks a file in which the runtime itself keeps the keys that it signs in with.
	StoresKeys bool
	// Text is the content of a config that comes in a variable, and not from the disk.
	Text []byte
}

// Role is how a file differs from one that holds servers under their key.
type Role uint8

// The roles.
const (
	// SettingsOnly files are read for settings. The runtime ignores servers in them.
	SettingsOnly Role = iota + 1
	// MayBeBare files may hold servers without the key around them.
	MayBeBare
)

// Grammar is how much beyond strict JSON the runtime's own parser takes.
type Grammar uint8

// The grammars, strictest first.
const (
	Strict Grammar = iota
	Comments
	CommentsAndCommas
)

// Folder holds skills, agents or commands, with a file or a folder for each.
type Folder struct {
	Kind node.Kind
	// Pattern is its path, as scan.Expand takes it.
	Pattern string
	// Ending is that of an agent's or a command's file. Empty means ".md".
	Ending string
	// Borrowed marks a folder that other runtimes read too.
	Borrowed bool
	// Deep is set where skills may lie in sub-folders.
	Deep bool
	// Off says why the runtime loads nothing from the folder.
	Off string
}

// OwnFolders returns, under each of roots, the usual folder for each kind: "skills", "agents" or "commands".
func OwnFolders(kinds []node.Kind, roots ...string) []Folder {
	var folders []Folder
	for _, root := range roots {
		for _, kind := range kinds {
			folders = append(folders, Folder{Kind: kind, Pattern: root + "/" + string(kind) + "s"})
		}
	}
	return folders
}

// BorrowedSkills returns the skill folders under roots that other runtimes read
// too. A bare name such as ".agents" is both in the home folder and in the project.
func BorrowedSkills(roots ...string) []Folder {
	var folders []Folder
	for _, root := range roots {
		patterns := []string{root}
		if strings.HasPrefix(root, ".") && !strings.HasPrefix(root, "./") {
			patterns = []string{"~/" + root, "./" + root}
		}
		for _, pattern := range patterns {
			folders = append(folders, Folder{Kind: node.Skill, Pattern: pattern + "/skills", Borrowed: true})
		}
	}
	return folders
}

// WithSubFolders sets Deep in each of folders, and returns them.
func WithSubFolders(folders []Folder) []Folder {
	for i := range folders {
		folders[i].Deep = true
	}
	return folders
}

// ServerSyntax is how a runtime writes its MCP servers. The fields of an entry
// are read under every runtime's names, because people copy entries between them.
type ServerSyntax struct {
	// Key is the path of the object that holds the servers.
	Key []string
	// Find, if set, lists the servers of a file in place of Key, and reports whether it has any.
	Find func(*Reading, *Source) bool
	// Check, if set, reports what this runtime alone refuses in a server that is on.
	Check func(*Reading, *Server)
	Clash Clash

	// StdioType and RemoteType are the "type" of an entry with a command and of one with a URL.
	StdioType, RemoteType string
	// UntypedURL is the transport of a URL with no type. If it is empty, the URL's path tells.
	UntypedURL setup.Transport
	// SplitsCommand is set where "command" may hold a whole command line.
	SplitsCommand bool

	// IgnoredFields are those of "cwd", "envFile" and "headersHelper" that the runtime is known not to read.
	IgnoredFields []string
	// Fills, if set, reports whether the runtime fills in a reference in one value of an entry.
	// It is for a runtime that does so only in some files or fields.
	Fills func(server *Server, value *doc.Node, ref vars.Ref) bool

	Switch Switch
	// ExtraOffField is "enabled" or "disabled", where the runtime obeys that field beside its Switch.
	ExtraOffField string
	// VariableHint says how to pass a variable on, where the runtime fills in no reference to it.
	VariableHint string
	// UnsetHint says where to set a variable, if that is not the environment.
	UnsetHint string

	// Timeouts are the fields that hold a server's start-up limit, and the first one that is there wins.
	Timeouts       []Timeout
	DefaultTimeout time.Duration
	// IncludeToolsField and ExcludeToolsField are the fields that pick which of a server's tools the model gets.
	IncludeToolsField, ExcludeToolsField string
	// EmptyMeansAllTools is set where an empty list of tools to include leaves out no tool.
	EmptyMeansAllTools bool
}

// Clash is what a runtime does when two of its files have a server of one name.
type Clash uint8

// The clashes.
const (
	HigherWins Clash = iota
	FieldsMerge
	BothStay
)

// Timeout is a field of an entry that holds a time.
type Timeout struct {
	Key  []string
	Unit time.Duration
}

// Switch is how a runtime turns a server off. The zero value is for one that cannot.
type Switch struct {
	// Field is the entry's own switch: "enabled" or "disabled".
	Field string
	// FieldUnder replaces Field where that depends on the key that the entry stands under.
	FieldUnder func(key []string) string
	// List is the path of a list of the names that are off. It may hold ProjectRoot.
	List []string
	// ListFile is the file with that list, if it is not the main one.
	ListFile string
	// ProjectListFile, if set, is the project's file with that list, for the project's own servers.
	ProjectListFile string
	// Hint says how to turn a server off. It is shown where an entry has another
	// runtime's switch, which this one is known to ignore.
	Hint string
}

// ProjectRoot stands for the project's folder in Switch.List.
const ProjectRoot = "{project}"

// Exists reports whether the runtime has a switch that Ambit can move.
func (s Switch) Exists() bool { return s.Field != "" || s.FieldUnder != nil || s.List != nil }

// ListKey is List, for the project at root.
func (s Switch) ListKey(root string) []string {
	key := slices.Clone(s.List)
	if i := slices.Index(key, ProjectRoot); i >= 0 {
		key[i] = root
	}
	return key
}
