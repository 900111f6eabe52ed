package api

import (
	"fmt"
	"slices"

	"ambit/core/authority"
	"ambit/core/outcome"
	"ambit/core/permission"
	"ambit/core/setup"
)

// This file holds the answer of Can against Ambit's own rules, and against those of the runtime that is asked about.

// withRules returns the ruling as the rules leave it, and what happens in each runtime.
func (m *Map) withRules(ruling authority.Ruling, request authority.Request) (authority.Ruling, []outcome.Outcome) {
	predictor := m.predictor()
	outcomes := []outcome.Outcome{}
	var allWays []outcome.Way
	for _, runtime := range predictor.Runtimes() {
		if ways := m.waysOfRequest(predictor, runtime, request); len(ways) > 0 {
			outcomes = append(outcomes, predictor.Loosest(runtime, ways))
			allWays = append(allWays, ways...)
		}
	}
	if allWays == nil {
		allWays = outcome.BuiltInWays(request.Use, request.Target)
	}
	if ruling.Decision != authority.Deny && len(allWays) > 0 {
		policy := predictor.PolicyFor(m.in)
		// The ruling has weighed the grants, with the request's own target.
		policy.Grants = nil
		ruling = withOwnRules(ruling, each(allWays, func(way outcome.Way) authority.Verdict {
			return way.Verdict(policy)
		}))
	}
	if m.in != "" && len(outcomes) > 0 {
		ruling = withRuntime(ruling, outcomes[0])
	}
	return ruling, outcomes
}

func (m *Map) waysOfRequest(
	predictor *outcome.Predictor, runtime *setup.Runtime, request authority.Request,
) []outcome.Way {
	if request.Tool.Kind == "" {
		return predictor.WaysToPerform(runtime, m.graph.Capability(request.Capability), request.Use, request.Target)
	}
	call := predictor.InTermsOf(runtime, request.Tool)
	if runtime.Permissions.Server(call.Server) == nil {
		return nil
	}
	return outcome.WaysOf(call)
}

// withOwnRules changes a ruling only if the verdicts on every way to do the thing agree that it should.
func withOwnRules(ruling authority.Ruling, verdicts []authority.Verdict) authority.Ruling {
	// Without the grants, the gate would refuse what is forbidden by default, though a grant has lifted that.
	hasNoRule := func(verdict authority.Verdict) bool {
		return verdict.Decision == authority.Silent || verdict.IsByDefault()
	}
	if slices.ContainsFunc(verdicts, hasNoRule) {
		return ruling
	}
	withDecision := func(decision authority.Decision) []authority.Verdict {
		return where(verdicts, func(verdict authority.Verdict) bool { return verdict.Decision == decision })
	}
	allowing := withDecision(authority.Allow)
	isDefaultQuestion := ruling.Ground == authority.ByDefault && ruling.Decision == authority.Ask
	var deciding authority.Verdict
	switch {
	case len(allowing) == 0:
		// The agent needs only one way, so a question counts before a refusal.
		deciding = slices.Concat(withDecision(authority.Ask), withDecision(authority.Deny))[0]
	case len(allowing) == len(verdicts) && isDefaultQuestion:
		deciding = allowing[0]
	default:
		return ruling
	}
	return authority.Ruling{
		Decision: deciding.Decision,
		Ground:   authority.ByRule,
		Reason:   deciding.Reason,
		Remedy:   deciding.Remedy,
	}
}

// withRuntime makes a ruling as strict as the runtime's own files are.
func withRuntime(ruling authority.Ruling, predicted outcome.Outcome) authority.Ruling {
	decision := authority.Decision(predicted.Decision)
	isStricter := predicted.Decision == permission.Deny && ruling.Decision != authority.Deny ||
		predicted.Decision == permission.Ask && ruling.Decision == authority.Allow
	if !isStricter {
		return ruling
	}
	verb := "refuses"
	if decision == authority.Ask {
		verb = "asks about"
	}
	ruling = authority.Ruling{
		Decision: decision,
		Ground:   authority.ByRuntime,
		Reason:   fmt.Sprintf("%s %s `%s`: %s", predicted.Name, verb, predicted.Call, predicted.Reason),
		Remedy:   "ambit permissions --in " + string(predicted.Runtime),
	}
	if predicted.Rule != "" {
		ruling.Reason += fmt.Sprintf(", %s at %s:%d", predicted.Rule, predicted.File, predicted.Line)
	}
	return ruling
}
