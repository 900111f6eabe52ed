package api

import "ambit/core/graph"

// Combos answers: which capabilities are composed of others, and which are nearly reached?
type Combos struct {
	Origin
	Composed   []Combo `json:"composed"`
	NearMisses []Combo `json:"near_misses"`
}

// Combo is a capability and the prerequisites that it lacks.
type Combo struct {
	Ref
	State    graph.State `json:"state"`
	Requires []Ref       `json:"requires"`
	Missing  []Ref       `json:"missing"`
	// Provided is true if the capability lacks nothing but its prerequisites.
	Provided bool `json:"provided"`
}

// Combos lists the composed capabilities and the near misses. Near misses that
// already have a provider come first, and those held up by a failed check are left out.
func (m *Map) Combos() Combos {
	answer := Combos{Origin: m.origin(), Composed: []Combo{}, NearMisses: []Combo{}}
	var withoutProvider []Combo
	for _, c := range m.graph.Capabilities {
		if c.Composed {
			answer.Composed = append(answer.Composed, m.describeCombo(c))
		}
		if !m.graph.IsNearMiss(c) || len(m.faultsOf(c)) > 0 {
			continue
		}
		if c.HasEnoughProviders() {
			answer.NearMisses = append(answer.NearMisses, m.describeCombo(c))
		} else {
			withoutProvider = append(withoutProvider, m.describeCombo(c))
		}
	}
	answer.NearMisses = append(answer.NearMisses, withoutProvider...)
	return answer
}

func (m *Map) describeCombo(c *graph.Capability) Combo {
	return Combo{
		Ref:      capabilityRef(c),
		State:    c.State,
		Requires: each(c.Prerequisites, capabilityRef),
		Missing:  each(m.graph.MissingPrerequisites(c), capabilityRef),
		Provided: c.HasEnoughProviders(),
	}
}
