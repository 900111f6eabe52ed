package rulesync

import (
	"fmt"
	"slices"

	"ambit/core/permission"
)

// Plan is what it takes to make some of Ambit's rules hold in a runtime.
type Plan struct {
	// Written is in the order in which to write it.
	Written []Checked
	// Holding lists the rules that need no change, and Unsaid those that the runtime's files cannot say.
	Holding []Skipped
	Unsaid  []Skipped
}

// Skipped is a rule that is not written.
type Skipped struct {
	permission.Wish
	Reason string
}

// Sync translates some wishes. Where the last rule wins, the stricter must come later, so they are written so.
func (t Target) Sync(wishes []permission.Wish) (Plan, error) {
	var plan Plan
	for _, decision := range []permission.Decision{permission.Allow, permission.Ask, permission.Deny} {
		for _, wish := range wishes {
			if wish.Decision == decision {
				t.addTo(&plan, wish)
			}
		}
	}
	for {
		after, err := t.Files.Read(t.Runtime, t.Dir, plan.edits()...)
		if err != nil {
			return Plan{}, err
		}
		if !t.dropLooseningRule(&plan, after, wishes) {
			return plan, nil
		}
	}
}

func (p Plan) edits() []permission.Edit {
	var edits []permission.Edit
	for _, written := range p.Written {
		edits = append(edits, written.Edits...)
	}
	return edits
}

func (t Target) addTo(plan *Plan, wish permission.Wish) {
	examples := permission.Examples(wish.Rule)
	isFulfilled, isByRule := true, true
	for _, example := range examples {
		isFulfilled = isFulfilled && t.fulfils(t.Before, wish, example)
		isByRule = isByRule && predict(t.Before, example).Place.File != ""
	}
	holding := Skipped{Wish: wish, Reason: predict(t.Before, examples[0]).Reason}
	// A default may change with the mode, so a restriction is written even where the default agrees.
	if isFulfilled && (wish.Decision == permission.Allow || isByRule && t.isHeldByRule(examples[0])) {
		plan.Holding = append(plan.Holding, holding)
		return
	}
	checked, err := t.Translate(wish, examples[:1])
	switch {
	case err == nil:
		plan.Written = append(plan.Written, checked)
	case isFulfilled:
		plan.Holding = append(plan.Holding, holding)
	default:
		plan.Unsaid = append(plan.Unsaid, Skipped{Wish: wish, Reason: err.Error()})
	}
}

// isHeldByRule reports whether a rule of its own decides a call, or its tool is kept from the model.
func (t Target) isHeldByRule(call permission.Call) bool {
	prediction := predict(t.Before, call)
	return prediction.Rule != nil || call.Server != "" && prediction.Decision == permission.Deny
}

// dropLooseningRule takes out of a plan one allow rule that lets through what another
// of the wishes restricts, and reports whether there was one.
func (t Target) dropLooseningRule(plan *Plan, after *permission.Settings, wishes []permission.Wish) bool {
	for _, restriction := range wishes {
		for _, example := range permission.Examples(restriction.Rule) {
			isLoosened := predict(after, example).Decision.IsLooserThan(predict(t.Before, example).Decision)
			if restriction.Decision == permission.Allow || !isLoosened || t.fulfils(after, restriction, example) {
				continue
			}
			index := slices.IndexFunc(plan.Written, func(written Checked) bool {
				return written.Decision == permission.Allow &&
					predict(written.After, example).Decision == permission.Allow
			})
			if index < 0 {
				continue
			}
			reason := fmt.Sprintf("it would also allow what your %s rule %s covers", restriction.Decision,
				restriction.Rule.Text)
			plan.Unsaid = append(plan.Unsaid, Skipped{Wish: plan.Written[index].Wish, Reason: reason})
			plan.Written = slices.Delete(plan.Written, index, index+1)
			return true
		}
	}
	return false
}
