package ledger

import (
	"time"

	"ambit/core/node"
)

// Happening is the kind of a line in the spool.
type Happening string

// The kinds of line.
const (
	Ran        Happening = "ran"      // a tool call ended well
	CallFailed Happening = "failed"   // a tool call failed
	Asked      Happening = "asked"    // a person was prompted
	Answered   Happening = "answered" // the person answered
	Waited     Happening = "waited"   // a prompt and its answer, reported in one line
	Paid       Happening = "paid"     // money was spent
	Began      Happening = "began"    // a session began
	Ended      Happening = "ended"    // a session ended
	Stopped    Happening = "refused"  // the gate refused a tool call
)

// Entry is one line of the spool, the file that hooks append to. It holds no
// text of a prompt, a command or a result.
type Entry struct {
	At      time.Time `json:"at"`
	Kind    Happening `json:"kind"`
	Runtime string    `json:"runtime"`
	Session string    `json:"session"`
	Project string    `json:"project,omitempty"`
	Tool    string    `json:"tool,omitempty"`
	// Match has the same value for a permission prompt and for the tool call that follows it.
	Match string `json:"match,omitempty"`
	// Use is the capability or action concerned, if that is known.
	Use     node.ID `json:"use,omitempty"`
	Millis  int     `json:"ms,omitempty"`
	Dollars float64 `json:"usd,omitempty"`
	// Rule is the layer and rule of a refusal.
	Rule string `json:"rule,omitempty"`
}
