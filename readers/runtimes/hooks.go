package runtimes

import (
	"ambit/core/authority"
	"ambit/readers/hook"
)

// Hooks is how a runtime's hooks are installed, spoken to and guarded.
type Hooks struct {
	hook.Dialect

	// File is the user's file that "ambit connect" writes the hooks into. The floor guards it.
	File string
	// Script is set where File is a program that calls Ambit, and not a JSON file of settings.
	Script *Script

	// Gate are the events before a tool call.
	Gate []HookEvent
	// Taint are the events after a call to the web or to an MCP server. The gate needs them without a ledger too.
	Taint []HookEvent
	// Ledger are the events after any call, at a permission prompt, and at a session's end.
	Ledger []HookEvent
	// Start is the event at which the agent gets its briefing.
	Start []HookEvent
	// Entry is the item for an event's list that runs a command.
	Entry func(command, matcher string) Fields
	// Version is the "version" that File must state, if it must.
	Version int

	// StatusLine is the key in File of a command for the status line, if the runtime has one.
	StatusLine []string
	// DisableKey is the key in File that turns every hook off when it is true, if there is one.
	DisableKey []string
	// AfterInstall is what a person must do before a new hook runs, if anything.
	AfterInstall string

	// Guard is what else an agent could use to get rid of the hooks. Its paths
	// start with "./" in a project, and its HookFile is filled in from File.
	Guard authority.HookGuard
}

// HookEvent is an event to put a hook on, for the tools that Matcher takes.
type HookEvent struct {
	Name    string
	Matcher string
}

// Script is a plugin that calls Ambit's hooks.
type Script struct {
	// Write returns the plugin's text.
	Write func(ScriptSettings) string
	// Read returns what a plugin was written for, and reports whether it is Ambit's at all.
	Read func(text string) (settings ScriptSettings, isAmbits bool)
}

// ScriptSettings say what a Script calls. Read leaves the programs empty.
type ScriptSettings struct {
	// Program serves the briefing, and HookProgram the gate and the ledger.
	Program, HookProgram string
	Gate, Ledger         bool
}

// hookTimeoutSeconds is how long a runtime is told to wait for a hook.
const hookTimeoutSeconds = 10

// groupedEntry is the Entry of the runtimes whose items are a matcher with a
// list of commands. timeout is in the runtime's own unit.
func groupedEntry(timeout int) func(command, matcher string) Fields {
	return func(command, matcher string) Fields {
		handler := Fields{{"type", "command"}, {"command", command}, {"timeout", timeout}}
		return Fields{{"matcher", matcher}, {"hooks", []Fields{handler}}}
	}
}

// toolUseEvents are the Events of the runtimes that have "PreToolUse", and an event of its own for a failed call.
func toolUseEvents() map[string]hook.Kind {
	return map[string]hook.Kind{
		"PreToolUse":         hook.Before,
		"PostToolUse":        hook.After,
		"PostToolUseFailure": hook.Failed,
		"PermissionRequest":  hook.Asked,
		"SessionStart":       hook.Started,
		"SessionEnd":         hook.Ended,
	}
}

// toolUseLedger are those of toolUseEvents that the ledger records.
func toolUseLedger() []HookEvent {
	return []HookEvent{
		{"PostToolUse", "*"},
		{"PostToolUseFailure", "*"},
		{"PermissionRequest", "*"},
		{"SessionEnd", ""},
	}
}
