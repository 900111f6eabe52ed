package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/proposal"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func dryRunFlag(command *cobra.Command, dryRun *bool) {
	command.Flags().BoolVar(dryRun, "dry-run", false, "show the change, and write nothing")
}

func (a *app) apply() *cobra.Command {
	var in ops.ApplyInput
	command := &cobra.Command{
		Use:   "apply <id>",
		Short: "Write an approved proposal, check it, and undo it if the server is broken",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			in.ID = args[0]
			in.To = cmp.Or(in.To, a.runtime)
			return a.interruptibly(command, func() error {
				result, err := answer(a, command, ops.Apply, in, (*page).application)
				if err == nil && result.State != proposal.Applied && !in.DryRun {
					return errReported
				}
				return err
			})
		},
	}
	command.Flags().StringVar((*string)(&in.To), "to", "", "the `RUNTIME` to write to, if not the one that it was drafted for")
	dryRunFlag(command, &in.DryRun)
	return calling(command, ops.Apply)
}

func (a *app) rollback() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "rollback <id>",
		Short: "Undo one applied proposal, and keep every edit made since",
		Args:  cobra.ExactArgs(1),
	}
	dryRunFlag(command, &dryRun)
	input := func(args []string) ops.RollbackInput { return ops.RollbackInput{ID: args[0], DryRun: dryRun} }
	return bind(a, command, ops.Rollback, input, (*page).application)
}

func (p *page) application(a api.ApplyResult) {
	switch {
	case a.DryRun:
		p.Paragraph(bold("This would change %s.", words.Count(len(a.Edits.Edits), "file")), plain("Nothing was written."))
	case a.State == proposal.Failed:
		p.Paragraph(bold("%s was undone, because its server is broken.", a.ID), plain("Your files are as they were."))
		p.BlankLine()
		p.checks(a.Checks)
		p.typeNext("proposals", a.ID)
		return
	case a.State == proposal.RolledBack:
		p.Paragraph(bold("%s is undone.", a.ID), sentence("That loses", a.Changed))
	case a.State == proposal.Applied:
		p.Paragraph(bold("%s is applied.", a.ID), sentence("That reaches", a.Changed))
	default:
		p.Paragraph(bold("%s has nothing for Ambit to write.", a.ID))
	}
	p.changes(a.Edits)
	p.BlankLine()
	p.checks(a.Checks)
	p.left(a.ManualSteps)
	if !a.DryRun {
		p.typeNext("history")
	}
}

func (p *page) changes(e api.Edits) {
	for _, edit := range e.Edits {
		p.BlankLine()
		p.Line(term.Bold.Of(p.AbbreviateHome(edit.File)))
		if p.diff(edit.Diff); edit.Backup != "" {
			p.Indented(3, dim("The old file is kept as %s.", p.AbbreviateHome(edit.Backup)))
		}
	}
}

func (p *page) left(left []string) {
	if len(left) > 0 {
		p.Heading("Left for you")
	}
	for _, line := range left {
		p.Indented(2, term.Plain.Of(p.AbbreviateHome(line)))
	}
}
