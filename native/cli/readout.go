package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/graph"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
	"ambit/readers/load"
)

// readoutCommand is "ambit" with no subcommand.
func (a *app) readoutCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "ambit [command]",
		Short: "What you have, how far it reaches, and the three best next steps",
		Args:  onlySubcommands,
		RunE:  func(command *cobra.Command, _ []string) error { return a.showReadout(command) },
	}
	return declareOperations(command, ops.Readout)
}

func (a *app) showReadout(command *cobra.Command) error {
	loaded, err := ops.Readout.Load(a.session(), ops.NoInput{})
	if err != nil {
		return err
	}
	a.warnOfUnreadFiles(loaded)
	if a.readNothing(loaded) && !a.json {
		return errReported
	}
	readout, err := callOn(a, command, ops.Readout, loaded, ops.NoInput{})
	if err != nil {
		return err
	}
	// With no config, the readout is the sample's, and the command to type next must be about the sample too.
	if loaded.IsEmpty() {
		if err := a.explainNoConfig(); err != nil {
			return err
		}
		a.demo = true
	}
	if err := show(a, readout, (*page).readout); err != nil {
		return err
	}
	return a.failIfUnread(loaded)
}

func (a *app) explainNoConfig() error {
	if a.json {
		a.warn(`No agent config was found, so this is the sample. "ambit where" lists the places.`)
		return nil
	}
	return a.print(func(p *page) { p.noConfigFound(load.MainFiles(a.machine)) })
}

func (p *page) noConfigFound(searched []api.Runtime) {
	const (
		maxExamples      = 4
		maxExampleLength = 24
	)
	var shortPaths []string
	for _, runtime := range searched {
		file := p.AbbreviateHome(runtime.Files[0])
		if len(file) <= maxExampleLength {
			shortPaths = append(shortPaths, file)
		}
	}
	examples := words.List(firstN(shortPaths, maxExamples), "and")
	p.Paragraph(
		bold("No agent config was found."),
		plain("Ambit looked in this project and in the places of %d runtimes, such as %s.", len(searched), examples),
		plain(`"ambit where" lists them all, and "ambit --config FILE" reads a file from anywhere.`),
	)
	p.BlankLine()
}

func (p *page) readout(readout api.Readout) {
	p.faults(readout.Faults)
	p.firstProblems(readout)
	p.risks(readout.Risks)
	p.BlankLine()
	p.reach(readout)
	p.bestSteps(readout.Steps)
	switch {
	case readout.Problems > 0:
		p.suggestCommand("doctor")
	case readout.Failing > 0:
		p.suggestCommand("verify", shortID(readout.Faults[0].ID))
	case len(readout.Steps) > 0:
		p.suggestCommand("goal", shortID(readout.Steps[0].ID))
	default:
		p.suggestCommand("graph", "fragility")
	}
}

// firstProblems shows the worst problems in the files, and points to the others.
func (p *page) firstProblems(readout api.Readout) {
	if readout.Problems == 0 {
		return
	}
	p.Heading(words.Count(readout.Problems, "problem") + " in your files")
	p.problems(readout.FirstProblems)
	if more := readout.Problems - len(readout.FirstProblems); more > 0 {
		p.Indented(2, dim(`and %d more`, more))
	}
}

func (p *page) risks(risks []api.Risk) {
	const maxShown = 3
	risks = slices.DeleteFunc(risks, func(risk api.Risk) bool { return risk.IsProblem })
	if len(risks) == 0 {
		return
	}
	p.Heading("Unsafe")
	for _, risk := range firstN(risks, maxShown) {
		position := dim("(%s)", p.AbbreviateHome(formatPosition(risk.File, risk.Line)))
		p.Indented(2, term.Yellow.Of("!"), term.Bold.Of(string(risk.ID)), term.Plain.Of(risk.Text), position)
	}
	if len(risks) > maxShown {
		others := mapStrings(risks[maxShown:], func(risk api.Risk) string { return string(risk.ID) })
		p.Indented(2, dim("and %s", words.ShortList(others, maxListedIDs)))
	}
}

