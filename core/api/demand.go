package api

import (
	"time"

	"ambit/core/graph"
	"ambit/core/node"
)

const (
	// minRecurringFailures is how often a tool must fail before its failures count as demand.
	minRecurringFailures = 3
	// secondsPerSetback is how much of a person's time one failure or deficit is assumed to cost.
	secondsPerSetback = 60

	oneDay  = 24 * time.Hour
	oneWeek = 7 * oneDay
)

// demand returns how much work needed each capability, from one time up to another.
func (m *Map) demand(from, to time.Time) map[node.ID]graph.Demand {
	return m.sumDemand(m.newToolResolver(), from, to)
}

// sumDemand is demand for a caller that sums several periods, and so shares one resolver among them.
func (m *Map) sumDemand(resolver *toolResolver, from, to time.Time) map[node.ID]graph.Demand {
	inPeriod := func(at time.Time) bool { return !at.Before(from) && at.Before(to) }
	demand := map[node.ID]graph.Demand{}
	add := func(id node.ID, more graph.Demand) {
		if id != "" {
			demand[id] = demand[id].Plus(more)
		}
	}

	for _, deficit := range m.records.Deficits {
		if inPeriod(deficit.At) {
			add(node.ID(deficit.Target), graph.Demand{Deficits: 1})
		}
	}

	failuresByTool := map[string]int{}
	for _, use := range m.records.ToolUsage {
		if inPeriod(use.At) {
			failuresByTool[use.Tool] += use.Failures
		}
	}
	for tool, failures := range failuresByTool {
		if failures < minRecurringFailures {
			continue
		}
		// A failed command or edit is mostly part of the work, and no sign that the tool is broken.
		if id := resolver.capabilityOf(tool); id != node.ShellExecution && id != node.FileEditing {
			add(id, graph.Demand{Failures: failures})
		}
	}

	for _, wait := range m.records.Waits {
		if inPeriod(wait.At) {
			add(resolver.capabilityOfWait(wait), graph.Demand{WaitedSeconds: int(wait.CountedDuration().Seconds())})
		}
	}
	return demand
}

// setbackSeconds estimates how much of a person's time the deficits and failures in demand cost.
func setbackSeconds(demand graph.Demand) int { return demand.Setbacks() * secondsPerSetback }

// attentionSeconds estimates how much of a person's time all of demand cost.
func attentionSeconds(demand graph.Demand) int { return setbackSeconds(demand) + demand.WaitedSeconds }

// secondsPerWeek scales the time that demand cost during a period to one week.
func secondsPerWeek(demand graph.Demand, period time.Duration) int {
	return perWeek(attentionSeconds(demand), period)
}

// perWeek turns the seconds of a period into seconds a week.
func perWeek(seconds int, period time.Duration) int {
	return int(float64(seconds) * float64(oneWeek) / float64(period))
}
