// Package hook reads what a runtime sends to its hooks, and answers in its
// dialect. It knows no runtime itself: each runtime's table has its Dialect.
//
// Most runtimes use one set of field names, and this package reads those:
// hook_event_name, session_id, cwd, workspace_roots, tool_name, tool_input,
// tool_use_id, tool_response and duration_ms. To them it adds mcp_server_name,
// and mcp_server_launch for a runtime that tells only a server's command or URL.
// A dialect with other names translates its payloads into these.
package hook

import (
	"slices"

	"ambit/core/authority"
	"ambit/core/setup"
	"ambit/readers/builtin"
)

// Dialect is how one runtime speaks to its hooks.
type Dialect struct {
	// Runtime and Tools are filled in from the table that has the dialect.
	Runtime setup.RuntimeID
	Tools   builtin.Tools
	// Arguments are the names that those tools give to their arguments.
	Arguments builtin.Arguments
	// UnmarkedServerTools is set where an MCP tool's name starts with its server's, and has no prefix such as "mcp__".
	UnmarkedServerTools bool
	// RunsPowerShell, if set, reports whether the runtime's Shell tools run PowerShell or cmd for this payload.
	RunsPowerShell func(Payload) bool
	// Guests are runtimes that run this one's hooks, and get none of their own.
	// No flag names a guest, so its payloads are answered and filed as its own whatever the flag says.
	Guests Dialects

	// Recognizes tells the runtime's payloads from every other's. The first
	// dialect of all needs none, since it gets what no other recognizes.
	Recognizes func(Payload) bool
	// Translate, if set, adds the common fields to a payload that has other names for them.
	Translate func(Payload)
	// Events are the kinds of the runtime's events, by name.
	Events map[string]Kind
	// CallFailed, if set, reports whether the event after a call tells of its failure.
	CallFailed func(Payload) bool
	// ProjectVariable is the variable in which the runtime tells a hook the project's folder.
	ProjectVariable string
	// StartsInProject is set where the folder that a hook starts in is the only sign of the session's project.
	StartsInProject bool

	// CanAsk, if set, reports whether the runtime would put a hook's question to
	// a person at this event. Where it would not, the question becomes a refusal.
	CanAsk func(event string) bool
	// ReportsHookQuestions is set where such a question causes an Asked event, so that the gate need not record it.
	ReportsHookQuestions bool
	// PromptsFirst is set where the runtime's own permission prompt is answered before the gate sees the call.
	PromptsFirst bool
	// PairsByID is set where a question and its answer carry one id. Elsewhere the call's input pairs them.
	PairsByID bool

	// Decision is the answer that refuses a call or asks about it.
	Decision func(decision authority.Decision, message string) Payload
	// NeedsAnswer is set where a call may be blocked if its hook prints nothing. There "{}" says nothing.
	NeedsAnswer bool
	// Context is the answer at a session's start that gives the model a text to read.
	Context func(text string) Payload
}

// NestedDecision is the Decision of the runtimes that read "hookSpecificOutput".
func NestedDecision(decision authority.Decision, message string) Payload {
	return Payload{"hookSpecificOutput": Payload{
		"hookEventName":            "PreToolUse",
		"permissionDecision":       decision,
		"permissionDecisionReason": message,
	}}
}

// NestedContext is the Context of the runtimes that read "hookSpecificOutput".
func NestedContext(text string) Payload {
	return Payload{"hookSpecificOutput": Payload{"hookEventName": "SessionStart", "additionalContext": text}}
}

// FlatDecision is the Decision of the runtimes that read "decision" and "reason".
func FlatDecision(decision authority.Decision, message string) Payload {
	return Payload{"decision": decision, "reason": message}
}

// FlatContext is the Context of the runtimes that read "additionalContext".
func FlatContext(text string) Payload { return Payload{"additionalContext": text} }

// Always is the CanAsk of a runtime that can ask at every event.
func Always(string) bool { return true }

// Dialects are those of every runtime that has hooks.
type Dialects []*Dialect

// Runtimes returns the ids of the dialects.
func (all Dialects) Runtimes() []setup.RuntimeID {
	ids := make([]setup.RuntimeID, len(all))
	for i, dialect := range all {
		ids[i] = dialect.Runtime
	}
	return ids
}

// Find returns a runtime's dialect, or nil.
func (all Dialects) Find(runtime setup.RuntimeID) *Dialect {
	if i := slices.Index(all.Runtimes(), runtime); i >= 0 {
		return all[i]
	}
	return nil
}

// recognize returns the dialect that a payload shows itself to be in, or nil.
func (all Dialects) recognize(payload Payload) *Dialect {
	for _, dialect := range all {
		if dialect.Recognizes != nil && dialect.Recognizes(payload) {
			return dialect
		}
	}
	return nil
}

func (all Dialects) guests() Dialects {
	var guests Dialects
	for _, dialect := range all {
		guests = append(guests, dialect.Guests...)
	}
	return guests
}

// startingWith returns the dialects with one of them moved to the front.
func (all Dialects) startingWith(first *Dialect) Dialects {
	ordered := Dialects{first}
	for _, dialect := range all {
		if dialect != first {
			ordered = append(ordered, dialect)
		}
	}
	return ordered
}
