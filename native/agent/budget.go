package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/native/chatlog"
	"ambit/native/control"
	"ambit/native/llm"
	"ambit/native/ops"
	"ambit/readers/logs"
)

// checkBudgets returns an error if a budget does not allow another request to a model.
func (a *Agent) checkBudgets(ctx context.Context, model *Model) error {
	if err := a.checkTokenBudget(); err != nil {
		return err
	}
	return a.checkMoneyBudget(ctx, model)
}

// checkTokenBudget returns an error if the budget of tokens is spent, or cannot be enforced.
func (a *Agent) checkTokenBudget() error {
	budget := int64(a.Settings().MaxTokens)
	switch {
	case budget <= 0:
		return nil
	case a.replies > 0 && a.usedTokens == 0:
		return errors.New("the server reports no tokens, so --max-tokens cannot be enforced; leave it out")
	case a.usedTokens >= budget:
		return fmt.Errorf("its budget of %d tokens is spent", budget)
	}
	return nil
}

// replyLimit returns how many tokens a model's reply may have, after a request of about size tokens.
func (a *Agent) replyLimit(model *Model, size int) int {
	const (
		minTokens  = 16 // the Responses API refuses a lower limit
		usualLimit = 16_000
		// A model with a large window also takes a higher limit, which its reasoning counts against.
		higherLimit = 32_000
		largeWindow = 400_000
	)
	limit := usualLimit
	window := a.windowOf(model)
	if window >= largeWindow {
		limit = higherLimit
	}
	if window > 0 {
		limit = min(limit, max(window-size, window/5))
	}
	if budget := a.Settings().MaxTokens; budget > 0 {
		limit = min(limit, budget-int(a.usedTokens))
	}
	return max(minTokens, limit)
}

// checkMoneyBudget returns an error if the person's budget for Hosted Inference is spent, or cannot be enforced.
func (a *Agent) checkMoneyBudget(ctx context.Context, model *Model) error {
	if !model.IsHosted() {
		return nil
	}
	budgets, err := control.Call(ctx, a.Plane, ops.Budgets, ops.NoInput{})
	if err != nil {
		return err
	}
	for _, budget := range budgets.Budgets {
		if budget.Capability != node.HostedInference {
			continue
		}
		if slices.Contains(budget.Unpriced, model.Name()) {
			return unenforceable(model.Name())
		}
		if budget.Spent >= budget.Amount {
			return fmt.Errorf(`the budget of $%.2f a %s for Hosted Inference is spent; "ambit budget" shows it`,
				budget.Amount, budget.Period)
		}
		if budget.CannotTell {
			return unenforceable(budget.Unpriced[0])
		}
	}
	return nil
}

func unenforceable(unpriced string) error {
	return fmt.Errorf("%s has no price, so the budget for Hosted Inference cannot be enforced; "+
		`give it one under [prices] in ambit.toml, or with "ambit prices import"`, unpriced)
}

// recordReply records the tokens of every model that worked on a reply.
func (a *Agent) recordReply(ctx context.Context, model *Model, reply llm.Reply) error {
	a.replies++
	answered := llm.Attempt{Model: cmp.Or(reply.AnsweredBy, model.Name()), Tokens: reply.Tokens}
	for _, attempt := range append(reply.Declined, answered) {
		if err := a.recordTokens(ctx, attempt, model.IsHosted()); err != nil {
			return err
		}
	}
	return nil
}

// recordTokens adds a model's tokens to the result, the budget, the chat's cost and the ledger.
func (a *Agent) recordTokens(ctx context.Context, attempt llm.Attempt, isHosted bool) error {
	a.result.Tokens = a.result.AddScaled(attempt.Tokens, 1)
	a.usedTokens += attempt.Total()
	a.spend.Tokens = a.spend.AddScaled(attempt.Tokens, 1)
	price := a.PriceOf(attempt.Model)
	name := logs.Name(attempt.Model)
	switch {
	case price != nil:
		dollars, _ := price.Cost(&ledger.TokenUsage{Responses: 1, Tokens: attempt.Tokens})
		a.spend.Dollars += dollars
	case !isHosted:
		name = ledger.LocalModelPrefix + name
	case !slices.Contains(a.spend.Unpriced, name):
		a.spend.Unpriced = append(a.spend.Unpriced, name)
	}
	a.save(chatlog.Record{Spend: &a.spend})

	response := ledger.Response{
		Key:    logs.Key(a.Plane.Session, rand.Text()),
		At:     time.Now(),
		Model:  name,
		Tokens: attempt.Tokens,
		Source: ledger.Source{
			Runtime: string(setup.AmbitRuntime),
			Session: a.Plane.Session,
			Project: a.Plane.Bounds.Project,
		},
	}
	_, err := control.Call(ctx, a.Plane, ops.RecordTokens, response)
	return err
}

// Usage is what a conversation has used, and how full its model's window is.
type Usage struct {
	chatlog.Spend
	// Context is about how many tokens the next request has, and Window how many fit, or 0 if that is not known.
	Context int
	Window  int
	// SinceStart counts the tokens that the budget of tokens is held against.
	SinceStart int64
}

// Usage returns what the conversation has used.
func (a *Agent) Usage() Usage {
	return Usage{Spend: a.spend, Context: a.main.size, Window: a.windowOf(a.models.main), SinceStart: a.usedTokens}
}
