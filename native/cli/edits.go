package cli

import (
	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/term"
)

// editResult says how many files changed, or would change, and shows the diff of each.
func (p *page) editResult(edits api.Edits) {
	switch {
	case len(edits.Edits) == 0:
		p.Paragraph(bold("There is nothing to change."))
	case edits.DryRun:
		p.dryRunHeadline(edits)
	default:
		p.Paragraph(bold("%s changed.", words.Count(len(edits.Edits), "file")))
	}
	p.editDiffs(edits)
}

func (p *page) dryRunHeadline(edits api.Edits) {
	p.Paragraph(bold("This would change %s.", words.Count(len(edits.Edits), "file")), plain("Nothing was written."))
}

func (p *page) editDiffs(edits api.Edits) {
	for _, edit := range edits.Edits {
		p.BlankLine()
		p.Line(term.Bold.Of(p.AbbreviateHome(edit.File)))
		p.Diff(3, edit.Diff)
		if edit.Backup != "" {
			p.Indented(3, dim("The old file is kept as %s.", p.AbbreviateHome(edit.Backup)))
		}
	}
}

// manualSteps lists what the person must still do by hand.
func (p *page) manualSteps(steps []string) {
	if len(steps) == 0 {
		return
	}
	p.Heading("Left for you")
	for _, step := range steps {
		p.Indented(2, term.Plain.Of(p.AbbreviateHome(step)))
	}
}
