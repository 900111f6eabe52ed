package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/graph"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) statusCommand() *cobra.Command {
	const short = "The counts: reached, proven and failing, by domain, and sole providers"
	return simpleCommand(a, "status", short, ops.Status, (*page).status)
}

func (p *page) status(status api.Status) {
	p.Paragraph(
		bold("%d of %d capabilities reached,", status.Reached, status.Total),
		plain("with %d of %d actions", status.Actions.Reached, status.Actions.Total),
	)
	p.BlankLine()
	p.stateCounts(status)
	p.faults(status.Faults)
	p.reachByDomain(status.Domains)
	p.topSoleProviders(status.SoleProviders)
	p.problemCount(status.Problems)
	if status.Waiting > 0 {
		p.BlankLine()
		p.Paragraph(
			term.Yellow.Of(words.Count(status.Waiting, "proposal")),
			plain(`waiting for you; "ambit proposals" has the drafts.`),
		)
	}
	switch {
	case len(status.Faults) > 0:
		p.suggestCommand("verify", shortID(status.Faults[0].ID))
	case status.LastChecked.IsZero() && status.Provable > 0:
		p.suggestCommand("verify")
	default:
		p.suggestCommand("next")
	}
}

func (p *page) stateCounts(status api.Status) {
	lastChecked := "no check on record"
	if !status.LastChecked.IsZero() {
		lastChecked = "last checked " + formatTime(status.LastChecked)
	}
	provable := fmt.Sprintf("%d provable now, %d with no check", status.Provable, status.Unproven-status.Provable)
	row := func(label term.Text, count int, note string) term.Row {
		return term.Row{label, plain("%2d", count), term.Dim.Of(note)}
	}
	p.Table(
		row(withStateMark(graph.Reached, "reached"), status.Reached, lastChecked),
		row(plain("  ✓ proven"), status.Proven, ""),
		row(plain("    unproven"), status.Unproven, provable),
		row(plain("  ! failing"), status.Failing, ""),
		row(withStateMark(graph.Next, "next step"), status.Next, "one provider away"),
		row(withStateMark(graph.Blocked, "blocked"), status.Blocked, "a prerequisite is missing"),
	)
}

func (p *page) reachByDomain(domains []api.ReachCount) {
	p.Heading("Reach by domain")
	var rows []term.Row
	for _, domain := range domains {
		reached := term.Green.Of(strings.Repeat("█", domain.Reached))
		unreached := term.Dim.Of(strings.Repeat("░", domain.Total-domain.Reached))
		rows = append(rows, term.Row{
			term.Plain.Of(domain.Name),
			plain("%2d of %d", domain.Reached, domain.Total),
			term.Join("", reached, unreached),
		})
	}
	p.Table(rows...)
}

func (p *page) topSoleProviders(providers []api.SoleProvider) {
	const maxShown = 5
	if len(providers) == 0 {
		return
	}
	p.Heading("Sole providers")
	p.soleProviders(firstN(providers, maxShown))
	if len(providers) > maxShown {
		p.Indented(2, dim(`and %d more in "ambit graph fragility"`, len(providers)-maxShown))
	}
}
