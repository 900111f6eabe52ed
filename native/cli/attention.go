package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) attentionCommand() *cobra.Command {
	period := ops.Attention.Defaults
	command := &cobra.Command{
		Use:   "attention",
		Short: "Where you were interrupted, and for how long",
		Args:  onlySubcommands,
	}
	a.addSinceFlag(command, &period)
	return bind(a, command, ops.Attention, func([]string) ops.Period { return period }, (*page).attention)
}

func (p *page) attention(attention api.Attention) {
	p.obstacles(attention.Obstacles)
	if attention.NoDataReason != "" {
		p.topSuggestions(attention.Suggestions)
		p.BlankLine()
		p.noData(attention.NoData)
		return
	}
	interruptions := words.Count(attention.Interruptions, "interruption")
	if attention.Unanswered == attention.Interruptions {
		p.Paragraph(bold("%s,", interruptions), plain("of unknown length: no answer was seen"))
	} else {
		p.Paragraph(
			bold("%s took %s,", interruptions, formatSeconds(attention.Seconds)),
			plain("worth %s", term.FormatMoney(attention.Cost)),
		)
	}
	p.BlankLine()
	p.promptSources(attention.Sources)
	if attention.Unanswered > 0 && attention.Unanswered < attention.Interruptions {
		unanswered := words.Count(attention.Unanswered, "interruption")
		p.BlankLine()
		p.Paragraph(dim("The time leaves out %s with no answer seen.", unanswered))
	}
	p.topSuggestions(attention.Suggestions)
	p.hourlyRate(attention.HourlyRate)
	p.suggestCommand("opportunities")
}

func (p *page) topSuggestions(suggestions []api.Suggestion) {
	const maxShown = 3
	if len(suggestions) > 0 {
		p.Heading(`Rules that would save prompts, from "ambit permissions suggest"`)
		p.suggestionList(firstN(suggestions, maxShown))
	}
}

func (p *page) promptSources(sources []api.PromptSource) {
	var rows []term.Row
	for _, source := range sources {
		timeAndCost := plain("%8s %8s", formatSeconds(source.Seconds), term.FormatMoney(source.Cost))
		if source.Unanswered == source.Interruptions {
			timeAndCost = dim("%17s", "no answer seen")
		}
		rows = append(rows, term.Row{
			term.Plain.Of(source.Name),
			plain("%3d×", source.Interruptions),
			timeAndCost,
			term.Dim.Of(source.Runtime),
		})
	}
	p.Table(rows...)
}
