// Package authority has every answer to "may this run?". Policy decides on a tool
// call, and Judge on the use of a capability. Both are pure: what they need to
// know of files, servers and records comes in as arguments.
package authority

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ambit/core/grant"
	"ambit/core/node"
	"ambit/core/rule"
	"ambit/core/secret"
	"ambit/core/tree"
	"ambit/core/words"
)

// Decision is what becomes of a call.
type Decision string

// The decisions.
const (
	Allow Decision = "allow"
	Ask   Decision = "ask"
	Deny  Decision = "deny"
	// Silent leaves the call to the runtime that makes it.
	Silent Decision = "none"
)

// Layer is the step of the decision that decided.
type Layer string

// The layers.
const (
	FloorLayer Layer = "floor"
	DenyLayer  Layer = "deny"
	TaintLayer Layer = "taint"
	AskLayer   Layer = "ask"
	AllowLayer Layer = "allow"
	ModeLayer  Layer = "mode"
	// These two are for a step that Ambit runs itself: its capability cannot be used, or its adapter cannot run it.
	CapabilityLayer Layer = "capability"
	AdapterLayer    Layer = "adapter"
)

// Mode decides what no rule does, where Ambit itself runs the step.
type Mode string

// The modes. Another runtime's call has none.
const (
	Plan        Mode = "plan"
	Default     Mode = "default"
	AcceptEdits Mode = "acceptEdits"
	Yolo        Mode = "yolo"
)

// Modes lists them, strictest first.
func Modes() []Mode { return []Mode{Plan, Default, AcceptEdits, Yolo} }

// Verdict is a decision and why. Its texts are masked.
type Verdict struct {
	Decision Decision `json:"decision"`
	Layer    Layer    `json:"layer"`
	// Rule is the rule, grant or name in the floor, and Part what of the call it is about.
	Rule   string `json:"rule"`
	Part   string `json:"part"`
	Reason string `json:"reason"`
	// Lift is how a person changes the verdict.
	Lift string `json:"lift"`
	// Use is the capability or action that the part uses, if that is known.
	Use node.ID `json:"capability,omitempty"`
	// Parts is all that was seen in the call. Explain fills it in.
	Parts []string `json:"parts"`
}

// Policy is all that bears on a decision.
type Policy struct {
	World
	Rules  rule.Set
	Grants grant.Book
	Mode   Mode
	// Trouble names a file of rules or grants that could not be read.
	Trouble string
	// Heard reports which hashes of Phrases came from a web or MCP result.
	Heard func(hashes []uint64) []uint64
	// Session salts those hashes.
	Session string
}

// Decide returns the verdict of the first layer that has one. What refuses
// comes before what asks, so that no question softens a refusal.
func (p *Policy) Decide(call Call) Verdict { return p.decide(p.examine(call)) }

func (p *Policy) decide(call *examined) Verdict {
	for _, layer := range []func(*examined) *Verdict{
		p.floorRefuses, p.denyRules, p.forbiddenGrants, p.planOnlyReads, p.taint(Deny),
		p.floorAsks, p.trouble, p.mayBeDenied, p.taint(Ask), p.askRules, p.confirmGrants, p.failingServer,
		p.allowed,
	} {
		if verdict := layer(call); verdict != nil {
			return *verdict
		}
	}
	return p.byMode(call)
}

// Explain is Decide, with every part listed.
func (p *Policy) Explain(call Call) Verdict {
	seen := p.examine(call)
	verdict := p.decide(seen)
	verdict.Parts = []string{}
	for _, part := range seen.parts {
		if text := shown(part.text); !part.passes() && text != "…" && !slices.Contains(verdict.Parts, text) {
			verdict.Parts = append(verdict.Parts, text)
		}
	}
	return verdict
}

func shown(text string) string {
	const longest, enough = 160, 4000
	runes := []rune(words.Printable(secret.Mask(oneLine(text[:min(len(text), enough)]))))
	if len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return string(runes)
}

// verdict words a decision. The reason is what follows the part in a sentence.
func (p part) verdict(decision Decision, layer Layer, rule, reason, lift string) *Verdict {
	v := &Verdict{Decision: decision, Layer: layer, Rule: rule, Part: shown(p.text), Lift: lift}
	if v.Reason = fmt.Sprintf("`%s` %s", v.Part, reason); len(p.uses) > 0 {
		v.Use = p.uses[len(p.uses)-1].ID()
	}
	return v
}

func (p *Policy) byRule(call *examined, rules []rule.Rule, wanted fit, decision Decision, layer Layer, reason string) *Verdict {
	for _, part := range call.parts {
		for _, r := range rules {
			if p.narrows(r, part, call) == wanted {
				lift := "ambit permissions remove " + words.ShellQuote(r.Text)
				if r.Root != "" {
					lift = fmt.Sprintf("remove the rule at %s:%d", r.File, r.Line)
				}
				return part.verdict(decision, layer, r.Text, fmt.Sprintf(reason, r.Text), lift)
			}
		}
	}
	return nil
}

func (p *Policy) denyRules(call *examined) *Verdict {
	return p.byRule(call, p.Rules.Deny, yes, Deny, DenyLayer, "matches the deny rule %s")
}

