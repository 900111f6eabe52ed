package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/chatlog"
	"ambit/native/ops"
	"ambit/native/term"
)

const budgetUsage = "/budget 20 week for dollars in a day, week or month; /budget off; or /budget tokens 500000"

func (s *session) budgetCommand(ctx context.Context, arguments string) error {
	if err := s.changeBudget(ctx, arguments); err != nil {
		return err
	}
	budgets, err := ops.Budgets.Call(ctx, s.Person, ops.NoInput{})
	if err != nil {
		return err
	}
	money := "none"
	for _, budget := range budgets.Budgets {
		if budget.Capability == node.HostedInference {
			spent := formatCost(chatlog.Spend{Dollars: budget.Spent, Unpriced: budget.Unpriced})
			money = fmt.Sprintf("%s of %s a %s, spent by all your agents on hosted models",
				spent, term.FormatMoney(budget.Amount), budget.Period)
		}
	}
	tokens := "none"
	if limit := s.agent.Settings().MaxTokens; limit > 0 {
		used := term.FormatThousands(int(s.agent.Usage().SinceStart))
		tokens = fmt.Sprintf("%s of %s, until you leave", used, term.FormatThousands(limit))
	}
	rows := []term.Row{s.row("this chat", s.describeSpend()), s.row("budget", money), s.row("tokens", tokens)}
	s.showTable("Spending. The agent stops at either limit.", rows, "To change them: "+budgetUsage+".")
	return nil
}

// changeBudget changes the budget of Hosted Inference, which "ambit budget" also does, or this chat's tokens.
func (s *session) changeBudget(ctx context.Context, arguments string) error {
	capability := node.HostedInference.Name()
	first, rest := cutWord(arguments)
	switch first {
	case "":
		return nil
	case "off":
		_, err := ops.ClearBudget.Call(ctx, s.Person, ops.ClearBudgetInput{Capability: capability})
		return err
	case "tokens":
		return s.limitTokens(rest)
	}
	amount, err := strconv.ParseFloat(strings.TrimPrefix(first, "$"), 64)
	if err != nil {
		return errors.New("write " + budgetUsage)
	}
	period := cmp.Or(ledger.Period(rest), ledger.Month)
	budget := ops.SetBudgetInput{Capability: capability, Amount: &amount, Period: period}
	_, err = ops.SetBudget.Call(ctx, s.Person, budget)
	return err
}

func (s *session) limitTokens(typed string) error {
	if typed == "off" {
		typed = "0"
	}
	limit, err := strconv.Atoi(strings.NewReplacer(",", "", "_", "").Replace(typed))
	if err != nil || limit < 0 {
		return errors.New("write /budget tokens and then a number, or off")
	}
	settings := s.agent.Settings()
	settings.MaxTokens = limit
	return s.useSettings(settings)
}

func (s *session) describeSpend() string {
	spend := s.agent.Usage().Spend
	text := fmt.Sprintf("%s for %s tokens, of which %s were cached",
		formatCost(spend), term.FormatThousands(int(spend.Total())), term.FormatThousands(int(spend.CacheRead)))
	if len(spend.Unpriced) > 0 {
		text += "; Ambit has no price for " + words.List(spend.Unpriced, "or")
	}
	return text
}
