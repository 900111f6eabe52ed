package ops

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/native/source"
	"ambit/native/store"
)

// Budgets lists each ceiling on cost, and how much of it is spent.
var Budgets = &Operation[NoInput, api.Budgets]{
	Info:  Info{Name: "budget", Effect: Reads, NeedsNoConfig: true},
	Needs: always[NoInput](source.Needs{Spending: true}),
	Run:   answerOf((*api.Map).Budgets),
}

// SetBudgetInput is the input of SetBudget.
type SetBudgetInput struct {
	Capability string        `json:"capability"`
	Amount     float64       `json:"amount"`
	Period     ledger.Period `json:"period,omitempty"`
}

// SetBudget sets a ceiling on what a capability may cost. It bounds a grant, and never widens one.
var SetBudget = &Operation[SetBudgetInput, api.Budgets]{
	Info: Info{Name: "set_budget", Effect: ChangesLimits, OwnSetupOnly: true, NeedsNoConfig: true},
	// The amount has no default, and zero is an amount.
	Defaults: SetBudgetInput{Amount: -1, Period: ledger.Month},
	Check: func(in SetBudgetInput) error {
		if !isAmount(in.Amount) {
			return errors.New("--amount takes dollars, such as 50")
		}
		return checkOneOf("period", in.Period, ledger.Day, ledger.Week, ledger.Month)
	},
	Run: func(ctx context.Context, c *Call, in SetBudgetInput) (api.Budgets, error) {
		use, err := c.Use(in.Capability)
		if err != nil {
			return api.Budgets{}, err
		}
		budget := ledger.Budget{Capability: use.Capability, Amount: in.Amount, Period: in.Period}
		return storeBudgets(ctx, c, []ledger.Budget{budget}, fmt.Sprintf("$%.2f a %s", in.Amount, in.Period))
	},
}

// ClearBudgetInput is the input of ClearBudget.
type ClearBudgetInput struct {
	// Capability is empty for all.
	Capability string `json:"capability,omitempty"`
}

// ClearBudget removes a capability's ceiling, or every ceiling.
var ClearBudget = &Operation[ClearBudgetInput, api.Budgets]{
	Info: Info{Name: "clear_budget", Effect: ChangesLimits, OwnSetupOnly: true, NeedsNoConfig: true},
	Run: func(ctx context.Context, c *Call, in ClearBudgetInput) (api.Budgets, error) {
		// The store removes a budget that has no period.
		var cleared []ledger.Budget
		if in.Capability == "" {
			for _, status := range c.Budgets().Budgets {
				cleared = append(cleared, ledger.Budget{Capability: status.Capability})
			}
			return storeBudgets(ctx, c, cleared, "cleared")
		}
		use, err := c.Use(in.Capability)
		if err != nil {
			return api.Budgets{}, err
		}
		return storeBudgets(ctx, c, []ledger.Budget{{Capability: use.Capability}}, "cleared")
	},
}

// storeBudgets answers with the budgets as they are afterwards. detail is for the audit trail.
func storeBudgets(ctx context.Context, c *Call, budgets []ledger.Budget, detail string) (api.Budgets, error) {
	after, err := c.Write(func(db *store.Store) error {
		for _, budget := range budgets {
			event := ledger.Event{
				At:     time.Now(),
				Actor:  c.Actor,
				Action: ledger.BudgetSet,
				Target: string(budget.Capability),
				Detail: detail,
			}
			if err := db.SetBudget(budget, event); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return api.Budgets{}, err
	}
	return Budgets.CallOn(ctx, c.Session, after, NoInput{})
}
