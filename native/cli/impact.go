package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) impact() *cobra.Command {
	command := &cobra.Command{
		Use:               "impact <id>",
		Short:             "What stops and what survives without an entry, capability or credential",
		Example:           "ambit impact mcp:playwright\nambit impact tool-protocol\nambit impact credential:GITHUB_TOKEN",
		Args:              needs("an entry, capability or credential, such as mcp:playwright"),
		ValidArgsFunction: a.completeIDs(isNotAction),
	}
	input := func(args []string) ops.ImpactInput { return ops.ImpactInput{ID: joined(args)} }
	return bind(a, command, ops.Impact, input, (*page).impact)
}

func (p *page) impact(i api.Impact) {
	switch {
	case i.Failing:
		p.Paragraph(bold("%s is failing already,", i.ID), plain("so nothing more stops without it."))
	case len(i.Stops) == 0:
		p.Paragraph(bold("Nothing stops without %s.", i.ID))
	case len(i.Stops) == 1:
		p.Paragraph(bold("1 capability stops without %s.", i.ID))
	default:
		p.Paragraph(bold("%d capabilities stop without %s.", len(i.Stops), i.ID))
	}
	p.BlankLine()
	var rows []term.Row
	section := func(label term.Text, texts ...term.Text) {
		for _, text := range texts {
			if text != nil {
				rows, label = append(rows, term.Row{label, text}), nil
			}
		}
	}
	section(plain("Goes with it"), term.Plain.Of(ids(slices.DeleteFunc(slices.Clone(i.Entries), func(ref api.Ref) bool { return ref.ID == i.ID }))))
	var stops, survives []term.Text
	for _, stop := range i.Stops {
		var why term.Text
		if len(stop.StoppedPrerequisites) > 0 {
			why = dim("(needs %s)", names(stop.StoppedPrerequisites))
		} else if len(stop.Actions) > 0 {
			why = dim("(%s)", words.Count(len(stop.Actions), "action"))
		}
		stops = append(stops, term.Join(" ", term.Bold.Of(stop.Name), why))
	}
	for _, survivor := range i.Survives {
		survives = append(survives, term.Join(" ", term.Plain.Of(survivor.Name), dim("(still has %s)", ids(survivor.Providers))))
	}
	section(term.Red.Of("Stops working"), stops...)
	section(term.Yellow.Of("Survives"), survives...)
	section(plain("Further off"), term.Dim.Of(names(i.Unreached)))
	p.Table(rows...)
	p.typeNext("graph", "fragility")
}
