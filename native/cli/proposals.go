package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/proposal"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) proposeCommand() *cobra.Command {
	var in ops.ProposeInput
	command := &cobra.Command{
		Use:               "propose <capability>",
		Short:             "Draft the change that would reach a capability",
		Args:              cobra.MatchAll(requireArgument("a capability"), cobra.ExactArgs(1)),
		ValidArgsFunction: a.completeIDs(isCapability),
	}
	command.Flags().IntVar(&in.Option, "option", 0, "use option `N` of those that \"ambit goal\" lists, counted from 1")
	command.Flags().StringVar(&in.Purpose, "purpose", "", "a `NOTE` on what it is for")
	input := func(args []string) ops.ProposeInput {
		in.Capability = args[0]
		return in
	}
	return bind(a, command, ops.Propose, input, (*page).wholeProposal)
}

func (a *app) proposalsCommand() *cobra.Command {
	var in ops.ProposalsInput
	command := &cobra.Command{
		Use:   "proposals [id]",
		Short: "The drafts and what became of them, or one in full",
		Args:  cobra.MaximumNArgs(1),
	}
	input := func(ids []string) ops.ProposalsInput {
		in.IDs = strings.TrimSpace(joinArgs(ids))
		return in
	}
	render := func(p *page, found api.Proposals) {
		if in.IDs == "" {
			p.proposals(found)
			return
		}
		p.wholeProposal(found.Proposals[0])
	}
	return bind(a, command, ops.Proposals, input, render)
}

func (a *app) approveCommand() *cobra.Command {
	in := &ops.DecideInput{Approve: true}
	command := a.decideCommand("approve", "Sign proposals, each for one use", in)
	command.Flags().StringVar(&in.TTL, "ttl", "",
		"how long the approval lasts, as a `TIME` such as 10m; a day by default, or an hour for a refused call")
	return command
}

func (a *app) rejectCommand() *cobra.Command {
	return a.decideCommand("reject", "Refuse proposals", &ops.DecideInput{})
}

// decideCommand has what approve and reject share.
func (a *app) decideCommand(verb, short string, in *ops.DecideInput) *cobra.Command {
	command := &cobra.Command{Use: verb + " <id…>", Short: short, Args: requireArgument("the id of a proposal")}
	addByFlag(command, &in.By)
	input := func(ids []string) ops.DecideInput {
		in.IDs = ids
		return *in
	}
	return bind(a, command, ops.Decide, input, (*page).decided)
}

func (p *page) proposals(all api.Proposals) {
	if len(all.Proposals) == 0 {
		p.Paragraph(
			bold("Nothing has been drafted."),
			plain(`"ambit propose" drafts the change that reaches a capability, and so can a connected agent.`),
		)
		p.suggestCommand("next")
		return
	}
	p.Paragraph(bold("%d waiting,", all.Waiting), plain("of %s", words.Count(len(all.Proposals), "proposal")))
	p.BlankLine()
	p.proposalTable(all.Proposals)
	p.suggestCommand("proposals", all.Proposals[0].ID)
}

func (p *page) decided(decided api.Proposals) {
	p.proposalTable(decided.Proposals)
	// The id of a held call comes from the agent, so the person is shown what they have let through.
	for _, view := range decided.Proposals {
		if view.IsHeldCall() && view.State == proposal.Approved {
			p.BlankLine()
			p.CodeBlock(2, view.Command.MaskedLine, term.Cyan)
			p.Indented(2, plain("%s", view.Purpose), dim(`"ambit reject %s" takes the approval back.`, view.ID))
		}
	}
	var toApply []string
	for _, view := range decided.Proposals {
		if view.State == proposal.Approved && view.Command == nil && !view.IsByHand {
			toApply = append(toApply, view.ID)
		}
	}
	if len(toApply) > 0 {
		p.suggestChange(append([]string{"apply"}, toApply...)...)
	} else {
		p.proposalNextStep(decided.Proposals[0])
	}
}

