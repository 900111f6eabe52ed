package runtimes

import (
	"cmp"
	"maps"
	"slices"

	"ambit/core/tree"
	"ambit/core/vars"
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

// ServerEntry returns a server's entry, as the runtime writes it under key.
func (r *Runtime) ServerEntry(server tree.Server, key []string) Fields {
	recipe := Recipe{Server: server, Key: key, syntax: r.VariableSyntax}
	if r.Writing.Entry != nil {
		return r.Writing.Entry(recipe)
	}
	return recipe.usualEntry(r.Servers.StdioType, r.Servers.RemoteType, cmp.Or(r.Writing.URLField, "url"))
}

// PassesVariables reports whether an entry of the runtime can take a key from the environment.
func (r *Runtime) PassesVariables() bool {
	return r.VariableSyntax != 0 || r.Servers.VariableHint != ""
}

// Recipe is a server to write for one runtime.
type Recipe struct {
	tree.Server
	// Key is what the entry will stand under.
	Key    []string
	syntax vars.Syntax
}

// VariablesOf returns the names of the variables that a server needs.
func VariablesOf(server tree.Server) []string {
	if server.BearerVariable != "" {
		return []string{server.BearerVariable}
	}
	return server.Env
}

// reference refers to a variable. In a runtime that has no way to, it marks the place for the value.
func (r Recipe) reference(variable string) string {
	return cmp.Or(r.syntax.FormatRef(variable), "<your "+variable+">")
}

// fixedValues are the variables whose values the recipe gives.
func (r Recipe) fixedValues() Fields {
	var values Fields
	for _, name := range slices.Sorted(maps.Keys(r.Values)) {
		values = append(values, Field{name, r.Values[name]})
	}
	return values
}

// environment is the fixed values, and references to the variables that the person sets.
func (r Recipe) environment() Fields {
	environment := r.fixedValues()
	for _, name := range r.Env {
		environment = append(environment, Field{name, r.reference(name)})
	}
	return environment
}

func (r Recipe) headers() Fields {
	if r.BearerVariable == "" {
		return nil
	}
	return Fields{{"Authorization", "Bearer " + r.reference(r.BearerVariable)}}
}

// usualEntry is the entry as most runtimes write it.
func (r Recipe) usualEntry(stdioType, remoteType, urlField string) Fields {
	if r.URL != "" {
		return Fields{{"type", remoteType}, {urlField, r.URL}, {"headers", r.headers()}}
	}
	return Fields{{"type", stdioType}, {"command", r.Command}, {"args", r.Args}, {"env", r.environment()}}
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

func nodeOf(value any) *doc.Node {
	switch value := value.(type) {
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
