package engine

import (
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/doc"
)

// Strictness is what a runtime is known to reject, ignore or leave as it is. What it
// leaves out raises no alarm, so it holds only what the client or its source has shown.
type Strictness struct {
	// EntryShapes are the shapes that the fields of a server's
	// entry must have, and OnBadEntry is what happens otherwise.
	EntryShapes []Shape
	OnBadEntry  Rejection
	// SettingShapes are the shapes of the settings without which the runtime does not start.
	SettingShapes []Shape
	// ForeignFields maps each field of an entry that the runtime ignores to its own field for that.
	ForeignFields map[string]string
	// LeavesPaths is set where a "~", and a variable in a syntax other than its own, reach a server as they are.
	LeavesPaths bool
	// ExpandsTildeInDir is set where "cwd" is an exception to that.
	ExpandsTildeInDir bool
	// FillsSettings is set where a reference works in every value of its configs, and not only in a server's.
	FillsSettings bool
	// PassVariable, if set, returns the edits that take a key out of an entry, and pass a variable in its place.
	// It is for a runtime that fills in no references. path leads from the entry to the value with the key.
	PassVariable func(entry *doc.Node, path []string, variable string) []setup.ValueEdit
	// Prompts says, for skills and for agents, what a file needs in order to be loaded.
	Prompts map[node.Kind]PromptRules
}

// Rejection is what a runtime does when an entry has a value of the wrong shape.
type Rejection uint8

// The rejections.
const (
	SkipsServer Rejection = iota
	SkipsAllServers
	DoesNotStart
)

// Shape is what a value must be, if it is there.
type Shape struct {
	// Path has a dot between keys. A "*" stands for every member or item.
	Path string
	Kind doc.Kind
	// OneOf, if set, lists the words that the value may be, with spaces between.
	OneOf string
}

// Strings returns the shapes of values that must be strings.
func Strings(paths ...string) []Shape {
	shapes := make([]Shape, len(paths))
	for i, path := range paths {
		shapes[i] = Shape{Path: path, Kind: doc.String}
	}
	return shapes
}

// PromptRules is what the file of a skill or an agent needs in order to be loaded.
type PromptRules struct {
	// NeedsHeader is set where a Markdown file must start with a header between two "---" lines.
	NeedsHeader bool
	// NeedsValidYAML is set where the header is not read line by line when it does not parse.
	NeedsValidYAML       bool
	RejectsByteOrderMark bool
	// NeedsSlug is set where the name may have only lower-case letters, digits, "-" and "_".
	NeedsSlug bool
	// Fields are those that must be there, unless the header has one of ExemptFields.
	Fields, ExemptFields []string
	Shapes               []Shape
	// MaxDescription, if set, is the number of characters in the longest description.
	MaxDescription int
	// StopsRuntime is set where a value of the wrong shape keeps the whole runtime from starting.
	StopsRuntime bool
}