func (p *Policy) mayBeDenied(call *examined) *Verdict {
	if call.known {
		return nil
	}
	verdict := p.byRule(call, p.Rules.Deny, maybe, Ask, DenyLayer, "cannot be known until it runs, and the deny rule %s may cover it")
	for _, part := range call.parts {
		for _, use := range part.mayUse {
			if ruling := p.Grants.Rule(use, part.targets...); verdict == nil && ruling.Mode == tree.Forbidden {
				verdict = part.verdict(Ask, DenyLayer, ruling.Grant.String(), "cannot be known until it runs, and "+ruling.Grant.String(), "")
			}
		}
	}
	if verdict != nil {
		verdict.Lift = "write the command out, with no variable or substitution in its place"
	}
	return verdict
}

func (p *Policy) askRules(call *examined) *Verdict {
	return p.byRule(call, p.Rules.Ask, yes, Ask, AskLayer, "matches the ask rule %s")
}

// byGrant finds a use in a mode. Of the tree's defaults only forbidden ones count.
func (p *Policy) byGrant(call *examined, mode tree.Mode, decision Decision, layer Layer) *Verdict {
	for _, part := range call.parts {
		for _, use := range slices.Backward(part.uses) {
			var verdict *Verdict
			switch ruling, name := p.Grants.Rule(use, part.targets...), use.ID().Name(); {
			case ruling.Mode != mode:
			case ruling.Grant != nil:
				verdict = part.verdict(decision, layer, ruling.Grant.String(), fmt.Sprintf("uses %s, and by a person's grant %s", name, ruling.Grant), ruling.Grant.Revoke())
			case mode == tree.Forbidden:
				verdict = part.verdict(decision, layer, name+" is forbidden by default", "uses "+name+", which is forbidden by default", "ambit authority grant "+name+" confirm")
			}
			if verdict != nil {
				verdict.Use = use.ID()
				return verdict
			}
		}
	}
	return nil
}

func (p *Policy) forbiddenGrants(call *examined) *Verdict {
	return p.byGrant(call, tree.Forbidden, Deny, DenyLayer)
}

func (p *Policy) confirmGrants(call *examined) *Verdict {
	return p.byGrant(call, tree.Confirm, Ask, AskLayer)
}

func (p *Policy) trouble(call *examined) *Verdict {
	if p.Trouble == "" || len(call.parts) == 0 {
		return nil
	}
	return call.whole().verdict(Ask, DenyLayer, "unreadable", "cannot be held against your rules: "+strings.TrimSuffix(p.Trouble, "?"), "mend that file")
}

func (p *Policy) failingServer(call *examined) *Verdict {
	if server := call.server; server != nil && server.Failure != "" {
		return call.whole().verdict(Ask, AskLayer, "failing", fmt.Sprintf("goes to %s, whose last check failed (%s)", server.ID, server.Failure),
			"ambit verify "+words.ShellQuote(string(server.ID)))
	}
	return nil
}

// allowedBy names the rule or grant that lets a part run, if one does.
func (p *Policy) allowedBy(part part) string {
	for _, r := range p.Rules.Allow {
		if p.widens(r, part) {
			return r.Text
		}
	}
	if len(part.uses) > 0 {
		if ruling := p.Grants.Rule(part.uses[len(part.uses)-1], part.targets...); ruling.Grant != nil && ruling.Mode == tree.Autonomous {
			return ruling.Grant.String()
		}
	}
	return ""
}

func (p *Policy) allowed(call *examined) *Verdict {
	var rules []string
	for _, part := range call.parts {
		switch by := p.allowedBy(part); {
		case part.passes(), by != "" && slices.Contains(rules, by):
		case by == "":
			return nil
		default:
			rules = append(rules, by)
		}
	}
	if rules == nil {
		return nil
	}
	return call.whole().verdict(Allow, AllowLayer, words.List(rules, "and"), "is allowed in every part, by "+words.List(rules, "and"), "")
}

func (p *Policy) planOnlyReads(call *examined) *Verdict {
	for _, part := range call.parts {
		if p.Mode == Plan && !part.onlyReads() {
			return part.verdict(Deny, ModeLayer, string(Plan), "may change something, and the mode plan only reads", "choose another mode")
		}
	}
	return nil
}

func (p *Policy) byMode(call *examined) Verdict {
	if p.Mode == "" {
		return Verdict{Decision: Silent, Layer: ModeLayer, Reason: "no rule decides, so the runtime's own permissions do"}
	}
	for _, part := range call.parts {
		if p.Mode != Yolo && !part.onlyReads() && p.allowedBy(part) == "" && (p.Mode != AcceptEdits || !p.onlyEdits(part)) {
			lift := "add an allow rule, or choose a looser mode"
			return *part.verdict(Ask, ModeLayer, string(p.Mode), fmt.Sprintf("may change something, and the mode %s asks first", p.Mode), lift)
		}
	}
	return *call.whole().verdict(Allow, ModeLayer, string(p.Mode), "runs in the mode "+string(p.Mode), "")
}

// Message is the verdict as an agent or a person is told it.
func (v Verdict) Message() string {
	text := fmt.Sprintf("Ambit (%s): %s.", v.Layer, v.Reason)
	if v.Decision == Deny {
		text += " Do not retry it another way. A person can lift this: " + cmp.Or(v.Lift, "run it yourself") + "."
	}
	return text
}
