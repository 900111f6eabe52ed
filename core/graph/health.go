package graph

import (
	"slices"

	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/setup"
)

// applyCheckResults works out which entries and capabilities fail, and the
// lifecycle of each capability. It changes no capability's State.
func (g *Graph) applyCheckResults() {
	var broken []node.ID
	for _, entry := range g.Entries {
		if g.Lifecycle(entry.ID) == health.Broken {
			broken = append(broken, entry.ID)
		}
	}
	g.failing = g.lostWith(broken...)

	isFailing := func(entry *setup.Entry) bool { return g.failing[entry.ID] }
	for _, c := range g.Capabilities {
		c.WorkingProviders = slices.DeleteFunc(slices.Clone(c.Providers), isFailing)
		c.ownCheckFails = g.Lifecycle(c.ID) == health.Broken
	}
	for i, state := range g.states((*Capability).works) {
		g.Capabilities[i].workingState = state
	}
	// The lifecycle of a composed capability depends on those of its prerequisites.
	for _, c := range g.prerequisitesFirst {
		c.Lifecycle = g.capabilityLifecycle(c)
	}
}

// works reports whether c has enough working providers and its own check does
// not fail. It does not look at the prerequisites.
func (c *Capability) works() bool { return c.worksWith(len(c.WorkingProviders)) }

// worksWith reports whether c would work with a number of working providers.
func (c *Capability) worksWith(providers int) bool { return !c.ownCheckFails && c.isEnough(providers) }

// Available reports whether c is reached, and neither it nor anything that it
// requires is failing. Plans, simulations and rankings count only such capabilities.
func (c *Capability) Available() bool { return c.workingState == Reached }

// Failing reports whether c has enough providers, but its own check fails or too few of them work.
func (c *Capability) Failing() bool { return c.HasEnoughProviders() && !c.works() }

func (g *Graph) capabilityLifecycle(c *Capability) health.Lifecycle {
	switch {
	case c.State != Reached && len(c.Providers) == 0:
		return health.Absent
	case c.Failing():
		return health.Broken
	case !c.Available():
		return health.Configured
	}
	// The capability's own check counts for more than the checks of its providers.
	if own := g.Lifecycle(c.ID); own != health.Configured {
		return own
	}
	switch {
	case g.hasWorkingProvider(c, health.Verified):
		return health.Verified
	case c.Composed && allVerified(c.Prerequisites):
		return health.Verified
	case g.hasWorkingProvider(c, health.Recovering):
		return health.Recovering
	}
	return health.Configured
}

func (g *Graph) hasWorkingProvider(c *Capability, lifecycle health.Lifecycle) bool {
	return slices.ContainsFunc(c.WorkingProviders, func(entry *setup.Entry) bool {
		return g.Lifecycle(entry.ID) == lifecycle
	})
}

func allVerified(capabilities []*Capability) bool {
	for _, c := range capabilities {
		if c.Lifecycle != health.Verified {
			return false
		}
	}
	return true
}

// EntryLifecycle returns what checks have shown of an entry. The entry also counts
// as broken if it cannot work without one whose check failed.
func (g *Graph) EntryLifecycle(entry *setup.Entry) health.Lifecycle {
	if g.failing[entry.ID] {
		return health.Broken
	}
	return g.Lifecycle(entry.ID)
}

// Provable reports whether there are checks that could prove c: its own, that
// of a provider, or for a composed capability those of all its prerequisites.
func (g *Graph) Provable(c *Capability) bool {
	if g.Check(c.ID) != nil {
		return true
	}
	for _, provider := range c.Providers {
		if g.Check(provider.ID) != nil {
			return true
		}
	}
	if !c.Composed {
		return false
	}
	for _, prerequisite := range c.Prerequisites {
		if !g.Provable(prerequisite) {
			return false
		}
	}
	return true
}

// FailedChecks returns the failed checks that keep c from working: its own, those of
// its providers, and those of the entries that its providers need. A failing
// provider is left out while enough others work.
func (g *Graph) FailedChecks(c *Capability) []*setup.Check {
	suspects := []node.ID{c.ID}
	if !c.isEnough(len(c.WorkingProviders)) {
		for _, provider := range c.Providers {
			if g.failing[provider.ID] {
				suspects = append(suspects, provider.ID)
			}
		}
	}
	var failed []*setup.Check
	// The list grows during the loop: a suspect with no failed check fails through something that it needs.
	for i := 0; i < len(suspects); i++ {
		if check := g.Check(suspects[i]); check != nil && check.Lifecycle == health.Broken {
			failed = append(failed, check)
			continue
		}
		suspects = appendMissing(suspects, g.failingNeeds(suspects[i]))
	}
	return failed
}

// failingNeeds returns the failing entries that any declaration of the entry id needs.
func (g *Graph) failingNeeds(id node.ID) []node.ID {
	entry := g.Entry(id)
	if entry == nil {
		return nil
	}
	var needs []node.ID
	for _, d := range entry.Declarations {
		for _, need := range d.Needs {
			if g.failing[need] {
				needs = append(needs, need)
			}
		}
	}
	return needs
}

// appendMissing appends to list those of ids that it does not hold yet.
func appendMissing(list, ids []node.ID) []node.ID {
	for _, id := range ids {
		if !slices.Contains(list, id) {
			list = append(list, id)
		}
	}
	return list
}

// UnavailablePrerequisites returns the direct and indirect prerequisites of c that are not available,
// whether they are unreached or failing, in an order in which they can be set up or fixed.
func (g *Graph) UnavailablePrerequisites(c *Capability) []*Capability {
	return g.unmetPrerequisites(c, (*Capability).Available)
}