func (p *page) proposalTable(views []api.ProposalView) {
	var rows []term.Row
	for _, view := range views {
		rows = append(rows, term.Row{term.Bold.Of(view.ID), term.Plain.Of(view.Title), proposalState(view)})
	}
	p.Table(rows...)
}

func proposalState(view api.ProposalView) term.Text {
	switch view.State {
	case proposal.Waiting:
		return term.Yellow.Of("waiting")
	case proposal.Approved:
		return term.Green.Of("approved by " + view.DecidedBy + " until " + formatTime(view.Expires))
	case proposal.Rejected:
		return dim("rejected by %s", view.DecidedBy)
	}
	return term.Dim.Of(string(view.State))
}

func (p *page) wholeProposal(view api.ProposalView) {
	p.proposalBody(view)
	p.proposalNextStep(view)
}

func (p *page) proposalBody(view api.ProposalView) {
	p.Paragraph(bold("%s: %s", view.ID, view.Title), proposalState(view))
	p.Paragraph(dim("Drafted by %s on %s. Hash %.12s.", view.DraftedBy, formatTime(view.Drafted), view.Hash))
	if view.Command != nil {
		p.BlankLine()
		p.CodeBlock(2, view.Command.MaskedLine, term.Cyan)
		how := "with the adapter " + view.Command.Adapter
		if view.IsHeldCall() {
			how = "by " + string(view.Runtime)
		}
		p.Indented(2, dim("once, in %s, %s", p.AbbreviateHome(view.Command.Dir), how))
	}
	if view.Change != nil {
		p.commandLines(view.Change.Runs)
	}
	p.proposalSteps(view)
	p.BlankLine()
	rows := slices.Concat(
		labelledRows(dim("Failed"), term.Plain.Of(p.AbbreviateHome(view.Failure))),
		labelledRows(dim("Purpose"), term.Plain.Of(view.Purpose)),
		labelledRows(dim("Unlocks"), term.Plain.Of(words.List(view.Unlocks, "and"))),
		labelledRows(dim("Cost"), term.Plain.Of(view.Cost)),
		labelledRows(dim("Not undone"), term.Plain.Of(strings.Join(view.Irreversible, " "))),
		labelledRows(dim("Earlier"), term.Plain.Of(strings.Join(view.EarlierDecisions, " "))),
	)
	p.Table(rows...)
}

func (p *page) proposalSteps(view api.ProposalView) {
	for i, step := range view.Steps {
		p.BlankLine()
		p.Paragraph(dim("%d.", i+1), term.Bold.Of(step.Title), term.Dim.Of(p.AbbreviateHome(step.File)))
		p.Diff(3, step.Diff)
		p.Indented(3, term.Plain.Of(p.AbbreviateHome(step.ManualAction)), term.Dim.Of(p.AbbreviateHome(step.Way.Note)))
	}
	if view.Change != nil {
		p.manualSteps(view.Change.ManualSteps)
	}
}

func (p *page) proposalNextStep(view api.ProposalView) {
	switch {
	case view.State == proposal.Approved && view.IsHeldCall():
		p.BlankLine()
		p.Paragraph(dim("Tell the agent to try the same call again. It passes once."))
	case view.State == proposal.Approved && view.Command != nil:
		p.BlankLine()
		p.Paragraph(dim("Run the same step again, with --approval %s.", view.ID))
	case view.State == proposal.Approved && view.IsByHand:
		p.BlankLine()
		p.Paragraph(dim("Ambit has nothing to write for %s. Do its steps yourself.", view.ID))
		p.suggestCommand("goal", view.Capability.Name())
	case view.State == proposal.Approved:
		p.suggestChange("apply", view.ID)
	case view.IsOpen():
		p.suggestChange("approve", view.ID)
	default:
		p.suggestCommand("proposals")
	}
}
