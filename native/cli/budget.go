package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) budgetCommand() *cobra.Command {
	const short = "Ceilings on what a capability may cost, and how much of each is spent"
	command := simpleCommand(a, "budget", short, ops.Budgets, (*page).budgets)
	command.AddCommand(a.setBudgetCommand(), a.clearBudgetCommand())
	return command
}

func (a *app) setBudgetCommand() *cobra.Command {
	in := ops.SetBudget.Defaults
	command := &cobra.Command{
		Use:               "set <capability>",
		Short:             "Set a ceiling on cost; it can restrict a grant, and never widens one",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeIDs(isCapability),
	}
	amount := command.Flags().Float64("amount", 0, "the ceiling, in `USD`")
	command.Flags().StringVar((*string)(&in.Period), "period", string(in.Period),
		"the calendar `PERIOD` that it is for: day, week or month")
	input := func(args []string) ops.SetBudgetInput {
		in.Capability = args[0]
		if command.Flags().Changed("amount") {
			in.Amount = amount
		}
		return in
	}
	return bind(a, command, ops.SetBudget, input, (*page).budgets)
}

func (a *app) clearBudgetCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "clear [capability]",
		Short: "Remove the ceiling of one capability, or all ceilings",
		Args:  cobra.MaximumNArgs(1),
	}
	input := func(args []string) ops.ClearBudgetInput { return ops.ClearBudgetInput{Capability: joinArgs(args)} }
	return bind(a, command, ops.ClearBudget, input, (*page).budgets)
}

func (p *page) budgets(answer api.Budgets) {
	if len(answer.Budgets) == 0 {
		p.Paragraph(bold("No budget is set."))
		p.suggestChange("budget", "set", "hosted-inference", "--amount", "100")
		return
	}
	var rows []term.Row
	for _, budget := range answer.Budgets {
		rows = append(rows, term.Row{term.Bold.Of(shortID(budget.Capability)), budgetSpending(budget)})
	}
	p.Table(rows...)
	for _, budget := range answer.Budgets {
		if budget.CannotTell {
			p.BlankLine()
			p.unpriced(budget.Unpriced)
		}
	}
	p.suggestCommand("can", shortID(answer.Budgets[0].Capability), "--spend", "1")
}

// budgetSpending gives no figure where some use has no price, unless the rest alone is over the budget.
func budgetSpending(budget api.BudgetStatus) term.Text {
	period := "this " + string(budget.Period)
	if budget.Period == ledger.Day {
		period = "today"
	}
	isOver := budget.Spent > budget.Amount
	if budget.CannotTell && !isOver {
		return spaced(term.Yellow.Of("cannot tell"),
			plain("how much of %s is spent %s", term.FormatMoney(budget.Amount), period))
	}
	spending := plain("%s of %s %s", term.FormatMoney(budget.Spent), term.FormatMoney(budget.Amount), period)
	if budget.CannotTell {
		spending = spaced(plain("at least"), spending)
	}
	if isOver {
		spending = spaced(spending, term.Red.Of("(over)"))
	}
	return spending
}
