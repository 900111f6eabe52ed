package api

import (
	"slices"

	"ambit/core/node"
	"ambit/core/setup"
)

// Rejected is the part of the map that is configured but not loaded, because a runtime
// rejects a file that Ambit could read, or does not start at all.
type Rejected struct {
	// Problems lists the mistakes that a runtime refuses.
	Problems []setup.Problem `json:"problems"`
	// Runtimes lists the runtimes that do not start, and Files the other files that are rejected.
	Runtimes []Ref    `json:"runtimes"`
	Files    []string `json:"files"`
	// Entries and Stops list the entries and the reached capabilities that do not work until those are corrected.
	Entries []Ref `json:"entries"`
	Stops   []Ref `json:"stops"`
}

// rejectingProblems returns the mistakes for which a runtime rejects a file, or does not start.
func (m *Map) rejectingProblems() []setup.Problem {
	return where(m.problems(), func(problem setup.Problem) bool {
		return problem.VoidsFile || problem.Code == setup.WontStart && m.graph.HasRuntime(problem.Runtime)
	})
}

func (m *Map) rejected() Rejected {
	rejected := Rejected{Problems: m.rejectingProblems(), Runtimes: []Ref{}, Files: []string{}}
	var lost []node.ID
	for _, problem := range rejected.Problems {
		runtime := problem.Runtime.Node()
		switch {
		case problem.Code == setup.WontStart && !slices.Contains(lost, runtime):
			lost = append(lost, runtime)
			rejected.Runtimes = append(rejected.Runtimes, Ref{ID: runtime, Name: m.graph.RuntimeName(problem.Runtime)})
		case problem.VoidsFile && !slices.Contains(rejected.Files, problem.File):
			rejected.Files = append(rejected.Files, problem.File)
		}
	}
	for _, entry := range m.graph.Entries {
		if entry.ID.Kind() == node.Server && isRejectedEverywhere(entry, rejected.Problems) {
			lost = append(lost, entry.ID)
		}
	}
	outage := m.graph.SimulateOutage(lost...)
	rejected.Entries = each(m.graph.LostEntries(outage), entryRef)
	rejected.Stops = each(outage.Stops, capabilityRef)
	return rejected
}

// isRejectedEverywhere reports whether no runtime loads an entry, because of one of the problems.
func isRejectedEverywhere(entry *setup.Entry, problems []setup.Problem) bool {
	isLoaded := func(d *setup.Declaration) bool {
		return d.Enabled() && !slices.ContainsFunc(problems, func(problem setup.Problem) bool {
			return problem.Runtime == d.Runtime && (problem.Code == setup.WontStart || problem.File == d.File)
		})
	}
	return !slices.ContainsFunc(entry.Declarations, isLoaded)
}
