package authority

import (
	"fmt"
	"slices"
	"strings"

	"ambit/core/grant"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/tree"
	"ambit/core/words"
)

// This file has the layers that go by a person's rules and grants, and by
// the records of checks. Like every layer, each returns nil if it has no verdict.

func (p *Policy) denyByRule(call *analysis) *Verdict {
	return p.ruleVerdict(call, call.denyRules, Deny, DenyLayer)
}

func (p *Policy) askByRule(call *analysis) *Verdict {
	return p.ruleVerdict(call, call.askRules, Ask, AskLayer)
}

// ruleVerdict returns the verdict of the first of the rules that surely matches a part of the call, or nil.
func (p *Policy) ruleVerdict(call *analysis, rules *ruleIndex, decision Decision, layer Layer) *Verdict {
	part, matched := p.firstSureMatch(call, rules)
	if matched == nil {
		return nil
	}
	return part.verdict(Verdict{
		Decision: decision,
		Layer:    layer,
		Rule:     matched.Text,
		Reason:   fmt.Sprintf("matches the %s rule %s", decision, matched.Text),
		Remedy:   howToRemove(matched),
	})
}

// firstSureMatch returns the first part of a call that one of the deny or ask
// rules surely matches, and that rule. Both are nil if there is none.
func (p *Policy) firstSureMatch(call *analysis, rules *ruleIndex) (*part, *rule.Rule) {
	for i := range call.parts {
		part := &call.parts[i]
		for _, candidate := range p.restrictionsFor(*part, rules) {
			if p.matchRestriction(&rules.rules[candidate], part) == sureMatch {
				return part, rules.rules[candidate].Rule
			}
		}
	}
	return nil, nil
}

// firstPossibleMatch is firstSureMatch for the deny rules that may cover a part which is not known until it runs.
func (p *Policy) firstPossibleMatch(call *analysis) (*part, *rule.Rule) {
	rules := call.denyRules.rules
	for i := range call.parts {
		part := &call.parts[i]
		if part.isKnown() {
			continue
		}
		for j := range rules {
			if p.matchRestriction(&rules[j], part) != possibleMatch {
				continue
			}
			isAboutFiles := rules[j].Kind == rule.Read || rules[j].Kind == rule.Edit
			if !isAboutFiles || p.pointsAt(call, part, &rules[j]) {
				return part, rules[j].Rule
			}
		}
	}
	return nil, nil
}

func howToRemove(r *rule.Rule) string {
	isFromProject := r.Root != ""
	if isFromProject {
		return fmt.Sprintf("remove the rule at %s:%d", r.File, r.Line)
	}
	return "ambit permissions remove " + words.ShellQuote(r.Text)
}

// askIfMayBeDenied asks about a call that is not all known until it runs, if
// a deny rule or a forbidding grant could turn out to cover it.
func (p *Policy) askIfMayBeDenied(call *analysis) *Verdict {
	verdict := Verdict{
		Decision: Ask,
		Layer:    DenyLayer,
		Reason:   "cannot be known until it runs, and ",
		Remedy:   "write the command out, with no variable or substitution in its place",
	}
	if part, denyRule := p.firstPossibleMatch(call); denyRule != nil {
		verdict.Rule = denyRule.Text
		verdict.Reason += "the deny rule " + denyRule.Text + " may cover it"
		if part.server != nil {
			verdict.Remedy = "give the server a shorter name, so that the runtime does not shorten its tools' names"
		}
		return part.verdict(verdict)
	}
	for _, part := range call.parts {
		for _, use := range part.possibleUses {
			ruling := p.rulingOn(use, part)
			// A possible use has no default, so only a grant can forbid it.
			if ruling.Mode == tree.Forbidden {
				verdict.Rule = ruling.Grant.String()
				verdict.Reason += ruling.Grant.String()
				return part.verdict(verdict)
			}
		}
	}
	return nil
}

// askIfShellStaysOpen asks before a shell that waits for commands, if the person has denied
// any. Not every runtime tells its hooks what an agent then types into that shell.
func (p *Policy) askIfShellStaysOpen(call *analysis) *Verdict {
	source, staysOpen := call.hazards[shell.OpenShell]
	// A step that Ambit runs itself has no input to wait for.
	if !staysOpen || p.Mode != "" {
		return nil
	}
	isForbidden := func(granted grant.Grant) bool { return granted.Mode == tree.Forbidden }
	if len(p.Rules.Deny) == 0 && !slices.ContainsFunc(p.Grants, isForbidden) {
		return nil
	}
	return part{text: source}.verdict(Verdict{
		Decision: Ask,
		Layer:    DenyLayer,
		Rule:     "open-shell",
		Reason:   "waits for commands, and the gate may not see what is typed into it",
		Remedy:   "give each command in a call of its own",
	})
}

// denyByGrant refuses a call with a use that is forbidden, by a grant or by the tree's default.
func (p *Policy) denyByGrant(call *analysis) *Verdict {
	for _, part := range call.parts {
		for _, use := range slices.Backward(part.uses) {
			ruling := p.rulingOn(use, part)
			if ruling.Mode != tree.Forbidden {
				continue
			}
			if ruling.Grant != nil {
				return part.verdict(grantVerdict(Deny, DenyLayer, use, ruling.Grant))
			}
			name := use.ID().Name()
			return part.verdict(Verdict{
				Decision: Deny,
				Layer:    DenyLayer,
				Rule:     name + forbiddenByDefault,
				Reason:   "uses " + name + ", which is forbidden by default",
				Remedy:   "ambit authority grant " + name + " confirm",
				Use:      use.ID(),
			})
		}
	}
	return nil
}

