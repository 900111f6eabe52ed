package ambittoml

import (
	"math"
	"strconv"
	"strings"

	"ambit/core/ledger"
	"ambit/core/setup"
	"ambit/readers/doc"
)

// amount reads a number of zero or more. It returns false if the value is missing or is anything else.
func (r fileReader) amount(table *doc.Node, key string) (float64, bool) {
	value := table.Get(key)
	amount, err := strconv.ParseFloat(strings.ReplaceAll(value.Text(), "_", ""), 64)
	isValid := err == nil && amount >= 0 && !math.IsInf(amount, 0)
	if !isValid && value != nil {
		r.reportError(value.Line(), "%q should be a number of zero or more, with no unit", key)
	}
	return amount, isValid
}

func (r fileReader) prices(root *doc.Node) map[string]ledger.Price {
	prices := map[string]ledger.Price{}
	for _, member := range sortedMembers(r.table(root, "prices")) {
		model := joinDottedKey(member)
		if price, ok := r.price(model); ok {
			prices[model.Key] = price
		}
	}
	return prices
}

// joinDottedKey joins the keys of tables that hold nothing but one more table.
// [prices.gpt-5.1] is two keys to TOML, but the person means one model.
func joinDottedKey(member doc.Member) doc.Member {
	for {
		inner := member.Value.Members()
		if len(inner) != 1 || inner[0].Value.Kind() != doc.Object {
			return member
		}
		member.Key += "." + inner[0].Key
		member.Value = inner[0].Value
	}
}

// price reads the price of one model. Cached tokens cost as much as input, unless the table says otherwise.
func (r fileReader) price(model doc.Member) (ledger.Price, bool) {
	keys := []string{"input", "output", "cache_read", "cache_write", "search"}
	r.checkKeys(model.Value, append(keys, ledger.ModeNames()...)...)
	input, hasInput := r.amount(model.Value, "input")
	output, hasOutput := r.amount(model.Value, "output")
	if !hasInput || !hasOutput {
		r.reportError(model.Line, "the price of %q needs input and output, in dollars for a million tokens", model.Key)
		return ledger.Price{}, false
	}
	price := ledger.Price{
		Rates:   ledger.Rates{Input: input, Output: output, CacheRead: input, CacheWrite: input},
		Factors: map[string]float64{},
		Source:  "ambit.toml",
	}
	if read, ok := r.amount(model.Value, "cache_read"); ok {
		price.CacheRead = read
	}
	if write, ok := r.amount(model.Value, "cache_write"); ok {
		price.CacheWrite = write
	}
	price.Search, _ = r.amount(model.Value, "search")
	for _, mode := range ledger.ModeNames() {
		if factor, ok := r.amount(model.Value, mode); ok {
			price.Factors[mode] = factor
		}
	}
	return price, true
}

func (r fileReader) people(root *doc.Node) []setup.Person {
	var people []setup.Person
	table := r.table(root, "people")
	for _, member := range sortedMembers(table) {
		r.checkIsTable(table, member.Key)
		r.checkKeys(member.Value, "name", "hourly_value")
		if rate, ok := r.amount(member.Value, "hourly_value"); ok {
			name := member.Value.Get("name").Text()
			people = append(people, setup.Person{ID: member.Key, Name: name, HourlyRate: rate})
		}
	}
	return people
}
