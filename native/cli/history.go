package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/history"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) history() *cobra.Command {
	var in ops.HistoryInput
	command := &cobra.Command{
		Use:               "history [since <when> [<until>]]",
		Short:             "How the frontier moved: acquired, emerged and lost",
		Example:           "ambit history since 7d\nambit history since 2026-03-02 2026-03-09",
		ValidArgsFunction: cobra.FixedCompletions([]string{"since"}, cobra.ShellCompDirectiveNoFileComp),
		RunE: func(command *cobra.Command, times []string) error {
			if len(times) > 1 && times[0] == "since" {
				times = times[1:]
			}
			if len(times) > 2 {
				return errors.New("history takes one or two times, such as: since 7d")
			}
			if len(times) > 0 {
				in.Since = times[0]
			}
			if len(times) > 1 {
				in.Until = times[1]
			}
			_, err := answer(a, command, ops.History, in, (*page).history)
			return err
		},
	}
	command.Flags().StringVar(&in.Since, "since", "", "start at this `TIME`: a date or a span such as 7d")
	command.Flags().StringVar(&in.Until, "until", "", "end at this `TIME`")
	return calling(command, ops.History)
}

func (p *page) history(h api.History) {
	const layout = "2006-01-02 15:04"
	switch {
	case h.Began.IsZero():
		p.Paragraph(bold("There is no history."), plain("Ambit keeps one only for the configs that it discovers."))
	case len(h.Changes) == 0:
		p.Paragraph(bold("The frontier has not moved in this time."))
	default:
		p.Paragraph(bold("%s to the setup", words.Count(len(h.Changes), "change")))
	}
	if !h.Began.IsZero() {
		p.Paragraph(dim("The record began on %s, with %d reached.", h.Began.Format(layout), h.Reached))
	}
	for _, change := range h.Changes {
		p.BlankLine()
		p.Paragraph(term.Bold.Of(change.At.Format(layout)), dim("(%d reached)", change.Reached))
		var rows []term.Row
		moves := func(label term.Text, link string, moves []history.CapabilityChange) {
			for _, move := range moves {
				why := dim("(%s %s)", link, words.ShortList(mapped(move.Causes, typed), mostIDs))
				if len(move.Causes) == 0 {
					why = nil
				}
				rows = append(rows, term.Row{label, term.Join(" ", term.Plain.Of(move.Name), why)})
			}
		}
		moves(term.Green.Of("acquired"), "through", change.Acquired)
		moves(term.Cyan.Of("emerged"), "from", change.Emerged)
		moves(term.Red.Of("lost"), "with", change.Lost)
		for _, move := range change.Revised {
			now := map[bool]string{true: "reached", false: "not reached"}[move.Reached]
			rows = append(rows, term.Row{term.Yellow.Of("revised"), term.Join(" ", term.Plain.Of(move.Name), dim("(%s by a newer tree alone)", now))})
		}
		entries := func(label string, ids []node.ID) {
			if len(ids) > 0 {
				rows = append(rows, term.Row{dim("%-8s", label), term.Dim.Of(words.ShortList(mapped(ids, typed), mostIDs))})
			}
		}
		entries("added", change.Added)
		entries("removed", change.Removed)
		p.Table(rows...)
	}
	p.typeNext("next")
}
