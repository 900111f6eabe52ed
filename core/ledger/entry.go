package ledger

import (
	"cmp"
	"time"

	"ambit/core/node"
)

// EntryKind is the kind of a line in the spool.
type EntryKind string

// The kinds of line.
const (
	CallSucceeded   EntryKind = "ran"        // a tool call ended well
	CallFailed      EntryKind = "failed"     // a tool call failed
	PromptShown     EntryKind = "asked"      // a person was prompted
	PromptAnswered  EntryKind = "answered"   // the person answered
	PromptCompleted EntryKind = "waited"     // a prompt and its answer, reported in one line
	MoneySpent      EntryKind = "paid"       // money was spent
	SessionStarted  EntryKind = "began"      // a session began
	SessionEnded    EntryKind = "ended"      // a session ended
	CallRefused     EntryKind = "refused"    // the gate refused a tool call
	CallQuestioned  EntryKind = "questioned" // the gate had the runtime ask about a tool call
)

// SpoolEntry is one line of the spool, the file that hooks append to. It holds no
// text of a prompt, a command or a result.
type SpoolEntry struct {
	At      time.Time `json:"at"`
	Kind    EntryKind `json:"kind"`
	Runtime string    `json:"runtime"`
	Session string    `json:"session"`
	Project string    `json:"project,omitempty"`
	Tool    string    `json:"tool,omitempty"`
	// CallKey has the same value for a permission prompt and for the tool call that follows it.
	CallKey string `json:"match,omitempty"`
	// Capability is the capability or action concerned, if that is known.
	Capability node.ID `json:"use,omitempty"`
	Millis     int     `json:"ms,omitempty"`
	Dollars    float64 `json:"usd,omitempty"`
	// Rule is the layer and rule of a refusal or a question.
	Rule string `json:"rule,omitempty"`
	// Reason says what the call does that the rule is against, as a sentence without its subject.
	Reason string `json:"reason,omitempty"`
	// Remedy says how a person can lift the rule.
	Remedy string `json:"lift,omitempty"`
}

// Subject returns the capability or action concerned, or else the tool.
func (e SpoolEntry) Subject() string { return cmp.Or(string(e.Capability), e.Tool) }

// DescribeVerdict returns a refusal or a question as the audit trail has it.
func (e SpoolEntry) DescribeVerdict() string {
	detail := e.Rule
	if e.Project != "" && e.Reason != "" {
		detail += ", in " + e.Project
	}
	if e.Reason != "" {
		detail += ". The call " + e.Reason + "."
	}
	if e.Remedy != "" {
		detail += " To lift it: " + e.Remedy + "."
	}
	return detail
}
