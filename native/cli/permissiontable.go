package cli

import (
	"cmp"
	"fmt"
	"slices"

	"ambit/core/api"
	"ambit/core/outcome"
	"ambit/core/permission"
	"ambit/core/words"
	"ambit/native/term"
)

// runtimePermissions writes a table with a column for each runtime. Runtimes that do not fit go into a further table.
func (p *page) runtimePermissions(runtimes []api.RuntimePermissions) {
	const titleWidth, columnWidth = 26, 17
	if len(runtimes) == 0 {
		return
	}
	p.permissionsHeadline(runtimes)
	for columns := range slices.Chunk(runtimes, max(1, (p.Width-titleWidth)/columnWidth)) {
		p.BlankLine()
		p.Table(slices.Concat(settingRows(columns), concernRows(columns))...)
	}
	p.BlankLine()
	p.permissionNotes(runtimes)
}

func (p *page) permissionsHeadline(runtimes []api.RuntimePermissions) {
	var unasked []string
	for _, runtime := range runtimes {
		if runtime.RunsAnyCommand {
			unasked = append(unasked, runtime.Name)
		}
	}
	if len(unasked) == 0 {
		p.Paragraph(bold("What happens when an agent tries each of these here."))
		return
	}
	p.Paragraph(bold("Any command runs unasked, with no sandbox, in %s.", words.List(unasked, "and")),
		plain("An agent can do all of the things below that way, whatever their own rows say."))
}

func settingRows(runtimes []api.RuntimePermissions) []term.Row {
	row := func(title string, cell func(api.RuntimePermissions) term.Text) term.Row {
		cells := term.Row{term.Dim.Of(title)}
		for _, runtime := range runtimes {
			cells = append(cells, cell(runtime))
		}
		return cells
	}
	rows := []term.Row{
		row("", func(r api.RuntimePermissions) term.Text { return term.Bold.Of(r.Name) }),
		row("mode", func(r api.RuntimePermissions) term.Text { return term.Plain.Of(cmp.Or(r.Mode.Value, "default")) }),
		row("sandbox", func(r api.RuntimePermissions) term.Text {
			return term.Plain.Of(cmp.Or(r.Sandbox.Value, "none"))
		}),
	}
	for _, decision := range permission.StrictestFirst() {
		rows = append(rows, row(fmt.Sprintf("its %s rules", decision), func(r api.RuntimePermissions) term.Text {
			isOther := func(rule api.RuntimeRule) bool { return rule.Decision != decision }
			return plain("%d", len(slices.DeleteFunc(slices.Clone(r.Rules), isOther)))
		}))
	}
	rows = append(rows, row("Ambit's gate", func(r api.RuntimePermissions) term.Text { return gateLabel(r.Gate) }))
	if slices.ContainsFunc(runtimes, func(r api.RuntimePermissions) bool { return r.Gate.File != "" }) {
		rows = append(rows, row("gate last ran", func(r api.RuntimePermissions) term.Text {
			return lastRanLabel(r.Gate)
		}))
	}
	return append(rows, term.Row{nil})
}

func gateLabel(gate api.GateState) term.Text {
	switch {
	case gate.IsLive:
		return term.Green.Of("live")
	case gate.File != "":
		return term.Red.Of("off")
	case gate.IsSupported:
		return term.Plain.Of("not installed")
	}
	return dim("not possible")
}

func lastRanLabel(gate api.GateState) term.Text {
	switch {
	case !gate.LastRan.IsZero():
		return term.Plain.Of(formatTime(gate.LastRan))
	case gate.File != "":
		return term.Yellow.Of("not on record")
	}
	return dim("-")
}

// concernRows has a row for each concern of any of the runtimes.
func concernRows(runtimes []api.RuntimePermissions) []term.Row {
	var rows []term.Row
	rowByID := map[string]term.Row{}
	for column, runtime := range runtimes {
		for _, concern := range runtime.Calls {
			if rowByID[concern.ID] == nil {
				row := slices.Repeat(term.Row{dim("-")}, len(runtimes)+1)
				row[0] = term.Plain.Of(concern.Title)
				rowByID[concern.ID] = row
				rows = append(rows, row)
			}
			rowByID[concern.ID][column+1] = markedOutcomeLabel(concern.Outcome)
		}
	}
	return rows
}

func markedOutcomeLabel(predicted outcome.Outcome) term.Text {
	if predicted.IsDueToGate() {
		return spaced(outcomeLabel(predicted), dim("(gate)"))
	}
	return outcomeLabel(predicted)
}

// permissionNotes explains the words in the table that need it.
func (p *page) permissionNotes(runtimes []api.RuntimePermissions) {
	var documented []string
	hasConfined := false
	for _, runtime := range runtimes {
		if runtime.IsDocumented {
			documented = append(documented, runtime.Name)
		}
		if runtime.Gate.Off != "" {
			p.Paragraph(term.Red.Of("The gate is off in "+runtime.Name+":"),
				plain("%s.", p.AbbreviateHome(runtime.Gate.Off)))
		}
		var reasons []string
		for _, concern := range runtime.Calls {
			hasConfined = hasConfined || concern.IsConfined
			if concern.Result == permission.Unknown && !slices.Contains(reasons, concern.Reason) {
				reasons = append(reasons, concern.Reason)
				p.Paragraph(dim("Unknown in %s: %s.", runtime.Name, p.AbbreviateHome(concern.Reason)))
			}
		}
	}
	if p.app.machine.Dir == p.app.machine.Home && !p.app.demo {
		p.Paragraph(term.Yellow.Of("You are in your home folder, so all of it counts as the project."))
	}
	if hasConfined {
		p.Paragraph(dim("A sandboxed call starts unasked, and the sandbox then stops it."))
	}
	if len(documented) > 0 {
		p.Paragraph(dim("Read from documentation, and not held against the client: %s.", words.List(documented, "and")))
	}
	p.Paragraph(dim("A flag at launch, or a mode that you pick in a session, can change any of this."))
}