// reach counts the capabilities, says what was read, and draws the eras.
func (p *page) reach(readout api.Readout) {
	hasCheckResults := readout.Proven > 0 || readout.Failing > 0
	if hasCheckResults {
		p.Paragraph(
			bold("%d of %d capabilities reached:", readout.Reached, readout.Total),
			plain("%d proven, %d unproven, %d failing", readout.Proven, readout.Unproven, readout.Failing),
		)
	} else {
		p.Paragraph(bold("%d of %d capabilities reached", readout.Reached, readout.Total))
	}
	p.whatWasRead(readout)
	if len(readout.Runtimes) > 1 {
		p.Paragraph(dim(`That is all of them together; "ambit compare" shows what each has.`))
	}
	p.BlankLine()
	p.eras(readout.Eras)
	p.Indented(2, stateLegend(readout.Failing > 0))
}

// whatWasRead names the runtimes whose configs were read, and counts their entries by kind.
func (p *page) whatWasRead(readout api.Readout) {
	runtimeNames := mapStrings(readout.Runtimes, func(runtime api.Runtime) string { return runtime.Name })
	counts := mapStrings(readout.Kinds, func(kind api.KindCount) string {
		return words.Count(kind.Count, kindNoun(kind.Kind))
	})
	switch {
	case len(runtimeNames) > 0 && len(counts) > 0:
		p.Paragraph(plain("Read %s: %s.", words.List(runtimeNames, "and"), words.List(counts, "and")))
	case len(runtimeNames) > 0:
		p.Paragraph(plain("Read %s.", words.List(runtimeNames, "and")))
	case len(counts) > 0:
		p.Paragraph(plain("Read %s.", words.List(counts, "and")))
		if len(p.app.configs) > 0 {
			p.Paragraph(dim("Several runtimes use this format. " +
				"Name yours with --runtime to count its own shell, editor and model."))
		}
	}
}

// eras draws a mark for each capability of each era. The eras run down as many columns as fit.
func (p *page) eras(eras []api.EraCount) {
	const (
		nameWidth  = 14
		gapsWidth  = 4
		maxColumns = 3
	)
	marksWidth := 0
	for _, era := range eras {
		marksWidth = max(marksWidth, era.Total)
	}
	columnsThatFit := p.Width / (nameWidth + marksWidth + gapsWidth)
	columnCount := max(1, min(maxColumns, columnsThatFit))
	rowCount := (len(eras) + columnCount - 1) / columnCount

	rows := make([]term.Row, rowCount)
	for i, era := range eras {
		name := era.Name
		inFirstColumn := i < rowCount
		if !inFirstColumn {
			name = "  " + name
		}
		row := i % rowCount
		rows[row] = append(rows[row], term.Plain.Of(name), eraMarks(era))
	}
	p.Table(rows...)
}

func eraMarks(era api.EraCount) term.Text {
	return term.Join("",
		stateMarks(graph.Reached, era.Reached-era.Failing),
		term.Red.Of(strings.Repeat("!", era.Failing)),
		stateMarks(graph.Next, era.Next),
		stateMarks(graph.Blocked, era.Total-era.Reached-era.Next),
	)
}

// bestSteps lists the next steps with the evidence for each. A general suggestion shows its description.
func (p *page) bestSteps(steps []api.Step) {
	if len(steps) == 0 {
		return
	}
	p.Heading("Best next steps")
	for i, step := range steps {
		cost := formatMinutes(step.Minutes)
		if len(step.Evidence) == 0 {
			cost += ", a general suggestion"
		}
		p.ListItem(dim("%3d.", i+1), term.Bold.Of(stepTitle(step)), dim("(%s)", cost))
		p.evidence(step.Evidence)
		if len(step.Evidence) == 0 {
			p.Indented(stepIndent, term.Plain.Of(step.Description), stepGains(step))
		}
	}
}
