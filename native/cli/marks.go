package cli

import (
	"strings"

	"ambit/core/authority"
	"ambit/core/graph"
	"ambit/core/health"
	"ambit/native/term"
)

// stateMarks draws count capabilities that are in a state. The states differ by shape as well as by colour.
func stateMarks(state graph.State, count int) term.Text {
	switch state {
	case graph.Reached:
		return term.Green.Of(strings.Repeat("●", count))
	case graph.Next:
		return term.Cyan.Of(strings.Repeat("○", count))
	}
	return term.Dim.Of(strings.Repeat("·", count))
}

func withStateMark(state graph.State, name string) term.Text {
	return term.Join(" ", stateMarks(state, 1), term.Plain.Of(name))
}

// stateLegend explains the marks of the states. A mark for failing capabilities is listed only if withFailing is set.
func stateLegend(withFailing bool) term.Text {
	var failing term.Text
	if withFailing {
		failing = spaced(term.Red.Of("!"), dim("failing"))
	}
	return term.Join("  ",
		spaced(stateMarks(graph.Reached, 1), dim("reached")),
		failing,
		spaced(stateMarks(graph.Next, 1), dim("next step")),
		spaced(stateMarks(graph.Blocked, 1), dim("blocked")),
	)
}

// lifecycleMark says what the checks have shown. It is empty if they have shown nothing.
func lifecycleMark(lifecycle health.Lifecycle) term.Text {
	switch lifecycle {
	case health.Verified:
		return term.Green.Of("✓ proven")
	case health.Broken:
		return term.Red.Of("! failing")
	case health.Recovering:
		return term.Yellow.Of("recovering")
	}
	return nil
}

func outcomeMark(outcome health.Outcome) term.Text {
	switch outcome {
	case health.Passed:
		return term.Green.Of("✓")
	case health.Failed:
		return term.Red.Of("!")
	}
	return term.Dim.Of("-")
}

func decisionStyle(decision authority.Decision) term.Style {
	switch decision {
	case authority.Allow:
		return term.Green
	case authority.Ask:
		return term.Yellow
	case authority.Deny:
		return term.Red
	}
	return term.Plain
}
