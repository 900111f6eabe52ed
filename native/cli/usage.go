package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) usageCommand() *cobra.Command {
	in := ops.Usage.Defaults
	var byWindow bool
	command := &cobra.Command{
		Use:   "usage",
		Short: "Tokens and their cost, from the logs that your agents keep",
		Args:  onlySubcommands,
	}
	a.addSinceFlag(command, &in.Period)
	command.Flags().StringVar(&in.By, "by", in.By, "sum by `WHAT`: day, model, project, session, runtime or window")
	command.Flags().BoolVar(&byWindow, "windows", false, "sum by five-hour window")
	input := func([]string) ops.UsageInput {
		if byWindow {
			in.By = "window"
		}
		return in
	}
	return bind(a, command, ops.Usage, input, (*page).usage)
}

func (p *page) usage(usage api.Usage) {
	const maxUnpriced = 4
	if usage.NoDataReason != "" {
		p.noData(usage.NoData)
		return
	}
	totals := usage.Totals
	p.Paragraph(
		bold("%s tokens in %s,", formatCompact(totals.Total), formatCount(totals.Responses, "response")),
		describeTotalCost(totals),
	)
	p.BlankLine()
	p.usageTable(usage)
	if totals.Reasoning > 0 {
		reasoning := formatCompact(totals.Reasoning)
		p.Paragraph(dim("%s tokens of reasoning are counted apart, and priced as output.", reasoning))
	}
	if len(totals.Unpriced) > 0 {
		models := words.ShortList(totals.Unpriced, maxUnpriced)
		p.Paragraph(term.Yellow.Of("Unpriced:"), plain("%s. Give a price under [prices] in ambit.toml.", models))
	}
	p.Paragraph(dim("Prices are those of %s. A subscription is billed differently.", usage.PricesDate))
	p.suggestCommand("attention")
}

func describeTotalCost(totals api.UsageRow) term.Text {
	switch {
	case totals.Cost == nil:
		return plain("all unpriced")
	case len(totals.Unpriced) > 0:
		return plain("%s at list prices and some unpriced", formatCost(totals.Cost))
	}
	return plain("%s at list prices", formatCost(totals.Cost))
}

// usageColumns aligns the figures of a row to the right, which a term table cannot do.
const usageColumns = "%6s %6s %7s %7s %10s"

// usageTable shows the latest rows if they are in order of time, and otherwise the costliest.
func (p *page) usageTable(usage api.Usage) {
	const maxShown = 20
	shown := firstN(usage.Rows, maxShown)
	if usage.By == "day" || usage.By == "window" {
		shown = lastN(usage.Rows, maxShown)
	}
	rows := []term.Row{{term.Dim.Of(usage.By), dim(usageColumns, "input", "output", "cached", "written", "cost")}}
	for _, sum := range shown {
		rows = append(rows, p.usageRow(sum))
	}
	rows = append(rows, p.usageRow(usage.Totals))
	p.Table(rows...)
	p.BlankLine()
	if len(usage.Rows) > maxShown {
		p.Paragraph(dim("%d more rows are in the total, and in --json.", len(usage.Rows)-maxShown))
	}
}

func (p *page) usageRow(sum api.UsageRow) term.Row {
	cost := formatCost(sum.Cost)
	isPartlyPriced := sum.Cost != nil && len(sum.Unpriced) > 0
	if isPartlyPriced {
		cost += "+"
	}
	figures := plain(usageColumns,
		formatCompact(sum.Input),
		formatCompact(sum.Output),
		formatCompact(sum.CacheRead),
		formatCompact(sum.CacheWrite),
		cost,
	)
	return term.Row{term.Plain.Of(p.AbbreviateHome(sum.Name)), figures}
}
