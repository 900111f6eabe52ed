package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) budget() *cobra.Command {
	const short = "Ceilings on what a capability may cost, and how much of each is spent"
	command := bindPlain(a, "budget", short, ops.Budgets, (*page).budgets)
	command.AddCommand(a.setBudget(), a.clearBudget())
	return command
}

func (a *app) setBudget() *cobra.Command {
	in := ops.SetBudget.Defaults
	command := &cobra.Command{
		Use:               "set <capability>",
		Short:             "Set a ceiling; it bounds a grant, and never widens one",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeIDs(isCapability),
	}
	command.Flags().Float64Var(&in.Amount, "amount", in.Amount, "the ceiling, in `USD`")
	command.Flags().StringVar((*string)(&in.Period), "period", string(in.Period),
		"the calendar `PERIOD` that it is for: day, week or month")
	input := func(args []string) ops.SetBudgetInput {
		in.Capability = args[0]
		return in
	}
	return bind(a, command, ops.SetBudget, input, (*page).budgets)
}

func (a *app) clearBudget() *cobra.Command {
	command := &cobra.Command{
		Use:   "clear [capability]",
		Short: "Remove a ceiling, or with none named all",
		Args:  cobra.MaximumNArgs(1),
	}
	input := func(args []string) ops.ClearBudgetInput { return ops.ClearBudgetInput{Capability: joined(args)} }
	return bind(a, command, ops.ClearBudget, input, (*page).budgets)
}

func (p *page) budgets(b api.Budgets) {
	if len(b.Budgets) == 0 {
		p.Paragraph(bold("No budget is set."))
		p.typeNext("budget", "set", "hosted-inference", "--amount", "100")
		return
	}
	var rows []term.Row
	for _, one := range b.Budgets {
		spent := plain("%s of %s this %s", money(one.Spent), money(one.Amount), one.Period)
		if one.Spent > one.Amount {
			spent = term.Join(" ", spent, term.Red.Of("(over)"))
		}
		if len(one.Unpriced) > 0 {
			spent = term.Join(" ", spent, dim("(without %s, which is unpriced)", words.ShortList(one.Unpriced, 2)))
		}
		rows = append(rows, term.Row{term.Bold.Of(typed(one.Capability)), spent})
	}
	p.Table(rows...)
	p.typeNext("can", typed(b.Budgets[0].Capability), "--spend", "1")
}
