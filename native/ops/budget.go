package ops

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/node"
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
	Capability string `json:"capability"`
	// Amount is required. It is a pointer because zero is an amount.
	Amount *float64      `json:"amount"`
	Period ledger.Period `json:"period,omitempty"`
}

// SetBudget sets a ceiling on what a capability may cost. It bounds a grant, and never widens one.
var SetBudget = &Operation[SetBudgetInput, api.Budgets]{
	Info:     Info{Name: "set_budget", Effect: ChangesLimits, OwnSetupOnly: true, NeedsNoConfig: true},
	Defaults: SetBudgetInput{Period: ledger.Month},
	Check: func(in SetBudgetInput) error {
		if in.Amount == nil || !isAmount(*in.Amount) {
			return errors.New("give the amount in dollars, such as 50")
		}
		return checkOneOf("period", in.Period, ledger.Day, ledger.Week, ledger.Month)
	},
	Run: func(ctx context.Context, c *Call, in SetBudgetInput) (api.Budgets, error) {
		use, err := c.Use(in.Capability)
		if err != nil {
			return api.Budgets{}, err
		}
		budget := ledger.Budget{Capability: use.Capability, Amount: *in.Amount, Period: in.Period}
		event := budgetEvent(c, use.Capability, fmt.Sprintf("$%.2f a %s", budget.Amount, budget.Period))
		return changeBudgets(ctx, c, func(db *store.Store) error { return db.SetBudget(budget, event) })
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
	Run:  runClearBudget,
}

func runClearBudget(ctx context.Context, c *Call, in ClearBudgetInput) (api.Budgets, error) {
	var capabilities []node.ID
	if in.Capability == "" {
		for _, status := range c.Budgets().Budgets {
			capabilities = append(capabilities, status.Capability)
		}
	} else {
		use, err := c.Use(in.Capability)
		if err != nil {
			return api.Budgets{}, err
		}
		capabilities = []node.ID{use.Capability}
	}
	return changeBudgets(ctx, c, func(db *store.Store) error {
		for _, capability := range capabilities {
			if err := db.ClearBudget(capability, budgetEvent(c, capability, "cleared")); err != nil {
				return err
			}
		}
		return nil
	})
}

func budgetEvent(c *Call, capability node.ID, detail string) ledger.Event {
	return ledger.Event{
		At:     time.Now(),
		Actor:  c.Actor,
		Action: ledger.BudgetSet,
		Target: string(capability),
		Detail: detail,
	}
}

// changeBudgets makes a change to the database, and answers with the budgets as they are afterwards.
func changeBudgets(ctx context.Context, c *Call, change func(*store.Store) error) (api.Budgets, error) {
	after, err := c.Write(change)
	if err != nil {
		return api.Budgets{}, err
	}
	return Budgets.CallOn(ctx, c.Session, after, NoInput{})
}
