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

func (a *app) work() *cobra.Command {
	period := ops.Work.Defaults
	command := &cobra.Command{Use: "work", Short: "Recorded runs, and the tools that they used", Args: onlySubcommands}
	a.sinceFlag(command, &period)
	return bind(a, command, ops.Work, func([]string) ops.Period { return period }, (*page).work)
}

func (a *app) attention() *cobra.Command {
	period := ops.Attention.Defaults
	command := &cobra.Command{Use: "attention", Short: "Where you were interrupted, and for how long", Args: onlySubcommands}
	a.sinceFlag(command, &period)
	return bind(a, command, ops.Attention, func([]string) ops.Period { return period }, (*page).attention)
}

func (a *app) opportunities() *cobra.Command {
	const short = "Fixes, ranked by the attention that they would save"
	return bindPlain(a, "opportunities", short, ops.Opportunities, (*page).opportunities)
}

func (a *app) roi() *cobra.Command {
	command := &cobra.Command{
		Use:   "roi [proposal]",
		Short: "What a proposal promised, beside what was recorded before and after it",
		Args:  cobra.MaximumNArgs(1),
	}
	input := func(ids []string) ops.ROIInput { return ops.ROIInput{Proposals: joined(ids)} }
	return bind(a, command, ops.ROI, input, (*page).roi)
}

func (p *page) work(w api.Work) {
	const most = 10
	if p.absent(w.NoData) {
		return
	}
	p.Paragraph(bold("%s,", words.Count(len(w.Sessions), "run")), plain("with %s, of which %s failed", many(w.Calls, "tool call"), thousands(w.Failures)))
	p.Heading("Latest runs")
	var rows []term.Row
	for _, r := range w.Sessions[:min(len(w.Sessions), most)] {
		notes := []string{words.Count(r.Calls, "call")}
		if r.Interruptions > 0 {
			notes = append(notes, "asked "+words.Count(r.Interruptions, "time"))
		}
		if r.Tokens > 0 {
			notes = append(notes, cost(r.Cost))
		}
		rows = append(rows, term.Row{dim("%s", minute(r.First)), term.Plain.Of(r.Runtime), term.Plain.Of(strings.Trim(path.Base(r.Project), ".")), term.Plain.Of(strings.Join(notes, ", "))})
	}
	if p.Table(rows...); len(w.Tools) > 0 {
		p.Heading("Most used tools")
	}
	rows = nil
	for _, t := range w.Tools[:min(len(w.Tools), most)] {
		rows = append(rows, term.Row{term.Plain.Of(t.Name), plain("%6s", thousands(t.Calls)), dim("%4s failed", thousands(t.Failures)), term.Dim.Of(t.Capability.Name())})
	}
	p.Table(rows...)
	p.typeNext("attention")
}

func (p *page) attention(a api.Attention) {
	if p.absent(a.NoData) {
		return
	}
	if a.Unanswered == a.Interruptions {
		p.Paragraph(bold("%s,", words.Count(a.Interruptions, "interruption")), plain("of unknown length: no answer was seen"))
	} else {
		p.Paragraph(bold("%s took %s,", words.Count(a.Interruptions, "interruption"), lasting(a.Seconds)), plain("worth %s", money(a.Cost)))
	}
	p.BlankLine()
	var rows []term.Row
	for _, s := range a.Sources {
		took := plain("%8s %8s", lasting(s.Seconds), money(s.Cost))
		if s.Unanswered == s.Interruptions {
			took = dim("%17s", "no answer seen")
		}
		rows = append(rows, term.Row{term.Plain.Of(s.Name), plain("%3d×", s.Interruptions), took, term.Dim.Of(s.Runtime)})
	}
	if p.Table(rows...); a.Unanswered > 0 && a.Unanswered < a.Interruptions {
		p.BlankLine()
		p.Paragraph(dim("The time leaves out %s with no answer seen.", words.Count(a.Unanswered, "interruption")))
	}
	p.rate(a.HourlyRate)
	p.typeNext("opportunities")
}

func (p *page) opportunities(o api.Opportunities) {
	if p.absent(o.NoData) {
		return
	}
	p.Paragraph(bold("What would have saved you most in the last 30 days"))
	for i, one := range o.Opportunities[:min(len(o.Opportunities), 8)] {
		p.BlankLine()
		p.Paragraph(dim("%d.", i+1), term.Bold.Of(one.Title))
		p.Indented(3, plain("%s, worth %s: %s.", lasting(one.Seconds), money(one.Value), one.Evidence))
		p.Indented(3, dim("How:"), term.Cyan.Of(one.How))
	}
	p.rate(o.HourlyRate)
	p.Paragraph(dim("A wait counts as measured, and a failure or deficit as a minute."))
	p.typeNext("roi")
}

func (p *page) roi(r api.ROI) {
	if p.absent(r.NoData) {
		return
	}
	weekly := func(seconds int) term.Text {
		if seconds == 0 {
			return dim("nothing on record")
		}
		return plain("%s a week", lasting(seconds))
	}
	for _, one := range r.Proposals {
		p.BlankLine()
		p.Paragraph(bold("%s: %s.", one.ID, one.Title), term.Plain.Of(one.Verdict))
		rows := []term.Row{{dim("setup"), plain("%s", duration(one.Minutes))}, {dim("forecast saving"), weekly(one.Forecast)}, {dim("cost you before"), weekly(one.Before)}}
		if one.After != nil {
			rows = append(rows, term.Row{dim("costs you now"), weekly(*one.After)})
		}
		p.Table(rows...)
	}
	p.rate(r.HourlyRate)
	p.typeNext("opportunities")
}
