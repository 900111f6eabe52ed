package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/graph"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) goal() *cobra.Command {
	var onlyMatches bool
	command := &cobra.Command{
		Use:               "goal <capability or sentence>",
		Short:             "The path to a capability, with a snippet for each step",
		Example:           "ambit goal browser-automation\nambit goal take payments\nambit goal launch my saas --runtime codex",
		Args:              needs("a capability, or a sentence such as: take payments"),
		ValidArgsFunction: a.completeIDs(isCapability),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if onlyMatches {
				_, err = answer(a, command, ops.Matches, ops.MatchesInput{Sentence: joined(args)}, (*page).matches)
				return err
			}
			_, err = answer(a, command, ops.Goal, ops.GoalInput{Capability: joined(args)}, (*page).goal)
			return err
		},
	}
	command.Flags().BoolVar(&onlyMatches, "matches", false, "list the capabilities that the sentence may mean, with no path")
	return calling(command, ops.Goal, ops.Matches)
}

func (p *page) matches(found api.Matches) {
	p.Paragraph(bold("That may mean %s,", words.Count(len(found.Matches), "capability")), plain("the best match first"))
	p.BlankLine()
	var rows []term.Row
	for _, match := range found.Matches {
		rows = append(rows, term.Row{marked(match.State, match.ID.Name()), term.Plain.Of(match.Description)})
	}
	p.Table(rows...)
	p.Indented(2, legend(false))
	if len(found.Matches) > 0 {
		p.typeNext("goal", typed(found.Matches[0].ID))
	}
}

func (p *page) goal(g api.Goal) {
	switch {
	case len(g.Steps) == 0:
		p.Paragraph(bold("%s is reached.", g.Name), term.Plain.Of(g.Description), lifecycleMark(g.Lifecycle))
		p.BlankLine()
		var rows []term.Row
		for _, provider := range g.Providers {
			rows = append(rows, term.Row{marked(graph.Reached, string(provider.ID)), term.Dim.Of(p.AbbreviateHome(position(setup.Problem{File: provider.File, Line: provider.Line})))})
		}
		p.Table(rows...)
	case g.State == graph.Reached:
		p.Paragraph(bold("%s is reached, but cannot be used while a check fails.", g.Name))
	default:
		p.Paragraph(bold("%s is %s away,", g.Name, words.Count(g.StepsWithWork, "step")), plain("about %s", duration(g.Minutes)))
		p.Paragraph(term.Plain.Of(g.Description))
	}
	number, snippets, next := 0, false, node.ID("")
	for _, step := range g.Steps {
		p.BlankLine()
		if step.NoWorkReason != "" {
			p.Indented(3, dim("→"), term.Plain.Of(step.Name), dim("(%s)", step.NoWorkReason))
			continue
		}
		number++
		if len(step.Faults) > 0 {
			p.Line(dim("%3d.", number), bold("Mend %s", step.Name))
			for _, fault := range step.Faults {
				p.Indented(5, plain("%s is failing (%s).", fault.ID, p.AbbreviateHome(causeAndDetail(fault))), dim("Fix:"), term.Cyan.Of(p.AbbreviateHome(fault.Fix)))
			}
			next = cmp.Or(next, step.Faults[0].ID)
			continue
		}
		snippets = true
		p.Line(dim("%3d.", number), term.Bold.Of(step.Name), dim("(%s)", duration(step.Minutes)))
		p.ways(step.Ways)
	}
	if snippets && p.app.runtime == "" {
		p.BlankLine()
		p.Paragraph(dim("Snippets are for the runtime with most of your servers; --runtime picks another."))
	}
	if len(g.OtherMatches) > 0 {
		p.BlankLine()
		p.Paragraph(dim("Or did you mean %s?", words.List(mapped(g.OtherMatches, func(ref api.Ref) string { return typed(ref.ID) }), "or")))
	}
	switch {
	case next != "":
		p.typeNext("verify", typed(next))
	case g.State == graph.Reached:
		p.typeNext("impact", typed(g.ID))
	default:
		p.typeNext("status")
	}
}

// ways shows the first in full and names the rest, which --json has in full too.
func (p *page) ways(ways []api.Snippet) {
	const indent = 5
	if len(ways) == 0 {
		return
	}
	way := ways[0]
	if way.File == "" {
		p.Indented(indent, plain("%s:", way.Title))
	} else {
		p.Indented(indent, plain("%s. For %s, in %s:", way.Title, way.RuntimeName, p.AbbreviateHome(way.File)))
	}
	p.BlankLine()
	p.CodeBlock(indent+2, way.Text, term.Cyan)
	p.BlankLine()
	p.Indented(indent, term.Plain.Of(way.Note))
	if unnamed := way.Variables; len(unnamed) > 0 && !strings.Contains(way.Note, unnamed[0]) {
		p.Indented(indent, plain("Export %s first.", words.List(unnamed, "and")))
	}
	for _, other := range ways[1:] {
		p.Indented(indent, dim("Or: %s.", other.Title))
	}
}
