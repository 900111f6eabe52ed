package api

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ambit/core/ledger"
	"ambit/core/node"
)

// defaultHourlyRate is the price of an hour in dollars, until ambit.toml says what a person's hour is worth.
const defaultHourlyRate = 75

// HourlyRate is the price of a person's hour, in dollars.
type HourlyRate struct {
	Hourly float64 `json:"hourly_value"`
	// RateDeclared is true if ambit.toml sets the price, and false for the default.
	RateDeclared bool `json:"hourly_value_declared"`
}

// hourlyRate returns the rate of the person who is logged in. If ambit.toml
// lists only other people, it returns the rate of the first.
func (m *Map) hourlyRate() HourlyRate {
	people := m.graph.Config.People
	if len(people) == 0 {
		return HourlyRate{Hourly: defaultHourlyRate}
	}
	for _, person := range people {
		if person.ID == m.records.Person || person.Name == m.records.Person {
			return HourlyRate{Hourly: person.HourlyRate, RateDeclared: true}
		}
	}
	return HourlyRate{Hourly: people[0].HourlyRate, RateDeclared: true}
}

// costOf returns the price of some seconds of a person's time, rounded to a cent.
func (r HourlyRate) costOf(seconds int) float64 {
	cost := r.Hourly * float64(seconds) / time.Hour.Seconds()
	return math.Round(cost*100) / 100
}

// WaitTotals sums the prompts that interrupted a person.
type WaitTotals struct {
	Interruptions int `json:"interruptions"`
	// Unanswered counts the prompts to which no answer was seen, so that their duration is not known.
	Unanswered int     `json:"unanswered"`
	Seconds    int     `json:"seconds"`
	Cost       float64 `json:"cost_usd"`
}

func sumWaits(waits []ledger.Wait, rate HourlyRate) WaitTotals {
	var total time.Duration
	for _, wait := range waits {
		total += wait.CountedDuration()
	}
	seconds := int(total.Round(time.Second).Seconds())
	return WaitTotals{
		Interruptions: len(waits),
		Unanswered:    countWhere(waits, func(wait ledger.Wait) bool { return wait.Duration < 0 }),
		Seconds:       seconds,
		Cost:          rate.costOf(seconds),
	}
}

// Attention answers: where was a person interrupted, and for how long?
type Attention struct {
	Origin
	NoData
	HourlyRate
	WaitTotals
	Sources []PromptSource `json:"sources"`
	// Suggestions are the rules that would have saved prompts in the last 30 days. They need no hook.
	Suggestions []Suggestion `json:"suggestions"`
	// Obstacles is as in Suggestions.
	Obstacles []string `json:"obstacles"`
}

// PromptSource is a source of prompts in one runtime: a tool, or a kind of shell command.
type PromptSource struct {
	Name       string  `json:"name"`
	Capability node.ID `json:"capability"`
	Runtime    string  `json:"runtime"`
	WaitTotals
}

// Attention sums the time that a person spent on prompts, with the costliest source first.
func (m *Map) Attention() Attention { return m.attentionWith(m.ruleSuggestions()) }

func (m *Map) attentionWith(suggested Suggestions) Attention {
	waits := m.records.Waits
	rate := m.hourlyRate()
	answer := Attention{
		Origin:      m.origin(),
		HourlyRate:  rate,
		WaitTotals:  sumWaits(waits, rate),
		Sources:     m.promptSources(),
		Suggestions: suggested.Suggestions,
		Obstacles:   suggested.Obstacles,
	}
	if len(waits) == 0 {
		const reason = "No prompts were recorded in this period. Session logs do not record prompts; Ambit's hooks do."
		answer.NoData = m.explainNoData(reason, m.connectLedgerCommand())
	}
	return answer
}

// promptSources groups the recorded prompts by their source, the costliest first.
func (m *Map) promptSources() []PromptSource {
	resolver := m.newToolResolver()
	waitsBySource := map[PromptSource][]ledger.Wait{}
	for _, wait := range m.records.Waits {
		source := PromptSource{
			Name:       cmp.Or(wait.Capability.Name(), wait.Tool, "a tool"),
			Capability: resolver.capabilityOfWait(wait),
			Runtime:    wait.Runtime,
		}
		waitsBySource[source] = append(waitsBySource[source], wait)
	}

	rate := m.hourlyRate()
	sources := []PromptSource{}
	for source, waits := range waitsBySource {
		source.WaitTotals = sumWaits(waits, rate)
		sources = append(sources, source)
	}
	slices.SortFunc(sources, func(x, y PromptSource) int {
		return cmp.Or(
			cmp.Compare(y.Seconds, x.Seconds),
			cmp.Compare(y.Interruptions, x.Interruptions),
			cmp.Compare(x.Name, y.Name),
			cmp.Compare(x.Runtime, y.Runtime),
		)
	})
	return sources
}
