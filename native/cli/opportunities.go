package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) opportunitiesCommand() *cobra.Command {
	const short = "Fixes, ranked by the attention that they would save"
	return simpleCommand(a, "opportunities", short, ops.Opportunities, (*page).opportunities)
}

func (p *page) opportunities(answer api.Opportunities) {
	const maxShown = 8
	p.obstacles(answer.Obstacles)
	if answer.NoDataReason != "" {
		p.noData(answer.NoData)
		return
	}
	p.Paragraph(bold("What would have saved you most in the last 30 days"))
	for i, fix := range firstN(answer.Opportunities, maxShown) {
		p.BlankLine()
		p.Paragraph(dim("%d.", i+1), term.Bold.Of(fix.Title))
		p.Indented(3, plain("%s, worth %s: %s.", formatSeconds(fix.Seconds), term.FormatMoney(fix.Value), fix.Evidence))
		p.Indented(3, dim("How:"), term.Cyan.Of(fix.How))
	}
	p.hourlyRate(answer.HourlyRate)
	p.Paragraph(dim("A wait counts for its measured time, and a failure or deficit for one minute. " +
		"A prompt that a rule would save counts for the average of similar waits, or for 10 s if none was measured."))
	p.suggestCommand("roi")
}
