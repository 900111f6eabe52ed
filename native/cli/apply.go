package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/proposal"
	"ambit/core/words"
	"ambit/native/live"
	"ambit/native/term"
	"ambit/readers/runtimes"
)

func dryRunFlag(command *cobra.Command, dryRun *bool) {
	command.Flags().BoolVar(dryRun, "dry-run", false, "show the change, and write nothing")
}

func (a *app) apply() *cobra.Command {
	var order live.Order
	command := &cobra.Command{
		Use: "apply <id>", Short: "Write an approved proposal, check it, and undo it if the server is broken", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			order.ID, order.By, order.To = args[0], a.person(), cmp.Or(order.To, a.runtime)
			if err := runtimes.Check(order.To); err != nil {
				return err
			}
			var result api.Application
			err := a.interruptibly(command, func(ctx context.Context) error {
				return changing(a, func(s *live.Setup) (_ api.Application, err error) {
					defer a.showProgress(&order.Checking)()
					result, err = s.Apply(ctx, order)
					return result, err
				}, (*page).application)
			})
			if err == nil && result.State != proposal.Applied && !order.DryRun {
				return errReported
			}
			return err
		},
	}
	command.Flags().StringVar((*string)(&order.To), "to", "", "the `RUNTIME` to write to, if not the one that it was drafted for")
	dryRunFlag(command, &order.DryRun)
	return command
}

func (a *app) rollback() *cobra.Command {
	var order live.Order
	command := &cobra.Command{
		Use: "rollback <id>", Short: "Undo one applied proposal, and keep every edit made since", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			order.ID, order.By = args[0], a.person()
			return changing(a, func(s *live.Setup) (api.Application, error) { return s.Rollback(order) }, (*page).application)
		},
	}
	dryRunFlag(command, &order.DryRun)
	return command
}

func (p *page) application(a api.Application) {
	switch {
	case a.DryRun:
		p.Say(bold("This would change %s.", words.Count(len(a.Edits.Edits), "file")), plain("Nothing was written."))
	case a.State == proposal.Failed:
		p.Say(bold("%s was undone, because its server is broken.", a.ID), plain("Your files are as they were."))
		p.Gap()
		p.checks(a.Checks)
		p.typeNext("proposals", a.ID)
		return
	case a.State == proposal.RolledBack:
		p.Say(bold("%s is undone.", a.ID), sentence("That loses", a.Moved))
	case a.State == proposal.Applied:
		p.Say(bold("%s is applied.", a.ID), sentence("That reaches", a.Moved))
	default:
		p.Say(bold("%s has nothing for Ambit to write.", a.ID))
	}
	p.changes(a.Edits)
	p.Gap()
	p.checks(a.Checks)
	p.left(a.Left)
	if !a.DryRun {
		p.typeNext("history")
	}
}

func (p *page) changes(e api.Edits) {
	for _, edit := range e.Edits {
		p.Gap()
		p.Line(term.Bold.Of(p.Short(edit.File)))
		if p.diff(edit.Diff); edit.Backup != "" {
			p.Indented(3, dim("The old file is kept as %s.", p.Short(edit.Backup)))
		}
	}
}

func (p *page) left(left []string) {
	if len(left) > 0 {
		p.Heading("Left for you")
	}
	for _, line := range left {
		p.Indented(2, term.Plain.Of(p.Short(line)))
	}
}
