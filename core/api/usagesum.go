package api

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ambit/core/ledger"
)

// usageSum adds up the uses of models that make up one row.
type usageSum struct {
	name        string
	source      ledger.Source
	first, last time.Time
	tokens      ledger.Tokens
	responses   int
	sideTokens  int64
	searches    int64
	dollars     float64
	isPriced    bool
	unpriced    []string
}

// sumUsage sums uses by the name that groupOf gives each, in the order of each group's first use.
func (m *Map) sumUsage(uses []ledger.TokenUsage, groupOf func(*ledger.TokenUsage) string) []*usageSum {
	pricer := m.Pricer()
	var sums []*usageSum
	byName := map[string]*usageSum{}
	for i := range uses {
		use := &uses[i]
		name := groupOf(use)
		sum := byName[name]
		if sum == nil {
			sum = &usageSum{name: name, first: use.At, last: use.At}
			byName[name] = sum
			sums = append(sums, sum)
		}
		sum.add(use, pricer)
	}
	slices.SortFunc(sums, func(x, y *usageSum) int {
		return cmp.Or(x.first.Compare(y.first), cmp.Compare(x.name, y.name))
	})
	return sums
}

func (s *usageSum) add(use *ledger.TokenUsage, pricer *ledger.Pricer) {
	if s.source.Project == "" {
		s.source = use.Source
	}
	if use.At.Before(s.first) {
		s.first = use.At
	}
	if use.At.After(s.last) {
		s.last = use.At
	}
	s.tokens = s.tokens.AddScaled(use.Tokens, 1)
	s.responses += use.Responses
	s.searches += use.Searches
	if use.Responses == 0 {
		s.sideTokens += use.Total()
	}
	dollars, unpriced := pricer.Cost(use)
	s.dollars += dollars
	s.isPriced = s.isPriced || unpriced == "" || dollars > 0
	if unpriced != "" && !slices.Contains(s.unpriced, unpriced) {
		s.unpriced = append(s.unpriced, unpriced)
	}
}

func (s *usageSum) row() UsageRow {
	row := UsageRow{
		Name:       s.name,
		Tokens:     s.tokens,
		Total:      s.tokens.Total(),
		Responses:  s.responses,
		SideTokens: s.sideTokens,
		Searches:   s.searches,
		Unpriced:   listOf(s.unpriced),
	}
	slices.Sort(row.Unpriced)
	row.Unpriced = slices.Compact(row.Unpriced)
	if s.isPriced {
		row.Cost = new(roundDollars(s.dollars))
	}
	return row
}

func (s *usageSum) span(zone *time.Location) *SessionSpan {
	return &SessionSpan{
		Runtime: s.source.Runtime,
		Project: s.source.Project,
		First:   s.first.In(zone),
		Last:    s.last.In(zone),
		Minutes: int(s.last.Sub(s.first).Minutes()),
	}
}

// totalOf sums sums into one row.
func totalOf(sums []*usageSum) UsageRow {
	total := usageSum{name: "all"}
	for _, sum := range sums {
		total.tokens = total.tokens.AddScaled(sum.tokens, 1)
		total.responses += sum.responses
		total.sideTokens += sum.sideTokens
		total.searches += sum.searches
		total.dollars += sum.dollars
		total.isPriced = total.isPriced || sum.isPriced
		total.unpriced = append(total.unpriced, sum.unpriced...)
	}
	return total.row()
}

func (s UsageRow) costOrZero() float64 {
	if s.Cost == nil {
		return 0
	}
	return *s.Cost
}

// roundDollars rounds to eight decimals, which removes the noise of floating-point sums.
func roundDollars(amount float64) float64 { return math.Round(amount*1e8) / 1e8 }
