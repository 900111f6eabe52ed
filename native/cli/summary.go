package cli

import (
	"ambit/core/advice"
	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/term"
)

// This file has the parts that the readout, status, next, goal and "graph fragility" share.

// problemCount points to "ambit doctor" if the files have problems.
func (p *page) problemCount(count int) {
	if count == 0 {
		return
	}
	p.BlankLine()
	p.Paragraph(
		term.Yellow.Of("! "+words.Count(count, "problem")),
		plain(`in the files; "ambit doctor" has each with its fix.`),
	)
}

// soleProviders lists each provider with the capabilities that have no other.
func (p *page) soleProviders(providers []api.SoleProvider) {
	var rows []term.Row
	for _, provider := range providers {
		provided := term.Plain.Of(listNames(provider.Capabilities))
		if provider.Stops > len(provider.Capabilities) {
			provided = spaced(provided, dim("(%d stop in all)", provider.Stops))
		}
		rows = append(rows, term.Row{term.Plain.Of(string(provider.ID)), provided})
	}
	p.Table(rows...)
}

// stepGains says which other capabilities a next step reaches or opens. It is empty if there are none.
func stepGains(step api.Step) term.Text {
	return spaced(listSentence("Also reaches", step.Reaches), listSentence("Opens", step.Opens))
}

// stepTitle names a next step, with the project's services that it is for.
func stepTitle(step api.Step) string {
	switch {
	case len(step.Services) == 0:
		return step.Name
	case step.ID == node.ToolProtocol:
		return "A server for " + words.List(step.Services, "and")
	}
	return step.Name + " for " + words.List(step.Services, "and")
}

// evidence lists the reasons for a step, under its title.
func (p *page) evidence(reasons []advice.Evidence) {
	for _, reason := range reasons {
		p.Indented(stepIndent, term.Plain.Of(p.AbbreviateHome(reason.Text)))
	}
}
