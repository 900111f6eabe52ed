package agent

import (
	"fmt"
	"time"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/setup"
	"ambit/native/llm"
)

// EventKind says what has happened.
type EventKind string

// The kinds of event.
const (
	// Prompted has a person's message in Text.
	Prompted EventKind = "prompt"
	// Requested is sent before a model is called.
	Requested EventKind = "request"
	// TextArrived and ReasoningArrived have a piece of a reply in Text.
	TextArrived      EventKind = "text"
	ReasoningArrived EventKind = "reasoning"
	// Replied has a model's whole reply in Text, with its Tokens.
	Replied EventKind = "reply"
	// StepStarted has the step's description in Text.
	StepStarted EventKind = "step_start"
	// StepEnded has the step's Receipt, and for an edit its Diff.
	StepEnded EventKind = "step"
	// Informed and Warned have a message of Ambit's own in Text.
	Informed EventKind = "note"
	Warned   EventKind = "warning"
	// Ended has in Text the reason why the agent stopped early, and nothing if the model was done.
	Ended EventKind = "end"
)

// Event is one thing that has happened in a conversation. Its texts are masked, unless it IsPiece.
type Event struct {
	Kind    EventKind `json:"event"`
	At      time.Time `json:"at"`
	Session string    `json:"session"`
	// Job is empty for the main conversation.
	Job  setup.Job `json:"job,omitempty"`
	Text string    `json:"text,omitempty"`
	// Millis is how long the reply or the step took.
	Millis int64 `json:"ms,omitempty"`

	Model  string         `json:"model,omitempty"`
	Tokens *ledger.Tokens `json:"tokens,omitempty"`
	Stop   llm.Stop       `json:"stop,omitempty"`

	Tool    string       `json:"tool,omitempty"`
	Receipt *api.Receipt `json:"receipt,omitempty"`
	Diff    string       `json:"diff,omitempty"`
	// PersonsDiff is Diff as in a Question. It is only for the terminal.
	PersonsDiff string `json:"-"`
	// WasAsked is set for a step that a person has seen in a question.
	WasAsked bool `json:"asked,omitempty"`
	// WasDeclined is set if they said no to it.
	WasDeclined bool `json:"declined,omitempty"`
	// LeftSandbox is set for a step that was to run outside the sandbox, after it had failed inside.
	LeftSandbox bool `json:"outside_sandbox,omitempty"`
}

// IsPiece reports whether the event is part of a streamed reply. Only keys are masked in a
// piece, since any other secret is known by the text around it. A piece is not for a record.
func (e Event) IsPiece() bool { return e.Kind == TextArrived || e.Kind == ReasoningArrived }

func (a *Agent) emit(event Event) {
	event.At = time.Now()
	event.Session = a.Plane.Session
	if !event.IsPiece() {
		event.Text = a.Plane.Mask(event.Text)
		event.Diff = a.Plane.Mask(event.PersonsDiff)
	}
	a.Observe(event)
}

func (a *Agent) inform(format string, args ...any) {
	a.emit(Event{Kind: Informed, Text: fmt.Sprintf(format, args...)})
}

func (a *Agent) warn(format string, args ...any) {
	a.emit(Event{Kind: Warned, Text: fmt.Sprintf(format, args...)})
}
