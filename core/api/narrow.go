package api

import (
	"cmp"

	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/setup"
)

// In returns the part of the map that one runtime has, or the map itself if runtime is empty.
func (m *Map) In(runtime setup.RuntimeID) *Map {
	if runtime == "" {
		return m
	}
	whole := m.Whole()
	part := &Map{graph: whole.graph.PartFor(runtime), options: whole.options, whole: whole, in: runtime}
	part.examine = whole.examine
	part.options.For = cmp.Or(whole.options.For, runtime)
	records := whole.records
	records.Ledger = records.In(string(runtime))
	records.Trail = where(records.Trail, func(event ledger.Event) bool { return event.Concerns(string(runtime)) })
	return part.WithRecords(records)
}

// Whole returns the map of all runtimes, of which this one may be a part.
func (m *Map) Whole() *Map { return cmp.Or(m.whole, m) }

// OtherRuntime is a runtime that has what the one asked about lacks.
type OtherRuntime struct {
	ID        setup.RuntimeID `json:"id"`
	Name      string          `json:"name"`
	Providers []Ref           `json:"providers"`
}

// otherRuntimesWith returns the other runtimes in which a capability works, with one of its actions if that is given.
func (m *Map) otherRuntimesWith(capability, action node.ID) []OtherRuntime {
	others := []OtherRuntime{}
	whole := m.Whole().graph
	for _, runtime := range whole.Runtimes {
		if runtime.ID == m.in {
			continue
		}
		part := whole.PartFor(runtime.ID)
		c := part.Capability(capability)
		providers := where(c.WorkingProviders, func(entry *setup.Entry) bool {
			return part.Performs(c, []*setup.Entry{entry}, action)
		})
		if c.Available() && (c.Composed || len(providers) > 0) {
			other := OtherRuntime{ID: runtime.ID, Name: runtime.Name, Providers: each(providers, entryRef)}
			others = append(others, other)
		}
	}
	return others
}

// describe says how the runtime has the thing, as in "Cursor has it through mcp:playwright".
func (o OtherRuntime) describe() string {
	switch {
	case len(o.Providers) == 0:
		return o.Name + " has it"
	case o.Providers[0].ID == o.ID.Node():
		return o.Name + " has it built in"
	}
	return o.Name + " has it through " + string(o.Providers[0].ID)
}
