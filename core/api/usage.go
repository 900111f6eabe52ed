package api

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"ambit/core/ledger"
	"ambit/core/words"
)

// usageWindow is the length of the period in which a subscription limits usage.
const usageWindow = 5 * time.Hour

// Usage answers: how many tokens were used, and what would they cost at list prices?
type Usage struct {
	Origin
	NoData
	By     string     `json:"by"`
	Totals UsageRow   `json:"totals"`
	Rows   []UsageRow `json:"rows"`
	// PricesDate is the date of the prices that ship with Ambit.
	PricesDate string `json:"prices_dated"`
}

// UsageRow is the tokens and the cost of one group of model responses.
type UsageRow struct {
	Name string `json:"name"`
	ledger.Tokens
	Total     int64 `json:"total_tokens"`
	Responses int   `json:"responses"`
	// Cost covers the models that have a price. It is null if none has.
	Cost *float64 `json:"cost_usd"`
	// Unpriced lists the models that Cost leaves out.
	Unpriced []string `json:"unpriced"`
}

// UsageGroupings returns the names of the ways in which usage can be grouped.
func UsageGroupings() []string {
	return []string{"day", "model", "project", "session", "runtime", "window"}
}

// Usage sums the tokens in the ledger by the named grouping, or by day if by is
// empty. Days and windows are in the order of time, and other rows costliest first.
func (m *Map) Usage(by string) (Usage, error) {
	by = cmp.Or(by, "day")
	groupOf := m.usageGrouper(by)
	if groupOf == nil {
		return Usage{}, fmt.Errorf("usage can be grouped by %s, not by %q", words.List(UsageGroupings(), "or"), by)
	}
	uses := m.records.TokenUsage
	usage := Usage{
		Origin:     m.origin(),
		By:         by,
		Totals:     m.totalUsage(uses),
		Rows:       m.sumUsage(uses, groupOf),
		PricesDate: m.records.Prices.Dated,
	}
	if len(uses) == 0 {
		reason := "No log of " + words.List(m.options.Runtimes.WithLogs(), "or") + " records any tokens in this period."
		usage.NoData = m.explainNoData(reason, "ambit where")
	}
	if by != "day" && by != "window" {
		slices.SortStableFunc(usage.Rows, func(x, y UsageRow) int {
			return cmp.Or(cmp.Compare(y.costOrZero(), x.costOrZero()), cmp.Compare(y.Total, x.Total))
		})
	}
	return usage, nil
}

// usageGrouper returns the function that names the group of a use, or nil for an unknown grouping.
func (m *Map) usageGrouper(by string) func(ledger.TokenUsage) string {
	switch by {
	case "day":
		return m.dateOfUse
	case "model":
		return modelOfUse
	case "project":
		return func(use ledger.TokenUsage) string { return cmp.Or(use.Project, "unknown") }
	case "session":
		return sessionOfUse
	case "runtime":
		return func(use ledger.TokenUsage) string { return use.Runtime }
	case "window":
		return windowGrouper(m.records.Now.Location())
	}
	return nil
}

func (m *Map) dateOfUse(use ledger.TokenUsage) string {
	return use.At.In(m.records.Now.Location()).Format(time.DateOnly)
}

func modelOfUse(use ledger.TokenUsage) string { return cmp.Or(use.Model, "unknown") }

func sessionOfUse(use ledger.TokenUsage) string { return use.Session }

// windowGrouper returns a function that names the usage window of each use. It
// must be given the uses in the order of time, because a runtime's window opens
// at the start of the hour of its first response after the last window closed.
func windowGrouper(zone *time.Location) func(ledger.TokenUsage) string {
	openedAt := map[string]time.Time{}
	return func(use ledger.TokenUsage) string {
		if use.At.Sub(openedAt[use.Runtime]) >= usageWindow {
			openedAt[use.Runtime] = use.At.Truncate(time.Hour)
		}
		start := openedAt[use.Runtime].In(zone)
		end := start.Add(usageWindow)
		return start.Format("2006-01-02 15:04") + "–" + end.Format("15:04") + " " + use.Runtime
	}
}

// usageGroup collects the uses that make up one row.
type usageGroup struct {
	name          string
	responses     int
	tokensByModel map[string]ledger.Tokens
}

// sumUsage sums uses by the name that groupOf gives each, in the order of each group's first use.
func (m *Map) sumUsage(uses []ledger.TokenUsage, groupOf func(ledger.TokenUsage) string) []UsageRow {
	var groups []*usageGroup
	byName := map[string]*usageGroup{}
	for _, use := range uses {
		name := groupOf(use)
		group := byName[name]
		if group == nil {
			group = &usageGroup{name: name, tokensByModel: map[string]ledger.Tokens{}}
			byName[name] = group
			groups = append(groups, group)
		}
		group.responses += use.Responses
		group.tokensByModel[use.Model] = group.tokensByModel[use.Model].AddScaled(use.Tokens, 1)
	}
	prices := m.effectivePrices()
	return each(groups, func(group *usageGroup) UsageRow { return group.sum(prices) })
}

func (g *usageGroup) sum(prices ledger.Prices) UsageRow {
	sum := UsageRow{Name: g.name, Responses: g.responses, Unpriced: []string{}}
	for _, model := range slices.Sorted(maps.Keys(g.tokensByModel)) {
		tokens := g.tokensByModel[model]
		sum.Tokens = sum.Tokens.AddScaled(tokens, 1)
		price, ok := prices.Lookup(model)
		if !ok {
			sum.Unpriced = append(sum.Unpriced, cmp.Or(model, "unknown"))
			continue
		}
		sum.Cost = new(roundDollars(sum.costOrZero() + price.Cost(tokens)))
	}
	sum.Total = sum.Tokens.Total()
	return sum
}

// totalUsage sums all of uses into one row.
func (m *Map) totalUsage(uses []ledger.TokenUsage) UsageRow {
	const name = "all"
	if len(uses) == 0 {
		return UsageRow{Name: name, Unpriced: []string{}}
	}
	return m.sumUsage(uses, func(ledger.TokenUsage) string { return name })[0]
}

// effectivePrices returns the prices that ship with Ambit, overridden by those in ambit.toml.
func (m *Map) effectivePrices() ledger.Prices {
	prices := ledger.Prices{Dated: m.records.Prices.Dated, Models: map[string]ledger.Price{}}
	maps.Copy(prices.Models, m.records.Prices.Models)
	maps.Copy(prices.Models, m.graph.Config.Prices)
	return prices
}

func (s UsageRow) costOrZero() float64 {
	if s.Cost == nil {
		return 0
	}
	return *s.Cost
}

// roundDollars rounds to eight decimals, which removes the noise of floating-point sums.
func roundDollars(amount float64) float64 { return math.Round(amount*1e8) / 1e8 }
