package api

import (
	"slices"

	"ambit/core/manifest"
	"ambit/core/node"
	"ambit/core/setup"
)

// Change answers: what came of adding, removing, switching or fixing something?
type Change struct {
	// Proposal is the id that "ambit rollback" takes. It is empty for a dry run, and where there was nothing to change.
	Proposal string `json:"proposal"`
	Title    string `json:"title"`
	ApplyResult
	// Runs has each command or address that the change adds, in full and masked.
	Runs []string `json:"runs"`
	// Stops lists the capabilities that some runtime loses by the change.
	Stops []Loss `json:"stops"`
	// KeysNeeded lists the keys that a runtime gets only if they are written out in its file.
	KeysNeeded []KeyNeed `json:"keys_needed"`
}

// KeyNeed is a key that a runtime cannot take from a variable.
type KeyNeed struct {
	Runtime     setup.RuntimeID `json:"runtime"`
	RuntimeName string          `json:"runtime_name"`
	Variable    string          `json:"variable"`
}

// Loss is a capability, and the runtimes that would no longer have it.
type Loss struct {
	Ref
	In []Runtime `json:"in"`
}

// LossesTo lists what each runtime reaches on this map, and does not on a later one.
func (m *Map) LossesTo(later *Map) []Loss {
	losses := []Loss{}
	for _, runtime := range m.Whole().graph.Runtimes {
		for _, lost := range m.In(runtime.ID).ReachedOnlyHere(later.In(runtime.ID)) {
			index := slices.IndexFunc(losses, func(loss Loss) bool { return loss.ID == lost.ID })
			if index < 0 {
				index = len(losses)
				losses = append(losses, Loss{Ref: lost})
			}
			losses[index].In = append(losses[index].In, describeRuntime(runtime))
		}
	}
	return losses
}

// Fixes answers: which problems can Ambit fix, and what came of fixing them?
type Fixes struct {
	Change
	Fixes []Fix `json:"fixes"`
	// Remaining counts the problems that are left.
	Remaining int `json:"remaining"`
}

// Fix is the repair of one problem.
type Fix struct {
	// ID tells the fix from the others, for as long as its file stays as it is.
	ID      string        `json:"id"`
	Title   string        `json:"title"`
	Problem setup.Problem `json:"problem"`
	Edits   []Edit        `json:"edits"`
}

// Diff answers: how does this machine differ from an exported setup?
type Diff struct {
	Origin
	Differences []Difference `json:"differences"`
}

// Difference is one way in which a runtime here differs from the file.
type Difference struct {
	manifest.Difference
	RuntimeName string `json:"runtime_name"`
	// Costs lists the capabilities that the file's entry provides, and that the runtime lacks here.
	Costs []Ref `json:"costs"`
}

// Diff compares this machine's manifest with that of a file.
func (m *Map) Diff(here, file manifest.Manifest) Diff {
	differences := where(manifest.Compare(here, file), func(difference manifest.Difference) bool {
		return m.in == "" || difference.Runtime == m.in
	})
	parts := map[setup.RuntimeID]*Map{setup.SharedRuntime: m.Whole()}
	return Diff{Origin: m.origin(), Differences: each(differences, func(found manifest.Difference) Difference {
		if parts[found.Runtime] == nil {
			parts[found.Runtime] = m.In(found.Runtime)
		}
		lacking := where(found.Provides, func(id node.ID) bool {
			capability := parts[found.Runtime].graph.Capability(id)
			return capability != nil && len(capability.WorkingProviders) == 0
		})
		difference := Difference{Difference: found, RuntimeName: "every agent", Costs: each(lacking, m.ref)}
		if found.Runtime != setup.SharedRuntime {
			difference.RuntimeName = m.options.Runtimes.Name(found.Runtime)
		}
		return difference
	})}
}

// Import answers: which proposals close the gap to an exported setup?
type Import struct {
	Origin
	DryRun    bool           `json:"dry_run"`
	Proposals []ProposalView `json:"proposals"`
	// ManualSteps lists the differences that no proposal closes.
	ManualSteps []string `json:"left"`
}
