package api

import (
	"fmt"
	"strings"

	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/core/outcome"
	"ambit/core/permission"
	"ambit/core/proposal"
	"ambit/core/rule"
	"ambit/core/setup"
	"ambit/core/suggest"
	"ambit/core/words"
)

// assumedPromptSeconds is how long a prompt is taken to last where no hook has timed one.
const assumedPromptSeconds = 10

// secondsOfPrompts is the time that some prompts take. It goes by similar waits, and else by all of the runtime's.
func (m *Map) secondsOfPrompts(prompts int, runtime setup.RuntimeID, similar []ledger.Wait) int {
	isTimed := func(wait ledger.Wait) bool { return wait.Runtime == string(runtime) && wait.Duration >= 0 }
	for _, waits := range [][]ledger.Wait{similar, m.records.Waits} {
		if timed := where(waits, isTimed); len(timed) > 0 {
			return prompts * sumWaits(timed, HourlyRate{}).Seconds / len(timed)
		}
	}
	return prompts * assumedPromptSeconds
}

// waitsLike returns the waits for the MCP tool that a suggestion is about, or for commands with the same action.
func (m *Map) waitsLike(found *suggest.Suggestion, predictor *outcome.Predictor) []ledger.Wait {
	if found.Rule.Kind == rule.Shell {
		action := predictor.PolicyFor("").UseOf(authority.Call{Command: found.Subject})
		return where(m.records.Waits, func(wait ledger.Wait) bool { return wait.Capability == action })
	}
	_, tool := permission.ServerAndTool(found.Subject)
	return where(m.records.Waits, func(wait ledger.Wait) bool {
		return found.Rule.Kind == rule.Server && strings.HasSuffix(wait.Tool, tool)
	})
}

// ruleSavingsOf is savingsOf for a proposal of permission rules. It replays the calls since then, without the rules.
func (m *Map) ruleSavingsOf(p proposal.Proposal) (ProposalSavings, error) {
	savings := ProposalSavings{
		ID:       p.ID,
		Title:    p.Title,
		Forecast: p.ForecastSeconds,
		Before:   p.ForecastSeconds,
		Rules:    each(p.Steps, func(step proposal.Step) string { return step.Title }),
	}
	if p.State != proposal.Applied {
		savings.Verdict = fmt.Sprintf("Too little to tell: it is %s.", p.State)
		return savings, nil
	}
	prompts, err := m.countSavedPrompts(p)
	if err != nil {
		return savings, err
	}
	savings.PromptsSaved = &prompts
	period := "since it was applied"
	elapsed := m.records.Now.Sub(p.Applied)
	if elapsed > ReplayWindow {
		period = "in the last 30 days"
		elapsed = ReplayWindow
	}
	savings.Verdict = fmt.Sprintf("It has saved %s %s.", words.Count(prompts, "prompt"), period)
	if elapsed >= minDaysAfter*oneDay {
		seconds := perWeek(m.secondsOfPrompts(prompts, p.Runtime, nil), elapsed)
		savings.After = new(0)
		savings.Saved = new(m.hourlyRate().costOf(seconds))
		savings.Verdict += fmt.Sprintf(" That is about $%.2f of attention a week.", *savings.Saved)
	}
	return savings, nil
}

// countSavedPrompts counts the calls since a proposal was applied that run unasked, and would ask without it.
func (m *Map) countSavedPrompts(p proposal.Proposal) (int, error) {
	files := m.options.PermissionFiles()
	countsByDir := map[string]map[permission.Call]int{}
	for _, logged := range m.records.Calls {
		if logged.Runtime != string(p.Runtime) || logged.At.Before(p.Applied) {
			continue
		}
		if countsByDir[logged.Dir] == nil {
			countsByDir[logged.Dir] = map[permission.Call]int{}
		}
		countsByDir[logged.Dir][logged.Call]++
	}
	saved := 0
	for dir, counts := range countsByDir {
		with, err := files.Read(string(p.Runtime), dir)
		if err != nil {
			return 0, err
		}
		without, err := files.ReadUndone(p, dir)
		if err != nil {
			return 0, err
		}
		for logged, count := range counts {
			call, _ := suggest.AsPredicted(with, logged)
			wouldAsk := without.PredictWithoutHooks(call).Decision == permission.Ask
			if wouldAsk && with.PredictWithoutHooks(call).Decision == permission.Allow {
				saved += count
			}
		}
	}
	return saved, nil
}
