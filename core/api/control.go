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

// Receipt answers "exec". Its texts are masked.
type Receipt struct {
	Outcome Outcome `json:"outcome"`
	// Code is Blocked for a refusal.
	Code       string `json:"code"`
	Capability string `json:"capability"`
	Command    string `json:"command"`
	Adapter    string `json:"adapter"`
	// Reason is why it was refused or failed, and Lift what a person can do about that.
	Reason string `json:"reason"`
	Lift   string `json:"lift"`
	// Proposal is the draft that would let it run, or the approval that did.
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
	// Done is true where the model ended by itself. Reason says why it did not.
	Done    bool   `json:"done"`
	Reason  string `json:"reason"`
	Reply   string `json:"reply"`
	Model   string `json:"model"`
	Session string `json:"session"`
	ledger.Tokens
	// Steps come without their output.
	Steps []Receipt `json:"steps"`
}
