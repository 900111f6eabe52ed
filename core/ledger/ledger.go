package ledger

import (
	"time"

	"ambit/core/node"
)

// Ledger is the usage on record from the time Since on. Tokens and tool calls
// are summed by the minute, as the database stores them.
type Ledger struct {
	Since time.Time
	Used  []Used
	Tools []ToolUse
	Waits []Wait
	Spent []Spend
	// Off is set if recording is switched off.
	Off bool
}

// Used is one conversation's use of one model in one minute.
type Used struct {
	Source
	At        time.Time
	Model     string
	Responses int
	Tokens
}

// ToolUse is one conversation's use of one tool in one minute.
type ToolUse struct {
	Source
	At              time.Time
	Tool            string
	Calls, Failures int
}

// Wait is one prompt that an agent had to wait for a person to answer.
type Wait struct {
	Source
	At   time.Time
	Tool string
	// Use is the capability or action that the prompt was about, if the hook could tell.
	Use node.ID
	// Took is how long the person took to answer. It is negative if no answer was seen.
	Took time.Duration
}

// LongestWait is the most that one prompt counts for. A person who took longer was probably away.
const LongestWait = 30 * time.Minute

// Attention returns how much of the person's time the wait counts for.
func (w Wait) Attention() time.Duration { return min(max(w.Took, 0), LongestWait) }

// Spend is money that a runtime reported having spent on a capability.
type Spend struct {
	At         time.Time
	Capability node.ID
	Dollars    float64
}
