package ambittoml

import (
	"math"
	"strconv"
	"strings"

	"ambit/core/ledger"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/readers/doc"
)

// amount reads a number of zero or more. ok is false where it is missing or something else.
func (o fileReader) amount(table *doc.Node, key string) (amount float64, ok bool) {
	value := table.Get(key)
	amount, err := strconv.ParseFloat(strings.ReplaceAll(value.Text(), "_", ""), 64)
	if ok = err == nil && amount >= 0 && !math.IsInf(amount, 0); !ok && value != nil {
		o.Report(setup.Error, o.file, value.Line(), "%q should be a number of zero or more, with no unit", key)
	}
	return amount, ok
}

func (o fileReader) prices(root *doc.Node) map[string]ledger.Price {
	prices := map[string]ledger.Price{}
	for _, member := range o.table(root, "prices") {
		// [prices.gpt-5.1] is two keys to TOML, and one model to the person.
		for inner := member.Value.Members(); len(inner) == 1 && inner[0].Value.Kind() == doc.Object; inner = member.Value.Members() {
			member.Key, member.Value = member.Key+"."+inner[0].Key, inner[0].Value
		}
		o.checkKeys(member.Value, "input", "output", "cache_read", "cache_write")
		input, hasInput := o.amount(member.Value, "input")
		output, hasOutput := o.amount(member.Value, "output")
		if !hasInput || !hasOutput {
			o.Report(setup.Error, o.file, member.Line, "the price of %q needs input and output, in dollars for a million tokens", member.Key)
			continue
		}
		price := ledger.Price{Input: input, Output: output, CacheRead: input, CacheWrite: input}
		if read, ok := o.amount(member.Value, "cache_read"); ok {
			price.CacheRead = read
		}
		if write, ok := o.amount(member.Value, "cache_write"); ok {
			price.CacheWrite = write
		}
		prices[member.Key] = price
	}
	return prices
}

func (o fileReader) people(root *doc.Node) (people []setup.Person) {
	for _, member := range o.table(root, "people") {
		o.table(root.Get("people"), member.Key)
		o.checkKeys(member.Value, "name", "hourly_value")
		if hourly, ok := o.amount(member.Value, "hourly_value"); ok {
			people = append(people, setup.Person{ID: member.Key, Name: member.Value.Get("name").Text(), HourlyRate: hourly})
		}
	}
	return people
}

func (o fileReader) agent(root *doc.Node) setup.AgentSettings {
	o.table(root, "agent")
	table := root.Get("agent")
	o.checkKeys(table, "provider", "model", "base_url", "api_key_env", "api", "effort", "mode", "sandbox", "max_tokens", "fallback_model")
	text := func(key string) string { return table.Get(key).Text() }
	tokens, _ := o.amount(table, "max_tokens")
	return setup.AgentSettings{
		Provider: text("provider"), Model: text("model"), API: text("api"), Effort: text("effort"), Mode: text("mode"), Sandbox: text("sandbox"),
		Fallback: text("fallback_model"), BaseURL: secret.Hide(text("base_url")), KeyVariable: text("api_key_env"), MaxTokens: int(min(tokens, math.MaxInt32)),
	}
}
