package api

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ambit/core/ledger"
	"ambit/core/node"
)

// defaultHourly is the price of an hour in dollars, until ambit.toml says what a person's hour is worth.
const defaultHourly = 75

// Rate is the price of a person's hour, in dollars.
type Rate struct {
	Hourly float64 `json:"hourly_value"`
	// Declared is true if ambit.toml sets the price, and false for the default.
	Declared bool `json:"hourly_value_declared"`
}

// hourlyRate returns the rate of the person who is logged in. If ambit.toml
// lists only other people, it returns the rate of the first.
func (m *Map) hourlyRate() Rate {
	people := m.graph.Own.People
	if len(people) == 0 {
		return Rate{Hourly: defaultHourly}
	}
	for _, person := range people {
		if person.ID == m.records.Person || person.Name == m.records.Person {
			return Rate{Hourly: person.Hourly, Declared: true}
		}
	}
	return Rate{Hourly: people[0].Hourly, Declared: true}
}

// costOf returns the price of some seconds of a person's time, rounded to a cent.
func (r Rate) costOf(seconds int) float64 {
	cost := r.Hourly * float64(seconds) / time.Hour.Seconds()
	return math.Round(cost*100) / 100
}

// Burden sums the prompts that interrupted a person.
type Burden struct {
	Asked int `json:"interruptions"`
	// Unanswered counts the prompts to which no answer was seen, so that their duration is not known.
	Unanswered int     `json:"unanswered"`
	Seconds    int     `json:"seconds"`
	Cost       float64 `json:"cost_usd"`
}

func sumWaits(waits []ledger.Wait, rate Rate) Burden {
	var total time.Duration
	for _, wait := range waits {
		total += wait.Attention()
	}
	seconds := int(total.Round(time.Second).Seconds())
	return Burden{
		Asked:      len(waits),
		Unanswered: countWhere(waits, func(wait ledger.Wait) bool { return wait.Took < 0 }),
		Seconds:    seconds,
		Cost:       rate.costOf(seconds),
	}
}

// Attention answers: where was a person interrupted, and for how long?
type Attention struct {
	Origin
	Absence
	Rate
	Burden
	Sources []Interrupter `json:"sources"`
}

// Interrupter is a source of prompts in one runtime: a tool, or a kind of shell command.
type Interrupter struct {
	Name       string  `json:"name"`
	Capability node.ID `json:"capability"`
	Runtime    string  `json:"runtime"`
	Burden
}

// Attention sums the time that a person spent on prompts, with the costliest source first.
func (m *Map) Attention() Attention {
	waits := m.records.Waits
	rate := m.hourlyRate()
	answer := Attention{
		Origin:  m.origin(),
		Rate:    rate,
		Burden:  sumWaits(waits, rate),
		Sources: m.promptSources(),
	}
	if len(waits) == 0 {
		const reason = "No wait for a person is on record in this time. Logs do not hold them; the ledger's hooks do."
		answer.Absence = m.explainNoData(reason, m.connectLedgerCommand())
	}
	return answer
}

// promptSources groups the recorded prompts by their source, the costliest first.
func (m *Map) promptSources() []Interrupter {
	resolver := m.newToolResolver()
	waitsBySource := map[Interrupter][]ledger.Wait{}
	for _, wait := range m.records.Waits {
		source := Interrupter{
			Name:       cmp.Or(wait.Use.Name(), wait.Tool, "a tool"),
			Capability: resolver.capabilityOfWait(wait),
			Runtime:    wait.Runtime,
		}
		waitsBySource[source] = append(waitsBySource[source], wait)
	}

	rate := m.hourlyRate()
	sources := []Interrupter{}
	for source, waits := range waitsBySource {
		source.Burden = sumWaits(waits, rate)
		sources = append(sources, source)
	}
	slices.SortFunc(sources, func(x, y Interrupter) int {
		return cmp.Or(
			cmp.Compare(y.Seconds, x.Seconds),
			cmp.Compare(y.Asked, x.Asked),
			cmp.Compare(x.Name, y.Name),
			cmp.Compare(x.Runtime, y.Runtime),
		)
	})
	return sources
}
