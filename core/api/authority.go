package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/graph"
	"ambit/core/outcome"
	"ambit/core/setup"
	"ambit/core/tree"
	"ambit/core/words"
)

// Use finds a capability, or an action that is written "capability/action".
func (m *Map) Use(text string) (grant.Use, error) {
	name, action, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(text), "act:"), "/")
	capability := m.capabilityNamed(name)
	if capability == nil {
		suggestion := words.DidYouMean(strings.TrimPrefix(name, "combo:"), m.capabilityNames())
		return grant.Use{}, fmt.Errorf("no capability %q%s", name, cmp.Or(suggestion, `; "ambit graph" lists them`))
	}
	use := grant.UseOf(capability.Capability, action)
	if use.Action == action {
		return use, nil
	}
	actions := each(capability.Actions, func(a tree.Action) string { return a.Name })
	hint := cmp.Or(words.DidYouMean(action, actions), "; it has "+cmp.Or(words.List(actions, "and"), "none"))
	return use, fmt.Errorf("%s has no action %q%s", capability.ID.Name(), action, hint)
}

// Authority answers: what may an agent do unasked?
type Authority struct {
	Origin
	Capabilities []CapabilityModes `json:"capabilities"`
	// Modes counts the actions of those capabilities by their mode.
	Modes  map[tree.Mode]int `json:"modes"`
	Grants grant.List        `json:"grants"`
	// Looser counts the actions that get further in some runtime than their mode allows.
	Looser int `json:"looser"`
}

// CapabilityModes is the mode of a capability and of each of its actions.
type CapabilityModes struct {
	UseMode
	State   graph.State `json:"state"`
	Actions []UseMode   `json:"actions"`
}

func (s CapabilityModes) hasGrants() bool {
	hasGrant := func(action UseMode) bool { return len(action.Grants) > 0 }
	return len(s.Grants) > 0 || slices.ContainsFunc(s.Actions, hasGrant)
}

// UseMode is the mode of a capability or an action, outside the scope of any scoped grant.
type UseMode struct {
	Ref
	Mode    tree.Mode `json:"mode"`
	Default tree.Mode `json:"default"`
	// Granted is true where a person set Mode.
	Granted bool `json:"granted"`
	// Grants are all that are on it, with the scoped ones.
	Grants grant.List `json:"grants"`
	// Runtimes says what really happens to an action, in each runtime of which that can be told.
	Runtimes []outcome.Outcome `json:"runtimes"`
	// LooserIn lists the runtimes in which the action gets further than Mode allows.
	LooserIn []setup.RuntimeID `json:"looser_in"`
}

// LooserOutcomes returns what happens in the runtimes of LooserIn.
func (u UseMode) LooserOutcomes() []outcome.Outcome {
	return where(u.Runtimes, func(predicted outcome.Outcome) bool {
		return predicted.IsLooserThan(authority.DecisionOf(u.Mode))
	})
}

func (m *Map) useMode(use grant.Use, name string) UseMode {
	holds := m.records.Grants.Resolve(use)
	return UseMode{
		Ref:      Ref{ID: use.ID(), Name: name},
		Mode:     holds.Mode,
		Default:  use.Default,
		Granted:  holds.Grant != nil,
		Grants:   m.records.Grants.WithID(use.ID()),
		Runtimes: []outcome.Outcome{},
		LooserIn: []setup.RuntimeID{},
	}
}

func (m *Map) capabilityModes(c *graph.Capability, predictor *outcome.Predictor) CapabilityModes {
	return CapabilityModes{
		UseMode: m.useMode(grant.UseOf(c.Capability, ""), c.Name),
		State:   c.State,
		Actions: each(c.Actions, func(action tree.Action) UseMode { return m.actionMode(c, action, predictor) }),
	}
}

func (m *Map) actionMode(c *graph.Capability, action tree.Action, predictor *outcome.Predictor) UseMode {
	use := grant.UseOf(c.Capability, action.Name)
	mode := m.useMode(use, action.Name)
	for _, runtime := range predictor.Runtimes() {
		if ways := predictor.WaysToPerform(runtime, c, use, ""); len(ways) > 0 {
			mode.Runtimes = append(mode.Runtimes, predictor.Loosest(runtime, ways))
		}
	}
	mode.LooserIn = each(mode.LooserOutcomes(), func(predicted outcome.Outcome) setup.RuntimeID {
		return predicted.Runtime
	})
	return mode
}

// allModes has an item for each capability, in the order of the tree.
func (m *Map) allModes() []CapabilityModes {
	predictor := m.predictor()
	return each(m.graph.Capabilities, func(c *graph.Capability) CapabilityModes {
		return m.capabilityModes(c, predictor)
	})
}

func isReachedOrGranted(modes CapabilityModes) bool {
	return modes.State == graph.Reached || modes.hasGrants()
}

// Authority is about the capability with a name. With no name it is about all that are reached or have a grant.
func (m *Map) Authority(name string) (Authority, error) {
	if name == "" {
		return m.authorityOf(where(m.allModes(), isReachedOrGranted)), nil
	}
	use, err := m.Use(name)
	if err != nil {
		return Authority{}, err
	}
	modes := m.capabilityModes(m.graph.Capability(use.Capability), m.predictor())
	return m.authorityOf([]CapabilityModes{modes}), nil
}

func (m *Map) authorityOf(capabilities []CapabilityModes) Authority {
	answer := Authority{
		Origin:       m.origin(),
		Capabilities: capabilities,
		Modes:        map[tree.Mode]int{tree.Autonomous: 0, tree.Confirm: 0, tree.Forbidden: 0},
		Grants:       listOf(m.records.Grants),
	}
	for _, capability := range capabilities {
		for _, action := range capability.Actions {
			answer.Modes[action.Mode]++
			if len(action.LooserIn) > 0 {
				answer.Looser++
			}
		}
	}
	return answer
}
