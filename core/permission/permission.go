// Package permission holds what an agent's own files say of its permissions, and predicts from
// that whether the agent would run a call, ask about it or refuse it. Each runtime's
// table reads its files into Settings, with one of the languages in package language.
package permission

import (
	"cmp"
	"slices"

	"ambit/core/rule"
	"ambit/core/secret"
)

// Decision is what a runtime does with a call.
type Decision string

// The decisions.
const (
	Allow Decision = "allow"
	// Unknown is for a call that the files do not decide.
	Unknown Decision = "unknown"
	Ask     Decision = "ask"
	Deny    Decision = "deny"
)

// StrictestFirst returns the decisions that a rule can have.
func StrictestFirst() []Decision { return []Decision{Deny, Ask, Allow} }

// IsLooserThan orders the decisions. An unknown one may turn out to be Allow, so it is looser than Ask.
func (d Decision) IsLooserThan(other Decision) bool {
	order := []Decision{Allow, Unknown, Ask, Deny}
	return slices.Index(order, d) < slices.Index(order, other)
}

// Call is a tool call, in a form that does not depend on the runtime.
type Call struct {
	Kind rule.Kind
	// Subject is a command line, a file's path, a URL or an MCP tool's own name.
	Subject string
	// Server is the runtime's name for the server of an MCP tool.
	Server string
	// IsReadOnly is set for an MCP tool that its server marks as read-only.
	IsReadOnly bool

	// The fields below are for a call from a log.

	// WasMade is set if the call was really made, so that its tool must have been there.
	WasMade bool
	// Mode is the mode of the call's session, if that is known.
	Mode string
	// LeavesSandbox is set if the model asked to run the command outside the sandbox.
	LeavesSandbox bool
}

// Command returns the call that runs a command line.
func Command(line string) Call { return Call{Kind: rule.Shell, Subject: line} }

// String returns the call as a person reads it, with its secrets masked.
func (c Call) String() string {
	switch c.Kind {
	case rule.Shell:
		return secret.MaskCommand(c.Subject)
	case rule.Server:
		return c.Server + "/" + c.Subject
	}
	return string(c.Kind) + " " + secret.Mask(c.Subject)
}

// Place is a line of a runtime's file. The zero value stands for what the runtime does by default.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Project is the project's folder, if the file holds only there.
	Project string `json:"-"`
}

// Rule is one of a runtime's own rules.
type Rule struct {
	Decision Decision
	// Written is the rule in the runtime's language. People paste whole commands into rules, keys and all.
	Written secret.Text
	Place
	// Meaning is the rule in Ambit's language, as nearly as that can say it. The meaning of an allow
	// rule is never wider than the rule. It has no Kind where Ambit's language cannot say it.
	Meaning rule.Rule
	// Removal, if it has a File, is the edit that takes the rule out.
	Removal Edit
}

// Text returns the rule as it is written, with its secrets masked.
func (r *Rule) Text() string {
	if r == nil {
		return ""
	}
	return secret.MaskCommand(r.Written.Reveal())
}

// Prediction is what a runtime would do with a call, and why.
type Prediction struct {
	Decision Decision
	// Reason is a clause, such as "no rule allows it". It quotes nothing from the call or from a rule.
	Reason string
	// Part is the part of a command line that decided, if not all of it did.
	Part string
	// Rule is the rule that decided, or nil.
	Rule *Rule
	// Place is where the rule or the setting that decided is written.
	Place Place
	// Usual is, for an Unknown decision, what the runtime's rules give unless something else steps in.
	Usual Decision
	// IsConfined is set for a call that starts unasked, and that the runtime's sandbox then keeps from its aim.
	IsConfined bool
}

// ByRule is the prediction for a call that a rule decides.
func ByRule(matched *Rule) Prediction {
	reason := "an " + string(matched.Decision) + " rule matches"
	switch matched.Decision {
	case Deny:
		reason = "a deny rule matches"
	case Unknown:
		reason = "a rule may match whose outcome Ambit cannot work out"
	}
	return Prediction{Decision: matched.Decision, Reason: reason, Rule: matched, Place: matched.Place}
}

// ByDefault is the prediction for a call that the runtime decides by itself.
func ByDefault(decision Decision, reason string) Prediction {
	return Prediction{Decision: decision, Reason: reason}
}

// BySetting is the prediction for a call that a mode or another setting decides.
func BySetting(decision Decision, setting Setting, reason string) Prediction {
	return Prediction{Decision: decision, Reason: reason, Place: setting.Place}
}

// About returns the prediction for one part of a command line.
func (p Prediction) About(part string) Prediction {
	p.Part = cmp.Or(p.Part, part)
	return p
}

// RunsUnasked reports whether the call would have its effect with no question, unless something steps in.
func (p Prediction) RunsUnasked() bool { return cmp.Or(p.Usual, p.Decision) == Allow && !p.IsConfined }

// Strictest returns the first of the strictest predictions. Among equals, one by a rule comes first.
func Strictest(predictions ...Prediction) Prediction {
	strictest := predictions[0]
	for _, other := range predictions[1:] {
		namesRule := other.Decision == strictest.Decision && other.Rule != nil && strictest.Rule == nil
		if strictest.Decision.IsLooserThan(other.Decision) || namesRule {
			strictest = other
		}
	}
	return strictest
}
