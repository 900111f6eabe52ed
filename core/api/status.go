package api

import (
	"maps"
	"slices"
	"time"

	"ambit/core/graph"
	"ambit/core/health"
)

// ReachCount counts how much of a group of capabilities or actions is reached.
type ReachCount struct {
	Name    string `json:"name"`
	Reached int    `json:"reached"`
	Total   int    `json:"total"`
}

func countReached(name string, group []*graph.Capability) ReachCount {
	return ReachCount{Name: name, Reached: countWhere(group, isReached), Total: len(group)}
}

// Tally holds the counts of capabilities that every summary shows. Reached is the
// sum of Proven, Unproven and Failing. Total is the sum of Reached, Next and Blocked.
type Tally struct {
	Reached  int `json:"reached"`
	Total    int `json:"total"`
	Proven   int `json:"proven"`
	Unproven int `json:"unproven"`
	Failing  int `json:"failing"`
	Next     int `json:"next"`
	Blocked  int `json:"blocked"`
	// Problems counts the problems in config files.
	Problems int `json:"problems"`
	// Provable counts those of Unproven that a check could prove.
	Provable int `json:"provable"`
}

func (m *Map) tally() Tally {
	tally := m.tallyCapabilities()
	tally.Problems = len(m.problems())
	return tally
}

// tallyCapabilities leaves out the problems, which take time to find.
func (m *Map) tallyCapabilities() Tally {
	tally := Tally{Total: len(m.graph.Capabilities)}
	for _, c := range m.graph.Capabilities {
		switch {
		case c.State == graph.Next:
			tally.Next++
		case c.State == graph.Blocked:
			tally.Blocked++
		case c.Lifecycle == health.Verified:
			tally.Proven++
		case c.Lifecycle == health.Broken:
			tally.Failing++
		default:
			tally.Unproven++
			if m.graph.Provable(c) {
				tally.Provable++
			}
		}
	}
	tally.Reached = tally.Proven + tally.Unproven + tally.Failing
	return tally
}

// Status answers: how much is reached, and how much of that is known to work?
type Status struct {
	Origin
	Tally
	Actions       ReachCount     `json:"actions"`
	Domains       []ReachCount   `json:"domains"`
	SoleProviders []SoleProvider `json:"sole_providers"`
	Faults        []Fault        `json:"faults"`
	// Waiting counts the proposals that wait for a person's decision.
	Waiting int `json:"waiting_proposals"`
	// LastChecked is when the latest check of anything on the map ran, or zero if none has.
	LastChecked time.Time `json:"last_checked,omitzero"`
}

// Status counts the whole map.
func (m *Map) Status() Status {
	return Status{
		Origin:        m.origin(),
		Tally:         m.tally(),
		Actions:       m.countActions(),
		Domains:       m.countDomains(),
		SoleProviders: m.soleProviders(),
		Faults:        m.faults(),
		Waiting:       len(m.waitingProposals()),
		LastChecked:   m.lastCheckTime(),
	}
}

func (m *Map) countActions() ReachCount {
	actions := ReachCount{Name: "actions"}
	for _, c := range m.graph.Capabilities {
		actions.Total += len(c.Actions)
		for _, action := range c.Actions {
			if m.graph.ActionState(c, action) == graph.Reached {
				actions.Reached++
			}
		}
	}
	return actions
}

func (m *Map) countDomains() []ReachCount {
	byDomain := map[string][]*graph.Capability{}
	for _, c := range m.graph.Capabilities {
		byDomain[c.Domain] = append(byDomain[c.Domain], c)
	}
	domains := slices.Sorted(maps.Keys(byDomain))
	return each(domains, func(domain string) ReachCount { return countReached(domain, byDomain[domain]) })
}

func (m *Map) lastCheckTime() time.Time {
	var last time.Time
	for _, check := range m.graph.Checks {
		if check.Record != nil && check.Record.Last.At.After(last) {
			last = check.Record.Last.At
		}
	}
	return last
}
