package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) roiCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "roi [proposal]",
		Short: "What a proposal promised, beside what was recorded before and after it",
		Args:  cobra.MaximumNArgs(1),
	}
	input := func(ids []string) ops.ROIInput { return ops.ROIInput{Proposals: joinArgs(ids)} }
	return bind(a, command, ops.ROI, input, (*page).roi)
}

func (p *page) roi(roi api.ROI) {
	if roi.NoDataReason != "" {
		p.noData(roi.NoData)
		return
	}
	for _, savings := range roi.Proposals {
		p.BlankLine()
		p.Paragraph(bold("%s: %s.", savings.ID, savings.Title), term.Plain.Of(savings.Verdict))
		if savings.Rules != nil {
			p.Table(
				term.Row{dim("rules"), term.Plain.Of(strings.Join(savings.Rules, "; "))},
				term.Row{dim("forecast saving"), timePerWeek(savings.Forecast)},
			)
			continue
		}
		rows := []term.Row{
			{dim("setup"), term.Plain.Of(formatMinutes(savings.Minutes))},
			{dim("forecast saving"), timePerWeek(savings.Forecast)},
			{dim("cost you before"), timePerWeek(savings.Before)},
		}
		if savings.After != nil {
			rows = append(rows, term.Row{dim("costs you now"), timePerWeek(*savings.After)})
		}
		p.Table(rows...)
	}
	p.hourlyRate(roi.HourlyRate)
	p.suggestCommand("opportunities")
}

func timePerWeek(seconds int) term.Text {
	if seconds == 0 {
		return dim("nothing on record")
	}
	return plain("%s a week", formatSeconds(seconds))
}
