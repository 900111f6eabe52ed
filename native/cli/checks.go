package cli

import (
	"fmt"
	"slices"
	"time"

	"ambit/core/api"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/term"
)

// checks lists the results of checks. Failures come last, next to the prompt, where they are seen first.
func (p *page) checks(checks []api.Check) {
	var rows []term.Row
	for _, outcome := range []health.Outcome{health.Passed, health.Skipped, health.Failed} {
		for _, check := range checks {
			if check.Outcome == outcome {
				rows = append(rows, p.checkRows(check)...)
			}
		}
	}
	p.Table(rows...)
}

// checkRows returns a row for a check's result, and further rows for its fix and its findings.
func (p *page) checkRows(check api.Check) []term.Row {
	mark := outcomeMark(check.Outcome)
	if check.Outcome == health.Skipped {
		name := spaced(mark, term.Dim.Of(shortID(check.ID)))
		reason := dim("%s: %s; %s", check.Cause, p.AbbreviateHome(check.Detail), p.AbbreviateHome(check.Fix))
		return []term.Row{{name, reason}}
	}
	name := spaced(mark, term.Bold.Of(shortID(check.ID)))
	rows := []term.Row{{name, p.checkDetail(check)}}
	if check.Fix != "" {
		rows = append(rows, term.Row{nil, p.fixText(check.Fix)})
	}
	for _, alike := range groupSameFailures(check.Findings) {
		finding := alike[0]
		rows = append(rows,
			term.Row{nil, spaced(term.Yellow.Of("But"), term.Plain.Of(p.AbbreviateHome(finding.Detail)))},
			term.Row{nil, p.fixText(finding.Fix)},
		)
		if len(alike) > 1 {
			others := mapStrings(alike[1:], func(other health.Finding) string { return other.Runtime })
			rows = append(rows, term.Row{nil, plain("It fails in the same way in %s.", words.List(others, "and"))})
		}
	}
	return rows
}

// groupSameFailures puts together the findings of one failure in several runtimes. Any other stands alone.
func groupSameFailures(findings []health.Finding) [][]health.Finding {
	var groups [][]health.Finding
	for _, finding := range findings {
		index := slices.IndexFunc(groups, func(group []health.Finding) bool {
			return finding.Kind == health.FailsElsewhere && group[0].Failure == finding.Failure
		})
		if index < 0 {
			groups = append(groups, []health.Finding{finding})
		} else {
			groups[index] = append(groups[index], finding)
		}
	}
	return groups
}

func (p *page) checkDetail(check api.Check) term.Text {
	const minShownMillis = 100
	detail := term.Plain.Of(p.AbbreviateHome(check.Detail))
	switch {
	case check.Outcome == health.Failed:
		return spaced(term.Red.Of(string(check.Cause)+":"), detail)
	case check.Lifecycle == health.Recovering:
		note := fmt.Sprintf("(recovering, until %d passes in a row)", health.PassesToRecover)
		return spaced(detail, term.Yellow.Of(note))
	case check.Millis >= minShownMillis:
		elapsed := time.Duration(check.Millis) * time.Millisecond
		return spaced(detail, dim("(%.1f s)", elapsed.Seconds()))
	}
	return detail
}

func (p *page) fixText(fix string) term.Text {
	return spaced(dim("Fix:"), term.Cyan.Of(p.AbbreviateHome(fix)))
}

func (p *page) causeAndDetail(check api.Check) string {
	if check.Cause == "" {
		return p.AbbreviateHome(check.Detail)
	}
	return p.AbbreviateHome(string(check.Cause) + ": " + check.Detail)
}

// faults lists the first few failed checks, each with the capabilities that do not work because of it.
func (p *page) faults(faults []api.Fault) {
	const maxShown = 3
	if len(faults) == 0 {
		return
	}
	p.Heading("Failing")
	var rows []term.Row
	for _, fault := range firstN(faults, maxShown) {
		rows = append(rows, p.checkRows(fault.Check)...)
		effects := spaced(
			listSentence("It breaks", fault.Failing),
			listSentence("That also blocks", fault.BlockedByFailure),
		)
		if effects != nil {
			rows = append(rows, term.Row{nil, effects})
		}
	}
	p.Table(rows...)
	if len(faults) > maxShown {
		others := mapStrings(faults[maxShown:], func(fault api.Fault) string { return shortID(fault.ID) })
		p.Indented(2, dim("and %s", words.ShortList(others, maxListedIDs)))
	}
	// Without this line, the list would seem to contradict the "0 failing" above it.
	if !slices.ContainsFunc(faults, affectsCapability) {
		p.Indented(2, dim("No capability fails because of this."))
	}
}

func affectsCapability(fault api.Fault) bool {
	return len(fault.Failing) > 0 || len(fault.BlockedByFailure) > 0 || fault.ID.Kind() == node.Capability
}
