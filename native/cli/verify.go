package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) verify() *cobra.Command {
	var in ops.VerifyInput
	var onlyHistory, asExitCode bool
	command := &cobra.Command{
		Use:               "verify [id…]",
		Short:             "Start each server as its runtime would, run the other checks, and record what works",
		Example:           "ambit verify\nambit verify --remote\nambit verify mcp:github model:openai/gpt-6.1-sol",
		ValidArgsFunction: a.completeIDs(isNotAction),
		RunE: func(command *cobra.Command, names []string) error {
			if command.Flags().Changed("timeout") && in.Timeout <= 0 {
				return errors.New("--timeout takes a time above zero, such as 30s")
			}
			if onlyHistory {
				_, err := answer(a, command, ops.CheckHistory, ops.CheckHistoryInput{Names: names}, (*page).checkHistory)
				return err
			}
			in.Names = names
			return a.interruptibly(command, func() error {
				verification, err := answer(a, command, ops.Verify, in, (*page).verification)
				if err == nil && asExitCode && !a.demo && !verification.AllPassed() {
					return errReported
				}
				return err
			})
		},
	}
	flags := command.Flags()
	flags.BoolVar(&in.Remote, "remote", false, "contact servers on other machines too")
	flags.DurationVar(&in.Timeout, "timeout", 0, "give each check this `TIME`, such as 30s, in place of its own limit")
	flags.BoolVar(&onlyHistory, "history", false, "run nothing, and list the results on record")
	flags.BoolVar(&asExitCode, "exit-code", false, "exit 1 unless at least one check ran and all that ran passed")
	return calling(command, ops.Verify, ops.CheckHistory)
}

func (p *page) verification(v api.Verification) {
	if len(v.Checks) == 0 {
		p.Paragraph(bold("There is nothing to check."))
		p.typeNext("setup")
		return
	}
	p.Paragraph(bold("%d passed, %d failed,", v.Passed, v.Failed), plain("%d skipped", v.Skipped))
	if p.app.demo {
		p.Paragraph(dim("These are the sample's made-up results. Nothing was started."))
	}
	p.BlankLine()
	p.checks(v.Checks)
	p.BlankLine()
	p.Paragraph(plain("Of %s reached, %d proven, %d unproven and %d failing.", words.Count(v.Tally.Reached, "capability"), v.Tally.Proven, v.Tally.Unproven, v.Tally.Failing))
	switch first := func(is func(api.Check) bool) int { return slices.IndexFunc(v.Checks, is) }; {
	case v.Failed > 0:
		p.typeNext("verify", typed(v.Checks[first(func(c api.Check) bool { return c.Outcome == health.Failed })].ID))
	case first(func(c api.Check) bool { return c.Cause == health.Untrusted }) >= 0:
		p.typeNext("trust")
	case first(func(c api.Check) bool { return c.Cause == health.Remote }) >= 0:
		p.typeNext("verify", "--remote")
	case len(p.app.configs) > 0:
		p.Paragraph(dim("--config records nothing."))
	default:
		p.typeNext("status")
	}
}

func outcomeMark(outcome health.Outcome) term.Text {
	switch outcome {
	case health.Passed:
		return term.Green.Of("✓")
	case health.Failed:
		return term.Red.Of("!")
	}
	return term.Dim.Of("-")
}

// checks puts failures last, where the eye is, after the passes and the skips.
func (p *page) checks(checks []api.Check) {
	var rows []term.Row
	for _, outcome := range []health.Outcome{health.Passed, health.Skipped, health.Failed} {
		for _, c := range checks {
			if c.Outcome == outcome {
				rows = append(rows, p.checkRows(c)...)
			}
		}
	}
	p.Table(rows...)
}

func (p *page) checkRows(c api.Check) []term.Row {
	detail := term.Plain.Of(p.AbbreviateHome(c.Detail))
	switch {
	case c.Outcome == health.Failed:
		detail = term.Join(" ", term.Red.Of(string(c.Cause)+":"), detail)
	case c.Outcome == health.Skipped:
		return []term.Row{{term.Join(" ", outcomeMark(c.Outcome), dim("%s", typed(c.ID))), dim("%s: %s; %s", c.Cause, p.AbbreviateHome(c.Detail), p.AbbreviateHome(c.Fix))}}
	case c.Lifecycle == health.Recovering:
		detail = term.Join(" ", detail, term.Yellow.Of(fmt.Sprintf("(recovering, until %d passes in a row)", health.PassesToRecover)))
	case c.Millis >= 100:
		detail = term.Join(" ", detail, dim("(%.1f s)", (time.Duration(c.Millis)*time.Millisecond).Seconds()))
	}
	rows := []term.Row{{term.Join(" ", outcomeMark(c.Outcome), term.Bold.Of(typed(c.ID))), detail}}
	fix := func(text string) term.Row {
		return term.Row{nil, term.Join(" ", dim("Fix:"), term.Cyan.Of(p.AbbreviateHome(text)))}
	}
	if c.Fix != "" {
		rows = append(rows, fix(c.Fix))
	}
	for _, finding := range c.Findings {
		rows = append(rows, term.Row{nil, term.Join(" ", term.Yellow.Of("But"), term.Plain.Of(p.AbbreviateHome(finding.Detail)))}, fix(finding.Fix))
	}
	return rows
}

func (p *page) checkHistory(v api.Verification) {
	if len(v.Checks) == 0 {
		p.Paragraph(bold("No check is on record."))
		p.typeNext("verify")
		return
	}
	p.Paragraph(bold("The last %s,", words.Count(len(v.Checks), "check")), plain("newest first"))
	p.BlankLine()
	var rows []term.Row
	for _, c := range v.Checks {
		rows = append(rows, term.Row{dim("%s", minute(c.At)), term.Join(" ", outcomeMark(c.Outcome), term.Plain.Of(typed(c.ID))), plain("%s", p.AbbreviateHome(causeAndDetail(c)))})
	}
	p.Table(rows...)
	p.typeNext("status")
}

func causeAndDetail(c api.Check) string {
	if c.Cause == "" {
		return c.Detail
	}
	return string(c.Cause) + ": " + c.Detail
}

func minute(at time.Time) string { return at.Local().Format("2006-01-02 15:04") }

// faults lists failed checks with what they cost.
func (p *page) faults(faults []api.Fault) {
	const most = 3
	if len(faults) == 0 {
		return
	}
	p.Heading("Failing")
	var rows []term.Row
	for _, fault := range faults[:min(len(faults), most)] {
		rows = append(rows, p.checkRows(fault.Check)...)
		if lost := term.Join(" ", sentence("It takes", fault.Failing), sentence("That holds up", fault.BlockedByFailure)); lost != nil {
			rows = append(rows, term.Row{nil, lost})
		}
	}
	p.Table(rows...)
	if len(faults) > most {
		p.Indented(2, dim("and %s", words.ShortList(mapped(faults[most:], func(f api.Fault) string { return typed(f.ID) }), mostIDs)))
	}
	// Otherwise this list would seem to contradict the "0 failing" above it.
	if !slices.ContainsFunc(faults, func(f api.Fault) bool {
		return len(f.Failing)+len(f.BlockedByFailure) > 0 || f.ID.Kind() == node.Capability
	}) {
		p.Indented(2, dim("No capability fails for this."))
	}
}
