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
}

// Opportunity is a fix, and what it would have saved in the last 30 days.
type Opportunity struct {
	Title      string  `json:"title"`
	Capability node.ID `json:"capability"`
	Evidence   string  `json:"evidence"`
	Seconds    int     `json:"seconds"`
	Value      float64 `json:"value_usd"`
	How        string  `json:"how"`
}

// Opportunities ranks fixes by the time that they would save. There is one for
// each prompt that repeats, and for each capability that work missed or that keeps failing.
func (m *Map) Opportunities() Opportunities {
	fixes := []Opportunity{}
	for _, source := range m.promptSources() {
		answered := source.Interruptions - source.Unanswered
		if answered > 1 {
			fixes = append(fixes, promptOpportunity(source))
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

	answer := Opportunities{Origin: m.origin(), HourlyRate: rate, Opportunities: fixes}
	if len(fixes) == 0 {
		const reason = "No repeated prompt, recurring tool failure or missing capability " +
			"was recorded in the last 30 days."
		answer.NoData = m.explainNoData(reason, m.connectLedgerCommand())
	}
	return answer
}

func promptOpportunity(source PromptSource) Opportunity {
	return Opportunity{
		Title:      "Stop being asked about " + source.Name,
		Capability: source.Capability,
		Evidence:   "asked " + words.Count(source.Interruptions, "time"),
		Seconds:    source.Seconds,
		How:        "allow it in " + source.Runtime + "'s own permissions, or remove your ask rule for it",
	}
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
