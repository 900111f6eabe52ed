package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/rule"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) permissionsCommand() *cobra.Command {
	const short = "What each agent may really do, by its own settings and your rules"
	command := simpleCommand(a, "permissions", short, ops.Permissions, (*page).permissions)
	command.Example = "ambit permissions deny 'sh(git push*)'\n" +
		"ambit permissions test 'make && git push'\n" +
		"ambit permissions suggest"
	for _, list := range []string{"allow", "ask", "deny"} {
		command.AddCommand(a.setRuleCommand(list, list, "Add a rule to the "+list+" list of your ambit.toml"))
	}
	command.AddCommand(a.setRuleCommand("remove", "", "Remove a rule from your ambit.toml"), a.testPermissionCommand())
	command.AddCommand(a.suggestRulesCommand(), a.acceptRulesCommand(), a.importRulesCommand(), a.syncRulesCommand())
	return command
}

// setRuleCommand returns a command that moves a rule to a list. An empty list removes the rule.
func (a *app) setRuleCommand(verb, list, short string) *cobra.Command {
	command := &cobra.Command{
		Use:   verb + " <rule>",
		Short: short,
		Args:  requireArgument("a rule, such as 'sh(git push*)'"),
	}
	input := func(args []string) ops.SetRuleInput { return ops.SetRuleInput{Rule: joinArgs(args), List: list} }
	return bind(a, command, ops.SetRule, input, (*page).changedRules)
}

func (p *page) permissions(permissions api.Permissions) {
	p.runtimePermissions(permissions.Runtimes)
	p.permissionProblems(permissions.Problems)
	if len(permissions.Runtimes)+len(permissions.Problems) > 0 {
		p.Heading("Ambit's own rules")
	}
	p.ownRules(permissions)
	p.suggestCommand("permissions", "test", "git push")
}

// changedRules is the page after a change to Ambit's own rules.
func (p *page) changedRules(permissions api.Permissions) {
	p.ownRules(permissions)
	p.permissionProblems(slices.DeleteFunc(permissions.Problems, func(problem api.PermissionProblem) bool {
		return problem.Runtime != setup.AmbitRuntime
	}))
	p.suggestChange("permissions", "sync")
}

func (p *page) permissionProblems(problems []api.PermissionProblem) {
	if len(problems) == 0 {
		return
	}
	p.Heading(words.Count(len(problems), "problem"))
	for _, problem := range problems {
		p.ListItem(term.Yellow.Of("!"), p.place(problem.Place), plain("%s.", p.AbbreviateHome(problem.Message)))
		p.Indented(2, dim("Fix: %s.", p.AbbreviateHome(problem.Fix)))
	}
}

func (p *page) ownRules(rules api.Permissions) {
	p.Paragraph(
		bold("%d deny, %d ask and %d allow rules.", len(rules.Deny), len(rules.Ask), len(rules.Allow)),
		plain("Taint is set to %s.", rules.Taint),
		plain("The guard is set to %s.", rules.Guard),
		confirmDefaultsNote(rules.ConfirmDefaults),
		whereRulesHold(rules.Runtimes),
	)
	if rules.Trouble != "" {
		p.Paragraph(
			term.Red.Of("The gate asks about every call until this is fixed:"),
			term.Plain.Of(p.AbbreviateHome(rules.Trouble)),
		)
	}
	p.BlankLine()
	p.Table(slices.Concat(
		p.ruleRows(term.Red.Of("deny"), rules.Deny),
		p.ruleRows(term.Yellow.Of("ask"), rules.Ask),
		p.ruleRows(term.Green.Of("allow"), rules.Allow),
		p.ruleRows(dim("allow, once trusted"), rules.Untrusted),
	)...)
}

func confirmDefaultsNote(isSet bool) term.Text {
	if !isSet {
		return nil
	}
	return plain("An action that is confirm by default prompts too.")
}

func whereRulesHold(runtimes []api.RuntimePermissions) term.Text {
	var gated []string
	for _, runtime := range runtimes {
		if runtime.Gate.IsLive {
			gated = append(gated, runtime.Name)
		}
	}
	if len(gated) == 0 {
		return term.Yellow.Of("No runtime runs the gate, so neither these rules nor the floor hold in any. " +
			`"ambit connect RUNTIME --gate" installs it.`)
	}
	return plain("These rules and the floor hold in %s, where the gate is live.", words.List(gated, "and"))
}

func (p *page) ruleRows(label term.Text, rules []rule.Rule) []term.Row {
	var rows []term.Row
	for _, listed := range rules {
		position := dim("%s:%d", p.AbbreviateHome(listed.File), listed.Line)
		rows = append(rows, term.Row{label, term.Plain.Of(listed.Text), position})
	}
	return rows
}
