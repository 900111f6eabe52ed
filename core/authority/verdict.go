package authority

import (
	"cmp"
	"fmt"
	"strings"

	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/shell"
	"ambit/core/words"
)

// Decision says whether a call may run.
type Decision string

// The decisions.
const (
	Allow Decision = "allow"
	Ask   Decision = "ask"
	Deny  Decision = "deny"
	// Silent leaves the decision to the runtime that makes the call.
	Silent Decision = "none"
)

// Layer names the kind of check that gave a verdict.
type Layer string

// The layers.
const (
	FloorLayer Layer = "floor"
	DenyLayer  Layer = "deny"
	TaintLayer Layer = "taint"
	AskLayer   Layer = "ask"
	GuardLayer Layer = "guard"
	AllowLayer Layer = "allow"
	ModeLayer  Layer = "mode"
	// CapabilityLayer refuses a step that Ambit runs itself, if the step's capability cannot be used.
	CapabilityLayer Layer = "capability"
	// AdapterLayer refuses a step that Ambit runs itself, if the step's adapter cannot run it.
	AdapterLayer Layer = "adapter"
	// HookLayer refuses a step of Ambit's own agent, if one of the person's hooks objects to it.
	HookLayer Layer = "hook"
)

// Verdict is a decision with its reason. Secrets are masked in what it quotes from the call.
type Verdict struct {
	Decision Decision `json:"decision"`
	Layer    Layer    `json:"layer"`
	// Rule is the permission rule or grant that decided, or the name of a built-in rule such as "wipe".
	Rule string `json:"rule"`
	// Part is the part of the call that the verdict is about.
	Part   string `json:"part"`
	Reason string `json:"reason"`
	// Remedy says what a person can do to change the verdict.
	Remedy string `json:"lift"`
	// Use is the capability or action that the part uses, if that is known.
	Use node.ID `json:"capability,omitempty"`
	// Parts lists every part of the call. Only Explain fills it in.
	Parts []string `json:"parts"`
	// Condition is set if the guard could not look at the machine. The verdict holds only if the condition does.
	Condition string `json:"condition,omitempty"`
	// Proposal is the id of a proposal whose approval would let the call pass once. Only a hook sets it.
	Proposal string `json:"-"`
	Trail    Trail  `json:"-"`
}

// Trail is a verdict's reason and remedy for the audit trail, which keeps no text of a call.
type Trail struct {
	// Reason is a sentence without its subject.
	Reason string
	Remedy string
}

// failingServer is the Rule of a question about a server whose last check failed.
const failingServer = "failing"

// CanBeApprovedOnce reports whether a person's approval of the one call can answer the verdict.
// It cannot answer the floor, nor a doubt about whether a deny rule applies.
func (v Verdict) CanBeApprovedOnce() bool {
	isFromAskLayer := v.Layer == AskLayer && v.Rule != failingServer
	return v.Decision == Ask && (v.Layer == GuardLayer || v.Layer == TaintLayer || isFromAskLayer)
}

// forbiddenByDefault ends the Rule of a refusal by the tree's default.
const forbiddenByDefault = " is forbidden by default"

// IsByDefault reports whether the verdict is a refusal by the tree's default.
func (v Verdict) IsByDefault() bool { return strings.HasSuffix(v.Rule, forbiddenByDefault) }

// Message returns the verdict as a text for an agent or a person.
func (v Verdict) Message() string {
	text := fmt.Sprintf("Ambit (%s): %s.", v.Layer, v.Reason)
	if v.Decision == Deny {
		text += " Do not retry it another way. A person can lift this: " + cmp.Or(v.Remedy, "run it by hand") + "."
	}
	return text
}

// verdict completes a verdict about the part. The given Reason is a sentence without its
// subject, such as "is a forced push". Use defaults to the part's most specific use.
func (p part) verdict(verdict Verdict) *Verdict {
	verdict.Trail.Reason = cmp.Or(verdict.Trail.Reason, verdict.Reason)
	verdict.Trail.Remedy = cmp.Or(verdict.Trail.Remedy, verdict.Remedy)
	verdict.Part = displayText(p.text)
	verdict.Reason = "`" + verdict.Part + "` " + verdict.Reason
	if use, ok := p.mostSpecificUse(); ok && verdict.Use == "" {
		verdict.Use = use.ID()
	}
	return &verdict
}

// ellipsis stands for text that was cut off, or that is not known until a command runs.
const ellipsis = "…"

// displayText returns text from a call as one short, printable line with its secrets masked.
func displayText(text string) string {
	const (
		maxRunes = 160
		// Masking takes time, so a huge text is cut first, far behind the part that is shown.
		maxBytesToMask = 4000
	)
	start := text[:min(len(text), maxBytesToMask)]
	return words.Shorten(words.Printable(secret.MaskCommand(oneLine(start))), maxRunes)
}

// oneLine replaces each run of white space with one space, and each unknown value with an ellipsis.
func oneLine(text string) string {
	return words.OneLine(shell.ReplaceMarks(text, ellipsis))
}
