package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) next() *cobra.Command {
	command := &cobra.Command{
		Use:               "next [n]",
		Short:             "The best next steps, what each opens, and why it ranks there",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			var in ops.NextInput
			if len(args) > 0 {
				limit, err := strconv.Atoi(args[0])
				if err != nil || limit < 1 {
					return fmt.Errorf("%q is not a number of steps", args[0])
				}
				in.Limit = limit
			}
			_, err := answer(a, command, ops.Next, in, (*page).next)
			return err
		},
	}
	return calling(command, ops.Next)
}

func (p *page) next(n api.Next) {
	if len(n.Steps) == 0 && n.BlockedByFailure > 0 {
		p.Paragraph(bold("Every next step requires something that is failing."))
		p.typeNext("status")
		return
	}
	if len(n.Steps) == 0 {
		p.Paragraph(bold("Every capability is reached."))
		p.typeNext("graph", "fragility")
		return
	}
	p.Paragraph(bold("The best %d of %s,", len(n.Steps), words.Count(n.Total, "next step")), plain("by need, then by capabilities moved per hour"))
	if n.BlockedByFailure > 0 {
		p.Paragraph(dim("Left out: %d that require something failing.", n.BlockedByFailure))
	}
	for i, step := range n.Steps {
		const indent = 5
		p.BlankLine()
		p.ListItem(dim("%3d.", i+1), term.Bold.Of(step.Name), dim("(%s)", step.Why))
		p.Indented(indent, term.Plain.Of(step.Description))
		p.Indented(indent, term.Join(" ", sentence("Also reaches", step.Reaches), sentence("Opens", step.Opens)))
		if len(step.Ways) > 0 {
			p.Indented(indent, dim("How: %s.", step.Ways[0].Title))
		}
	}
	p.typeNext("goal", typed(n.Steps[0].ID))
}
