// Package ledger has the types that record what was decided, done and spent:
// the audit trail, tool calls, waits for a person, tokens, prices and budgets.
package ledger

import (
	"time"

	"ambit/core/node"
)

// Action is the kind of an Event.
type Action string

// The actions.
const (
	Granted       Action = "grant"
	Revoked       Action = "revoke"
	RuleChanged   Action = "rule" // a permission rule was added or removed
	Proposed      Action = "propose"
	Approved      Action = "approve"
	Rejected      Action = "reject"
	Applied       Action = "apply"
	RolledBack    Action = "rollback"
	Connected     Action = "connect"
	Disconnected  Action = "disconnect"
	ServerToggled Action = "switch" // a server was turned on or off
	Checked       Action = "check"
	BudgetSet     Action = "budget"
	Refusal       Action = "refuse"
	Question      Action = "ask" // the gate had a runtime ask about a call
	SessionEvent  Action = "run" // an agent's session began or ended
	// The control plane records up to three events for a step: its evaluation
	// against the rules, the request for a person's approval, and the outcome.
	Evaluation Action = "evaluation"
	Challenge  Action = "challenge"
	Receipt    Action = "receipt"
	// Deficit records that some work needed a capability that the setup lacked.
	Deficit Action = "deficit"
)

// Event is one line of the audit trail. Secrets in its texts are masked.
type Event struct {
	At     time.Time `json:"at"`
	Actor  string    `json:"actor"`
	Action Action    `json:"action"`
	Target string    `json:"target"`
	Detail string    `json:"detail"`
	Span   *Span     `json:"span,omitempty"`
}

// Concerns reports whether a runtime did what the event records, or had it done to it.
func (e Event) Concerns(runtime string) bool {
	return e.Actor == runtime || node.ID(e.Target) == node.Runtime.ID(runtime)
}

// DeficitWindow is how long a deficit counts when the next steps are ranked.
const DeficitWindow = 30 * 24 * time.Hour
