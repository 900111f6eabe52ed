package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) permissions() *cobra.Command {
	const short = "The deny, ask and allow rules that hold here"
	command := bindPlain(a, "permissions", short, ops.Permissions, (*page).permissions)
	command.Example = "ambit permissions deny 'sh(git push*)'\n" +
		"ambit permissions ask 'mcp(github/merge*)'\n" +
		"ambit permissions test 'make && git push'"
	for _, list := range []string{"allow", "ask", "deny"} {
		command.AddCommand(a.setRule(list, list, "Add a rule to the "+list+" list of your ambit.toml"))
	}
	command.AddCommand(a.setRule("remove", "", "Take a rule out of your ambit.toml"), a.testPermission())
	return command
}

func (a *app) setRule(verb, list, short string) *cobra.Command {
	command := &cobra.Command{Use: verb + " <rule>", Short: short, Args: needs("a rule, such as 'sh(git push*)'")}
	input := func(args []string) ops.SetRuleInput { return ops.SetRuleInput{Rule: joined(args), List: list} }
	return bind(a, command, ops.SetRule, input, (*page).permissions)
}

func (a *app) testPermission() *cobra.Command {
	var in ops.TestPermissionInput
	command := &cobra.Command{
		Use:   "test <command>",
		Short: "Explain the verdict on a command, without running it",
		Args:  needs("a command"),
	}
	modeFlag(command, &in.Mode, "judge it as a step of Ambit's own in this `MODE`")
	// One argument is a whole command line, and several are its words.
	input := func(args []string) ops.TestPermissionInput {
		in.Command = args[0]
		if len(args) > 1 {
			in.Command = shell.Quote(args)
		}
		return in
	}
	return bind(a, command, ops.TestPermission, input, (*page).verdict)
}

func modeFlag(command *cobra.Command, mode *authority.Mode, usage string) {
	command.Flags().StringVar((*string)(mode), "mode", "", usage+": plan, default, acceptEdits or yolo")
}

func (p *page) verdict(v authority.Verdict) {
	label := map[authority.Decision]term.Text{
		authority.Deny: term.Red.Of("DENY"), authority.Ask: term.Yellow.Of("ASK"), authority.Allow: term.Green.Of("ALLOW"), authority.Silent: bold("No opinion:"),
	}[v.Decision]
	p.Paragraph(label, plain("%s.", v.Reason))
	p.BlankLine()
	var rows []term.Row
	if v.Decision != authority.Silent {
		rows = []term.Row{{dim("layer"), term.Plain.Of(string(v.Layer))}, {dim("rule"), term.Plain.Of(v.Rule)}}
	}
	for i, part := range v.Parts {
		rows = append(rows, term.Row{dim("part %d", i+1), term.Plain.Of(part)})
	}
	if v.Lift != "" {
		rows = append(rows, term.Row{dim("to lift it"), term.Cyan.Of(p.AbbreviateHome(v.Lift))})
	}
	p.Table(rows...)
}

func (p *page) permissions(r api.Permissions) {
	p.Paragraph(bold("%d deny, %d ask and %d allow rules.", len(r.Deny), len(r.Ask), len(r.Allow)), plain("Taint is set to %s. The floor holds whatever they say.", r.Taint))
	if r.Trouble != "" {
		p.Paragraph(term.Red.Of("The gate asks about every call until this is mended:"), term.Plain.Of(p.AbbreviateHome(r.Trouble)))
	}
	p.BlankLine()
	var rows []term.Row
	for i, list := range [][]rule.Rule{r.Deny, r.Ask, r.Allow, r.Untrusted} {
		label := []term.Text{term.Red.Of("deny"), term.Yellow.Of("ask"), term.Green.Of("allow"), dim("allow, once trusted")}[i]
		for _, one := range list {
			rows = append(rows, term.Row{label, term.Plain.Of(one.Text), dim("%s:%d", p.AbbreviateHome(one.File), one.Line)})
		}
	}
	if p.Table(rows...); rows == nil {
		p.typeNext("permissions", "ask", "sh(git push*)")
	} else {
		p.typeNext("permissions", "test", "git push")
	}
}
