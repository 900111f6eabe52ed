package api

import (
	"maps"
	"slices"

	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/words"
)

// PriceList answers: what does each model cost, and who says so?
type PriceList struct {
	Origin
	// Dated is the date of the prices that ship with Ambit.
	Dated  string       `json:"prices_dated"`
	Models []ModelPrice `json:"models"`
	// Unpriced lists the models that were asked about and have no price, and each used mode that has none.
	Unpriced []string `json:"unpriced"`
	// Similar has the shipped models that a name among Unpriced may have been meant as.
	Similar []string `json:"similar"`
	// Sources explains the sources of the shipped prices among Models.
	Sources map[string]string `json:"sources"`
}

// ModelPrice is the price in force for a model.
type ModelPrice struct {
	Model string `json:"model"`
	ledger.Price
}

// PriceImport says what an import of a price table did.
type PriceImport struct {
	Origin
	// Table is whose table it was.
	Table    string `json:"table"`
	Imported int    `json:"imported"`
	// Skipped names each entry that was left out for a mistake, with its line.
	Skipped []string `json:"skipped"`
	// Priced lists the models in the ledger that had no price before, and Unpriced those that still have none.
	Priced   []string `json:"newly_priced"`
	Unpriced []string `json:"unpriced"`
	// Repriced lists the models in the ledger whose rates have changed.
	Repriced []string `json:"repriced"`
}

// RepricedIn returns the models that have other rates in a later list.
func (l PriceList) RepricedIn(later PriceList) []string {
	repriced := where(l.Models, func(before ModelPrice) bool {
		return slices.ContainsFunc(later.Models, func(after ModelPrice) bool {
			return after.Model == before.Model && after.Rates != before.Rates
		})
	})
	return each(repriced, func(price ModelPrice) string { return price.Model })
}

// Pricer returns a new pricer, which goes by the shipped and the imported prices, and those in ambit.toml.
func (m *Map) Pricer() *ledger.Pricer {
	prices := m.records.Prices
	prices.Configured = m.graph.Config.Prices
	return ledger.NewPricer(prices)
}

// UsedPrices lists the prices of the models in the ledger.
func (m *Map) UsedPrices() PriceList {
	rows, totals := m.sumTokens(m.records.TokenUsage, ByModel)
	models := each(rows, func(row UsageRow) string { return row.Name })
	list := m.priceList(slices.Sorted(slices.Values(models)))
	list.Unpriced = totals.Unpriced
	return list
}

// Prices lists the prices of some models, and what those that have none may have been meant as.
func (m *Map) Prices(models []string) PriceList {
	list := m.priceList(models)
	shipped := slices.Sorted(maps.Keys(m.records.Prices.Models))
	for _, model := range list.Unpriced {
		list.Similar = append(list.Similar, words.Nearest(model, shipped)...)
	}
	return list
}

func (m *Map) priceList(models []string) PriceList {
	list := PriceList{
		Origin:   m.origin(),
		Dated:    m.records.Prices.Dated,
		Models:   []ModelPrice{},
		Unpriced: []string{},
		Similar:  []string{},
		Sources:  map[string]string{},
	}
	pricer := m.Pricer()
	for _, model := range models {
		price := pricer.PriceOf(model)
		if price == nil {
			list.Unpriced = append(list.Unpriced, model)
			continue
		}
		list.Models = append(list.Models, ModelPrice{Model: model, Price: *price})
		if explanation, isShipped := m.records.Prices.Sources[price.Source]; isShipped {
			list.Sources[price.Source] = explanation
		}
	}
	return list
}

// PricedModels returns the name of every model that has a price.
func (m *Map) PricedModels() []string {
	names := slices.Collect(maps.Keys(m.records.Prices.Models))
	names = slices.AppendSeq(names, maps.Keys(m.records.Prices.Imported))
	names = slices.AppendSeq(names, maps.Keys(m.graph.Config.Prices))
	slices.Sort(names)
	return slices.Compact(names)
}

// isDownloadedModel reports whether a model's files are on this machine, so that its use costs no money.
func (m *Map) isDownloadedModel(name string) bool {
	for _, entry := range m.Whole().graph.Entries {
		for _, d := range entry.Declarations {
			if d.Kind == node.Model && d.IsDownloadedModel() && entry.Basis(node.LocalRuntime) != "" &&
				(d.Name == name || d.Name == name+":latest") {
				return true
			}
		}
	}
	return false
}
