package runtimes

import (
	"ambit/core/portable"
	"ambit/core/setup"
	"ambit/readers/doc"
)

// Writing is how to add a server, a model or an agent to a runtime's configs.
type Writing struct {
	// Entry, if set, writes a server's entry in place of the usual fields.
	Entry func(Recipe) Fields
	// URLField is the name of the usual entry's URL, if that is not "url".
	URLField string
	// AsList is set where servers are a list of entries with names, and not an object.
	AsList bool
	// KeyIn, if set, picks the key for a file's servers, where the runtime reads more than one.
	KeyIn func(root *doc.Node, syntax doc.Syntax) []string
	// NewFileHeader is what a new YAML file must start with.
	NewFileHeader Fields

	// ProjectFile is the file of a project's servers, from the project's root. It is empty if there is none.
	ProjectFile string
	// LocalKey, if set, is the key in the main file for the servers of one person in one project.
	LocalKey []string

	// Bridges are the transports that the runtime does not speak, and reaches through a bridge.
	Bridges []setup.Transport
	// CanRefer, if set, picks the values that may refer to a variable. Without it, all may where there is a syntax.
	CanRefer func(portable.Value) bool
	// TakesDefaults is set where ${NAME:-default} works, and TakesDir where an entry may have a "cwd".
	TakesDefaults, TakesDir bool
	// ListsAllTools is set where an entry names "*" as its tools.
	ListsAllTools bool
	// HiddenTools is where tools are hidden by their whole names, for a runtime whose entries have no field for that.
	HiddenTools HiddenTools
	// ModelSettings are the settings that choose its models, which "ambit export" carries.
	ModelSettings ModelSettings

	// Lock is how the runtime locks a config while it writes one.
	Lock Lock

	// AddCommand and AddURL are the runtime's own commands for adding a server.
	// They are formats that take its name, and then what it runs.
	AddCommand, AddURL string
	// AddJSON is such a command that takes the whole entry, with its name, as JSON.
	AddJSON string

	// StatusLineFile is the file that Hooks.StatusLine is a key of, if that is not Hooks.File.
	StatusLineFile string

	// HostedModel is the setting that points the runtime at a hosted model.
	HostedModel Setting
	// SmallModel is what an agent's file names to get a cheap model.
	SmallModel string
}

// HiddenTools is a list or a table in which a runtime hides tools.
type HiddenTools struct {
	// File is empty where it is the file of the server's entry.
	File string
	// ProjectFile, if set, is the file for a project's servers, from the project's root.
	ProjectFile string
	Key         []string
	// Value is the JSON that hides a tool in a table. It is empty for a list.
	Value string
}

// ModelSettings are some settings of one of the user's files.
type ModelSettings struct {
	// File is empty where it is the file of the user's servers.
	File string
	// Keys have a dot between the keys of a path.
	Keys []string
}

// Setting is a piece of config, and the file that it goes in.
type Setting struct {
	File string
	Text string
}

// ServerKey returns the key under which a file of the runtime keeps its servers.
func (r *Runtime) ServerKey(root *doc.Node, syntax doc.Syntax) []string {
	if r.Writing.KeyIn != nil {
		return r.Writing.KeyIn(root, syntax)
	}
	return r.Servers.Key
}

// Fields is an object to write, with its members in order.
type Fields []Field

// Field is a member of Fields. Its value is Fields, []Fields, or what doc.Of takes. An empty one is not written.
type Field struct {
	Name  string
	Value any
}

// Node returns the object as a document's value.
func (f Fields) Node() *doc.Node {
	members := []doc.Member{}
	for _, field := range f {
		value := nodeOf(field.Value)
		if !value.IsEmpty() && field.Value != "" {
			members = append(members, doc.Member{Key: field.Name, Value: value})
		}
	}
	return doc.NodeOf(members)
}

// keptIfEmpty is the value of a Field that is written even if it is empty, as that of a variable is.
type keptIfEmpty string

func nodeOf(value any) *doc.Node {
	switch value := value.(type) {
	case keptIfEmpty:
		return doc.NodeOf(string(value))
	case Fields:
		return value.Node()
	case []Fields:
		var items []*doc.Node
		for _, item := range value {
			items = append(items, item.Node())
		}
		return doc.NodeOf(items)
	}
	return doc.NodeOf(value)
}

// JSON returns the object as indented JSON.
func (f Fields) JSON() string { return f.Node().JSON("", "  ") }

// TOML returns the object as the lines of a TOML table.
func (f Fields) TOML() string { return f.Node().TOML() }

// YAML returns the object as YAML.
func (f Fields) YAML() string { return f.Node().YAML("", "  ") }
