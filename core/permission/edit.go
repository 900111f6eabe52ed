package permission

import (
	"errors"
	"slices"
	"strings"

	"ambit/core/rule"
)

// Wish is one of Ambit's rules, to be written in a runtime's language.
type Wish struct {
	Decision Decision
	// Rule has a Root if it holds in one project only.
	Rule rule.Rule
	// File, if set, is a file of the runtime's that already has rules, and is to get this one.
	File string
}

// Translation is a Wish in a runtime's language.
type Translation struct {
	// Text is the rule as the runtime writes it.
	Text  string
	Edits []Edit
	// Note says what the runtime makes of the rule, where that differs from what Ambit does.
	Note string
}

// Edit adds a rule to one of a runtime's files, or takes one out. It is stored as JSON in a proposal.
type Edit struct {
	File string `json:"file"`
	// Key is the path of a value in the file. It is empty for a file of text, which gets a paragraph.
	Key []string `json:"key,omitempty"`
	// IsList is set if Key is a list, which gets an item. Otherwise Key is set to the value.
	IsList bool `json:"in_list,omitempty"`
	// Value is the value to add as JSON, or the paragraph.
	Value string `json:"value,omitempty"`
	// Overwrites is set if another value at Key may be replaced.
	Overwrites bool `json:"overwrites,omitempty"`
	// WordKey, if set, is the key under which a word that stands on the way to Key is kept.
	WordKey string `json:"word_key,omitempty"`
	// Removes is the digest of an item or a line to take out. Its text may be a whole command, so it is not stored.
	Removes string `json:"removes,omitempty"`
}

// Equal reports whether two edits make the same change.
func (e Edit) Equal(other Edit) bool {
	return e.File == other.File && slices.Equal(e.Key, other.Key) && e.Value == other.Value &&
		e.Removes == other.Removes
}

// Files is the permissions of the runtimes on one machine, as they are or as they would be.
type Files interface {
	// Read returns a runtime's settings in a folder, as they would be after some edits. It writes nothing.
	Read(runtime, dir string, edits ...Edit) (*Settings, error)
}

// ErrNoRulesOfKind is the error of a translation into a language that has no rules for that kind of call.
var ErrNoRulesOfKind = errors.New("it has no rules for this kind of call")

// CommandShape is how a pattern for commands ends.
type CommandShape uint8

// The shapes.
const (
	// Exact is a pattern with no wildcard.
	Exact CommandShape = iota
	// AnyArguments is like "git push *", and AnyEnding like "git push*".
	AnyArguments
	AnyEnding
	// Wildcards is a pattern with a wildcard before its end.
	Wildcards
)

// ShapeOf returns the shape of a pattern for commands, and the text before its first wildcard.
func ShapeOf(pattern string) (shape CommandShape, start string) {
	start, rest, hasWildcard := strings.Cut(pattern, "*")
	switch {
	case !hasWildcard:
		return Exact, start
	case rest != "":
		return Wildcards, start
	case strings.HasSuffix(start, " "):
		return AnyArguments, strings.TrimSpace(start)
	}
	return AnyEnding, start
}

// CommandPattern returns the pattern of a wish for commands. In a deny or an ask rule, Ambit reads ":*" as " *".
func (w Wish) CommandPattern() string {
	if command, hasColon := strings.CutSuffix(w.Rule.Pattern, ":*"); hasColon && w.Decision != Allow {
		return strings.TrimSpace(command) + " *"
	}
	return w.Rule.Pattern
}

// PathPattern returns the pattern of a wish for files, with what Ambit reads into it written out:
// it starts with "/", with "~/", or else in the project.
func (w Wish) PathPattern() string {
	pattern := strings.TrimPrefix(w.Rule.Pattern, "./")
	for _, variable := range []string{"$HOME/", "${HOME}/"} {
		if rest, isInHome := strings.CutPrefix(pattern, variable); isInHome && w.Decision != Allow {
			pattern = "~/" + rest
		}
	}
	isBareName := !strings.Contains(w.Rule.Pattern, "/") && !strings.HasPrefix(pattern, "*")
	switch {
	case strings.HasSuffix(pattern, "/"):
		return pattern + "**"
	case w.Decision == Allow:
		return pattern
	case isBareName:
		return "/**/" + pattern
	case strings.HasPrefix(pattern, "**/"):
		return "/" + pattern
	}
	return pattern
}

// ServerAndTool returns the two parts of a pattern for MCP tools. The tool is "*" if the pattern names none.
func ServerAndTool(pattern string) (server, tool string) {
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "mcp:"), "mcp__")
	if slash := strings.LastIndexByte(pattern, '/'); slash >= 0 {
		return pattern[:slash], pattern[slash+1:]
	}
	for _, separator := range []string{"__", ":"} {
		if server, tool, isJoined := strings.Cut(pattern, separator); isJoined {
			return server, tool
		}
	}
	return pattern, "*"
}
