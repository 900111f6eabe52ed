package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/proposal"
	"ambit/core/words"
	"ambit/native/ops"
)

func (a *app) applyCommand() *cobra.Command {
	var in ops.ApplyInput
	command := &cobra.Command{
		Use:   "apply <id>…",
		Short: "Write an approved proposal, check it, and undo it if the server is broken",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, ids []string) error {
			if a.json && len(ids) > 1 {
				return errors.New("with --json, apply takes one id")
			}
			in.To = cmp.Or(in.To, a.runtime)
			ignoreBrokenPipe(command)
			return a.warnIfInterrupted(command, "Interrupted.", func() error { return a.applyEach(command, in, ids) })
		},
	}
	command.Flags().StringVar((*string)(&in.To), "to", "",
		"the `RUNTIME` to write to, if not the one that it was drafted for")
	addNoCheckFlag(command, &in.SkipsCheck)
	addDryRunFlag(command, &in.DryRun)
	return declareOperations(command, ops.Apply)
}

// applyEach stops at the first proposal that is not applied, since a later one may need it.
func (a *app) applyEach(command *cobra.Command, in ops.ApplyInput, ids []string) error {
	for i, id := range ids {
		in.ID = id
		result, err := callAndShow(a, command, ops.Apply, in, func(p *page, result api.ApplyResult) {
			p.applyResult(result, i == len(ids)-1)
		})
		if err != nil {
			return err
		}
		if result.State != proposal.Applied && !in.DryRun {
			return errReported
		}
		if err := command.Context().Err(); err != nil && i < len(ids)-1 {
			return err
		}
	}
	return nil
}

func (a *app) rollbackCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "rollback <id>",
		Short: "Undo one applied proposal, and keep every edit made since",
		Args:  cobra.ExactArgs(1),
	}
	addDryRunFlag(command, &dryRun)
	input := func(args []string) ops.RollbackInput { return ops.RollbackInput{ID: args[0], DryRun: dryRun} }
	return bind(a, command, ops.Rollback, input, func(p *page, result api.ApplyResult) {
		p.applyResult(result, true)
	})
}

// applyResult suggests the next command only after the last proposal.
func (p *page) applyResult(result api.ApplyResult, isLast bool) {
	switch {
	case result.DryRun:
		p.dryRunHeadline(result.Edits)
	case result.State == proposal.Failed:
		p.failedApply(result)
		return
	case result.State == proposal.RolledBack:
		p.Paragraph(bold("%s is undone.", result.ID), listSentence("You no longer have", result.Changed))
	case len(result.Unchecked) > 0:
		p.uncheckedApply(result)
		return
	case result.State == proposal.Applied:
		p.Paragraph(bold("%s is applied.", result.ID), listSentence("That reaches", result.Changed))
	default:
		p.Paragraph(bold("%s has nothing for Ambit to write.", result.ID))
	}
	p.editDiffs(result.Edits)
	p.BlankLine()
	p.checks(result.Checks)
	p.manualSteps(result.ManualSteps)
	if !result.DryRun && isLast {
		p.suggestCommand("history")
	}
}

func (p *page) failedApply(result api.ApplyResult) {
	p.Paragraph(bold("%s was undone, because its server is broken.", result.ID), plain("Your files are as they were."))
	p.BlankLine()
	p.checks(result.Checks)
	p.suggestCommand("proposals", result.ID)
}

func (p *page) uncheckedApply(result api.ApplyResult) {
	p.Paragraph(
		bold("%s is applied, but unchecked.", result.ID),
		plain("The check of %s was interrupted, so it may not work.", words.List(result.Unchecked, "and")),
		plain(`To take it out again, run "ambit rollback %s".`, result.ID),
	)
	p.editDiffs(result.Edits)
	p.manualSteps(result.ManualSteps)
	p.suggestCommand(append([]string{"verify"}, result.Unchecked...)...)
}
