package api

import (
	"fmt"
	"slices"
	"time"

	"ambit/core/graph"
	"ambit/core/ledger"
	"ambit/core/proposal"
	"ambit/core/words"
)

// What it takes to judge an applied proposal.
const (
	// minDaysAfter is how many days must have passed since it was applied.
	minDaysAfter = 7
	// minSecondsBefore is how much time the trouble that it addresses must have cost before.
	minSecondsBefore = 3 * secondsPerSetback
)

// ROI answers: did a change save what it promised?
type ROI struct {
	Origin
	NoData
	HourlyRate
	Proposals []ProposalSavings `json:"proposals"`
}

// ProposalSavings is what one applied proposal has saved. Forecast, Before and After are
// seconds of a person's attention a week.
type ProposalSavings struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Minutes  int    `json:"setup_minutes"`
	Forecast int    `json:"forecast_seconds"`
	Before   int    `json:"before_seconds"`
	// After and Saved are null while there is too little data to tell.
	After   *int     `json:"after_seconds"`
	Saved   *float64 `json:"saved_usd"`
	Verdict string   `json:"verdict"`
	// Rules lists what a proposal of permission rules does.
	Rules []string `json:"rules,omitempty"`
	// PromptsSaved counts the calls that those rules have spared a prompt.
	PromptsSaved *int `json:"prompts_saved,omitempty"`
}

// ROI compares the 30 days before each proposal was applied with up to 30 days
// after. With no ids, it covers every applied proposal.
func (m *Map) ROI(ids ...string) (ROI, error) {
	listed, err := m.Proposals(ids...)
	if err != nil {
		return ROI{}, err
	}
	answer := ROI{Origin: m.origin(), HourlyRate: m.hourlyRate(), Proposals: []ProposalSavings{}}
	resolver := m.newToolResolver()
	for _, view := range listed.Proposals {
		// A proposal to run one command changes nothing that could save time later, and a Change has no forecast.
		if view.Command != nil || view.Change != nil {
			continue
		}
		switch {
		case view.State != proposal.Applied && len(ids) == 0:
		case view.ChangesRules():
			savings, err := m.ruleSavingsOf(view.Proposal)
			if err != nil {
				return ROI{}, err
			}
			answer.Proposals = append(answer.Proposals, savings)
		default:
			answer.Proposals = append(answer.Proposals, m.savingsOf(view.Proposal, resolver))
		}
	}
	if len(answer.Proposals) == 0 {
		answer.NoData = NoData{
			NoDataReason: "No proposal has been applied, so there is no before and after.",
			StartCommand: "ambit opportunities",
		}
	}
	return answer, nil
}

func (m *Map) savingsOf(p proposal.Proposal, resolver *toolResolver) ProposalSavings {
	appliedAt := m.records.Now
	if p.State == proposal.Applied {
		appliedAt = p.Applied
	}
	elapsed := min(m.records.Now.Sub(appliedAt), ledger.DeficitWindow)
	before := m.sumDemand(resolver, appliedAt.Add(-ledger.DeficitWindow), appliedAt)[p.Capability]
	savings := ProposalSavings{
		ID:       p.ID,
		Title:    p.Title,
		Minutes:  p.Minutes,
		Forecast: p.ForecastSeconds,
		Before:   secondsPerWeek(before, ledger.DeficitWindow),
	}
	if reason := m.whyTooLittleData(p, elapsed, before); reason != "" {
		savings.Verdict = "Too little to tell: " + reason + "."
		return savings
	}

	after := m.sumDemand(resolver, appliedAt, appliedAt.Add(elapsed))[p.Capability]
	secondsAfter := secondsPerWeek(after, elapsed)
	saved := m.hourlyRate().costOf(savings.Before - secondsAfter)
	savings.After = &secondsAfter
	savings.Saved = &saved
	savings.Verdict = "It has saved nothing so far."
	if saved > 0 {
		savings.Verdict = fmt.Sprintf("It saves about $%.2f of attention a week.", saved)
	}
	return savings
}

// whyTooLittleData says why the savings of p cannot be judged, or returns "" if
// they can. elapsed is the time since p was applied, and before the demand until then.
func (m *Map) whyTooLittleData(p proposal.Proposal, elapsed time.Duration, before graph.Demand) string {
	if p.State != proposal.Applied {
		return fmt.Sprintf("it is %s", p.State)
	}
	if elapsed < minDaysAfter*oneDay {
		days := words.Count(int(elapsed/oneDay), "day")
		return fmt.Sprintf("it was applied %s ago, and %d days are needed", days, minDaysAfter)
	}
	if attentionSeconds(before) < minSecondsBefore {
		return "too few prompts and failures were recorded before it was applied"
	}
	isLater := func(use ledger.ToolUsage) bool { return use.At.After(p.Applied) }
	if !slices.ContainsFunc(m.records.ToolUsage, isLater) {
		return "no tool calls were recorded since it was applied"
	}
	return ""
}
