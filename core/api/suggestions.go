package api

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"ambit/core/authority"
	"ambit/core/outcome"
	"ambit/core/permission"
	"ambit/core/proposal"
	"ambit/core/rule"
	"ambit/core/setup"
	"ambit/core/suggest"
	"ambit/core/words"
)

// ReplayWindow is how far back the logs are replayed.
const ReplayWindow = 30 * oneDay

// PermissionFiles is the permissions of the runtimes on one machine, as they are or as they would be.
type PermissionFiles interface {
	permission.Files
	// ReadUndone is Read for the settings as they would be after a proposal's rollback.
	ReadUndone(applied proposal.Proposal, dir string) (*permission.Settings, error)
}

// errNoFiles is the error of a question that needs a machine, for configs that were given.
var errNoFiles = errors.New("this needs your own setup, with its logs; run Ambit without --config")

// Suggestions answers: which rules would have saved the most prompts?
type Suggestions struct {
	Origin
	NoData
	// Calls counts the calls of the last 30 days, and Prompts those that ask with the settings as they are.
	Calls   int `json:"calls"`
	Prompts int `json:"prompts"`
	// Saved counts the prompts that all the suggestions together would have saved.
	Saved       int          `json:"saved"`
	Suggestions []Suggestion `json:"suggestions"`
	// Obstacles names each file that kept a rule from being suggested, and why.
	Obstacles []string `json:"obstacles"`
}

// Suggestion is an allow rule for one runtime.
type Suggestion struct {
	// ID is how "ambit permissions accept" names it. It is a hash of the rule, and stays the same as the logs grow.
	ID      string          `json:"id"`
	Runtime setup.RuntimeID `json:"runtime"`
	Name    string          `json:"name"`
	// Rule is in the runtime's language, and Subject is the command, tool, host or folder that it is about.
	Rule    string `json:"rule"`
	Subject string `json:"subject"`
	// Prompts is how many it would have saved. One that needs several of the suggestions counts for each.
	Prompts int `json:"prompts"`
	// Seconds is the time that those prompts took, going by the waits that hooks have measured.
	Seconds int `json:"seconds"`
	// Folds lists the one-off rules that it would replace.
	Folds []RuntimeRule `json:"folds"`
	File  string        `json:"file"`
	// Note says what else the runtime makes of the rule, if anything.
	Note string `json:"note"`

	found *suggest.Suggestion
}

// Suggestions replays the logged calls through each runtime's permissions.
func (m *Map) Suggestions() (Suggestions, error) {
	if m.options.PermissionFiles == nil {
		return Suggestions{}, errNoFiles
	}
	predictor := m.predictor()
	result, err := m.replay(predictor).Suggest()
	if err != nil {
		return Suggestions{}, err
	}
	answer := Suggestions{
		Origin:      m.origin(),
		Calls:       result.Calls,
		Prompts:     result.Prompts,
		Saved:       result.Saved,
		Suggestions: []Suggestion{},
		Obstacles:   listOf(result.Obstacles),
	}
	for _, found := range result.Suggestions {
		id := setup.RuntimeID(found.Runtime)
		answer.Suggestions = append(answer.Suggestions, Suggestion{
			ID:      idOf(found),
			Runtime: id,
			Name:    m.options.Runtimes.Name(id),
			Rule:    found.Text,
			Subject: found.Subject,
			Prompts: found.Prompts,
			Seconds: m.secondsOfPrompts(found.Prompts, id, m.waitsLike(found, predictor)),
			Folds:   each(found.Folded, runtimeRule),
			File:    found.Edits[0].File,
			Note:    found.Note,
			found:   found,
		})
	}
	if result.Calls == 0 && len(answer.Suggestions) == 0 {
		const reason = "No agent's log tells of a tool call in the last 30 days."
		answer.NoData = m.explainNoData(reason, "ambit permissions")
	}
	return answer, nil
}

