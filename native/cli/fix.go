package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

// fixProblems is "ambit doctor --fix". It shows each fix and asks, and makes those that the person wants as one change.
func (a *app) fixProblems(command *cobra.Command, options doctorOptions) error {
	ignoreBrokenPipe(command)
	in := ops.FixInput{DoctorInput: options.DoctorInput, DryRun: true}
	// With --json there is no place for a question, so without --yes it is a dry run.
	if a.json {
		in.DryRun = options.isDryRun || !options.yes
	}
	answer, err := loadAndCall(a, command, ops.Fix, in)
	if err != nil {
		return err
	}
	if !a.json {
		in.IDs, err = a.chooseFixes(answer.Fixes, options)
	}
	if err == nil && len(in.IDs) > 0 {
		in.DryRun = false
		answer, err = loadAndCall(a, command, ops.Fix, in)
	}
	if err != nil {
		return err
	}
	if err := show(a, answer, (*page).fixes); err != nil || !options.exitCode || answer.Remaining == 0 {
		return err
	}
	return errReported
}

// chooseFixes shows each fix, and returns the ids of those to make.
func (a *app) chooseFixes(fixes []api.Fix, options doctorOptions) ([]string, error) {
	var chosen []string
	for _, fix := range fixes {
		if err := a.print(func(p *page) { p.fix(fix) }); err != nil {
			return nil, err
		}
		if !options.isDryRun && (options.yes || a.confirm("Make this change?")) {
			chosen = append(chosen, fix.ID)
		}
		if _, err := a.stdout.Write([]byte("\n")); err != nil {
			return nil, asFailure(err)
		}
	}
	return chosen, nil
}

func (p *page) fix(fix api.Fix) {
	p.Paragraph(term.Bold.Of(fix.Title), dim("(%s)", fix.Problem.Code))
	p.Line(plain(" "), term.Cyan.Of(p.AbbreviateHome(problemPosition(fix.Problem))))
	p.Indented(4, term.Plain.Of(p.AbbreviateHome(fix.Problem.Message)))
	for _, edit := range fix.Edits {
		p.Diff(3, edit.Diff)
	}
}

func (p *page) fixes(answer api.Fixes) {
	var headline term.Text
	switch {
	case len(answer.Fixes) == 0:
		headline = bold("There is nothing that Ambit can fix.")
	case answer.Proposal == "":
		headline = bold("Nothing was written.")
	default:
		headline = bold("%s changed.", words.Count(len(answer.Edits.Edits), "file"))
	}
	remaining := plain("No problem is left.")
	if answer.Remaining > 0 {
		remaining = plain("The files have %s.", words.Count(answer.Remaining, "problem"))
	}
	p.Paragraph(headline, remaining)
	p.manualSteps(answer.ManualSteps)
	p.howToUndo(answer.Change)
	if answer.Remaining > 0 {
		p.suggestCommand("doctor")
	}
}
