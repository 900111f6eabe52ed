package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/outcome"
	"ambit/core/permission"
	"ambit/core/shell"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) testPermissionCommand() *cobra.Command {
	in := ops.TestPermissionInput{MayRunGit: true}
	command := &cobra.Command{
		Use:   "test <command>",
		Short: "What each agent would do with a call, without running it",
		Example: "ambit permissions test 'make && git push'\n" +
			"ambit permissions test --kind read .env\n" +
			"ambit permissions test --kind mcp github/merge_pull_request",
		Args: requireArgument("a command"),
	}
	command.Flags().StringVar((*string)(&in.Kind), "kind", "",
		"the `KIND` of call: sh (the default), read or edit for a file, fetch for a URL, mcp for server/tool")
	addModeFlag(command, &in.Mode, "judge it as a step of Ambit's own in this `MODE`")
	// One argument is a whole command line, and several are its words.
	input := func(args []string) ops.TestPermissionInput {
		in.Command = args[0]
		if len(args) > 1 {
			in.Command = shell.Quote(args)
		}
		return in
	}
	render := func(p *page, test api.PermissionTest) {
		// A step of Ambit's own goes through no runtime.
		if in.Mode == "" && len(test.Runtimes) > 0 {
			p.outcomes(test.Runtimes)
			p.Heading("Ambit's own rules")
		}
		p.verdict(test.Verdict)
	}
	return bind(a, command, ops.TestPermission, input, render)
}

func (p *page) outcomes(outcomes []outcome.Outcome) {
	var rows []term.Row
	for _, predicted := range outcomes {
		explanation := p.explainOutcome(predicted)
		rows = append(rows, term.Row{term.Bold.Of(predicted.Name), outcomeLabel(predicted), explanation})
		if predicted.Rule != "" || predicted.File != "" {
			rows = append(rows, term.Row{nil, nil, spaced(term.Cyan.Of(predicted.Rule), p.place(predicted.Place))})
		}
	}
	p.Table(rows...)
}

// explainOutcome says what the runtime does, and then what the gate adds.
func (p *page) explainOutcome(predicted outcome.Outcome) term.Text {
	reason := p.AbbreviateHome(predicted.Reason)
	if predicted.Part != "" {
		reason = "`" + predicted.Part + "`: " + reason
	}
	if predicted.IsDocumented {
		reason += " (read from its documentation)"
	}
	switch {
	case predicted.Gate == "":
		return spaced(plain("%s.", reason), dim("No gate."))
	case !predicted.IsDueToGate():
		return spaced(plain("%s.", reason), dim("The gate adds nothing."))
	case predicted.GateCondition != "":
		return plain("by the gate, if %s. Otherwise, %s: %s.", predicted.GateCondition, predicted.Decision, reason)
	case predicted.Gate == authority.Ask && predicted.Result == permission.Deny:
		return plain("by the gate, which cannot ask there. Without it, %s: %s.", predicted.Decision, reason)
	}
	return plain("by the gate. Without it, %s: %s.", predicted.Decision, reason)
}

func (p *page) place(place permission.Place) term.Text {
	return term.Dim.Of(formatPosition(p.AbbreviateHome(place.File), place.Line))
}

// outcomeLabel is the word for what happens to a call.
func outcomeLabel(predicted outcome.Outcome) term.Text {
	if predicted.Result == permission.Allow && predicted.IsConfined {
		return term.Plain.Of("sandboxed")
	}
	return permissionStyle(predicted.Result).Of(string(predicted.Result))
}

func permissionStyle(decision permission.Decision) term.Style {
	if decision == permission.Unknown {
		return term.Dim
	}
	return decisionStyle(authority.Decision(decision))
}

func (p *page) verdict(verdict authority.Verdict) {
	p.Paragraph(decisionLabel(verdict.Decision), plain("%s.", verdict.Reason))
	p.BlankLine()
	var rows []term.Row
	if verdict.Decision != authority.Silent {
		rows = append(rows,
			term.Row{dim("layer"), term.Plain.Of(string(verdict.Layer))},
			term.Row{dim("rule"), term.Plain.Of(verdict.Rule)},
		)
	}
	for i, part := range verdict.Parts {
		rows = append(rows, term.Row{dim("part %d", i+1), term.Plain.Of(part)})
	}
	if verdict.Remedy != "" {
		rows = append(rows, term.Row{dim("to lift it"), term.Cyan.Of(p.AbbreviateHome(verdict.Remedy))})
	}
	p.Table(rows...)
}

func decisionLabel(decision authority.Decision) term.Text {
	switch decision {
	case authority.Deny:
		return term.Red.Of("DENY")
	case authority.Ask:
		return term.Yellow.Of("ASK")
	case authority.Allow:
		return term.Green.Of("ALLOW")
	}
	return bold("No opinion:")
}
