// Package rule parses Ambit's permission rules, such as sh(git push*), and joins a
// project's rules to the user's. The authority package matches them against tool calls.
package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ambit/core/words"
)

// Kind says what a rule applies to.
type Kind string

// The kinds.
const (
	Shell  Kind = "sh"    // a command
	Edit   Kind = "edit"  // a change to a file
	Read   Kind = "read"  // a read of a file
	Server Kind = "mcp"   // a call of an MCP server's tool
	Fetch  Kind = "fetch" // a request to a host on the web
)

// Kinds lists the kinds.
func Kinds() []Kind { return []Kind{Shell, Read, Edit, Server, Fetch} }

// New returns the rule of a kind with a pattern.
func New(kind Kind, pattern string) Rule {
	return Rule{Text: string(kind) + "(" + pattern + ")", Kind: kind, Pattern: pattern}
}

// Rule is one rule in the [permissions] table of an ambit.toml.
type Rule struct {
	// Text is the whole rule as it is written.
	Text string `json:"rule"`
	Kind Kind   `json:"-"`
	// Pattern is the text between the parentheses.
	Pattern string `json:"-"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	// Root is the folder of the project that the rule comes from. It is empty for the user's own rules.
	Root string `json:"-"`
}

// Parse parses a rule of the form "kind(pattern)". In the pattern
// of a command, each run of white space becomes one space.
func Parse(text string) (Rule, error) {
	trimmed := strings.TrimSpace(text)
	kind, rest, isOpened := strings.Cut(trimmed, "(")
	pattern, isClosed := strings.CutSuffix(rest, ")")
	parsed := Rule{
		Text:    trimmed,
		Kind:    Kind(strings.TrimSpace(kind)),
		Pattern: strings.TrimSpace(pattern),
	}
	isKnownKind := slices.Contains(Kinds(), parsed.Kind)
	if !isOpened || !isClosed || !isKnownKind || parsed.Pattern == "" {
		const examples = "sh(git push*), edit(src/**), read(.env), fetch(example.com) or mcp(server/tool)"
		return parsed, fmt.Errorf("%q is not a rule; write %s", text, examples)
	}
	if parsed.Kind == Fetch && strings.ContainsAny(parsed.Pattern, "/: ") {
		return parsed, fmt.Errorf("%q takes only a host, as in fetch(example.com) or fetch(*.example.com)", text)
	}
	if parsed.Kind == Shell {
		parsed.Pattern = words.OneLine(parsed.Pattern)
	}
	return parsed, nil
}

// Setting says what one of the gate's built-in checks does with a call that it finds.
type Setting string

// The settings, loosest first. The zero value means SetToAsk.
const (
	SetOff    Setting = "off"
	SetToAsk  Setting = "ask"
	SetToDeny Setting = "deny"
)

// Set is the contents of a [permissions] table.
type Set struct {
	Deny  []Rule
	Ask   []Rule
	Allow []Rule
	// Taint is for a command that repeats text from a web or MCP result.
	Taint Setting
	// Guard is for a call that would destroy something.
	Guard Setting
	// ConfirmDefaults is set if an action that is "confirm" by default asks, as one that is granted so does.
	ConfirmDefaults bool
}

// HasSettings reports whether the set chooses a setting for any check.
func (s Set) HasSettings() bool { return s.Taint != "" || s.Guard != "" }

// WithProject returns the user's rules followed by a project's. The project's allow rules
// and settings could loosen the user's, so they count only if the project is trusted.
func (s Set) WithProject(project Set, trusted bool) Set {
	s.Deny = slices.Concat(s.Deny, project.Deny)
	s.Ask = slices.Concat(s.Ask, project.Ask)
	s.ConfirmDefaults = s.ConfirmDefaults || project.ConfirmDefaults
	if !trusted {
		return s
	}
	s.Allow = slices.Concat(s.Allow, project.Allow)
	s.Taint = cmp.Or(project.Taint, s.Taint)
	s.Guard = cmp.Or(project.Guard, s.Guard)
	return s
}
