package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) impactCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "impact <id>",
		Short: "What stops and what survives without an entry, capability or credential",
		Example: "ambit impact mcp:playwright\n" +
			"ambit impact tool-protocol\n" +
			"ambit impact credential:GITHUB_TOKEN",
		Args:              requireArgument("an entry, capability or credential, such as mcp:playwright"),
		ValidArgsFunction: a.completeIDs(isNotAction),
	}
	input := func(args []string) ops.ImpactInput { return ops.ImpactInput{ID: joinArgs(args)} }
	return bind(a, command, ops.Impact, input, (*page).impact)
}

func (p *page) impact(impact api.Impact) {
	switch {
	case impact.Failing:
		p.Paragraph(bold("%s is failing already,", impact.ID), plain("so nothing more stops without it."))
	case len(impact.Stops) == 0:
		p.Paragraph(bold("Nothing stops without %s.", impact.ID))
	case len(impact.Stops) == 1:
		p.Paragraph(bold("1 capability stops without %s.", impact.ID))
	default:
		p.Paragraph(bold("%d capabilities stop without %s.", len(impact.Stops), impact.ID))
	}
	p.BlankLine()

	otherEntries := slices.DeleteFunc(slices.Clone(impact.Entries), func(entry api.Ref) bool {
		return entry.ID == impact.ID
	})
	var stopped []term.Text
	for _, capability := range impact.Stops {
		stopped = append(stopped, describeStopped(capability))
	}
	var surviving []term.Text
	for _, capability := range impact.Survives {
		providers := dim("(still has %s)", listIDs(capability.Providers))
		surviving = append(surviving, spaced(term.Plain.Of(capability.Name), providers))
	}
	rows := slices.Concat(
		labelledRows(plain("Entries lost"), term.Plain.Of(listIDs(otherEntries))),
		labelledRows(term.Red.Of("Stops working"), stopped...),
		labelledRows(term.Yellow.Of("Survives"), surviving...),
		labelledRows(plain("Harder to reach"), term.Dim.Of(listNames(impact.Unreached))),
	)
	p.Table(rows...)
	p.suggestCommand("graph", "fragility")
}

func describeStopped(capability api.StoppedCapability) term.Text {
	name := term.Bold.Of(capability.Name)
	switch {
	case len(capability.StoppedPrerequisites) > 0:
		return spaced(name, dim("(needs %s)", listNames(capability.StoppedPrerequisites)))
	case len(capability.Actions) > 0:
		return spaced(name, dim("(%s)", words.Count(len(capability.Actions), "action")))
	}
	return name
}
