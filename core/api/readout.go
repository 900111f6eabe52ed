package api

import (
	"ambit/core/advice"
	"ambit/core/graph"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/tree"
)

// readoutProblems is how many problems the overview shows.
const readoutProblems = 3

// Readout answers: what do I have, how far does it reach, and what should I do next?
type Readout struct {
	Origin
	Tally
	Runtimes []Runtime `json:"runtimes"`
	// Kinds counts the entries that some runtime loads, for each kind that has any.
	Kinds  []KindCount `json:"kinds"`
	Eras   []EraCount  `json:"eras"`
	Steps  []Step      `json:"steps"`
	Faults []Fault     `json:"faults"`
	// FirstProblems are the worst few of the problems that Tally counts.
	FirstProblems []setup.Problem `json:"first_problems"`
	Risks         []Risk          `json:"unsafe"`
}

// Risk is something about an entry that works, and is not safe.
type Risk struct {
	ID   node.ID `json:"id"`
	File string  `json:"file"`
	Line int     `json:"line"`
	// Text follows the id in a sentence.
	Text string `json:"text"`
	// IsProblem is set if the doctor lists it too.
	IsProblem bool `json:"is_problem,omitempty"`
}

// KindCount is the number of entries of one kind.
type KindCount struct {
	Kind  node.Kind `json:"kind"`
	Count int       `json:"count"`
}

// EraCount counts the capabilities of one era by their state.
type EraCount struct {
	ReachCount
	Next    int `json:"next"`
	Failing int `json:"failing"`
}

// Readout returns the overview that "ambit" prints when it is given no command.
func (m *Map) Readout() Readout {
	return Readout{
		Origin:        m.origin(),
		Tally:         m.tally(),
		Runtimes:      each(m.graph.Runtimes, describeRuntime),
		Kinds:         m.countKinds(),
		Eras:          each(m.graph.Tree.Eras, m.countEra),
		Steps:         m.Next(advice.LeadingSteps).Steps,
		Faults:        m.faults(),
		FirstProblems: listOf(atMost(m.problems(), readoutProblems)),
		Risks:         m.risks(),
	}
}

// risks lists the servers that have a key written out, and those whose tools have changed.
func (m *Map) risks() []Risk {
	risks := []Risk{}
	for _, problem := range m.problems() {
		isKey := problem.Code == setup.SecretInGit || problem.Code == setup.SecretWrittenOut
		if isKey && problem.Entry != "" {
			const text = "has a key written out"
			risks = append(risks, Risk{
				ID:        problem.Entry,
				File:      problem.File,
				Line:      problem.Line,
				Text:      text,
				IsProblem: true,
			})
		}
	}
	for _, entry := range m.graph.Entries {
		if check := m.graph.Check(entry.ID); check != nil && check.Record.HasFinding(health.ToolsChanged) {
			d := entry.Declarations[0]
			const text = "listed other tools at its last check than before"
			risks = append(risks, Risk{ID: entry.ID, File: d.File, Line: d.Line, Text: text})
		}
	}
	return risks
}

func (m *Map) countKinds() []KindCount {
	counts := map[node.Kind]int{}
	for _, entry := range m.graph.Entries {
		if m.graph.IsActive(entry) {
			counts[entry.ID.Kind()]++
		}
	}
	kinds := []KindCount{}
	for _, kind := range []node.Kind{node.Server, node.Model, node.Agent, node.Skill, node.Command, node.Plugin} {
		if counts[kind] > 0 {
			kinds = append(kinds, KindCount{Kind: kind, Count: counts[kind]})
		}
	}
	return kinds
}

func (m *Map) countEra(era tree.Era) EraCount {
	inEra := where(m.graph.Capabilities, func(c *graph.Capability) bool { return c.Era == era.Number })
	return EraCount{
		ReachCount: countReached(era.Name, inEra),
		Next:       countWhere(inEra, func(c *graph.Capability) bool { return c.State == graph.Next }),
		Failing:    countWhere(inEra, isReachedButFailing),
	}
}
