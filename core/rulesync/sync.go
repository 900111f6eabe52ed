package rulesync

import (
	"fmt"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
)

// Plan is what it takes to make some of Ambit's rules hold in a runtime.
type Plan struct {
	// Written is in the order in which to write it.
	Written []Checked
	// InEffect lists the rules that need no change, and NotWritten those that the runtime's files cannot say.
	InEffect   []Skipped
	NotWritten []Skipped
}

// Skipped is a rule that is not written.
type Skipped struct {
	permission.Wish
	Reason string
}

// Sync translates some wishes. Where the last rule wins, the stricter must come later, so they are written so.
func (t Target) Sync(wishes []permission.Wish) (Plan, error) {
	var plan Plan
	for _, decision := range slices.Backward(permission.StrictestFirst()) {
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
			t.addWarnings(&plan, after, wishes)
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
	examples := examplesOf(wish)
	isUnmet := func(call permission.Call) bool { return !fulfils(t.Before, wish, call) }
	isFulfilled := !slices.ContainsFunc(examples, isUnmet)
	usual := predict(t.Before, examples[0])
	inEffect := Skipped{Wish: wish, Reason: usual.Reason}
	if wish.Decision == permission.Allow && usual.IsConfined {
		const reason = "an allow rule would take the command out of its sandbox, which yours does not say"
		plan.NotWritten = append(plan.NotWritten, Skipped{Wish: wish, Reason: reason})
		return
	}
	// A rule of the user's must not depend on one project's files.
	holdsAsWidely := wish.Rule.Root != "" || usual.Rule == nil || usual.Place.Project == ""
	// A default may change with the mode, so a restriction is written even where the default agrees.
	if isFulfilled && holdsAsWidely && (wish.Decision == permission.Allow || IsDeliberate(usual.Rule)) {
		plan.InEffect = append(plan.InEffect, inEffect)
		return
	}
	checked, err := t.Translate(wish, examples[:1])
	switch {
	case err == nil && !t.isWrittenAlready(checked, examples):
		plan.Written = append(plan.Written, checked)
	case err == nil, isFulfilled:
		plan.InEffect = append(plan.InEffect, inEffect)
	default:
		plan.NotWritten = append(plan.NotWritten, Skipped{Wish: wish, Reason: err.Error()})
	}
}

// examplesOf has an example outside the project too, for a rule that holds in every folder.
func examplesOf(wish permission.Wish) []permission.Call {
	examples := permission.Examples(wish.Rule)
	isForFiles := wish.Rule.Kind == rule.Read || wish.Rule.Kind == rule.Edit
	if isForFiles && strings.HasPrefix(wish.PathPattern(), "/**/") {
		return append(examples, permission.Calls(wish.Rule.Kind, "~/elsewhere/"+examples[0].Subject)...)
	}
	return examples
}

// isWrittenAlready reports whether a translation adds no rule, and changes no decision.
func (t Target) isWrittenAlready(checked Checked, examples []permission.Call) bool {
	changes := func(call permission.Call) bool {
		return predict(t.Before, call).Decision != predict(checked.After, call).Decision
	}
	return len(checked.After.Rules) == len(t.Before.Rules) && !slices.ContainsFunc(examples, changes)
}

// dropLooseningRule takes out of a plan one allow rule that lets through what another
// of the wishes restricts, and reports whether there was one.
func (t Target) dropLooseningRule(plan *Plan, after *permission.Settings, wishes []permission.Wish) bool {
	for _, restriction := range wishes {
		for _, example := range restrictedExamples(restriction, plan.Written) {
			isLoosened := predict(after, example).Decision.IsLooserThan(predict(t.Before, example).Decision)
			isRestricted := restriction.Decision != permission.Allow && Covers(after.Folders, restriction, example)
			if !isRestricted || !isLoosened || fulfils(after, restriction, example) {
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
			plan.NotWritten = append(plan.NotWritten, Skipped{Wish: plan.Written[index].Wish, Reason: reason})
			plan.Written = slices.Delete(plan.Written, index, index+1)
			return true
		}
	}
	return false
}

// restrictedExamples returns calls that a restriction covers, among them those that an allow rule covers too.
func restrictedExamples(restriction permission.Wish, written []Checked) []permission.Call {
	examples := permission.Examples(restriction.Rule)
	for _, other := range written {
		if other.Decision == permission.Allow && mayOverlap(other.Rule, restriction.Rule) {
			examples = append(examples, permission.SharedExamples(other.Rule, restriction.Rule)...)
		}
	}
	return examples
}

// addWarnings notes on each allow rule if it is every command, or lets a restricted command through in disguise.
func (t Target) addWarnings(plan *Plan, after *permission.Settings, wishes []permission.Wish) {
	for i := range plan.Written {
		allowed := &plan.Written[i]
		if allowed.Decision != permission.Allow {
			continue
		}
		if permission.AllowsAnyCommand(allowed.Rule) {
			allowed.Note = strings.TrimSpace("This is every command. " + allowed.Note)
		}
		for _, restriction := range wishes {
			for _, disguise := range permission.Disguises(restriction.Rule) {
				isLetThrough := restriction.Decision != permission.Allow && !fulfils(after, restriction, disguise)
				if isLetThrough && Covers(after.Folders, allowed.Wish, disguise) {
					const format = "%s It also allows `%s`, which only the gate knows for a case of your rule %s."
					allowed.Note = strings.TrimSpace(fmt.Sprintf(format, allowed.Note, disguise, restriction.Rule.Text))
				}
			}
		}
	}
}
