package ledger

import "time"

// Facts is the model responses and tool calls that were found in runtimes' logs.
type Facts struct {
	Responses []Response
	Calls     []Call
}

// Source is the conversation that some usage belongs to.
type Source struct {
	Runtime string
	Session string
	// Project is the conversation's working directory.
	Project string
}

// Call is one tool call in a log. A Call with an empty Tool only reports that
// the call with the same Key failed.
type Call struct {
	Key int64
	Source
	At     time.Time
	Tool   string
	Failed bool
}

// Response is one answer of a model, as one line of a log has it. Logs often
// hold several copies of an answer.
type Response struct {
	// Key is the same for every copy of an answer.
	Key int64
	// Request tells apart different answers that happen to share an id, and so a Key.
	Request int64
	// Side is set for a copy in a subagent's log, which may replay the log of its parent.
	Side bool
	Source
	At    time.Time
	Model string
	Tokens
}

// Standing is how a Response relates to an earlier one with the same Key.
type Standing uint8

// The relations.
const (
	// Copy is the same answer again, and is not counted.
	Copy Standing = iota
	// Better is a more complete or more original copy, and replaces the earlier one.
	Better
	// Another is a different answer, and is counted too.
	Another
)

// Beside returns how r relates to an earlier response with the same Key.
func (r Response) Beside(earlier Response) Standing {
	if r.Request == earlier.Request {
		// An answer is logged several times while it streams, and the largest copy is the complete one.
		if r.Total() > earlier.Total() {
			return Better
		}
		return Copy
	}
	switch {
	case r.Side:
		return Copy
	case earlier.Side:
		return Better
	}
	return Another
}
