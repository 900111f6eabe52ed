package api

import (
	"fmt"

	"ambit/core/proposal"
	"ambit/core/setup"
)

// The topics that only the wasm call answers. They are about given files, which the person edits themselves.
const (
	AskReport Topic = "report"
	// AskFix is "ambit doctor --fix", and AskConvert is "ambit add" for every server.
	AskFix     Topic = "fix"
	AskConvert Topic = "convert"
)

// Report answers: what do these files come to? It is what the page shows after a paste.
type Report struct {
	Page Page `json:"page"`
	// Files has an item for each given file, in their order.
	Files []setup.GivenFile `json:"files"`
	// Problems is what "ambit doctor --all" lists.
	Problems []QuotedProblem `json:"problems"`
}

// QuotedProblem is a problem with the lines that it is about.
type QuotedProblem struct {
	setup.Problem
	// ID names the problem in a request for its fix.
	ID string `json:"id"`
	// Title names its kind, and Fix says what its fix does, if it has one.
	Title string `json:"title"`
	Fix   string `json:"fix,omitempty"`
	// IsRejection is set if the runtime refuses the whole file for it.
	IsRejection bool         `json:"rejects_file"`
	Lines       []QuotedLine `json:"lines"`
}

// QuotedLine is one line of a file, with its secrets masked.
type QuotedLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// FixID names a problem for as long as its file does not change.
func FixID(problem setup.Problem) string {
	return proposal.Digest(fmt.Append(nil, problem.File, problem.Line, problem.Message))
}

// EditedFiles answers: what would these files be after a change? It is the one answer that
// holds the person's keys, since each file has every byte that the change did not touch.
type EditedFiles struct {
	Files []EditedFile `json:"files"`
	// ManualSteps lists what the person must still do.
	ManualSteps []string `json:"left"`
}

// EditedFile is a file after a change.
type EditedFile struct {
	// File is the name of a given file, or else the path of a new one.
	File  string `json:"file"`
	IsNew bool   `json:"new"`
	// Base is the name to save it under.
	Base string `json:"base"`
	// Diff holds no secret.
	Diff  string `json:"diff"`
	Bytes []byte `json:"bytes"`
}
