package api

import "ambit/core/ledger"

// RefusalCode is the code of every refusal of the control plane.
const RefusalCode = "AMBIT_BLOCKED_UNAUTHORIZED"

// Outcome is what became of a step.
type Outcome string

// The outcomes.
const (
	StepRan       Outcome = "ran"
	StepFailed    Outcome = "failed"
	StepRefused   Outcome = "refused"
	StepSimulated Outcome = "simulated"
)

// Receipt answers "exec": what became of one step. Secrets in its texts are masked.
type Receipt struct {
	Outcome Outcome `json:"outcome"`
	// Code is RefusalCode for a refusal, and empty otherwise.
	Code       string `json:"code"`
	Capability string `json:"capability"`
	Command    string `json:"command"`
	Adapter    string `json:"adapter"`
	// Reason says why the step was refused or failed.
	Reason string `json:"reason"`
	// Remedy says what a person can do about Reason.
	Remedy string `json:"lift"`
	// Proposal is the id of the proposal that would let the step run, or of the approved one that did.
	Proposal string `json:"proposal"`
	// ExitCode is null unless the step ended by itself.
	ExitCode  *int   `json:"exit_code"`
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	Truncated bool   `json:"truncated"`
	Millis    int64  `json:"ms"`
	Trace     string `json:"trace_id"`
}

// RunResult answers "run".
type RunResult struct {
	// Done is true if the model ended the run by itself. Otherwise Reason says what ended it.
	Done    bool   `json:"done"`
	Reason  string `json:"reason"`
	Reply   string `json:"reply"`
	Model   string `json:"model"`
	Session string `json:"session"`
	ledger.Tokens
	// Steps has a receipt for each step, without the step's output.
	Steps []Receipt `json:"steps"`
}

// LiveEntries answers the live view of an agent: what has happened since it last asked.
type LiveEntries struct {
	Entries []LiveEntry `json:"entries"`
	// Next is the number from which to ask the next time.
	Next int `json:"next"`
}

// LiveEntry is a message or a step in the live view. Secrets in its texts are masked.
type LiveEntry struct {
	// Label is who wrote a message, or the outcome of a step.
	Label string `json:"label"`
	Text  string `json:"text"`
	// Reason, Output and Diff are for a step, and may be empty.
	Reason string `json:"reason"`
	Output string `json:"output"`
	Diff   string `json:"diff"`
}
