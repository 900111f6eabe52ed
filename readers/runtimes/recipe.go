package runtimes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ambit/core/portable"
	"ambit/core/setup"
	"ambit/core/tree"
	"ambit/core/vars"
)

// This file writes a portable server as an entry of one runtime.

// Recipe is a server to write for one runtime. Each reference that is left in it is one that the runtime can take.
type Recipe struct {
	portable.Server
	// Key is what the entry will stand under.
	Key    []string
	syntax vars.Syntax
}

// Substitutes gives the text for what a runtime cannot fill in by itself.
type Substitutes struct {
	Home string
	// IsSet reports whether a variable is set here.
	IsSet func(name string) bool
	// Value returns the text to write in place of a reference.
	Value func(portable.Value, portable.Ref) string
}

// AsMark is the Substitutes.Value that leaves every value for the person to put in.
func AsMark(_ portable.Value, ref portable.Ref) string { return portable.MarkFor(ref.Name) }

// Adapt returns a server as the runtime can take it: behind a bridge if need be, and
// with substitutes for the references and folders that the runtime would not fill in.
func (r *Runtime) Adapt(server portable.Server, substitutes Substitutes) portable.Server {
	if slices.Contains(r.Writing.Bridges, server.Transport) {
		server = server.Bridged()
	}
	return server.WithValues(func(value portable.Value) string {
		value.Text = strings.ReplaceAll(value.Text, portable.Home, substitutes.Home)
		// Only editors know the project's folder by name. The others start a server there.
		if r.VariableSyntax&vars.EnvPrefix == 0 {
			value.Text = strings.ReplaceAll(value.Text, portable.Project, ".")
		}
		value.Text = portable.ReplaceRefs(value.Text, func(ref portable.Ref) string {
			switch {
			case !ref.HasDefault || r.Writing.TakesDefaults:
				return ref.String()
			case substitutes.IsSet(ref.Name):
				return portable.RefTo(ref.Name)
			}
			return ref.Default
		})
		if r.canRefer(value) {
			return value.Text
		}
		return portable.ReplaceRefs(value.Text, func(ref portable.Ref) string { return substitutes.Value(value, ref) })
	})
}

// KnowsProject reports whether the runtime fills in portable.Project, or starts the user's servers in that folder.
func (r *Runtime) KnowsProject() bool {
	return r.VariableSyntax&vars.EnvPrefix != 0 || !r.Behavior.Desktop
}

func (r *Runtime) canRefer(value portable.Value) bool {
	if r.Writing.CanRefer != nil {
		return r.Writing.CanRefer(value)
	}
	return r.VariableSyntax != 0
}

// FromCatalog adapts a server of the catalog. A key that the runtime cannot refer to gets a mark.
func (r *Runtime) FromCatalog(server tree.Server) portable.Server {
	return r.Adapt(portable.FromCatalog(server), Substitutes{Value: AsMark})
}

// PassesVariables reports whether an entry of the runtime can take a key from the environment.
func (r *Runtime) PassesVariables() bool { return r.VariableSyntax != 0 || r.Writing.CanRefer != nil }

// ServerEntry returns the entry of an adapted server, as the runtime writes it under key.
func (r *Runtime) ServerEntry(server portable.Server, key []string) Fields {
	recipe := Recipe{Server: server, Key: key, syntax: r.VariableSyntax}
	var entry Fields
	if r.Writing.Entry != nil {
		entry = r.Writing.Entry(recipe)
	} else {
		entry = recipe.usualEntry(r.Servers.StdioType, r.Servers.RemoteType, cmp.Or(r.Writing.URLField, "url"))
	}
	onlyTools := server.OnlyTools
	if onlyTools == nil && r.Writing.ListsAllTools {
		onlyTools = []string{"*"}
	}
	if field := r.Servers.IncludeToolsField; field != "" {
		entry = append(entry, Field{field, onlyTools})
	}
	return entry
}

// spell writes the references of a value in the runtime's syntax.
func (r Recipe) spell(text string) string {
	return portable.ReplaceRefs(text, func(ref portable.Ref) string {
		if ref.HasDefault {
			return "${" + ref.Name + ":-" + ref.Default + "}"
		}
		return r.syntax.FormatRef(ref.Name)
	})
}

// argv is the command with its arguments.
func (r Recipe) argv() []string {
	var argv []string
	for _, word := range r.Argv() {
		argv = append(argv, r.spell(word))
	}
	return argv
}

// spelled returns variables or headers by name, with those that hold no reference first.
func (r Recipe) spelled(values map[string]string) Fields {
	fields := fixedOf(values)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if portable.HasRefs(values[name]) {
			fields = append(fields, Field{name, r.spell(values[name])})
		}
	}
	return fields
}

// fixedOf returns those of some variables or headers that hold no reference.
func fixedOf(values map[string]string) Fields {
	var fields Fields
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !portable.HasRefs(values[name]) {
			fields = append(fields, Field{name, keptIfEmpty(values[name])})
		}
	}
	return fields
}

// passesOn reports whether a value is a variable that gets the value of the variable with the same name.
func passesOn(value portable.Value) bool {
	return value.Part == portable.InEnv && portable.VariableOf(value.Text) == value.Name
}

// typeOr returns "sse" for a server that speaks it, and otherwise the runtime's type for HTTP, which may be empty.
func (r Recipe) typeOr(remoteType string) string {
	if r.Transport == setup.SSE && remoteType != "" {
		return "sse"
	}
	return remoteType
}

// usualEntry is the entry as most runtimes write it.
func (r Recipe) usualEntry(stdioType, remoteType, urlField string) Fields {
	if r.URL != "" {
		return Fields{{"type", r.typeOr(remoteType)}, {urlField, r.spell(r.URL)}, {"headers", r.spelled(r.Headers)}}
	}
	argv := r.argv()
	return Fields{
		{"type", stdioType},
		{"command", argv[0]},
		{"args", argv[1:]},
		{"cwd", r.spell(r.Dir)},
		{"env", r.spelled(r.Env)},
	}
}
