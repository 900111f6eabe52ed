package api

import (
	"fmt"
	"slices"
	"strings"

	"ambit/core/outcome"
	"ambit/core/permission"
	"ambit/core/proposal"
	"ambit/core/rule"
	"ambit/core/rulesync"
	"ambit/core/setup"
	"ambit/core/words"
)

// RuleDrafts answers: which proposals write the rules into the runtimes' own files, and what is left out?
type RuleDrafts struct {
	Origin
	Proposals []ProposalView `json:"proposals"`
	// NotWritten lists the rules that a runtime's files cannot say, and InEffect those that need no change there.
	NotWritten []SkippedRule `json:"not_written"`
	InEffect   []SkippedRule `json:"in_effect"`
}

// SkippedRule is a rule that is not carried over to or from a runtime.
type SkippedRule struct {
	Runtime  setup.RuntimeID     `json:"runtime"`
	Name     string              `json:"name"`
	Decision permission.Decision `json:"decision"`
	Rule     string              `json:"rule"`
	Reason   string              `json:"reason"`
}

func skippedIn(runtime *setup.Runtime, decision permission.Decision, text, reason string) SkippedRule {
	return SkippedRule{Runtime: runtime.ID, Name: runtime.Name, Decision: decision, Rule: text, Reason: reason}
}

// NewRuleDrafts returns the answer with nothing in it.
func (m *Map) NewRuleDrafts() RuleDrafts {
	return RuleDrafts{
		Origin:     m.origin(),
		Proposals:  []ProposalView{},
		NotWritten: []SkippedRule{},
		InEffect:   []SkippedRule{},
	}
}

// DraftSync translates Ambit's rules for each runtime. It returns a draft for each that needs a change, complete but
// for its diffs, and an answer with no proposals yet.
func (m *Map) DraftSync() ([]proposal.Draft, RuleDrafts, error) {
	answer := m.NewRuleDrafts()
	if m.options.PermissionFiles == nil {
		return nil, answer, errNoFiles
	}
	files := m.options.PermissionFiles()
	predictor := m.predictor()
	var drafts []proposal.Draft
	for _, runtime := range predictor.Runtimes() {
		wishes, needless := m.wishesFor(predictor, runtime)
		target := rulesync.Target{
			Files:   files,
			Runtime: string(runtime.ID),
			Dir:     m.options.Dir,
			Before:  runtime.Permissions,
		}
		plan, err := target.Sync(wishes)
		if err != nil {
			return nil, answer, err
		}
		describe := func(skipped rulesync.Skipped) SkippedRule {
			return skippedIn(runtime, skipped.Decision, skipped.Rule.Text, skipped.Reason)
		}
		answer.NotWritten = append(answer.NotWritten, each(plan.NotWritten, describe)...)
		answer.InEffect = append(answer.InEffect, each(slices.Concat(plan.InEffect, needless), describe)...)
		if len(plan.Written) > 0 {
			drafts = append(drafts, m.syncDraft(runtime, plan.Written))
		}
	}
	return drafts, answer, nil
}

// wishesFor returns Ambit's rules with the runtime's own names for its servers, and those about a server that it lacks.
func (m *Map) wishesFor(
	predictor *outcome.Predictor, runtime *setup.Runtime,
) (wishes []permission.Wish, needless []rulesync.Skipped) {
	rules := m.graph.Config.Rules
	lists := map[permission.Decision][]rule.Rule{
		permission.Allow: rules.Allow, permission.Ask: rules.Ask, permission.Deny: rules.Deny,
	}
	for _, decision := range slices.Backward(permission.StrictestFirst()) {
		for _, ambitRule := range lists[decision] {
			wish := permission.Wish{Decision: decision, Rule: ambitRule}
			server, tool := permission.ServerAndTool(ambitRule.Pattern)
			if ambitRule.Kind != rule.Server || strings.Contains(server, "*") {
				wishes = append(wishes, wish)
				continue
			}
			call := permission.Call{Kind: rule.Server, Server: server, Subject: tool}
			server = predictor.InTermsOf(runtime, call).Server
			if runtime.Permissions.Server(server) == nil {
				needless = append(needless, rulesync.Skipped{Wish: wish, Reason: "it has no such server"})
				continue
			}
			wish.Rule.Pattern = server + "/" + tool
			wishes = append(wishes, wish)
		}
	}
	return wishes, needless
}

func (m *Map) syncDraft(runtime *setup.Runtime, written []rulesync.Checked) proposal.Draft {
	draft := newRulesDraft(runtime.ID)
	draft.Title = fmt.Sprintf("Write %s of yours into %s", words.Count(len(written), "rule"), runtime.Name)
	draft.Purpose = "The rules then hold there with no hook."
	for _, checked := range written {
		title := fmt.Sprintf("%s %s, as %s", checked.Decision, checked.Rule.Text, checked.Text)
		addRuleStep(&draft, title, checked, m.options.Dir)
	}
	return draft
}

