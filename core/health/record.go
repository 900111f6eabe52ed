package health

import (
	"slices"
	"time"

	"ambit/core/node"
)

// Lifecycle is what the recorded checks show about whether an entry or a capability works.
type Lifecycle string

// The lifecycles.
const (
	// Absent is for a capability that nothing provides.
	Absent Lifecycle = "absent"
	// Configured means that a config declares it, and no recent check shows whether it works.
	Configured Lifecycle = "configured"
	// Verified means that the last check passed, and no recent failure still counts.
	Verified Lifecycle = "verified"
	// Broken means that the last check failed.
	Broken Lifecycle = "broken"
	// Recovering means that checks have passed since the last failure, but not often enough yet.
	Recovering Lifecycle = "recovering"
)

const (
	// PassesToRecover is how many passes in a row it takes for a failure to stop counting.
	PassesToRecover = 5
	// maxEvidenceAge is the age beyond which a run counts neither for nor against its subject.
	maxEvidenceAge = 30 * 24 * time.Hour
	// maxRunsKept is how many runs a Record remembers.
	maxRunsKept = 10
)

// Subject is an entry or a capability as it was declared when it was checked.
// An edit of the declaration makes a new Subject, which starts with no evidence.
type Subject struct {
	ID node.ID
	// Seal is a keyed hash of the declaration.
	Seal string
}

// Record is the evidence on one Subject. It is stored as JSON.
type Record struct {
	Last Result `json:"last"`
	// Marks are the latest runs, oldest first.
	Marks []Mark `json:"marks"`
	// Tools is the tool list from the last pass, or nil if no pass listed any.
	Tools []Tool `json:"tools"`
	// Apart has the tool list of each runtime for which the server listed other tools, or none.
	Apart []Listing `json:"apart,omitempty"`
}

// Listing is the tools that a server lists when it is started as one runtime starts it.
type Listing struct {
	Runtime string `json:"runtime"`
	Tools   []Tool `json:"tools"`
}

// Mark is the time and outcome of one run of a check.
type Mark struct {
	At      time.Time `json:"at"`
	Outcome Outcome   `json:"outcome"`
}

// With returns a copy of the record that includes one more result.
func (r Record) With(result Result) Record {
	r.Last = result
	r.Marks = append(slices.Clone(r.Marks), Mark{At: result.At, Outcome: result.Outcome})
	if excess := len(r.Marks) - maxRunsKept; excess > 0 {
		r.Marks = r.Marks[excess:]
	}
	if result.Tools != nil {
		r.Tools = result.Tools
		r.Apart = result.Apart
	}
	return r
}

// Lifecycle returns what the record shows at the time now. The record may be nil.
func (r *Record) Lifecycle(now time.Time) Lifecycle {
	if r == nil || r.Last.Outcome == Skipped || now.Sub(r.Last.At) > maxEvidenceAge {
		return Configured
	}
	passes := 0
	for _, run := range slices.Backward(r.Marks) {
		if passes == PassesToRecover || now.Sub(run.At) > maxEvidenceAge {
			break
		}
		switch {
		case run.Outcome == Passed:
			passes++
		case run.Outcome == Failed && passes == 0:
			return Broken
		case run.Outcome == Failed:
			return Recovering
		}
	}
	return Verified
}

// Found reports whether the last check had a finding of this kind. The record may be nil.
func (r *Record) Found(kind FindingKind) bool {
	if r == nil {
		return false
	}
	return slices.ContainsFunc(r.Last.Findings, func(finding Finding) bool { return finding.Kind == kind })
}

// Evidence is what the database knows of a setup: its check records, and what
// the person has trusted. The zero value holds neither.
type Evidence struct {
	Now time.Time
	// Seal computes the keyed hash of a text. It may be nil only if Records and Trusted are empty.
	Seal func(text string) string
	// Records is indexed by a Subject's id and then by its seal.
	Records map[node.ID]map[string]*Record
	// Trusted are the seals that "ambit trust" recorded for this project.
	Trusted []string
}

// Add stores record as the evidence on subject.
func (e *Evidence) Add(subject Subject, record *Record) {
	if e.Records == nil {
		e.Records = map[node.ID]map[string]*Record{}
	}
	if e.Records[subject.ID] == nil {
		e.Records[subject.ID] = map[string]*Record{}
	}
	e.Records[subject.ID][subject.Seal] = record
}

// Run is the result of a check together with its subject.
type Run struct {
	Subject
	Result
}

// Incident is a stretch of time in which a device or service did not answer.
type Incident struct {
	ID     node.ID   `json:"id"`
	Opened time.Time `json:"opened"`
	Closed time.Time `json:"closed,omitzero"`
	Detail string    `json:"detail"`
	// ByHand is set if a person closed the incident. Otherwise a passing check closes it.
	ByHand bool `json:"by_hand"`
}
