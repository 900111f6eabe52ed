// Package portable describes an MCP server in no runtime's syntax and with none of its keys,
// so that it can be copied to another runtime or another machine, and compared with a copy.
package portable

import (
	"maps"
	"slices"
	"strings"

	"ambit/core/identity"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/shell"
	"ambit/core/tree"
	"ambit/core/words"
)

// Server says how a server is started or reached. Its values may hold
// references such as ${env:NAME} and ${env:NAME:-default}, and Home and Project.
type Server struct {
	Name      string            `json:"name"`
	Transport setup.Transport   `json:"transport"`
	Command   string            `json:"command,omitempty"`
	Args      []string          `json:"args,omitempty"`
	Dir       string            `json:"cwd,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	URL       string            `json:"url,omitempty"`
	Headers   map[string]string `json:"headers,omitempty"`
	// OnlyTools, unless it is nil, lists the tools that the model gets. HiddenTools lists those that it does not.
	OnlyTools   []string `json:"only_tools,omitzero"`
	HiddenTools []string `json:"hidden_tools,omitempty"`
}

// Home and Project stand for the home folder and the project's folder.
const (
	Home    = "${userHome}"
	Project = "${workspaceFolder}"
)

// Part is a part of a Server that has values.
type Part uint8

// The parts.
const (
	InCommand Part = iota
	InDir
	InEnv
	InURL
	InHeader
)

// Value is one value of a Server. Name is that of a variable or a header, and otherwise empty.
type Value struct {
	Part Part
	Name string
	Text string
}

// WithValues returns a copy of the server in which each value is what change makes of it. The order is fixed.
func (s Server) WithValues(change func(Value) string) Server {
	s.Args = slices.Clone(s.Args)
	s.Env = maps.Clone(s.Env)
	s.Headers = maps.Clone(s.Headers)
	s.Command = change(Value{Part: InCommand, Text: s.Command})
	for i, argument := range s.Args {
		s.Args[i] = change(Value{Part: InCommand, Text: argument})
	}
	s.Dir = change(Value{Part: InDir, Text: s.Dir})
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		s.Env[name] = change(Value{Part: InEnv, Name: name, Text: s.Env[name]})
	}
	s.URL = change(Value{Part: InURL, Text: s.URL})
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		s.Headers[name] = change(Value{Part: InHeader, Name: name, Text: s.Headers[name]})
	}
	return s
}

// Values returns the server's values, in the order of WithValues.
func (s Server) Values() []Value {
	var values []Value
	s.WithValues(func(value Value) string {
		values = append(values, value)
		return value.Text
	})
	return values
}

// Contains reports whether any of the server's values has some text in it.
func (s Server) Contains(text string) bool {
	return slices.ContainsFunc(s.Values(), func(value Value) bool { return strings.Contains(value.Text, text) })
}

// WithKeys returns the server with some keys in place of the references to them.
func (s Server) WithKeys(keys map[string]secret.Text) Server {
	return s.WithValues(func(value Value) string { return FillRefs(value.Text, keys) })
}

// WithSettingIfAbsent adds a variable or a header that the server lacks. It adds no other kind of value.
func (s Server) WithSettingIfAbsent(value Value) Server {
	with := func(settings map[string]string) map[string]string {
		all := map[string]string{value.Name: value.Text}
		maps.Copy(all, settings)
		return all
	}
	switch value.Part {
	case InEnv:
		s.Env = with(s.Env)
	case InHeader:
		s.Headers = with(s.Headers)
	}
	return s
}

// PlainName returns a server's name without what tells "GitHub" from "github-mcp".
func PlainName(name string) string {
	isFiller := func(word string) bool { return word == "mcp" || word == "server" }
	return strings.Join(slices.DeleteFunc(words.Split(name), isFiller), "")
}

// IsSameName reports whether two servers have the same PlainName.
func IsSameName(one, other string) bool { return PlainName(one) == PlainName(other) }

// Variables returns the names of the variables that the server needs, in order.
func (s Server) Variables() []string {
	var names []string
	s.WithValues(func(value Value) string {
		return ReplaceRefs(value.Text, func(ref Ref) string {
			if !ref.HasDefault && !slices.Contains(names, ref.Name) {
				names = append(names, ref.Name)
			}
			return ""
		})
	})
	return names
}

// Argv returns the command with its arguments.
func (s Server) Argv() []string { return slices.Concat([]string{s.Command}, s.Args) }

// Identity returns the package, image or host that the server is.
func (s Server) Identity() identity.ID {
	if s.Transport == setup.Stdio {
		return identity.FromCommand(secret.Hide(s.Command), secret.HideAll(s.Args)).ID
	}
	return identity.FromURL(secret.Hide(s.URL)).ID
}

// Line returns all that the server would run or reach, as one line for a person to judge.
func (s Server) Line() string {
	if s.Transport != setup.Stdio {
		return secret.MaskSetting("", s.URL)
	}
	var line []string
	if s.Dir != "" {
		line = append(line, "cd", shell.Quote([]string{s.Dir}), "&&")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		line = append(line, name+"="+shell.Quote([]string{secret.MaskSetting(name, s.Env[name])}))
	}
	return strings.Join(append(line, shell.Quote(secret.MaskLaunch(s.Argv()))), " ")
}

// FromCatalog returns a server that the catalog or the tree describes.
func FromCatalog(listed tree.Server) Server {
	server := Server{Name: listed.Name, Transport: setup.Stdio, Command: listed.Command, Args: listed.Args}
	if listed.URL != "" {
		server.Transport = setup.HTTP
		server.URL = listed.URL
	}
	server.Env = map[string]string{}
	maps.Copy(server.Env, listed.Values)
	for _, name := range listed.Env {
		server.Env[name] = RefTo(name)
	}
	if listed.BearerVariable != "" {
		server.Headers = map[string]string{"Authorization": "Bearer " + RefTo(listed.BearerVariable)}
	}
	return server
}
