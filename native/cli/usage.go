package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) usage() *cobra.Command {
	in := ops.Usage.Defaults
	var byWindow bool
	command := &cobra.Command{
		Use:   "usage",
		Short: "Tokens and their cost, from the logs that your agents keep",
		Args:  onlySubcommands,
	}
	a.sinceFlag(command, &in.Period)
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

func (p *page) usage(u api.Usage) {
	const most = 20
	if p.absent(u.NoData) {
		return
	}
	priced := plain("%s at list prices", cost(u.Totals.Cost))
	if u.Totals.Cost == nil {
		priced = plain("all unpriced")
	} else if len(u.Totals.Unpriced) > 0 {
		priced = plain("%s at list prices and some unpriced", cost(u.Totals.Cost))
	}
	p.Paragraph(bold("%s tokens in %s,", compact(u.Totals.Total), many(u.Totals.Responses, "response")), priced)
	p.BlankLine()
	shown := u.Rows[:min(len(u.Rows), most)]
	if u.By == "day" || u.By == "window" {
		shown = u.Rows[len(u.Rows)-len(shown):]
	}
	const columns = "%6s %6s %7s %7s %10s"
	rows := []term.Row{{term.Dim.Of(u.By), dim(columns, "input", "output", "cached", "written", "cost")}}
	for _, s := range append(slices.Clone(shown), u.Totals) {
		price := cost(s.Cost)
		if s.Cost != nil && len(s.Unpriced) > 0 {
			price += "+"
		}
		rows = append(rows, term.Row{term.Plain.Of(p.AbbreviateHome(s.Name)), plain(columns, compact(s.Input), compact(s.Output), compact(s.CacheRead), compact(s.CacheWrite), price)})
	}
	p.Table(rows...)
	if p.BlankLine(); len(shown) < len(u.Rows) {
		p.Paragraph(dim("%d more rows are in the total, and in --json.", len(u.Rows)-len(shown)))
	}
	if u.Totals.Reasoning > 0 {
		p.Paragraph(dim("%s tokens of reasoning are counted apart, and priced as output.", compact(u.Totals.Reasoning)))
	}
	if len(u.Totals.Unpriced) > 0 {
		p.Paragraph(term.Yellow.Of("Unpriced:"), plain("%s. Give a price under [prices] in ambit.toml.", words.ShortList(u.Totals.Unpriced, 4)))
	}
	p.Paragraph(dim("Prices are those of %s. A subscription bills otherwise.", u.PricesDate))
	p.typeNext("attention")
}