func newRulesDraft(runtime setup.RuntimeID) proposal.Draft {
	return proposal.Draft{Runtime: runtime, Steps: []proposal.Step{}, Irreversible: []string{}, Unlocks: []string{}}
}

// addRuleStep adds a step. It leaves out a note that an earlier step has.
func addRuleStep(draft *proposal.Draft, title string, checked rulesync.Checked, dir string) {
	meaning := rule.New(checked.Rule.Kind, checked.Rule.Pattern)
	step := proposal.Step{
		Title: title,
		Edits: checked.Edits,
		Rule:  &proposal.StepRule{Decision: checked.Decision, Text: meaning.Text, Dir: dir},
	}
	if !slices.ContainsFunc(draft.Steps, func(earlier proposal.Step) bool { return earlier.Way.Note == checked.Note }) {
		step.Way.Note = checked.Note
	}
	draft.Steps = append(draft.Steps, step)
}

// CheckRuleSteps returns an error if the runtime's files have changed so that a drafted rule would now do more.
func (m *Map) CheckRuleSteps(p proposal.Proposal) error {
	files := m.options.PermissionFiles()
	for _, step := range p.Steps {
		meaning, err := rule.Parse(step.Rule.Text)
		if err != nil {
			return err
		}
		target := rulesync.Target{Files: files, Runtime: string(p.Runtime), Dir: step.Rule.Dir}
		if err := target.Recheck(permission.Wish{Decision: step.Rule.Decision, Rule: meaning}, step.Edits); err != nil {
			return fmt.Errorf("%s was not applied, since the settings have changed: %w; draft it again", p.ID, err)
		}
	}
	return nil
}

// RuleImport answers: which of the runtimes' rules are taken into ambit.toml?
type RuleImport struct {
	Origin
	DryRun   bool           `json:"dry_run"`
	Imported []ImportedRule `json:"imported"`
	Skipped  []SkippedRule  `json:"skipped"`
	// Known counts the rules that ambit.toml has already, in the same list or a stricter one.
	Known int `json:"known"`
}

// ImportedRule is a runtime's rule in Ambit's language.
type ImportedRule struct {
	Runtime  setup.RuntimeID     `json:"runtime"`
	Decision permission.Decision `json:"decision"`
	// Rule has a Root if it holds in one project only. Its File is the ambit.toml that gets it.
	rule.Rule
	// From is the rule as the runtime writes it.
	From string `json:"from"`
}

// PlanImport works out which rules to take, the strictest first. They have no File yet.
func (m *Map) PlanImport() RuleImport {
	answer := RuleImport{Origin: m.origin(), Imported: []ImportedRule{}, Skipped: []SkippedRule{}}
	// A project with nothing for Ambit to trust counts as trusted, though nobody has looked at it.
	isTrustedHere := m.graph.Trusted && len(m.graph.TrustItems) > 0
	var candidates []ImportedRule
	for _, runtime := range m.predictor().Runtimes() {
		settings := runtime.Permissions
		for _, problem := range settings.VoidingProblems() {
			answer.Skipped = append(answer.Skipped, skippedIn(runtime, "", "a whole file", problem.String()))
		}
		for _, found := range rulesync.Import(settings, settings.IsProjectTrusted || isTrustedHere) {
			if found.Skipped != "" {
				skipped := skippedIn(runtime, found.Decision, found.Text(), found.Skipped)
				answer.Skipped = append(answer.Skipped, skipped)
				continue
			}
			meaning, _ := rule.Parse(found.Meaning.Text) // Import has skipped what does not parse
			meaning.Root = found.Project
			candidate := ImportedRule{Runtime: runtime.ID, Decision: found.Decision, Rule: meaning, From: found.Text()}
			candidates = append(candidates, candidate)
		}
	}
	for _, decision := range permission.StrictestFirst() {
		for _, candidate := range candidates {
			switch {
			case candidate.Decision != decision:
			case m.hasRule(candidate, answer.Imported):
				answer.Known++
			default:
				answer.Imported = append(answer.Imported, candidate)
			}
		}
	}
	return answer
}

// hasRule reports whether a rule holds already, as strictly and in as many places.
func (m *Map) hasRule(candidate ImportedRule, imported []ImportedRule) bool {
	folders := permission.Folders{Dir: m.graph.ProjectRoot, Root: m.graph.ProjectRoot, Home: m.options.Home}
	isSame := func(other rule.Rule) bool {
		holdsAsWidely := other.Root == "" || candidate.Root != ""
		return holdsAsWidely && rulesync.Includes(folders, other, candidate.Rule)
	}
	rules := m.graph.Config.Rules
	known := rules.Deny
	if candidate.Decision != permission.Deny {
		known = slices.Concat(known, rules.Ask)
	}
	if candidate.Decision == permission.Allow {
		known = slices.Concat(known, rules.Allow, m.graph.ProjectConfig.Rules.Allow)
	}
	return slices.ContainsFunc(known, isSame) ||
		slices.ContainsFunc(imported, func(other ImportedRule) bool { return isSame(other.Rule) })
}
