package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) usageCommand() *cobra.Command {
	in := ops.Usage.Defaults
	var byWindow bool
	var format string
	command := &cobra.Command{
		Use:   "usage",
		Short: "Tokens and their cost, from the logs that your agents keep",
		Example: "ambit usage --by session --since 7d\nambit usage --by server --project .\n" +
			"ambit usage --by month --format csv",
		Args: onlySubcommands,
		RunE: func(command *cobra.Command, _ []string) error {
			if byWindow {
				in.By = api.ByWindow
			}
			return a.showUsage(command, in, format)
		},
	}
	a.addSinceFlag(command, &in.Period)
	flags := command.Flags()
	flags.StringVar(&in.Until, "until", "", "only up to this `TIME`; a date takes in its whole day")
	flags.StringVar(&in.Project, "project", "", "only the sessions in this `FOLDER`, or in a folder with this name")
	flags.StringVar((*string)(&in.By), "by", string(in.By), "sum by `WHAT`: "+words.List(api.UsageGroupings(), "or"))
	flags.BoolVar(&byWindow, "windows", false, "sum by five-hour window")
	flags.StringVar(&format, "format", "text", "print as `FORMAT`: text or csv")
	return declareOperations(command, ops.Usage)
}

func (a *app) showUsage(command *cobra.Command, in ops.UsageInput, format string) error {
	switch {
	case format == "text":
		_, err := callAndShow(a, command, ops.Usage, in, (*page).usage)
		return err
	case format != "csv":
		return fmt.Errorf("no format %q; write text or csv", format)
	case a.json:
		return errors.New("--format and --json each say how to print; give one of them")
	}
	_, err := callAndWrite(a, command, ops.Usage, in, a.writeUsageCSV)
	return err
}

// maxUsageRows is how many rows a table shows.
const maxUsageRows = 20

func (p *page) usage(usage api.Usage) {
	switch {
	case usage.NoDataReason != "":
		p.noData(usage.NoData)
	case usage.By.CountsCalls():
		p.callUsage(usage)
	default:
		p.tokenUsage(usage)
	}
}

func (p *page) tokenUsage(usage api.Usage) {
	totals := usage.Totals
	p.Paragraph(
		bold("%s tokens in %s,", term.FormatCompact(totals.Total), formatCount(totals.Responses, "response")),
		describeTotalCost(totals),
	)
	if usage.By == api.BySession {
		headings := term.Row{
			dim("started"),
			dim(sessionColumns, "length", "tokens", "cost"),
			dim("project and session"),
		}
		p.usageTable(usage, headings, p.sessionRow)
	} else {
		headings := term.Row{dim("%s", usage.By), dim(tokenColumns, "input", "output", "cached", "written", "cost")}
		p.usageTable(usage, headings, p.tokenRow)
	}
	if totals.Reasoning > 0 {
		reasoning := term.FormatCompact(totals.Reasoning)
		p.Paragraph(dim("%s tokens of reasoning are counted apart, and priced as output.", reasoning))
	}
	if totals.SideTokens > 0 {
		p.Paragraph(dim("%s of the tokens are known only from a session's closing totals. "+
			"They are those of searches, of compaction, or of an agent that logs no single response.",
			term.FormatCompact(totals.SideTokens)))
	}
	if totals.Searches > 0 {
		p.Paragraph(dim("The providers also bill for %s.", formatCount(int(totals.Searches), "web search")))
	}
	p.unpriced(totals.Unpriced)
	p.Paragraph(dim(`Prices are those of %s, unless "ambit prices" says otherwise.`, usage.PricesDate),
		dim("A subscription is billed differently."))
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

func (p *page) callUsage(usage api.Usage) {
	totals := usage.Totals
	p.Paragraph(
		bold("%s of %s,", formatCount(totals.Calls, "call"), formatCount(len(usage.Rows), string(usage.By))),
		plain("with results of about %s", formatTokens(totals.ResultTokens)),
	)
	if usage.UnnamedCalls > 0 {
		p.Paragraph(term.Yellow.Of("Ambit cannot tell"), plain("whether %s used any %s: "+
			"an earlier version stored them, and their log is gone.",
			formatCount(usage.UnnamedCalls, "more call"), usage.By))
	}
	headings := term.Row{dim("%s", usage.By), dim(callColumns, "calls", "failures", "results", "each")}
	p.usageTable(usage, headings, p.callRow)
	p.Paragraph(dim("The tokens of results are estimated from their size. Each later request sends them again."))
	p.suggestCommand("weigh")
}

func formatTokens(count int64) string {
	if count == 1 {
		return "1 token"
	}
	return term.FormatCompact(count) + " tokens"
}

// These align the figures of a row to the right, which a term table cannot do.
const (
	tokenColumns   = "%6s %6s %7s %7s %10s"
	sessionColumns = "%11s %6s %10s"
	callColumns    = "%8s %8s %7s %6s"
)

// usageTable shows the latest rows if they are in order of time, and otherwise the largest.
func (p *page) usageTable(usage api.Usage, headings term.Row, rowOf func(api.UsageRow) term.Row) {
	shown := firstN(usage.Rows, maxUsageRows)
	if usage.By.IsByTime() {
		shown = lastN(usage.Rows, maxUsageRows)
	}
	rows := []term.Row{headings}
	for _, sum := range append(slices.Clip(shown), usage.Totals) {
		rows = append(rows, rowOf(sum))
	}
	p.BlankLine()
	p.Table(rows...)
	p.BlankLine()
	if len(usage.Rows) > maxUsageRows {
		p.Paragraph(dim("%d more rows are in the total, and in --json.", len(usage.Rows)-maxUsageRows))
	}
}

func (p *page) tokenRow(sum api.UsageRow) term.Row {
	figures := plain(tokenColumns,
		term.FormatCompact(sum.Input),
		term.FormatCompact(sum.Output),
		term.FormatCompact(sum.CacheRead),
		term.FormatCompact(sum.CacheWrite),
		formatPartialCost(sum.Cost, sum.Unpriced),
	)
	return term.Row{term.Plain.Of(p.AbbreviateHome(sum.Name)), figures}
}

func (p *page) sessionRow(sum api.UsageRow) term.Row {
	const idLength = 8
	cost := formatPartialCost(sum.Cost, sum.Unpriced)
	if sum.SessionSpan == nil {
		return term.Row{term.Plain.Of(sum.Name), plain(sessionColumns, "", term.FormatCompact(sum.Total), cost)}
	}
	length := "<1 min"
	if sum.Minutes > 0 {
		length = formatMinutes(sum.Minutes)
	}
	return term.Row{
		term.Plain.Of(formatTime(sum.First)),
		plain(sessionColumns, length, term.FormatCompact(sum.Total), cost),
		spaced(term.Plain.Of(p.AbbreviateHome(sum.Project)), term.Dim.Of(string(firstN([]rune(sum.Name), idLength)))),
	}
}

func (p *page) callRow(sum api.UsageRow) term.Row {
	figures := plain(callColumns,
		term.FormatThousands(sum.Calls),
		term.FormatThousands(sum.Failures),
		term.FormatCompact(sum.ResultTokens),
		term.FormatCompact(sum.ResultTokens/int64(max(1, sum.Calls))),
	)
	return term.Row{term.Plain.Of(sum.Name), figures}
}
