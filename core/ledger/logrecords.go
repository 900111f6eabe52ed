package ledger

import "time"

// LogRecords is the model responses and tool calls that were found in runtimes' logs.
type LogRecords struct {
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
	// RequestKey tells apart different answers that happen to share an id, and so a Key.
	RequestKey int64
	// InSubagentLog is set for a copy in a subagent's log, which may replay the log of its parent.
	InSubagentLog bool
	Source
	At    time.Time
	Model string
	Tokens
}

// Relation is how a Response relates to an earlier one with the same Key.
type Relation uint8

// The relations.
const (
	// Duplicate is the same answer again, and is not counted.
	Duplicate Relation = iota
	// Replacement is a more complete or more original copy, and replaces the earlier one.
	Replacement
	// Distinct is a different answer, and is counted too.
	Distinct
)

// RelationTo returns how r relates to an earlier response with the same Key.
func (r Response) RelationTo(earlier Response) Relation {
	if r.RequestKey == earlier.RequestKey {
		// An answer is logged several times while it streams, and the largest copy is the complete one.
		if r.Total() > earlier.Total() {
			return Replacement
		}
		return Duplicate
	}
	switch {
	case r.InSubagentLog:
		return Duplicate
	case earlier.InSubagentLog:
		return Replacement
	}
	return Distinct
}
