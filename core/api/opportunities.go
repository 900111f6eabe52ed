package api

import (
	"cmp"
	"slices"

	"ambit/core/graph"
	"ambit/core/node"
	"ambit/core/words"
)

// Opportunities answers: which fix would save the most attention?
type Opportunities struct {
	Origin
	NoData
	HourlyRate
	Opportunities []Opportunity `json:"opportunities"`
	// Obstacles is as in Suggestions.
	Obstacles []string `json:"obstacles"`
}

// Opportunity is a fix, and what it would have saved in the last 30 days.
type Opportunity struct {
	Title      string  `json:"title"`
	Capability node.ID `json:"capability"`
	Evidence   string  `json:"evidence"`
	Seconds    int     `json:"seconds"`
	Value      float64 `json:"value_usd"`
	How        string  `json:"how"`
	// Rule is set if the fix is a suggested rule, in its runtime's language.
	Rule string `json:"rule,omitempty"`
}

// Opportunities ranks fixes by the time that they would save. There is one for each suggested rule, for each
// prompt that repeats in a runtime with no such rule, and for each capability that work missed or that keeps failing.
func (m *Map) Opportunities() Opportunities { return m.opportunitiesWith(m.ruleSuggestions()) }

func (m *Map) opportunitiesWith(suggested Suggestions) Opportunities {
	suggestions := where(suggested.Suggestions, func(suggestion Suggestion) bool { return suggestion.Prompts > 0 })
	fixes := each(suggestions, ruleOpportunity)
	for _, source := range m.promptSources() {
		answered := source.Interruptions - source.Unanswered
		isOfRuntime := func(suggestion Suggestion) bool { return string(suggestion.Runtime) == source.Runtime }
		if answered > 1 && !slices.ContainsFunc(suggestions, isOfRuntime) {
			fixes = append(fixes, m.promptOpportunity(source))
		}
	}
	for _, c := range m.graph.Capabilities {
		if demand := m.graph.Demand[c.ID]; demand.Setbacks() > 0 {
			fixes = append(fixes, capabilityOpportunity(c, demand))
		}
	}

	rate := m.hourlyRate()
	for i := range fixes {
		fixes[i].Value = rate.costOf(fixes[i].Seconds)
	}
	slices.SortStableFunc(fixes, func(x, y Opportunity) int { return cmp.Compare(y.Seconds, x.Seconds) })

	answer := Opportunities{Origin: m.origin(), HourlyRate: rate, Opportunities: fixes, Obstacles: suggested.Obstacles}
	if len(fixes) == 0 {
		const reason = "No repeated prompt, recurring tool failure or missing capability " +
			"was recorded in the last 30 days."
		answer.NoData = m.explainNoData(reason, m.connectLedgerCommand())
	}
	return answer
}

func ruleOpportunity(suggestion Suggestion) Opportunity {
	return Opportunity{
		Title:    "Allow " + suggestion.Rule + " in " + suggestion.Name,
		Evidence: "asked " + words.Count(suggestion.Prompts, "time"),
		Seconds:  suggestion.Seconds,
		How:      "ambit permissions accept " + suggestion.ID,
		Rule:     suggestion.Rule,
	}
}

func (m *Map) promptOpportunity(source PromptSource) Opportunity {
	fix := Opportunity{
		Title:      "Stop being asked about " + source.Name,
		Capability: source.Capability,
		Evidence:   "asked " + words.Count(source.Interruptions, "time"),
		Seconds:    source.Seconds,
		How:        "ambit permissions suggest",
	}
	// The logs were replayed, and there is no rule to suggest.
	if m.records.Calls != nil {
		fix.How = "ambit permissions --in " + source.Runtime
	}
	return fix
}

func capabilityOpportunity(c *graph.Capability, demand graph.Demand) Opportunity {
	var evidence []string
	if demand.Deficits > 0 {
		evidence = append(evidence, words.Count(demand.Deficits, "deficit"))
	}
	if demand.Failures > 0 {
		evidence = append(evidence, words.Count(demand.Failures, "failure"))
	}
	fix := Opportunity{Capability: c.ID, Evidence: words.List(evidence, "and"), Seconds: setbackSeconds(demand)}
	switch {
	case !isReached(c):
		fix.Title = "Reach " + c.Name
		fix.How = "ambit propose " + c.ID.Name()
	case demand.Failures > 0 || !c.Available():
		fix.Title = "Fix " + c.Name
		fix.How = "ambit verify " + c.ID.Name()
	default:
		// The capability works, so the deficits came from its being refused.
		fix.Title = "Review the grants on " + c.Name
		fix.How = "ambit authority " + c.ID.Name()
	}
	return fix
}
