package setup

import (
	"fmt"
	"slices"

	"ambit/core/vars"
	"ambit/core/words"
)

// Runtime is an agent program whose files were found.
type Runtime struct {
	ID    RuntimeID
	Name  string
	Files []string
	Habits
}

// Habits describes how a runtime treats every server that it starts.
type Habits struct {
	// Vars is the set of variable syntaxes that the runtime expands.
	Vars vars.Syntax
	// Inherits is how much of its environment the runtime passes to a server.
	Inherits Inheritance
	// Desktop is true if the runtime is not started from a shell, and so may lack the shell's PATH.
	Desktop bool
	// SplitsCommand is true if the runtime accepts a whole command line as the command.
	SplitsCommand bool
	// KeepsSecrets is true if the runtime holds forwarded variables in a secret store of its own.
	KeepsSecrets bool
	// NoSignIn is true if the runtime can reach a model only with an API key.
	NoSignIn bool
	// LimitSetting is the setting that raises the time allowed for a server to start.
	LimitSetting string
	// ToolName is the format of a tool's name as the model sees it. Its
	// arguments are the server's name and the tool's own name.
	ToolName string
	// Shortens is true if the runtime cuts a tool's name to the length that model providers accept.
	Shortens bool
	// Defers is true if the runtime sends only the names of tools until the model needs one.
	Defers bool
	// Hidden lists the tools that the model never gets, by the names that the model would see.
	Hidden []string
	// ModelAliases are names such as "sonnet" that only the runtime itself resolves to a model.
	ModelAliases []string
}

// Inheritance is how much of its own environment a runtime passes to a server.
type Inheritance uint8

// The amounts of environment that a server can inherit.
const (
	Everything Inheritance = iota
	AllButSecrets
	Basics // only HOME, PATH and similar variables
)

// Spell returns the name under which the model sees a server's tool.
func (h Habits) Spell(server, tool string) string {
	if h.ToolName == "" {
		return tool
	}
	return fmt.Sprintf(h.ToolName, server, tool)
}

// Offers reports whether the runtime passes a tool of the server d on to the model.
func (h Habits) Offers(d *Declaration, tool string) bool {
	if d.Launch.Only != nil && !matchesAny(d.Launch.Only, tool) {
		return false
	}
	if matchesAny(d.Launch.Except, tool) {
		return false
	}
	return !matchesAny(h.Hidden, h.Spell(d.Name, tool))
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return words.Wildcard(pattern, name) })
}

// RuntimeOf returns the runtime that d belongs to. An unknown runtime is assumed
// to expand every bracketed variable syntax and to use the longest tool names.
func (s *Setup) RuntimeOf(d *Declaration) Runtime {
	for _, runtime := range s.Runtimes {
		if runtime.ID == d.Runtime {
			return runtime
		}
	}
	return Runtime{
		ID:   d.Runtime,
		Name: "the runtime",
		Habits: Habits{
			Vars:          ^(vars.Percent | vars.Bare),
			SplitsCommand: true,
			ToolName:      "mcp__%s__%s",
		},
	}
}
