package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) suggestRulesCommand() *cobra.Command {
	const short = "The rules that would have saved most prompts in the last 30 days"
	return simpleCommand(a, "suggest", short, ops.SuggestRules, (*page).suggestions)
}

func (a *app) acceptRulesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "accept <id…|all>",
		Short: "Draft the proposal that writes suggested rules into their runtime's file",
		Args:  requireArgument(`the id of a suggestion, or "all"`),
	}
	input := func(ids []string) ops.AcceptRulesInput {
		if slices.Equal(ids, []string{"all"}) {
			return ops.AcceptRulesInput{}
		}
		return ops.AcceptRulesInput{IDs: ids}
	}
	return bind(a, command, ops.AcceptRules, input, (*page).ruleDrafts)
}

func (a *app) syncRulesCommand() *cobra.Command {
	const short = "Draft the proposals that write your rules in each runtime's own language"
	return simpleCommand(a, "sync", short, ops.SyncRules, (*page).ruleDrafts)
}

func (a *app) importRulesCommand() *cobra.Command {
	var in ops.ImportRulesInput
	command := &cobra.Command{
		Use:   "import [runtime]",
		Short: "Take a runtime's own rules into ambit.toml, or those of all",
		Args: cobra.MatchAll(cobra.MaximumNArgs(1), func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return command.Flags().Set("in", args[0])
		}),
	}
	addDryRunFlag(command, &in.DryRun)
	return bind(a, command, ops.ImportRules, func([]string) ops.ImportRulesInput { return in }, (*page).ruleImport)
}

func (p *page) suggestions(answer api.Suggestions) {
	p.obstacles(answer.Obstacles)
	if answer.NoDataReason != "" {
		p.noData(answer.NoData)
		return
	}
	var asked term.Text
	if answer.Calls > 0 {
		asked = plain("Of %s in the last 30 days, %s would ask with your rules as they are.",
			formatCount(answer.Calls, "call"), term.FormatThousands(answer.Prompts))
	}
	rules := words.Count(len(answer.Suggestions), "rule")
	switch {
	case len(answer.Suggestions) == 0:
		p.Paragraph(bold("There is no rule to suggest."), asked)
	case answer.Saved == 0:
		p.Paragraph(bold("%s would replace your one-off rules.", rules), asked)
	default:
		p.Paragraph(bold("%s would have saved %s.", rules, formatCount(answer.Saved, "prompt")), asked)
	}
	p.BlankLine()
	p.suggestionList(answer.Suggestions)
	p.BlankLine()
	p.Paragraph(dim("Ambit leaves out what you refused or restricted, and each interpreter and destructive command " +
		"that it knows. Read a rule before you accept it."))
	if len(answer.Suggestions) == 0 {
		p.suggestCommand("permissions")
		return
	}
	p.suggestChange("permissions", "accept", answer.Suggestions[0].ID)
}

func (p *page) obstacles(obstacles []string) {
	for _, obstacle := range obstacles {
		p.ListItem(term.Yellow.Of("!"), plain("%s. No rule is suggested for that file.", p.AbbreviateHome(obstacle)))
		p.BlankLine()
	}
}

func (p *page) suggestionList(suggestions []api.Suggestion) {
	var rows []term.Row
	var notes []string
	for _, suggestion := range suggestions {
		var evidence []string
		if suggestion.Prompts > 0 {
			evidence = append(evidence, "asked "+words.Count(suggestion.Prompts, "time"))
		}
		if len(suggestion.Folds) > 0 {
			evidence = append(evidence, "has "+words.Count(len(suggestion.Folds), "one-off rule"))
		}
		rows = append(rows,
			term.Row{term.Dim.Of(suggestion.ID), spaced(
				bold("`%s`", suggestion.Subject), plain("%s in %s", words.List(evidence, "and"), suggestion.Name),
			)},
			term.Row{nil, spaced(term.Cyan.Of(suggestion.Rule), dim("in %s", p.AbbreviateHome(suggestion.File)))},
		)
		if len(suggestion.Folds) > 0 {
			const maxShown = 3
			folded := mapStrings(suggestion.Folds, func(oneOff api.RuntimeRule) string { return oneOff.Rule })
			rows = append(rows, term.Row{nil, dim("It replaces %s.", words.ShortList(folded, maxShown))})
		}
		if note := p.AbbreviateHome(suggestion.Note); note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
			rows = append(rows, term.Row{nil, term.Yellow.Of(note)})
		}
	}
	p.Table(rows...)
}

func (p *page) ruleDrafts(answer api.RuleDrafts) {
	ids := []string{"approve"}
	for _, view := range answer.Proposals {
		p.BlankLine()
		p.proposalBody(view)
		ids = append(ids, view.ID)
	}
	if len(answer.Proposals) == 0 {
		p.Paragraph(bold("There is nothing to write."))
	}
	p.skippedRules("Cannot be said", answer.NotWritten)
	p.skippedRules("Needs no change", answer.InEffect)
	if len(answer.Proposals) == 0 {
		p.suggestCommand("permissions")
		return
	}
	p.suggestChange(ids...)
}

// skippedRules lists rules by runtime. Those with one reason share a row.
func (p *page) skippedRules(heading string, skipped []api.SkippedRule) {
	if len(skipped) == 0 {
		return
	}
	type cause struct{ runtime, reason string }
	var causes []cause
	rulesByCause := map[cause][]string{}
	for _, left := range skipped {
		its := cause{runtime: left.Name, reason: left.Reason}
		if rulesByCause[its] == nil {
			causes = append(causes, its)
		}
		rulesByCause[its] = append(rulesByCause[its], strings.TrimSpace(string(left.Decision)+" "+left.Rule))
	}
	p.Heading(heading)
	var rows []term.Row
	for _, its := range causes {
		rules := plain("%s:", words.List(rulesByCause[its], "and"))
		reason := dim("%s.", p.AbbreviateHome(its.reason))
		rows = append(rows, term.Row{term.Bold.Of(its.runtime), spaced(rules, reason)})
	}
	p.Table(rows...)
}

func (p *page) ruleImport(answer api.RuleImport) {
	headline := bold("%s imported.", words.Count(len(answer.Imported), "rule"))
	if answer.DryRun {
		headline = bold("%s would be imported.", words.Count(len(answer.Imported), "rule"))
	}
	var known term.Text
	if answer.Known > 0 {
		known = plain("You have %d more already.", answer.Known)
	}
	p.Paragraph(headline, known)
	p.BlankLine()
	var rows []term.Row
	needsTrust := false
	for _, taken := range answer.Imported {
		label := permissionStyle(taken.Decision).Of(string(taken.Decision))
		rows = append(rows, term.Row{label, term.Plain.Of(taken.Text), term.Dim.Of(p.AbbreviateHome(taken.File))})
		needsTrust = needsTrust || taken.Root != "" && taken.Decision == "allow"
	}
	p.Table(rows...)
	p.skippedRules("Not imported", answer.Skipped)
	if needsTrust {
		p.BlankLine()
		p.Paragraph(dim(`The project's allow rules count once you have run "ambit trust".`))
	}
	p.suggestChange("permissions", "sync")
}
