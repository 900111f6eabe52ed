package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/graph"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) status() *cobra.Command {
	const short = "The counts: reached, proven and failing, by domain, and sole providers"
	return bindPlain(a, "status", short, ops.Status, (*page).status)
}

func (p *page) status(s api.Status) {
	p.Paragraph(bold("%d of %d capabilities reached,", s.Reached, s.Total), plain("with %d of %d actions", s.Actions.Reached, s.Actions.Total))
	p.BlankLine()
	checked := "no check on record"
	if !s.LastChecked.IsZero() {
		checked = "last checked " + minute(s.LastChecked)
	}
	p.Table(
		term.Row{marked(graph.Reached, "reached"), plain("%2d", s.Reached), dim("%s", checked)},
		term.Row{plain("  ✓ proven"), plain("%2d", s.Proven), nil},
		term.Row{plain("    unproven"), plain("%2d", s.Unproven), dim("%d provable now, %d with no check", s.Provable, s.Unproven-s.Provable)},
		term.Row{plain("  ! failing"), plain("%2d", s.Failing), nil},
		term.Row{marked(graph.Next, "next step"), plain("%2d", s.Next), dim("one provider away")},
		term.Row{marked(graph.Blocked, "blocked"), plain("%2d", s.Blocked), dim("a prerequisite is missing")},
	)
	p.faults(s.Faults)
	p.Heading("Reach by domain")
	var rows []term.Row
	for _, domain := range s.Domains {
		bar := term.Join("", term.Green.Of(strings.Repeat("█", domain.Reached)), term.Dim.Of(strings.Repeat("░", domain.Total-domain.Reached)))
		rows = append(rows, term.Row{term.Plain.Of(domain.Name), plain("%2d of %d", domain.Reached, domain.Total), bar})
	}
	p.Table(rows...)
	if len(s.SoleProviders) > 0 {
		const most = 5
		p.Heading("Sole providers")
		p.soleProviders(s.SoleProviders[:min(len(s.SoleProviders), most)])
		if more := len(s.SoleProviders) - most; more > 0 {
			p.Indented(2, dim(`and %d more in "ambit graph fragility"`, more))
		}
	}
	p.problemCount(s.Problems)
	if s.Waiting > 0 {
		p.BlankLine()
		p.Paragraph(term.Yellow.Of(words.Count(s.Waiting, "proposal")), plain(`waiting for you; "ambit proposals" has the drafts.`))
	}
	switch {
	case len(s.Faults) > 0:
		p.typeNext("verify", typed(s.Faults[0].ID))
	case s.LastChecked.IsZero() && s.Provable > 0:
		p.typeNext("verify")
	default:
		p.typeNext("next")
	}
}
