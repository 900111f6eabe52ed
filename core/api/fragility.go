package api

import (
	"cmp"
	"slices"

	"ambit/core/graph"
	"ambit/core/node"
)

// Fragility answers: where are the single points of failure?
type Fragility struct {
	Origin
	SoleProviders []SoleProvider `json:"sole_providers"`
	Keystones     []Keystone     `json:"keystones"`
}

// SoleProvider is an entry or a credential without which some capabilities have no provider.
type SoleProvider struct {
	Ref
	Capabilities []Ref `json:"capabilities"`
	// Stops counts every capability that its loss would stop, including those that require one of Capabilities.
	Stops int `json:"stops"`
}

// Keystone is a capability that three or more others depend on.
type Keystone struct {
	Ref
	State      graph.State `json:"state"`
	Dependents []Ref       `json:"dependents"`
	// Reached counts the dependents that are reached.
	Reached int `json:"reached"`
}

// Fragility lists the sole providers and the keystones, those that affect the most capabilities first.
func (m *Map) Fragility() Fragility {
	return Fragility{Origin: m.origin(), SoleProviders: m.soleProviders(), Keystones: m.keystones()}
}

// keystones lists the keystones that are not failing, those with the most dependents first.
func (m *Map) keystones() []Keystone {
	keystones := []Keystone{}
	for _, c := range m.graph.Capabilities {
		if !m.graph.IsKeystone(c) || c.Failing() {
			continue
		}
		dependents := m.graph.AllDependents(c)
		keystones = append(keystones, Keystone{
			Ref:        capabilityRef(c),
			State:      c.State,
			Dependents: each(dependents, capabilityRef),
			Reached:    countWhere(dependents, isReached),
		})
	}
	slices.SortStableFunc(keystones, func(x, y Keystone) int {
		return cmp.Compare(len(y.Dependents), len(x.Dependents))
	})
	return keystones
}

// soleProviders lists each capability under its most direct single point of failure.
func (m *Map) soleProviders() []SoleProvider {
	points := m.graph.SinglePointsOfFailure()
	providers := []SoleProvider{}
	for _, c := range m.graph.Capabilities {
		id, ok := m.firstWorthReporting(points[c.ID], c)
		if !ok {
			continue
		}
		i := slices.IndexFunc(providers, func(provider SoleProvider) bool { return provider.ID == id })
		if i < 0 {
			i = len(providers)
			providers = append(providers, SoleProvider{Ref: m.ref(id), Stops: len(m.graph.SimulateOutage(id).Stops)})
		}
		providers[i].Capabilities = append(providers[i].Capabilities, capabilityRef(c))
	}
	slices.SortStableFunc(providers, func(x, y SoleProvider) int { return cmp.Compare(y.Stops, x.Stops) })
	return providers
}

// firstWorthReporting picks the first of the single points of failure of c that
// tells the user something. Everyone knows that a runtime's servers stop with
// it, so a runtime counts only for a capability that it provides itself.
func (m *Map) firstWorthReporting(points []node.ID, c *graph.Capability) (node.ID, bool) {
	for _, id := range points {
		if id.Kind() != node.Runtime || m.graph.Entry(id).Basis(c.ID) != "" {
			return id, true
		}
	}
	return "", false
}
