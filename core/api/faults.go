package api

import (
	"cmp"
	"slices"

	"ambit/core/graph"
	"ambit/core/health"
	"ambit/core/setup"
)

// Fault is a failed check, and the capabilities that do not work because of it.
type Fault struct {
	Check
	// Failing lists the reached capabilities that fail because of the check.
	Failing []Ref `json:"failing"`
	// BlockedByFailure lists the reached capabilities that do not fail themselves, but require one of Failing.
	BlockedByFailure []Ref `json:"held"`
}

// faults lists the failed checks, those that affect the most capabilities first.
func (m *Map) faults() []Fault {
	failingByCheck := map[*setup.Check][]*graph.Capability{}
	for _, c := range where(m.graph.Capabilities, isReachedButFailing) {
		for _, check := range m.graph.FailedChecks(c) {
			failingByCheck[check] = append(failingByCheck[check], c)
		}
	}

	faults := []Fault{}
	for _, check := range m.graph.Checks {
		if check.Lifecycle != health.Broken || !m.isActiveCheck(check) {
			continue
		}
		failing := failingByCheck[check]
		faults = append(faults, Fault{
			Check:            m.lastResult(check),
			Failing:          each(failing, capabilityRef),
			BlockedByFailure: each(m.blockedByFailing(failing), capabilityRef),
		})
	}
	slices.SortStableFunc(faults, func(x, y Fault) int {
		return cmp.Compare(len(y.Failing)+len(y.BlockedByFailure), len(x.Failing)+len(x.BlockedByFailure))
	})
	return faults
}

func isReachedButFailing(c *graph.Capability) bool { return isReached(c) && c.Failing() }

// blockedByFailing returns the reached capabilities that do not fail themselves, but require one of failing.
func (m *Map) blockedByFailing(failing []*graph.Capability) []*graph.Capability {
	isFailing := func(c *graph.Capability) bool { return slices.Contains(failing, c) }
	return where(m.graph.Capabilities, func(c *graph.Capability) bool {
		return isReached(c) && !c.Failing() && slices.ContainsFunc(m.graph.UnavailablePrerequisites(c), isFailing)
	})
}

// faultsOf returns the failed checks that keep c, or any of its prerequisites, from working.
func (m *Map) faultsOf(c *graph.Capability) []Check {
	var checks []*setup.Check
	for _, required := range append(m.graph.UnavailablePrerequisites(c), c) {
		if !required.Failing() {
			continue
		}
		for _, check := range m.graph.FailedChecks(required) {
			if !slices.Contains(checks, check) {
				checks = append(checks, check)
			}
		}
	}
	return each(checks, m.lastResult)
}
