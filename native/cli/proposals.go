package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/proposal"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) propose() *cobra.Command {
	var in ops.ProposeInput
	command := &cobra.Command{
		Use:               "propose <capability>",
		Short:             "Draft the change that would reach a capability",
		Args:              cobra.MatchAll(needs("a capability"), cobra.ExactArgs(1)),
		ValidArgsFunction: a.completeIDs(isCapability),
	}
	command.Flags().IntVar(&in.Option, "option", 0, "take way `N` of those that \"ambit goal\" lists, counted from 1")
	command.Flags().StringVar(&in.Purpose, "purpose", "", "a `NOTE` on what it is for")
	input := func(args []string) ops.ProposeInput {
		in.Capability = args[0]
		return in
	}
	return bind(a, command, ops.Propose, input, (*page).wholeProposal)
}

func (a *app) proposals() *cobra.Command {
	var in ops.ProposalsInput
	command := &cobra.Command{
		Use:   "proposals [id]",
		Short: "The drafts and what became of them, or one in full",
		Args:  cobra.MaximumNArgs(1),
	}
	input := func(ids []string) ops.ProposalsInput {
		in.IDs = strings.TrimSpace(joined(ids))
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

func (a *app) approve() *cobra.Command {
	in := &ops.DecideInput{Approve: true}
	command := a.decide("approve", "Sign proposals, each for one use", in)
	command.Flags().StringVar(&in.TTL, "ttl", "", "how long the approval lasts, as a `TIME` such as 10m; a day by default")
	return command
}

func (a *app) reject() *cobra.Command {
	return a.decide("reject", "Refuse proposals", &ops.DecideInput{})
}

func (a *app) decide(verb, short string, in *ops.DecideInput) *cobra.Command {
	command := &cobra.Command{Use: verb + " <id…>", Short: short, Args: needs("the id of a proposal")}
	byFlag(command, &in.By)
	input := func(ids []string) ops.DecideInput {
		in.IDs = ids
		return *in
	}
	return bind(a, command, ops.Decide, input, (*page).decided)
}

func (p *page) decided(decided api.Proposals) {
	p.proposalRows(decided.Proposals)
	p.afterCard(decided.Proposals[0])
}

func (p *page) wholeProposal(card api.ProposalView) {
	p.card(card)
	p.afterCard(card)
}

func stage(p proposal.Proposal) term.Text {
	switch p.State {
	case proposal.Waiting:
		return term.Yellow.Of("waiting")
	case proposal.Approved:
		return term.Green.Of("approved by " + p.DecidedBy + " until " + minute(p.Expires))
	case proposal.Rejected:
		return dim("rejected by %s", p.DecidedBy)
	}
	return term.Dim.Of(string(p.State))
}

func (p *page) proposalRows(cards []api.ProposalView) {
	var rows []term.Row
	for _, card := range cards {
		rows = append(rows, term.Row{term.Bold.Of(card.ID), term.Plain.Of(card.Title), stage(card.Proposal)})
	}
	p.Table(rows...)
}

func (p *page) proposals(all api.Proposals) {
	if len(all.Proposals) == 0 {
		p.Paragraph(bold("Nothing has been drafted."), plain(`"ambit propose" drafts the way to a capability, and so can a connected agent.`))
		p.typeNext("next")
		return
	}
	p.Paragraph(bold("%d waiting,", all.Waiting), plain("of %s", words.Count(len(all.Proposals), "proposal")))
	p.BlankLine()
	p.proposalRows(all.Proposals)
	p.typeNext("proposals", all.Proposals[0].ID)
}

func (p *page) card(c api.ProposalView) {
	p.Paragraph(bold("%s: %s", c.ID, c.Title), stage(c.Proposal))
	p.Paragraph(dim("Drafted by %s on %s. Hash %.12s.", c.DraftedBy, minute(c.Drafted), c.Hash))
	if c.Command != nil {
		p.BlankLine()
		p.CodeBlock(2, c.Command.MaskedLine, term.Cyan)
		p.Indented(2, dim("once, in %s, with the adapter %s", p.AbbreviateHome(c.Command.Dir), c.Command.Adapter))
	}
	for i, step := range c.Steps {
		p.BlankLine()
		p.Paragraph(dim("%d.", i+1), term.Bold.Of(step.Title), term.Dim.Of(p.AbbreviateHome(step.File)))
		p.diff(step.Diff)
		p.Indented(3, term.Plain.Of(p.AbbreviateHome(step.ManualAction)), term.Dim.Of(step.Way.Note))
	}
	var rows []term.Row
	for _, row := range [][2]string{
		{"Purpose", c.Purpose}, {"Unlocks", words.List(c.Unlocks, "and")}, {"Cost", c.Cost},
		{"Not undone", strings.Join(c.Irreversible, " ")}, {"Earlier", strings.Join(c.EarlierDecisions, " ")},
	} {
		if row[1] != "" {
			rows = append(rows, term.Row{term.Dim.Of(row[0]), term.Plain.Of(row[1])})
		}
	}
	p.BlankLine()
	p.Table(rows...)
}

func (p *page) diff(text string) {
	for line := range strings.Lines(text) {
		style := map[byte]term.Style{'+': term.Green, '-': term.Red, '@': term.Dim}[line[0]]
		p.CodeBlock(3, strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "), style)
	}
}

func (p *page) afterCard(c api.ProposalView) {
	switch {
	case c.State == proposal.Approved && c.Command != nil:
		p.BlankLine()
		p.Paragraph(dim("Run the same step again, with --approval %s.", c.ID))
	case c.State == proposal.Approved:
		p.typeNext("apply", c.ID)
	case c.IsOpen():
		p.typeNext("approve", c.ID)
	default:
		p.typeNext("proposals")
	}
}
