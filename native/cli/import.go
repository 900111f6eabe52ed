package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) importCommand() *cobra.Command {
	var in ops.ImportInput
	command := &cobra.Command{
		Use:   "import <file>",
		Short: "Draft the proposals that close the gap to an exported setup",
		Args:  cobra.MatchAll(requireArgument(`a file that "ambit export" wrote`), cobra.ExactArgs(1)),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if in.ManifestInput, err = a.readManifest(args[0]); err == nil {
				_, err = callAndShow(a, command, ops.Import, in, (*page).imported)
			}
			return err
		},
	}
	command.Flags().BoolVar(&in.DryRun, "dry-run", false, "show the proposals, and store none")
	return declareOperations(command, ops.Import)
}

func (p *page) imported(answer api.Import) {
	count := words.Count(len(answer.Proposals), "proposal")
	switch {
	case len(answer.Proposals) == 0:
		p.Paragraph(bold("There is nothing to draft."))
	case answer.DryRun:
		p.Paragraph(bold("This would draft %s.", count), plain("Nothing was stored."))
	default:
		p.Paragraph(bold("Drafted %s.", count),
			plain("Read each command before you approve it, since your agents will run it."))
	}
	for _, view := range answer.Proposals {
		p.BlankLine()
		p.Paragraph(term.Bold.Of(view.ID), term.Bold.Of(view.Title))
		p.commandLines(view.Change.Runs)
		p.proposalSteps(view)
	}
	p.manualSteps(answer.ManualSteps)
	if len(answer.Proposals) > 0 && !answer.DryRun {
		ids := mapStrings(answer.Proposals, func(view api.ProposalView) string { return view.ID })
		p.suggestChange(append([]string{"approve"}, ids...)...)
	}
}
