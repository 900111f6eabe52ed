// Package authority has every answer to "may this run?". Policy decides on a tool
// call, and Judge on the use of a capability. Both are pure: what they need to
// know of files, servers and records comes in as arguments.
package authority

import (
	"ambit/core/grant"
	"ambit/core/rule"
	"ambit/core/tree"
)

// Policy holds everything that a decision on a tool call depends on.
type Policy struct {
	World
	Rules  rule.Set
	Grants grant.List
	Mode   Mode
	// LoadProblem says which file of rules or grants could not be read, and why. It is empty if all were read.
	LoadProblem string
	// FindTainted returns those of the hashes that PhraseHashes gave for an earlier web or MCP
	// result of the session. If it is nil, no command counts as tainted.
	FindTainted func(hashes []uint64) ([]uint64, error)
	// Session is the id of the agent's session, with which those hashes are salted.
	Session string
	// PendingGrants, if set, waits for the grants and takes the place of Grants. It is called
	// only after the layers that need no grants, so that those run while the database is read.
	PendingGrants func() (grant.List, error)
	// TrustedAllowRules, if set, returns the project's allow rules that Rules lacks, if the project is
	// trusted. Only the guard and ConfirmDefaults need them, and looking up the trust takes time.
	TrustedAllowRules func() []rule.Rule
	// Tree returns the capability tree. It is called only if Rules has ConfirmDefaults.
	Tree func() *tree.Tree
}

// Decide returns the verdict of the first layer that has one. Every layer that
// refuses comes before every layer that asks, so that no question softens a refusal.
func (p *Policy) Decide(call Call) Verdict { return p.decide(p.analyzeForRules(call)) }

// analyzeForRules analyzes a call, and prepares the rules that it is to be held against.
func (p *Policy) analyzeForRules(call Call) *analysis {
	analyzed := p.analyze(call)
	analyzed.denyRules = p.indexRestrictions(p.Rules.Deny, analyzed)
	analyzed.askRules = p.indexRestrictions(p.Rules.Ask, analyzed)
	analyzed.allowRules = p.indexAllowRules(analyzed)
	p.searchForRestrictedFiles(analyzed)
	return analyzed
}

func (p *Policy) decide(analyzed *analysis) Verdict {
	if verdict := p.denyByFloor(analyzed); verdict != nil {
		return *verdict
	}
	if verdict := p.denyByRule(analyzed); verdict != nil {
		return *verdict
	}
	p.ReceiveGrants()
	layers := []func(*analysis) *Verdict{
		p.denyByGrant,
		p.denyByPlanMode,
		p.denyByTaint,
		p.denyByGuard,

		p.askByFloor,
		p.askIfRulesUnreadable,
		p.askIfMayBeDenied,
		p.askIfFilesUnlisted,
		p.askIfShellStaysOpen,
		p.askIfSearchReaches,
		p.askByTaint,
		p.askByRule,
		p.askByGrant,
		p.askIfServerFails,
		p.askByGuard,
		p.askByConfirmDefault,

		p.allowByRuleOrGrant,
	}
	for _, layer := range layers {
		if verdict := layer(analyzed); verdict != nil {
			return *p.withStake(analyzed, verdict)
		}
	}
	return *p.decideByMode(analyzed)
}

// ReceiveGrants waits for PendingGrants, if there are any, and puts them in Grants.
func (p *Policy) ReceiveGrants() {
	if p.PendingGrants == nil {
		return
	}
	var err error
	p.Grants, err = p.PendingGrants()
	p.PendingGrants = nil
	if err != nil {
		p.LoadProblem = err.Error()
	}
}

// Explain is like Decide, and also lists the parts of the call in the verdict.
func (p *Policy) Explain(call Call) Verdict {
	analyzed := p.analyzeForRules(call)
	verdict := p.decide(analyzed)
	verdict.Parts = []string{}
	isListed := map[string]bool{}
	for _, part := range analyzed.parts {
		text := displayText(part.text)
		if part.isPassThrough() || text == ellipsis || isListed[text] {
			continue
		}
		isListed[text] = true
		verdict.Parts = append(verdict.Parts, text)
	}
	return verdict
}
