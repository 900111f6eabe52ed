package graph

import (
	"slices"

	"ambit/core/node"
	"ambit/core/setup"
)

// Outage is what follows from the loss of some entries, credentials or capabilities.
type Outage struct {
	// Stops lists the capabilities that were available and no longer are.
	Stops []*Capability
	// Survives lists the capabilities that lose a provider and stay available.
	Survives []*Capability

	// lost holds the ids that were lost, and the entries that stop working with them.
	lost map[node.ID]bool
	// providersLost counts the providers that each capability loses, in the order of Graph.Capabilities.
	providersLost []int
}

// LosesProviderOf reports whether c loses a provider in the outage.
func (o *Outage) LosesProviderOf(c *Capability) bool { return o.providersLost[c.index] > 0 }

// LosesEntry reports whether the entry stops working in the outage.
func (o *Outage) LosesEntry(entry *setup.Entry) bool { return o.lost[entry.ID] }

// SimulateOutage simulates the loss of some entries, credentials or capabilities. Its cost
// grows with the number of entries that are lost, not with the size of the setup.
func (g *Graph) SimulateOutage(ids ...node.ID) *Outage {
	outage := &Outage{
		lost:          g.lostWith(g.withServersIfProtocol(ids)...),
		providersLost: make([]int, len(g.Capabilities)),
	}
	for lost := range outage.lost {
		entry := g.Entry(lost)
		if entry == nil {
			continue
		}
		for _, provision := range entry.Provides {
			c := g.byID[provision.Capability]
			outage.providersLost[c.index]++
		}
	}

	states := g.states(func(c *Capability) bool {
		providersLeft := len(c.WorkingProviders) - outage.providersLost[c.index]
		return !slices.Contains(ids, c.ID) && c.worksWith(providersLeft)
	})
	for _, c := range g.Capabilities {
		if !c.Available() {
			continue
		}
		switch {
		case states[c.index] != Reached:
			outage.Stops = append(outage.Stops, c)
		case outage.LosesProviderOf(c):
			outage.Survives = append(outage.Survives, c)
		}
	}
	return outage
}

// withServersIfProtocol returns ids, and every server if one is Tool Protocol, without which no server is of use.
func (g *Graph) withServersIfProtocol(ids []node.ID) []node.ID {
	if !slices.Contains(ids, node.ToolProtocol) {
		return ids
	}
	all := slices.Clone(ids)
	for _, server := range g.byID[node.ToolProtocol].Providers {
		all = append(all, server.ID)
	}
	return all
}

// LostEntries returns the entries that stop working in an outage, sorted by id.
// If the outage is the loss of an entry, that entry is among them.
func (g *Graph) LostEntries(outage *Outage) []*setup.Entry {
	var entries []*setup.Entry
	for id := range outage.lost {
		if entry := g.Entry(id); entry != nil {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, setup.CompareByID)
	return entries
}

// lostWith returns ids, and the entries that have no working declaration once
// ids are lost. It leaves out whatever is inactive or failing already.
func (g *Graph) lostWith(ids ...node.ID) map[node.ID]bool {
	lost := map[node.ID]bool{}
	isLost := func(id node.ID) bool { return lost[id] || g.isUnusable(id) }
	stillWorks := func(d *setup.Declaration) bool { return d.Enabled() && !slices.ContainsFunc(d.Needs, isLost) }

	queue := slices.Clone(ids)
	for len(queue) > 0 {
		id := queue[0]
		queue = queue[1:]
		if isLost(id) {
			continue
		}
		lost[id] = true
		for _, user := range g.users[id] {
			if !isLost(user.ID) && !slices.ContainsFunc(user.Declarations, stillWorks) {
				queue = append(queue, user.ID)
			}
		}
	}
	return lost
}

func (g *Graph) isUnusable(id node.ID) bool { return g.inactive[id] || g.failing[id] }

// SinglePointsOfFailure returns, for each available capability, the entries and
// credentials whose loss alone leaves it with too few providers, the most direct
// first. Two providers that share a credential or a runtime fail together, so
// what they share is a single point of failure.
func (g *Graph) SinglePointsOfFailure() map[node.ID][]node.ID {
	points := map[node.ID][]node.ID{}
	// A runtime is a candidate for most capabilities, and its loss can reach every entry.
	lostByCandidate := map[node.ID]map[node.ID]bool{}
	for _, c := range g.Capabilities {
		if !c.Available() || c.Composed {
			continue
		}
		for _, id := range g.failureCandidates(c) {
			if lostByCandidate[id] == nil {
				lostByCandidate[id] = g.lostWith(id)
			}
			if !c.keepsEnoughProviders(lostByCandidate[id]) {
				points[c.ID] = append(points[c.ID], id)
			}
		}
	}
	return points
}

// failureCandidates returns the entries and credentials that may be a single
// point of failure for c. Any loss that leaves c short of its quorum of n
// providers includes one of the first n, so only those and their needs are listed.
func (g *Graph) failureCandidates(c *Capability) []node.ID {
	var candidates []node.ID
	for _, provider := range c.WorkingProviders[:c.providersNeeded()] {
		candidates = append(candidates, provider.ID)
	}
	// The list grows during the loop, to take in what the needs themselves need.
	for i := 0; i < len(candidates); i++ {
		if entry := g.Entry(candidates[i]); entry != nil {
			candidates = appendMissing(candidates, g.needsOf(entry))
		}
	}
	return candidates
}

// needsOf returns what the first working declaration of entry needs, with its
// runtime last. One declaration is enough, because anything that the entry
// cannot do without is needed by every working declaration.
func (g *Graph) needsOf(entry *setup.Entry) []node.ID {
	for _, d := range entry.Declarations {
		if d.Enabled() && !slices.ContainsFunc(d.Needs, g.isUnusable) {
			needs := slices.Clone(d.Needs)
			slices.Reverse(needs)
			return needs
		}
	}
	return nil
}

// keepsEnoughProviders reports whether c has enough working providers outside of lost.
func (c *Capability) keepsEnoughProviders(lost map[node.ID]bool) bool {
	left := 0
	for _, provider := range c.WorkingProviders {
		if lost[provider.ID] {
			continue
		}
		left++
		if c.isEnough(left) {
			return true
		}
	}
	return false
}