// idOf returns five hex digits.
func idOf(found *suggest.Suggestion) string {
	hash := crc32.ChecksumIEEE([]byte(found.Edits[0].File + "\n" + found.Text))
	return fmt.Sprintf("%05x", hash&(1<<20-1))
}

func (m *Map) replay(predictor *outcome.Predictor) suggest.Replay {
	since := m.records.Now.Add(-ReplayWindow)
	replay := suggest.Replay{
		Files: m.options.PermissionFiles(),
		Calls: where(m.records.Calls, func(call permission.LoggedCall) bool { return !call.At.Before(since) }),
		Dir:   m.options.Dir,
		IsRestricted: func(runtime string, call permission.Call) bool {
			policy := predictor.PolicyFor(setup.RuntimeID(runtime))
			// What a call would have destroyed on its day cannot be told from the files of today.
			policy.Rules.Guard = rule.SetOff
			policy.Disk = nil
			decision := policy.Decide(authority.CallOf(call)).Decision
			return decision == authority.Deny || decision == authority.Ask
		},
	}
	replay.Restrictions = slices.Concat(m.graph.Config.Rules.Deny, m.graph.Config.Rules.Ask)
	for _, runtime := range predictor.Runtimes() {
		replay.Runtimes = append(replay.Runtimes, string(runtime.ID))
	}
	// A runtime may have logs and no config.
	for _, call := range replay.Calls {
		if !slices.Contains(replay.Runtimes, call.Runtime) && m.in == "" {
			replay.Runtimes = append(replay.Runtimes, call.Runtime)
		}
	}
	return replay
}

// ruleSuggestions is Suggestions for an answer that can do without. It has none where the logs were not read.
func (m *Map) ruleSuggestions() Suggestions {
	if m.records.Calls == nil {
		return Suggestions{Suggestions: []Suggestion{}, Obstacles: []string{}}
	}
	answer, err := m.Suggestions()
	if err != nil {
		return Suggestions{Suggestions: []Suggestion{}, Obstacles: []string{err.Error()}}
	}
	return answer
}

// DraftSuggestions drafts a proposal for each runtime, complete but for its diffs. With no ids it takes all.
func (m *Map) DraftSuggestions(ids []string) ([]proposal.Draft, error) {
	all, err := m.Suggestions()
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if !slices.ContainsFunc(all.Suggestions, func(suggestion Suggestion) bool { return suggestion.ID == id }) {
			return nil, fmt.Errorf(`there is no suggestion %q now; "ambit permissions suggest" lists them`, id)
		}
	}
	if len(all.Suggestions) == 0 {
		return nil, errors.New(`there is nothing to accept; "ambit permissions suggest" says why`)
	}
	var drafts []proposal.Draft
	for _, accepted := range all.Suggestions {
		if len(ids) > 0 && !slices.Contains(ids, accepted.ID) {
			continue
		}
		index := slices.IndexFunc(drafts, func(draft proposal.Draft) bool { return draft.Runtime == accepted.Runtime })
		if index < 0 {
			index = len(drafts)
			drafts = append(drafts, newRulesDraft(accepted.Runtime))
		}
		addSuggestion(&drafts[index], accepted)
	}
	return drafts, nil
}

func addSuggestion(draft *proposal.Draft, accepted Suggestion) {
	title := "Allow " + accepted.Rule
	if len(accepted.Folds) > 0 {
		title += ", and remove the " + words.Count(len(accepted.Folds), "one-off rule") + " that it covers"
	}
	addRuleStep(draft, title, accepted.found.Checked, accepted.found.Dir)
	draft.Prompts += accepted.Prompts
	// The title names no rule, since "ambit notify" sends it to others.
	draft.Title = fmt.Sprintf("Allow %s in %s", words.Count(len(draft.Steps), "rule"), accepted.Name)
	if draft.Prompts > 0 {
		draft.Purpose = "It would have saved " + words.Count(draft.Prompts, "prompt") + " in the last 30 days."
	}
	draft.ForecastSeconds += perWeek(accepted.Seconds, ReplayWindow)
}
