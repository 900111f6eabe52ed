package api

import (
	"slices"
	"strings"

	"ambit/core/ledger"
	"ambit/core/node"
)

// Budgets answers: what may each capability cost, and how much of that is spent?
type Budgets struct {
	Origin
	Budgets []BudgetStatus `json:"budgets"`
}

// BudgetStatus is a budget, and what has been spent in its current period.
type BudgetStatus struct {
	ledger.Budget
	// Spent is all that is spent, unless CannotTell is set. Then it is only the part that has a price.
	Spent      float64 `json:"spent_usd"`
	CannotTell bool    `json:"cannot_tell"`
	// Unpriced lists the models whose tokens Spent leaves out, because they have no price.
	Unpriced []string `json:"unpriced"`
}

// Budgets lists every budget with its spending. All runtimes spend from the same budgets.
func (m *Map) Budgets() Budgets {
	whole := m.Whole()
	return Budgets{Origin: whole.origin(), Budgets: each(m.records.Budgets, whole.budgetStatus)}
}

// budgetStatus sums the spending in a budget's current period. Hosted Inference
// is priced from its tokens, and any other capability from what runtimes reported.
func (m *Map) budgetStatus(budget ledger.Budget) BudgetStatus {
	start := budget.Period.Start(m.records.Now)
	if budget.Capability == node.HostedInference {
		inPeriod := where(m.records.TokenUsage, func(use ledger.TokenUsage) bool { return !use.At.Before(start) })
		_, total := m.sumTokens(inPeriod, ByModel)
		unpriced := slices.DeleteFunc(total.Unpriced, func(model string) bool {
			return strings.HasPrefix(model, ledger.LocalModelPrefix) || m.isDownloadedModel(model)
		})
		return BudgetStatus{
			Budget:     budget,
			Spent:      total.costOrZero(),
			CannotTell: len(unpriced) > 0,
			Unpriced:   unpriced,
		}
	}
	spent := 0.0
	for _, spend := range m.records.Spending {
		if spend.Capability == budget.Capability && !spend.At.Before(start) {
			spent = roundDollars(spent + spend.Dollars)
		}
	}
	return BudgetStatus{Budget: budget, Spent: spent, Unpriced: []string{}}
}
