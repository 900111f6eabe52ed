package cli

import (
	"path"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) workCommand() *cobra.Command {
	period := ops.Work.Defaults
	command := &cobra.Command{Use: "work", Short: "Recorded runs, and the tools that they used", Args: onlySubcommands}
	a.addSinceFlag(command, &period)
	return bind(a, command, ops.Work, func([]string) ops.Period { return period }, (*page).work)
}

// maxWorkRows is how many runs, and how many tools, "ambit work" lists.
const maxWorkRows = 10

func (p *page) work(work api.Work) {
	if work.NoDataReason != "" {
		p.noData(work.NoData)
		return
	}
	p.Paragraph(
		bold("%s,", words.Count(len(work.Sessions), "run")),
		plain("with %s, of which %s failed", formatCount(work.Calls, "tool call"), term.FormatThousands(work.Failures)),
	)
	p.latestRuns(work.Sessions)
	p.mostUsedTools(work.Tools)
	p.suggestCommand("attention")
}

func (p *page) latestRuns(runs []api.SessionSummary) {
	p.Heading("Latest runs")
	var rows []term.Row
	for _, run := range firstN(runs, maxWorkRows) {
		notes := []string{words.Count(run.Calls, "call")}
		if run.Interruptions > 0 {
			notes = append(notes, "asked "+words.Count(run.Interruptions, "time"))
		}
		if run.Tokens > 0 {
			notes = append(notes, formatPartialCost(run.Cost, run.Unpriced))
		}
		// path.Base gives "." for a run that has no project.
		project := strings.Trim(path.Base(run.Project), ".")
		rows = append(rows, term.Row{
			term.Dim.Of(formatTime(run.First)),
			term.Plain.Of(run.Runtime),
			term.Plain.Of(project),
			term.Plain.Of(strings.Join(notes, ", ")),
		})
	}
	p.Table(rows...)
}

func (p *page) mostUsedTools(tools []api.ToolSummary) {
	if len(tools) == 0 {
		return
	}
	p.Heading("Most used tools")
	var rows []term.Row
	for _, tool := range firstN(tools, maxWorkRows) {
		rows = append(rows, term.Row{
			term.Plain.Of(tool.Name),
			plain("%6s", term.FormatThousands(tool.Calls)),
			dim("%4s failed", term.FormatThousands(tool.Failures)),
			term.Dim.Of(tool.Capability.Name()),
		})
	}
	p.Table(rows...)
}
