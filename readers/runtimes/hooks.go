package runtimes

import (
	"strings"
	"time"

	"ambit/core/authority"
	"ambit/core/words"
	"ambit/readers/hook"
	"ambit/readers/host"
)

// Hooks is how a runtime's hooks are installed, spoken to and guarded.
type Hooks struct {
	hook.Dialect

	// File is the user's file that "ambit connect" writes the hooks into. The floor guards it.
	File string
	// Script is set where File is a program that calls Ambit, and not a JSON file of settings.
	Script *Script

	// OtherFiles are the files, beside File and the runtime's configs, in which it looks for hooks.
	OtherFiles []string

	// KnownEvents lists all of its events, with spaces between. MayHaveOtherEvents
	// is set where that list is from documentation, so that only a near miss is a mistake.
	KnownEvents        string
	MayHaveOtherEvents bool
	// NeedsGroups is set where it skips a handler that has no "type", or is not in the "hooks" list of a group.
	NeedsGroups bool
	// MatchesToolNamesExactly is set where a group's matcher is known to go by a tool's name alone, and by its case.
	MatchesToolNamesExactly bool

	// Gate are the events before a tool call.
	Gate []HookEvent
	// MissesFetches is set where a fetch from the web need not pass through any of those events.
	MissesFetches bool
	// Taint are the events after a call to the web or to an MCP server. The gate needs them without a ledger too.
	Taint []HookEvent
	// Ledger are the events after any call, at a permission prompt, and at a session's end.
	Ledger []HookEvent
	// Start is the event at which the agent gets its briefing.
	Start []HookEvent
	// Entry is the item for an event's list that runs a command.
	Entry func(command HookCommand, matcher string) Fields
	// Timeout is how long Entry tells the runtime to wait for a hook, if that is less than the usual time.
	Timeout time.Duration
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

// HookCommand is one of Ambit's commands, for a hook to run.
type HookCommand struct {
	Program string
	// Arguments are words that no shell needs quoted.
	Arguments string
}

// UnixLine is the command as a Unix shell takes it.
func (c HookCommand) UnixLine() string { return words.ShellQuote(c.Program) + " " + c.Arguments }

// PowerShellLine is the command as PowerShell takes it. Without the "&", a quoted path is only a string there.
func (c HookCommand) PowerShellLine() string {
	if !c.needsQuotes() {
		return "& " + c.Program + " " + c.Arguments
	}
	// PowerShell also ends a string at a typographic quote, and takes a doubled quote for one.
	doubleQuotes := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’")
	return "& '" + doubleQuotes.Replace(c.Program) + "' " + c.Arguments
}

func (c HookCommand) needsQuotes() bool {
	return words.ShellQuote(c.Program) != c.Program || strings.Contains(c.Program, ",")
}

// needsPowerShellLine is false for a path without quotes, which every shell on Windows runs as it is.
func (c HookCommand) needsPowerShellLine(m *host.Machine) bool {
	return m.OS == host.Windows && c.needsQuotes()
}

// lineOn is the command for a runtime that runs its hooks in PowerShell on Windows.
func (c HookCommand) lineOn(m *host.Machine) string {
	if c.needsPowerShellLine(m) {
		return c.PowerShellLine()
	}
	return c.UnixLine()
}

// Script is a plugin that calls Ambit's hooks.
type Script struct {
	// Write returns the plugin's text.
	Write func(ScriptSettings) string
	// Read returns what a plugin was written for, and reports whether it is Ambit's at all.
	Read func(text string) (settings ScriptSettings, isAmbits bool)
	// DecidingEvents are the names by which another plugin could decide a call.
	DecidingEvents []string
}

// ScriptSettings say what a Script calls. Read leaves Program empty.
type ScriptSettings struct {
	// Program serves the briefing, and HookProgram the gate and the ledger.
	Program, HookProgram string
	Gate, Ledger         bool
}

// hookTimeoutSeconds is how long a runtime is told to wait for a hook.
const hookTimeoutSeconds = 10

// groupedEntry is the Entry of the runtimes whose items are a matcher with a
// list of commands. timeout is in the runtime's own unit.
func groupedEntry(m *host.Machine, timeout int) func(HookCommand, string) Fields {
	return func(command HookCommand, matcher string) Fields {
		return hookGroup(matcher, commandHandler(command.lineOn(m), timeout))
	}
}

// groupedEntryWithShell is groupedEntry for a runtime whose shell on Windows
// depends on what is installed, unless the handler names one in "shell".
func groupedEntryWithShell(m *host.Machine) func(HookCommand, string) Fields {
	return func(command HookCommand, matcher string) Fields {
		handler := commandHandler(command.lineOn(m), hookTimeoutSeconds)
		if command.needsPowerShellLine(m) {
			handler = append(handler, Field{"shell", "powershell"})
		}
		return hookGroup(matcher, handler)
	}
}

func commandHandler(line string, timeout int) Fields {
	return Fields{{"type", "command"}, {"command", line}, {"timeout", timeout}}
}

func hookGroup(matcher string, handler Fields) Fields {
	return Fields{{"matcher", matcher}, {"hooks", []Fields{handler}}}
}

// onWindows is the RunsPowerShell of a runtime whose shell on Windows is PowerShell
// or cmd. The payload counts too, because a hook may hand it to an Ambit in WSL.
func onWindows(m *host.Machine) func(hook.Payload) bool {
	return func(payload hook.Payload) bool { return m.OS == host.Windows || hook.IsFromWindows(payload) }
}

// onWindowsUnless is onWindows for a runtime that keeps to Git Bash when it was started there.
func onWindowsUnless(startedInGitBash bool, m *host.Machine) func(hook.Payload) bool {
	if startedInGitBash {
		return nil
	}
	return onWindows(m)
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

// isBorrowedToolUse reports whether VS Code or Copilot CLI sent one of those events in
// Claude Code's format. Claude Code sends no timestamp, and Qwen Code a permission mode.
func isBorrowedToolUse(payload hook.Payload) bool {
	event := payload.Text("hook_event_name")
	isAboutCall := event == "PreToolUse" || strings.HasPrefix(event, "PostToolUse")
	return isAboutCall && payload.Has("timestamp") && !payload.Has("permission_mode")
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
