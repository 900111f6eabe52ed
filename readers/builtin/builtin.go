// Package builtin describes the tools that a runtime has of its own, such as
// its shell. The gate judges a call by its tool's kind, and the ledger counts it
// for that kind's capability.
package builtin

import (
	"slices"
	"strings"

	"ambit/core/node"
)

// Kind is what a tool does.
type Kind uint8

// The kinds. The zero value is for a name that is not a built-in tool.
const (
	// Shell runs a command line in a Unix shell.
	Shell Kind = iota + 1
	PowerShell
	// ShellInput types into a shell that is already running.
	ShellInput
	// ShellControl reads from a running shell, or stops it.
	ShellControl
	// Read reads, searches or uploads files or folders.
	Read
	// ReadMany reads a list of files.
	ReadMany
	// List gives the names of files and none of their content.
	List
	// Write creates or edits files.
	Write
	// ReadOrWrite reads where its "command" is "view", and otherwise writes.
	ReadOrWrite
	// Patch changes the files that a patch names.
	Patch
	Delete
	// Web fetches or searches, so its result comes from outside.
	Web
	// ServerResource reads a resource of an MCP server, and is judged as a call to that server.
	ServerResource
	Subagent
	Skill
	// Worktree makes or removes a git worktree that the runtime itself places.
	Worktree
	// Wrapper calls other tools. The runtime runs its hooks for each of those calls.
	Wrapper
	// Bookkeeping plans the agent's work or talks to the person, and needs no capability.
	Bookkeeping
)

// Capability is what a call to a tool of this kind counts for, or "".
func (k Kind) Capability() node.ID {
	switch k {
	case Shell, PowerShell, ShellInput, ShellControl:
		return node.ShellExecution
	case Read, ReadMany, List, Write, ReadOrWrite, Patch, Delete:
		return node.FileEditing
	case Web:
		return node.WebResearch
	case Subagent:
		return node.Subagents
	case Skill:
		return node.SkillLibrary
	}
	return ""
}

// Tools are the names of a runtime's built-in tools, as its hooks and logs give them.
type Tools map[Kind][]string

// Spelling returns the name of the tool with this name in any case, or "".
func (t Tools) Spelling(name string) string {
	for _, known := range t[t.KindOf(name)] {
		if strings.EqualFold(known, name) {
			return known
		}
	}
	return ""
}

// KindOf returns the kind of the tool with this name in any case, or 0.
func (t Tools) KindOf(name string) Kind {
	for kind, names := range t {
		if slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) }) {
			return kind
		}
	}
	return 0
}

// Argument is a meaning that an argument of a built-in tool can have.
type Argument uint8

// The arguments.
const (
	// Command is a shell's command line, or its list of words.
	Command Argument = iota + 1
	// Dir is where the command runs.
	Dir
	// Typed is the text for a ShellInput tool.
	Typed
	// Path is the file or folder of a file tool, or a list of them.
	Path
	// Paths are the files of a ReadMany tool.
	Paths
	// Pattern is what a Read tool searches for, if it is a search.
	Pattern
	// Glob narrows a search to some of the files under Path.
	Glob
	// Content is all of a file that is written.
	Content
	// OldText is what an edit replaces, and NewText what it puts there.
	OldText
	NewText
	PatchText
	// OutputDir is where a Read tool saves what it downloads.
	OutputDir
	// Server is the MCP server of a ServerResource tool.
	Server
	// URL holds the addresses that a Web tool fetches, alone or within a text.
	URL
)

// Arguments are the names that a runtime's built-in tools give to their arguments.
type Arguments map[Argument][]string
