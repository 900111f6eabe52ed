package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ambit/core/grant"
	"ambit/core/graph"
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
}

func (m *Map) useMode(use grant.Use, name string) UseMode {
	holds := m.records.Grants.Resolve(use)
	return UseMode{
		Ref:     Ref{ID: use.ID(), Name: name},
		Mode:    holds.Mode,
		Default: use.Default,
		Granted: holds.Grant != nil,
		Grants:  m.records.Grants.WithID(use.ID()),
	}
}

func (m *Map) capabilityModes(c *graph.Capability) CapabilityModes {
	return CapabilityModes{
		UseMode: m.useMode(grant.UseOf(c.Capability, ""), c.Name),
		State:   c.State,
		Actions: each(c.Actions, func(action tree.Action) UseMode {
			return m.useMode(grant.UseOf(c.Capability, action.Name), action.Name)
		}),
	}
}

// Authority is about the capability with a name. With no name it is about all that are reached or have a grant.
func (m *Map) Authority(name string) (Authority, error) {
	isWanted := func(s CapabilityModes) bool { return s.State == graph.Reached || s.hasGrants() }
	if name != "" {
		use, err := m.Use(name)
		if err != nil {
			return Authority{}, err
		}
		isWanted = func(s CapabilityModes) bool { return s.ID == use.Capability }
	}
	answer := Authority{
		Origin:       m.origin(),
		Capabilities: where(each(m.graph.Capabilities, m.capabilityModes), isWanted),
		Modes:        map[tree.Mode]int{tree.Autonomous: 0, tree.Confirm: 0, tree.Forbidden: 0},
		Grants:       listOf(m.records.Grants),
	}
	for _, capability := range answer.Capabilities {
		for _, action := range capability.Actions {
			answer.Modes[action.Mode]++
		}
	}
	return answer, nil
}
