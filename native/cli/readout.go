package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/graph"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
	"ambit/readers/load"
)

func (a *app) readout() *cobra.Command {
	command := &cobra.Command{
		Use:   "ambit [command]",
		Short: "What you have, how far it reaches, and the three best next steps",
		Args:  onlySubcommands,
		RunE:  func(command *cobra.Command, _ []string) error { return a.showReadout(command) },
	}
	return calling(command, ops.Readout)
}

func (a *app) showReadout(command *cobra.Command) error {
	loaded, err := ops.Readout.Load(a.session(), ops.NoInput{})
	if err != nil {
		return err
	}
	a.reportErrors(loaded)
	if a.readNothing(loaded) && !a.json {
		return errReported
	}
	readout, err := call(a, command, ops.Readout, loaded, ops.NoInput{})
	if err != nil {
		return err
	}
	// With no config, the readout is the sample's, and the command to type next must be about the sample too.
	if loaded.IsEmpty() {
		if err := a.nothingFound(); err != nil {
			return err
		}
		a.demo = true
	}
	return cmp.Or(show(a, readout, (*page).readout), a.failIfUnread(loaded))
}

func (a *app) nothingFound() error {
	files := load.MainFiles(a.machine)
	if a.json {
		a.warn(`No agent config was found, so this is the sample. "ambit where" lists the places.`)
		return nil
	}
	return a.print(func(p *page) {
		short := slices.DeleteFunc(mapped(files, func(r api.Runtime) string { return p.AbbreviateHome(r.Files[0]) }), func(file string) bool { return len(file) > 24 })
		p.Paragraph(bold("No agent config was found."), plain(`Ambit looked in this project and in the places of %d runtimes, such as %s. "ambit where" lists them all, and "ambit --config FILE" reads a file from anywhere.`,
			len(files), words.List(short[:min(len(short), 4)], "and")))
		p.BlankLine()
	})
}

func (p *page) readout(r api.Readout) {
	if r.Proven+r.Failing > 0 {
		p.Paragraph(bold("%d of %d capabilities reached:", r.Reached, r.Total), plain("%d proven, %d unproven, %d failing", r.Proven, r.Unproven, r.Failing))
	} else {
		p.Paragraph(bold("%d of %d capabilities reached", r.Reached, r.Total))
	}
	p.whatWasRead(r)
	p.BlankLine()
	p.eras(r.Eras, r.Failing > 0)
	p.faults(r.Faults)
	if len(r.Steps) > 0 {
		p.Heading("Best next steps")
		var rows []term.Row
		for i, step := range r.Steps {
			rows = append(rows, stepRow(i, step, term.Plain.Of(step.Description)))
		}
		p.Table(rows...)
	}
	p.problemCount(r.Problems)
	switch {
	case r.Failing > 0:
		p.typeNext("verify", typed(r.Faults[0].ID))
	case len(r.Steps) > 0:
		p.typeNext("goal", typed(r.Steps[0].ID))
	default:
		p.typeNext("graph", "fragility")
	}
}

func (p *page) whatWasRead(r api.Readout) {
	held := words.List(mapped(r.Kinds, func(k api.KindCount) string { return words.Count(k.Count, noun(k.Kind)) }), "and")
	if len(r.Runtimes) == 0 {
		if held != "" {
			p.Paragraph(plain("Read %s.", held))
		}
		if len(p.app.configs) > 0 && held != "" {
			p.Paragraph(dim("Several runtimes write this shape. Name yours with --runtime to count its own shell, editor and model."))
		}
		return
	}
	from := words.List(mapped(r.Runtimes, func(r api.Runtime) string { return r.Name }), "and")
	if held != "" {
		from += ": " + held
	}
	p.Paragraph(plain("Read %s.", from))
}

func noun(kind node.Kind) string {
	if kind == node.Server {
		return "server"
	}
	return string(kind)
}

// eras draws a mark for each capability, in as many columns as fit.
func (p *page) eras(eras []api.EraCount, anyFailing bool) {
	const nameWidth = 14
	cell := nameWidth + slices.MaxFunc(eras, func(x, y api.EraCount) int { return x.Total - y.Total }).Total + 4
	columns := max(1, min(3, p.Width/cell))
	rows := make([]term.Row, (len(eras)+columns-1)/columns)
	for i, era := range eras {
		dots := term.Join("", marks(graph.Reached, era.Reached-era.Failing), term.Red.Of(strings.Repeat("!", era.Failing)), marks(graph.Next, era.Next), marks(graph.Blocked, era.Total-era.Reached-era.Next))
		name := era.Name
		if i >= len(rows) {
			name = "  " + name
		}
		rows[i%len(rows)] = append(rows[i%len(rows)], term.Plain.Of(name), dots)
	}
	p.Table(rows...)
	p.Indented(2, legend(anyFailing))
}

// stepRow says what a step opens, or failing that what otherwise is.
func stepRow(i int, step api.Step, otherwise term.Text) term.Row {
	gains := term.Join(" ", sentence("Also reaches", step.Reaches), sentence("Opens", step.Opens))
	if gains == nil {
		gains = otherwise
	}
	return term.Row{term.Join(" ", dim("%d.", i+1), term.Bold.Of(step.Name)), plain("%7s", duration(step.Minutes)), gains}
}

func sentence(verb string, refs []api.Ref) term.Text {
	if len(refs) == 0 {
		return nil
	}
	const most = 3
	return term.Plain.Of(fmt.Sprintf("%s %s.", verb, words.ShortList(mapped(refs, func(ref api.Ref) string { return ref.Name }), most)))
}
