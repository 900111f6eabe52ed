package api

import (
	"slices"

	"ambit/core/graph"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/tree"
)

// Comparison answers: which runtime has what?
type Comparison struct {
	Origin
	Runtimes []ComparedRuntime `json:"runtimes"`
	// Capabilities has a row for each capability that some runtime reaches.
	Capabilities []ComparisonRow `json:"capabilities"`
	Servers      []ComparisonRow `json:"servers"`
}

// ComparedRuntime is one column of a Comparison.
type ComparedRuntime struct {
	Runtime
	// Reached counts the capabilities that it reaches.
	Reached int `json:"reached"`
}

// ComparisonRow is a capability or a server in each runtime.
type ComparisonRow struct {
	Ref
	// Runtimes lists those that reach the capability, or load the server.
	Runtimes []setup.RuntimeID `json:"runtimes"`
	// Presence has an item for each runtime of the Comparison.
	Presence map[setup.RuntimeID]Presence `json:"by_runtime"`
	// Drift says, for each runtime whose copy of a server differs from the usual one, how it does.
	Drift map[setup.RuntimeID]string `json:"drift,omitempty"`
}

// Presence says whether a runtime has a capability or a server.
type Presence string

// The presences.
const (
	Present Presence = "yes"
	// Partial is for a capability with an action that is not reached.
	Partial Presence = "partly"
	Failing Presence = "failing"
	// TurnedOff is for a server that the runtime lists and does not load.
	TurnedOff Presence = "off"
	// NotLoaded is for a server in a file that the runtime rejects, or of a runtime that does not start.
	NotLoaded Presence = "rejected"
	Absent    Presence = "no"
)

// Compare lays the runtimes side by side. It shows them all, even on a map that is narrowed to one.
func (m *Map) Compare() Comparison {
	whole := m.Whole()
	parts := each(whole.graph.Runtimes, func(runtime setup.Runtime) *Map { return whole.In(runtime.ID) })
	comparison := Comparison{
		Origin:       whole.origin(),
		Capabilities: []ComparisonRow{},
		Servers:      []ComparisonRow{},
		Runtimes: each(parts, func(part *Map) ComparedRuntime {
			runtime := describeRuntime(part.graph.Runtimes[0])
			return ComparedRuntime{Runtime: runtime, Reached: part.tallyCapabilities().Reached}
		}),
	}
	for _, c := range whole.graph.Capabilities {
		if row := compareRow(capabilityRef(c), parts, (*Map).presenceOfCapability); len(row.Runtimes) > 0 {
			comparison.Capabilities = append(comparison.Capabilities, row)
		}
	}
	drift := whole.driftByServer()
	rejections := whole.rejectingProblems()
	presenceOfEntry := func(part *Map, id node.ID) Presence { return part.presenceOfEntry(id, rejections) }
	for _, entry := range whole.graph.Entries {
		if entry.ID.Kind() == node.Server {
			row := compareRow(entryRef(entry), parts, presenceOfEntry)
			row.Drift = drift[entry.ID]
			comparison.Servers = append(comparison.Servers, row)
		}
	}
	return comparison
}

// driftByServer returns the doctor's words on each copy of a server that differs from the usual one.
func (m *Map) driftByServer() map[node.ID]map[setup.RuntimeID]string {
	drift := map[node.ID]map[setup.RuntimeID]string{}
	for _, problem := range m.problems() {
		if problem.Code != setup.CopiesDiffer {
			continue
		}
		if drift[problem.Entry] == nil {
			drift[problem.Entry] = map[setup.RuntimeID]string{}
		}
		drift[problem.Entry][problem.Runtime] = problem.Message
	}
	return drift
}

func compareRow(ref Ref, parts []*Map, presenceIn func(*Map, node.ID) Presence) ComparisonRow {
	row := ComparisonRow{Ref: ref, Runtimes: []setup.RuntimeID{}, Presence: map[setup.RuntimeID]Presence{}}
	for _, part := range parts {
		presence := presenceIn(part, ref.ID)
		row.Presence[part.in] = presence
		if presence != Absent && presence != TurnedOff && presence != NotLoaded {
			row.Runtimes = append(row.Runtimes, part.in)
		}
	}
	return row
}

func (m *Map) presenceOfCapability(id node.ID) Presence {
	c := m.graph.Capability(id)
	isUnreached := func(action tree.Action) bool { return m.graph.ActionState(c, action) != graph.Reached }
	switch {
	case !isReached(c):
		return Absent
	case !c.Available():
		return Failing
	case slices.ContainsFunc(c.Actions, isUnreached):
		return Partial
	}
	return Present
}

func (m *Map) presenceOfEntry(id node.ID, rejections []setup.Problem) Presence {
	entry := m.graph.Entry(id)
	switch {
	case entry == nil:
		return Absent
	case !m.graph.IsActive(entry):
		return TurnedOff
	case isRejectedEverywhere(entry, rejections):
		return NotLoaded
	case m.graph.EntryLifecycle(entry) == health.Broken:
		return Failing
	}
	return Present
}