// askByGrant asks about a call with a use that a grant says to confirm.
func (p *Policy) askByGrant(call *analysis) *Verdict {
	for _, part := range call.parts {
		for _, use := range slices.Backward(part.uses) {
			ruling := p.rulingOn(use, part)
			if ruling.Mode == tree.Confirm && ruling.Grant != nil {
				return part.verdict(grantVerdict(Ask, AskLayer, use, ruling.Grant))
			}
		}
	}
	return nil
}

// askByConfirmDefault asks about a call whose action is confirm by the tree's default, if the person wants that.
// Otherwise the runtime or the mode decides. As in the mode default, a command that only reads is not asked about.
func (p *Policy) askByConfirmDefault(call *analysis) *Verdict {
	if !p.Rules.ConfirmDefaults {
		return nil
	}
	allowRules := indexRules(p.allAllowRules(), call, p.prepareAllowRule)
	for _, part := range call.parts {
		use, ok := part.mostSpecificUse()
		if !ok || part.isPassThrough() || part.command != nil && part.isReadOnly() {
			continue
		}
		if capability := p.Tree().Find(use.Capability); use.Default == "" && capability != nil {
			use = grant.UseOf(capability, use.Action)
		}
		if p.rulingOn(use, part).Mode != tree.Confirm || p.allowedBy(allowRules, part) != "" {
			continue
		}
		name := use.ID().Name()
		return part.verdict(Verdict{
			Decision: Ask,
			Layer:    AskLayer,
			Rule:     name + " is confirm by default",
			Reason:   "uses " + name + ", which is confirm by default, and confirm_defaults is set",
			Remedy:   "ambit authority grant " + name + " autonomous",
			Use:      use.ID(),
		})
	}
	return nil
}

// allAllowRules returns the user's allow rules and those of a trusted project.
func (p *Policy) allAllowRules() []rule.Rule {
	if p.TrustedAllowRules == nil {
		return p.Rules.Allow
	}
	return slices.Concat(p.Rules.Allow, p.TrustedAllowRules())
}

func grantVerdict(decision Decision, layer Layer, use grant.Use, granted *grant.Grant) Verdict {
	return Verdict{
		Decision: decision,
		Layer:    layer,
		Rule:     granted.String(),
		Reason:   fmt.Sprintf("uses %s, and a grant says that %s", use.ID().Name(), granted),
		Remedy:   granted.RevokeCommand(),
		Use:      use.ID(),
	}
}

// askIfRulesUnreadable asks about every call while a file of rules or grants
// cannot be read, because that file may have refused the call.
func (p *Policy) askIfRulesUnreadable(call *analysis) *Verdict {
	if p.LoadProblem == "" || len(call.parts) == 0 {
		return nil
	}
	return call.whole().verdict(Verdict{
		Decision: Ask,
		Layer:    DenyLayer,
		Rule:     "unreadable",
		Reason:   "cannot be checked against your rules: " + strings.TrimSuffix(p.LoadProblem, "?"),
		Remedy:   "fix that file",
	})
}

func (p *Policy) askIfServerFails(call *analysis) *Verdict {
	server := call.server
	if server == nil || server.Failure == "" {
		return nil
	}
	return call.whole().verdict(Verdict{
		Decision: Ask,
		Layer:    AskLayer,
		Rule:     failingServer,
		Reason:   fmt.Sprintf("goes to %s, whose last check failed (%s)", server.ID, server.Failure),
		Remedy:   "ambit verify " + words.ShellQuote(string(server.ID)),
	})
}

// allowByRuleOrGrant allows a call only if each of its parts is allowed by a rule or a grant.
func (p *Policy) allowByRuleOrGrant(call *analysis) *Verdict {
	var rules []string
	isListed := map[string]bool{}
	for _, part := range call.parts {
		if part.isPassThrough() {
			continue
		}
		allowedBy := p.allowedBy(call.allowRules, part)
		if allowedBy == "" {
			return nil
		}
		if !isListed[allowedBy] {
			isListed[allowedBy] = true
			rules = append(rules, allowedBy)
		}
	}
	if len(rules) == 0 {
		return nil
	}
	list := words.List(rules, "and")
	return call.whole().verdict(Verdict{
		Decision: Allow,
		Layer:    AllowLayer,
		Rule:     list,
		Reason:   "is allowed by " + list,
	})
}

// allowedBy returns the text of the allow rule or the grant that lets a part run, or "" if none does.
func (p *Policy) allowedBy(allowRules *ruleIndex, part part) string {
	for _, candidate := range allowRulesFor(part, allowRules) {
		allowRule := allowRules.rules[candidate]
		if allows(allowRule, part) {
			return allowRule.Text
		}
	}
	if granted := p.autonomousGrantFor(part); granted != nil {
		return granted.String()
	}
	return ""
}

// autonomousGrantFor returns the grant that lets a part's most specific use run unasked, or nil.
func (p *Policy) autonomousGrantFor(part part) *grant.Grant {
	use, ok := part.mostSpecificUse()
	if !ok {
		return nil
	}
	if ruling := p.rulingOn(use, part); ruling.Mode == tree.Autonomous {
		return ruling.Grant
	}
	return nil
}
